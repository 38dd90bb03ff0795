//! What a container's supervisor prints around its program.

use crate::{Log, Speaker};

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
