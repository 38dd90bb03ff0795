//! What was said in the game's chat.

use super::entry::{ELLIPSIS, MAX_TEXT_BYTES};
use crate::Secrets;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::{collections::VecDeque, sync::Arc};

/// The newest are kept.
const MAX_LINES: usize = 1000;

/// A line of the public chat, with secrets masked.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
#[warn(missing_docs)]
pub struct ChatLine {
    /// A player's name, or the author that a WebSocket message named.
    pub from: String,
    /// What was said.
    pub text: String,
}

/// One line, which is safe on a terminal.
impl std::fmt::Display for ChatLine {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&crate::one_line(&format!("{}: {}", self.from, self.text)))
    }
}

pub struct Chat {
    lines: Mutex<VecDeque<ChatLine>>,
    secrets: Arc<Secrets>,
}

impl Chat {
    pub(crate) fn new(secrets: Arc<Secrets>) -> Self {
        Self { lines: Mutex::default(), secrets }
    }

    pub fn push(&self, from: String, text: String) {
        let bounded = |text: String| match text.floor_char_boundary(MAX_TEXT_BYTES) {
            end if end < text.len() => [&text[..end], ELLIPSIS].concat(),
            _ => text,
        };
        let mut lines = self.lines.lock();
        if lines.len() == MAX_LINES {
            lines.pop_front();
        }
        lines.push_back(ChatLine { from: bounded(from), text: bounded(text) });
    }

    /// Oldest first.
    pub fn lines(&self) -> Vec<ChatLine> {
        let masker = self.secrets.masker();
        let masked = |ChatLine { from, text }: &ChatLine| ChatLine {
            from: masker.line(from),
            text: masker.line(text),
        };
        self.lines.lock().iter().map(masked).collect()
    }

    pub(crate) fn clear(&self) {
        self.lines.lock().clear();
    }
}
