//! Who is in a lobby cabin just now: waiting to log in, or editing a layout. None of it is saved.

use serde::Serialize;

use crate::world::{FarmerId, Layout, Place};

const GREETING_DELAY_MS: u64 = 2_000;
const REMINDER_INTERVAL_MS: u64 = 30_000;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Lobby {
    waiting: Vec<Waiting>,
    editing: Vec<Session>,
}

#[derive(Clone, Debug, Serialize)]
struct Waiting {
    id: FarmerId,
    failed_attempts: i32,
    /// The interior of the player's own lobby cabin, in the individual mode.
    own_cabin: Option<String>,
    /// Unset while a new player is still making a character, and cannot type.
    ready_at_ms: Option<u64>,
    prompted_at_ms: Option<u64>,
}

/// An admin's visit to an editing cabin.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Session {
    pub editor: FarmerId,
    pub layout: String,
    /// What stands in the editing cabin.
    pub draft: Layout,
    pub indoors: String,
    pub came_from: Place,
}

pub(crate) enum LobbyTimer {
    Prompt,
    Timeout,
}

impl Waiting {
    fn prompt_due(&self) -> Option<u64> {
        let reminder = self.prompted_at_ms.map(|at| at.saturating_add(REMINDER_INTERVAL_MS));
        reminder.or(self.ready_at_ms.map(|at| at.saturating_add(GREETING_DELAY_MS)))
    }

    fn timeout_due(&self, timeout_seconds: i32) -> Option<u64> {
        let seconds = u64::try_from(timeout_seconds).ok().filter(|seconds| *seconds > 0)?;
        Some(self.ready_at_ms?.saturating_add(seconds * 1000))
    }
}

impl Lobby {
    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty() && self.editing.is_empty()
    }

    pub fn waiting_count(&self) -> usize {
        self.waiting.len()
    }

    pub fn is_waiting(&self, id: FarmerId) -> bool {
        self.waiting.iter().any(|waiting| waiting.id == id)
    }

    /// `own_cabin` is the interior of a cabin that was built for this player alone.
    pub fn enter(&mut self, id: FarmerId, own_cabin: Option<String>) {
        self.waiting.push(Waiting {
            id,
            failed_attempts: 0,
            own_cabin,
            ready_at_ms: None,
            prompted_at_ms: None,
        });
    }

    /// Gives the player's own cabin, if there is one.
    pub fn leave(&mut self, id: FarmerId) -> Option<String> {
        self.waiting.extract_if(.., |waiting| waiting.id == id).next()?.own_cabin
    }

    /// The player has a character, and so can type.
    pub fn start_timers(&mut self, id: FarmerId, now_ms: u64) {
        if let Some(waiting) = self.waiting_mut(id) {
            waiting.ready_at_ms.get_or_insert(now_ms);
        }
    }

    pub fn next_due(&self, timeout_seconds: i32) -> Option<u64> {
        let dues = |waiting: &Waiting| [waiting.prompt_due(), waiting.timeout_due(timeout_seconds)];
        self.waiting.iter().flat_map(dues).flatten().min()
    }

    pub fn due_timers(&self, now_ms: u64, timeout_seconds: i32) -> Vec<(FarmerId, LobbyTimer)> {
        let mut due = Vec::new();
        for waiting in &self.waiting {
            if waiting.timeout_due(timeout_seconds).is_some_and(|at| at <= now_ms) {
                due.push((waiting.id, LobbyTimer::Timeout));
            } else if waiting.prompt_due().is_some_and(|at| at <= now_ms) {
                due.push((waiting.id, LobbyTimer::Prompt));
            }
        }
        due
    }

    /// Gives the time of the prompt before this one.
    pub fn note_prompt(&mut self, id: FarmerId, now_ms: u64) -> Option<u64> {
        self.waiting_mut(id)?.prompted_at_ms.replace(now_ms)
    }

    pub fn failed_attempts(&self, id: FarmerId) -> i32 {
        self.waiting.iter().find(|it| it.id == id).map_or(0, |waiting| waiting.failed_attempts)
    }

    /// Gives the number of failures so far.
    pub fn note_failed_attempt(&mut self, id: FarmerId) -> Option<i32> {
        let waiting = self.waiting_mut(id)?;
        waiting.failed_attempts += 1;
        Some(waiting.failed_attempts)
    }

    pub fn session(&self, editor: FarmerId) -> Option<&Session> {
        self.editing.iter().find(|session| session.editor == editor)
    }

    pub fn is_being_edited(&self, layout: &str) -> bool {
        self.editing.iter().any(|session| session.layout == layout)
    }

    pub fn open_session(&mut self, session: Session) {
        self.editing.push(session);
    }

    pub fn close_session(&mut self, editor: FarmerId) -> Option<Session> {
        self.editing.extract_if(.., |session| session.editor == editor).next()
    }

    pub fn strip_draft(&mut self, editor: FarmerId) {
        if let Some(session) = self.editing.iter_mut().find(|it| it.editor == editor) {
            session.draft.strip();
        }
    }

    fn waiting_mut(&mut self, id: FarmerId) -> Option<&mut Waiting> {
        self.waiting.iter_mut().find(|waiting| waiting.id == id)
    }
}
