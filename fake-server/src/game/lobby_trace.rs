//! The TRACE lines that a player in the password lobby causes, four a second.
//!
//! They are printed in batches, each with its own time, so that they cost the farm no timer.

use super::Game;
use farm::Level;
use runtime::cite;
use std::time::Duration;

pub const LOBBY_TRACE: &str = "[Lobby] Ready-check:";
const PERIOD: Duration = Duration::from_millis(250);
/// Of a long jump of the clock, only this much at the start of a stay and at the jump's end is printed.
const MAX_TRACED: Duration = Duration::from_secs(600);

pub(super) struct Stay {
    began: Duration,
    next_line: Duration,
}

impl Game {
    pub fn is_tracing_lobby(&self) -> bool {
        self.lobby_stay.is_some()
    }

    /// Prints the lines that have fallen due. Call it before and after the farm changes.
    pub fn trace_lobby(&mut self) {
        let excluded = self.farm.excused_count();
        if excluded == 0 || self.ticks.is_frozen() {
            self.lobby_stay = None;
            return;
        }
        if self.lobby_stay.is_none() {
            self.signals.lobby_entered.notify_one();
            self.has_woken = true;
        }
        let now = self.now();
        let stay = self.lobby_stay.get_or_insert(Stay { began: now, next_line: now + PERIOD });
        let jump_ends = now + self.process.clock().skippable(Duration::ZERO);
        let required = self.farm.sleepers_required();
        while stay.next_line <= now {
            let tail_begins = jump_ends.saturating_sub(MAX_TRACED);
            if (stay.began + MAX_TRACED..tail_begins).contains(&stay.next_line) {
                stay.next_line = tail_begins.min(now + PERIOD);
                continue;
            }
            let text = format!("{LOBBY_TRACE} {required} required, {excluded} excluded");
            self.log.line_dated(
                now - stay.next_line,
                Level::Trace,
                cite!("server.lobby-trace"),
                text,
            );
            stay.next_line += PERIOD;
        }
    }
}
