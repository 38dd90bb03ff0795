//! What the server's log says of its save, since the container last started.

use jiff::Timestamp;
use junimo_save_file::Slot;

use super::{Container, LogEntry};

const LOADING: &str = "Loading Save: ";
/// Written for a new farm, but also for an import that waits for the next start.
const POINTED: &str = "Save set to load: ";
const IMPORTS: [&str; 2] = ["Imported '", "Updated pending bind for '"];
const SAVED: &str = "SaveGame.Save() completed without exceptions";
const RECOVERED: &str = "was corrupted; auto-recovered it from the backup";
const REFUSALS: [&str; 4] = [
    "Read-only file system",
    "No space left on device",
    "Disk quota exceeded",
    "Permission denied",
];
/// From the making of a farm to its first save.
const MAX_MAKING_SECONDS: i64 = 20;

/// The story of the farm that was loaded or made last.
#[derive(Debug, Default)]
pub struct SaveLog<'a> {
    pub name: Option<&'a str>,
    /// The server made the farm, and did not load it.
    pub is_new: bool,
    /// How often the game has saved it.
    pub saves: usize,
    /// When a new farm was made, and when it was last saved.
    began: Option<Timestamp>,
    saved: Option<Timestamp>,
    /// The game loaded a fallback, after so many of those saves.
    pub recovered: Option<(&'a LogEntry, usize)>,
    /// The last attempt to save, if it failed.
    pub failed_write: Option<&'a LogEntry>,
}

impl<'a> SaveLog<'a> {
    pub fn of(server: &'a Container) -> Self {
        let mut log = Self::default();
        let mut before_pointing = None;
        for entry in server.entries() {
            let message = entry.message();
            if let Some(name) = message.strip_prefix(LOADING) {
                (log, before_pointing) = (Self { name: Some(name), ..Self::default() }, None);
            } else if let Some(name) = message.strip_prefix(POINTED) {
                let new =
                    Self { name: Some(name), is_new: true, began: entry.at, ..Self::default() };
                before_pointing = Some(std::mem::replace(&mut log, new));
            } else if IMPORTS.iter().any(|words| message.starts_with(words)) {
                log = before_pointing.take().unwrap_or(log);
            } else if message.starts_with(SAVED) {
                log.saves += entry.count();
                log.saved = entry.at;
                (log.failed_write, before_pointing) = (None, None);
            } else if message.starts_with("Save file ") && message.contains(RECOVERED) {
                log.recovered = Some((entry, log.saves));
            } else if is_failed_write(entry, log.name) {
                log.failed_write = Some(entry);
            }
        }
        log
    }

    /// Making a farm saves it too.
    pub fn has_seen_a_night(&self) -> bool {
        let wait = self.saved.zip(self.began).map(|(saved, began)| saved.duration_since(began));
        self.saves > usize::from(self.is_new)
            || wait.is_some_and(|it| it.as_secs() > MAX_MAKING_SECONDS)
    }
}

/// The game's own report, an exception from its saving code, or the system's refusal of the file.
fn is_failed_write(entry: &LogEntry, name: Option<&str>) -> bool {
    let has_any = |all: &[&str]| all.iter().any(|words| entry.contains(words));
    let is_thrown = entry.exceptions().next().is_some();
    entry.message().starts_with("saveTask failed with an exception")
        || (is_thrown
            && has_any(&[
                Slot::Temporary.suffix(),
                "SaveGame.getSaveEnumerator",
                "<getSaveEnumerator>",
            ]))
        || (entry.is_error() && has_any(&REFUSALS) && name.is_some_and(|name| entry.contains(name)))
}
