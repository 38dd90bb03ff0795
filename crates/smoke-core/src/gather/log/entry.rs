//! One entry of a log: a line, taken apart, and the lines that continue it.

use jiff::Timestamp;

use super::head::{APP, Head, level_by_colour, split_tag, without_head};

const MAX_LINE_BYTES: usize = 2000;
/// Of the lines that continue one entry. Stack frames stop at half of it, to leave room for causes.
const MAX_REST_BYTES: usize = 4000;
/// With these .NET ends a process.
const ABORTS: [&str; 5] = [
    "Unhandled exception",
    "Process terminated.",
    "Fatal error.",
    "Stack overflow",
    "Out of memory.",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum LogLevel {
    Trace,
    Debug,
    Info,
    Alert,
    Warn,
    Error,
}

#[derive(Clone, Debug, Default)]
pub struct LogEntry {
    pub at: Option<Timestamp>,
    /// The supervisor's name for the service that printed it.
    pub tag: Option<String>,
    pub level: Option<LogLevel>,
    /// `game`, `SMAPI`, a mod's name, or the sidecar's prefix.
    pub source: Option<String>,
    /// The first line, with its head but without tag and colours.
    pub text: String,
    /// The exception, the stack trace and the like.
    pub rest: Vec<String>,
    /// In the middle of a long log, an entry stands for the earlier ones of its kind too.
    pub earlier: Option<Earlier>,
    is_indented: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Earlier {
    pub count: usize,
    pub first_at: Option<Timestamp>,
}

impl LogEntry {
    /// One line, as `docker logs --timestamps` gives it. `None` if it is blank.
    pub fn parse(raw: &str) -> Option<Self> {
        let raw = raw.trim_start_matches('\u{feff}');
        let stamped = raw.split_once(' ').and_then(|(at, text)| Some((at.parse().ok()?, text)));
        let (at, raw) = stamped.map_or((None, raw), |(at, text)| (Some(at), text));
        let plain = anstream::adapter::strip_str(raw).to_string();
        let (tag, shown) = split_tag(&plain);
        // A progress bar rewrites its line, and a terminal shows the last state.
        let shown = shown.rsplit('\r').find(|part| !part.trim().is_empty())?;
        let text = shorten(shown.trim());
        let head = Head::of(text);
        let level = match &head {
            Some(head) => head.level.or_else(|| level_by_colour(raw)),
            None => is_abort(text).then_some(LogLevel::Error),
        };
        Some(Self {
            at,
            tag: tag.map(str::to_owned),
            level,
            source: head.map(|head| head.source.to_owned()),
            text: text.to_owned(),
            is_indented: shown.starts_with([' ', '\t']),
            ..Self::default()
        })
    }

    /// The first line without its head, so that repeats are equal.
    pub fn message(&self) -> &str {
        without_head(&self.text)
    }

    /// From SMAPI's first line: its own version, and the rest, which starts with the game's.
    pub fn launch(&self) -> Option<(&str, &str)> {
        let said = self.message().strip_prefix("SMAPI ");
        said.filter(|_| self.source.as_deref() == Some("SMAPI"))?
            .split_once(" with Stardew Valley ")
    }

    pub fn lines(&self) -> impl DoubleEndedIterator<Item = &String> + Clone {
        std::iter::once(&self.text).chain(&self.rest)
    }

    pub fn line_with(&self, words: &str) -> Option<&String> {
        self.lines().find(|line| line.contains(words))
    }

    pub fn contains(&self, words: &str) -> bool {
        self.line_with(words).is_some()
    }

    pub fn is_error(&self) -> bool {
        self.level == Some(LogLevel::Error)
    }

    /// Whether its level is known to be below a warning.
    pub fn is_chatter(&self) -> bool {
        self.level.is_some_and(|level| level < LogLevel::Warn)
    }

    /// Whether it is the runtime's report of what ended the process.
    pub fn is_abort(&self) -> bool {
        is_abort(&self.text)
    }

    /// Whether the start script or the game printed it, and not the supervisor or another service.
    pub fn is_from_app(&self) -> bool {
        self.tag.as_deref().is_none_or(|tag| tag == APP)
    }

    /// Whether it has no level that could be read, yet calls itself an error, as a log in JSON would.
    pub(super) fn hides_an_error(&self) -> bool {
        let mut words = self.text.split(|letter: char| !letter.is_ascii_alphabetic());
        self.level.is_none()
            && (self.text.contains(r#""level":"error""#)
                || words.any(|word| matches!(word, "ERROR" | "ERR" | "FATAL")))
    }

    /// The lines that name an exception, outermost first.
    pub fn exceptions(&self) -> impl DoubleEndedIterator<Item = &str> {
        self.lines().map(|line| without_head(line)).filter(|line| names_an_exception(line))
    }

    pub fn top_frame(&self) -> Option<&str> {
        self.lines().map(|line| without_head(line)).find(|line| is_frame(line))
    }

    /// How many entries it stands for.
    pub fn count(&self) -> usize {
        1 + self.earlier.map_or(0, |earlier| earlier.count)
    }

    pub fn first_at(&self) -> Option<Timestamp> {
        self.earlier.map_or(self.at, |earlier| earlier.first_at)
    }

    /// Equal for entries that differ only in their numbers.
    pub fn kind(&self) -> String {
        let parts = [self.tag.as_deref(), self.source.as_deref(), Some(self.message())];
        let parts = parts.into_iter().chain([self.exceptions().next(), self.top_frame()]).flatten();
        parts.flat_map(|part| part.split(|letter: char| letter.is_ascii_digit())).collect()
    }

    /// Whether `next`, a later line of the same service, belongs to this entry.
    pub(super) fn is_continued_by(&self, next: &Self) -> bool {
        let message = next.message();
        if is_frame(message) || message.starts_with("--->") || message.starts_with("--- End of") {
            return next.source.is_none() || next.source == self.source;
        }
        if next.source.is_some() || next.is_abort() {
            return false;
        }
        if self.level < Some(LogLevel::Warn) && self.source.is_none() {
            return next.is_indented && self.exceptions().next().is_some();
        }
        let announces = self.rest.last().unwrap_or(&self.text).ends_with(':');
        let lacks_its_exception = || names_an_exception(message) && self.top_frame().is_none();
        next.is_indented
            || (self.level >= Some(LogLevel::Warn) && (announces || lacks_its_exception()))
    }

    pub(super) fn append(&mut self, line: String) {
        let room = if is_frame(without_head(&line)) { MAX_REST_BYTES / 2 } else { MAX_REST_BYTES };
        if self.rest.iter().map(String::len).sum::<usize>() < room {
            self.rest.push(line);
        }
    }
}

/// Cuts between words: half of a private value could not be recognised.
fn shorten(text: &str) -> &str {
    if text.len() <= MAX_LINE_BYTES {
        return text;
    }
    let kept = &text[..text.floor_char_boundary(MAX_LINE_BYTES)];
    kept.rsplit_once(' ').map_or("…", |(words, _)| words)
}

fn is_abort(text: &str) -> bool {
    ABORTS.iter().any(|words| text.starts_with(words))
}

fn is_frame(message: &str) -> bool {
    message.starts_with("at ")
}

fn names_an_exception(line: &str) -> bool {
    // As in `System.Net.Sockets.SocketException (98): Address already in use`.
    let is_named = line.contains("Exception:") || line.contains("Exception (");
    (is_named || line.ends_with("Exception")) && !is_frame(line) && !line.starts_with("SDVD_EVENT")
}
