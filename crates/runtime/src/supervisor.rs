//! What the real images' supervisor, and SMAPI's terminal, add to the game's output.

use crate::{Log, LogLine};

const TAG_WIDTH: usize = 12;
const INIT: &str = "init";
const SUPERVISOR: &str = "supervisor";
const START: [(&str, &str); 14] = [
    (INIT, "container is starting..."),
    ("cont-env", "loading container environment variables..."),
    ("cont-env", "container environment variables initialized."),
    ("cont-secrets", "loading container secrets..."),
    ("cont-secrets", "container secrets loaded."),
    ("cont-init", "executing container initialization scripts..."),
    ("cont-init", "all container initialization scripts executed."),
    (INIT, "giving control to process supervisor."),
    (SUPERVISOR, "loading services..."),
    (SUPERVISOR, "loading service 'app'..."),
    (SUPERVISOR, "all services loaded."),
    (SUPERVISOR, "starting services..."),
    (SUPERVISOR, "starting service 'app'..."),
    (SUPERVISOR, "all services started."),
];
/// The image's scheme for a dark background.
const COLOURS: [(&str, u8); 6] =
    [("TRACE", 90), ("DEBUG", 37), ("INFO ", 97), ("WARN ", 93), ("ERROR", 91), ("ALERT", 95)];
/// Where the level stands in `[HH:MM:SS LEVEL source]`.
const LEVEL: std::ops::Range<usize> = 10..15;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Speaker {
    /// A program that no supervisor runs.
    #[default]
    Bare,
    App,
    /// The supervisor or one of its stages, by its tag.
    Stage(&'static str),
}

/// How a supervised program ends.
#[derive(Clone, Copy)]
pub(crate) enum Ending {
    Exited(i32),
    Stopped,
    /// The supervisor dies with it, and has no last words.
    Killed,
}

impl Log {
    /// Prints the supervisor's start. Until the program ends, its lines are the service `app`'s.
    pub fn start_supervisor(&self) {
        for (tag, text) in START {
            self.line_of(Speaker::Stage(tag), text);
        }
        self.hand_to(Speaker::App);
    }

    pub(crate) fn end_supervisor(&self, ending: Ending) {
        if self.hand_to(Speaker::Bare) != Speaker::App {
            return;
        }
        let say = |text: &str| self.line_of(Speaker::Stage(SUPERVISOR), text);
        match ending {
            Ending::Exited(code) => {
                say(&format!("service 'app' exited (with status {code})."));
                say("service 'app' exited, shutting down...");
            }
            Ending::Stopped => {
                say("SIGTERM received, shutting down...");
                say("stopping service 'app'...");
                say("service 'app' exited (got signal SIGTERM).");
            }
            Ending::Killed => {}
        }
    }
}

impl LogLine {
    pub fn is_the_programs(&self) -> bool {
        !matches!(self.speaker, Speaker::Stage(_))
    }

    /// As the game writes it to its terminal.
    pub fn coloured(&self) -> String {
        let has_head = self.speaker == Speaker::App && self.text.starts_with('[');
        let level = self.text.get(LEVEL).filter(|_| has_head);
        match COLOURS.iter().find(|(name, _)| Some(*name) == level) {
            Some((_, colour)) => format!("\x1b[39;49m\x1b[{colour}m{}", self.text),
            None => self.text.to_string(),
        }
    }

    /// As `docker logs` shows it. The supervisor drops empty lines.
    pub fn tagged(&self) -> Option<String> {
        let tag = match self.speaker {
            Speaker::Bare => return Some(self.text.to_string()),
            Speaker::App => "app",
            Speaker::Stage(tag) => tag,
        };
        (!self.text.is_empty()).then(|| format!("[{tag:<TAG_WIDTH$}] {}", self.coloured()))
    }
}
