//! Today's festival: who waits at its gate, its timers, and who wants to go home.

use std::collections::BTreeSet;

use serde::Serialize;

use super::festival_calendar::Festival;
use crate::calendar::Date;
use crate::link::{FestivalView, ReadyCheck};
use crate::outcome::Refusal;
use crate::world::FarmerId;

pub(crate) const COUNTDOWN_MS: u64 = 300_000;
pub(crate) const WARNING_MS: u64 = 120_000;
const TIMEOUT_MS: u64 = 2_000_000;

#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Festivals {
    /// The game has looked up today's festival, which a jump in the date leaves undone.
    is_place_posted: bool,
    at_the_gate: BTreeSet<FarmerId>,
    running: Option<Running>,
}

#[derive(Clone, Debug, Serialize)]
struct Running {
    /// Kept because the date can be set while a festival runs.
    date: Date,
    main_event_at_ms: Option<u64>,
    warning_at_ms: Option<u64>,
    timeout_at_ms: Option<u64>,
    is_host_leaving: bool,
    leaving: BTreeSet<FarmerId>,
}

/// Which of a running festival's timers have just run out.
#[derive(Default)]
pub(crate) struct Expired {
    pub countdown: bool,
    pub warning: bool,
    pub timeout: bool,
}

impl Festivals {
    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn running(&self) -> Option<&'static Festival> {
        Festival::on(self.running.as_ref()?.date)
    }

    pub fn is_counting_down(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.main_event_at_ms.is_some())
    }

    pub fn is_host_leaving(&self) -> bool {
        self.running.as_ref().is_some_and(|running| running.is_host_leaving)
    }

    /// Today's festival, once the game has looked it up.
    pub fn posted(&self, today: Date) -> Option<&'static Festival> {
        Festival::on(today).filter(|_| self.is_place_posted)
    }

    pub fn should_begin(&self, mut goers: impl Iterator<Item = FarmerId>) -> bool {
        !self.is_running()
            && !self.at_the_gate.is_empty()
            && goers.all(|id| self.at_the_gate.contains(&id))
    }

    pub fn should_end(&self, mut goers: impl Iterator<Item = FarmerId>) -> bool {
        self.running.as_ref().is_some_and(|running| goers.all(|id| running.leaving.contains(&id)))
    }

    /// `goers` counts the players who take part, and not the host.
    pub fn view(&self, today: Option<Date>, goers: usize) -> FestivalView {
        let check =
            |ready: usize| ReadyCheck { ready, required: if ready == 0 { 0 } else { goers + 1 } };
        let leaving =
            |running: &Running| running.leaving.len() + usize::from(running.is_host_leaving);
        FestivalView {
            is_today: today.and_then(Festival::on).is_some(),
            location: today.and_then(|date| self.posted(date)).map(|it| it.location.to_owned()),
            is_running: self.is_running(),
            start: check(self.at_the_gate.len()),
            end: check(self.running.as_ref().map_or(0, leaving)),
        }
    }

    pub fn next_due(&self) -> Option<u64> {
        let running = self.running.as_ref()?;
        let times = [running.main_event_at_ms, running.warning_at_ms, running.timeout_at_ms];
        times.into_iter().flatten().min()
    }

    pub fn post_place(&mut self) {
        self.is_place_posted = true;
    }

    pub fn forget_place(&mut self) {
        self.is_place_posted = false;
        self.at_the_gate.clear();
    }

    pub fn forget(&mut self, id: FarmerId) {
        self.at_the_gate.remove(&id);
        if let Some(running) = &mut self.running {
            running.leaving.remove(&id);
        }
    }

    pub fn wait_at_gate(&mut self, id: FarmerId) {
        if !self.is_running() {
            self.at_the_gate.insert(id);
        }
    }

    pub fn leave_gate(&mut self, id: FarmerId) {
        self.at_the_gate.remove(&id);
    }

    pub fn ask_to_leave(&mut self, id: FarmerId) -> Result<(), Refusal> {
        let running = self.running.as_mut();
        running.ok_or_else(|| Refusal::other("Not currently at a festival"))?.leaving.insert(id);
        Ok(())
    }

    /// Gives the festival, unless the day has none.
    pub fn begin(&mut self, date: Date, now_ms: u64) -> Option<&'static Festival> {
        let festival = Festival::on(date)?;
        let mut running = Running {
            date,
            main_event_at_ms: festival.main_event.map(|_| now_ms.saturating_add(COUNTDOWN_MS)),
            warning_at_ms: None,
            timeout_at_ms: None,
            is_host_leaving: false,
            leaving: BTreeSet::new(),
        };
        if festival.main_event.is_none() || festival.is_the_fair() {
            running.start_timeout(now_ms);
        }
        self.at_the_gate.clear();
        self.running = Some(running);
        Some(festival)
    }

    pub fn start_main_event(&mut self, now_ms: u64) {
        let Some(running) = &mut self.running else { return };
        running.main_event_at_ms = None;
        if Festival::on(running.date).is_some_and(Festival::is_the_fair) {
            // A host that is already leaving still warns, but no longer sends anybody home.
            running.is_host_leaving = true;
            running.timeout_at_ms = None;
        } else {
            running.start_timeout(now_ms);
        }
    }

    pub fn take_expired(&mut self, now_ms: u64) -> Expired {
        let Some(running) = &mut self.running else { return Expired::default() };
        let take = |timer: &mut Option<u64>| timer.take_if(|at| *at <= now_ms).is_some();
        Expired {
            countdown: take(&mut running.main_event_at_ms),
            warning: take(&mut running.warning_at_ms),
            timeout: take(&mut running.timeout_at_ms),
        }
    }

    /// Gives the festival that was running.
    pub fn end(&mut self) -> Option<&'static Festival> {
        Festival::on(self.running.take()?.date)
    }
}

impl Running {
    fn start_timeout(&mut self, now_ms: u64) {
        self.warning_at_ms = Some(now_ms.saturating_add(TIMEOUT_MS - WARNING_MS));
        self.timeout_at_ms = Some(now_ms.saturating_add(TIMEOUT_MS));
    }
}
