//! The game's chat box, and the mod's counter on it.

use farm::link::{ChatKind, ChatLine};
use serde::Serialize;
use std::collections::VecDeque;

const MAX_LINES: usize = 10;

#[derive(Default)]
pub struct ChatBox {
    lines: VecDeque<(ChatKind, String)>,
    /// Never restarts, not even in another world.
    pub total_received: i64,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Shown {
    text: String,
    color_hex: &'static str,
    alpha: u8,
    seq: i64,
}

/// A line as the player reads it.
pub fn shown_text(line: &ChatLine) -> String {
    let ChatLine { kind, from, text } = line;
    let text = text.replace("\r\n", " ").replace('\n', " ");
    let shown = match kind {
        ChatKind::Public => format!("{from}: {text}"),
        ChatKind::Private => format!("{from} (private): {text}"),
        ChatKind::Notice => text,
    };
    shown.trim_end().into()
}

impl ChatBox {
    pub(super) fn receive(&mut self, line: &ChatLine) {
        if self.lines.len() == MAX_LINES {
            self.lines.pop_front();
        }
        self.lines.push_back((line.kind, shown_text(line)));
        self.total_received += 1;
    }

    /// It counts twice, since it passes through two of the methods that the mod counts.
    pub fn add_info(&mut self, text: String) {
        self.receive(&ChatLine { kind: ChatKind::Notice, from: String::new(), text });
        self.total_received += 1;
    }

    pub(super) fn clear(&mut self) {
        self.lines.clear();
    }

    /// The newest lines, oldest first, numbered back from the counter.
    pub fn recent(&self, count: usize) -> impl Iterator<Item = Shown> {
        let first = self.total_received - self.lines.len() as i64 + 1;
        let numbered = self.lines.iter().zip(first..).skip(self.lines.len().saturating_sub(count));
        numbered.map(|((kind, text), seq)| Shown {
            text: text.clone(),
            color_hex: match kind {
                ChatKind::Public => "#FFFFFF",
                ChatKind::Private => "#008B8B",
                ChatKind::Notice => "#FFFF00",
            },
            alpha: 1,
            seq,
        })
    }
}
