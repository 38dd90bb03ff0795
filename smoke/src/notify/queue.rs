//! The messages that the webhook has not taken yet, oldest first.

use std::collections::VecDeque;
use std::path::PathBuf;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use smoke_core::events::complain;
use smoke_core::state::{Record, StateDir};

use super::format::shortened;
use super::message::Queued;
use super::{Message, Status};

pub const MAX_WAITING: usize = 30;
/// An older message says when it was written.
const MAX_DELAY: SignedDuration = SignedDuration::from_mins(5);

#[derive(Default, Serialize, Deserialize)]
struct Backlog {
    waiting: VecDeque<Queued>,
    /// Since the last message that was sent.
    dropped: u64,
}

impl Record for Backlog {
    const FOLDER: &str = "alerts";
    const FORMAT: u32 = 1;
}

pub struct Queue {
    backlog: Backlog,
    /// None where the stored queue is a newer smoke's, which is left as it is.
    folder: Option<PathBuf>,
    key: String,
    is_stored: bool,
    has_complained: bool,
}

impl Queue {
    pub fn open(state: &StateDir, key: &str) -> Self {
        let mut folder = Some(state.path().to_owned());
        let backlog = state.load(key).transpose().unwrap_or_else(|why: String| {
            complain(format_args!("the alerts that were waiting cannot be read: {why}"));
            folder.take_if(|_| why.ends_with("needs a newer smoke"));
            None
        });
        let (backlog, key) = (backlog.unwrap_or_default(), key.to_owned());
        Self { backlog, folder, key, is_stored: true, has_complained: false }
    }

    pub fn push(&mut self, message: Message, time: Timestamp) {
        while self.backlog.waiting.len() >= MAX_WAITING {
            self.make_room();
        }
        let message = Message { text: shortened(&message.text), ..message };
        self.backlog.waiting.push_back(Queued { time, message });
        self.is_stored = false;
        self.store();
    }

    /// The oldest trouble that has ended goes, with its recovery. Of one that lasts, the alert stays.
    fn make_room(&mut self) {
        let Backlog { waiting, dropped } = &mut self.backlog;
        let is_ok = |index: usize| waiting[index].message.status == Status::Ok;
        let next_trouble = (1..waiting.len()).find(|&index| is_ok(index - 1) && !is_ok(index));
        *dropped += waiting.drain(next_trouble.map_or(1..2, |start| 0..start)).count() as u64;
    }

    /// The oldest message, as it is to be sent now.
    pub fn next(&self, now: Timestamp) -> Option<Queued> {
        let mut next = self.backlog.waiting.front()?.clone();
        let mut notes = String::new();
        if self.backlog.dropped > 0 {
            notes +=
                &format!("(Undelivered messages that were dropped: {}.)\n", self.backlog.dropped);
        }
        if now.duration_since(next.time) > MAX_DELAY {
            notes += &format!("(Delayed since {}.)\n", next.time.strftime("%Y-%m-%d %H:%M UTC"));
        }
        next.message.text.insert_str(0, &notes);
        Some(next)
    }

    pub fn mark_sent(&mut self) {
        self.backlog.waiting.pop_front();
        (self.backlog.dropped, self.is_stored) = (0, false);
        self.store();
    }

    /// On a full disk the queue lives on in memory, and is stored once there is room.
    pub fn store(&mut self) {
        let Some(folder) = self.folder.as_ref().filter(|_| !self.is_stored) else { return };
        let stored = StateDir::open(folder).store(&self.key, &self.backlog);
        if let Some(error) = stored.as_ref().err().filter(|_| !self.has_complained) {
            complain(format_args!("alerts wait in memory only: {}: {error}", folder.display()));
        }
        (self.is_stored, self.has_complained) = (stored.is_ok(), stored.is_err());
    }
}
