//! The farm's way through a jump of the clock. It takes the same steps as with a timer for each.

use super::Game;
use farm::Event;
use runtime::Stride;

impl Game {
    /// Takes the step that is due. In a stride it takes the next ones too, until another task must have its turn.
    pub fn keep_time(&mut self, stride: Option<Stride>) {
        // The jump itself must see a farm begin to run.
        let limit = self.farm.max_advance_ms();
        self.has_woken = false;
        self.pass_time(self.now());
        let Some(mut stride) = stride else { return };
        while !self.has_woken
            && self.farm.max_advance_ms() == limit
            && let Some(now) = self.next_due().and_then(|due| stride.skip_to(due))
        {
            self.pass_time(now);
        }
    }

    /// Who follows the log is left out, as each line has its own time.
    pub(super) fn wakes_a_task(&self, event: &Event) -> bool {
        match event {
            Event::Log { .. }
            | Event::SmapiLog { .. }
            | Event::GameLog { .. }
            | Event::Diagnostic { .. }
            | Event::Said { .. }
            | Event::Whisper { .. }
            | Event::Save { .. } => false,
            Event::Chat { .. } => self.signals.chat.receiver_count() > 0,
            _ => true,
        }
    }
}
