//! Going to a festival, its countdown, and going home.

use std::collections::BTreeSet;

use observations::{Cites, cite};
use serde::{Deserialize, Serialize};

use super::HOST_PARKING_TILE;
use super::festival_calendar::Festival;
use crate::{Date, FARM, Farm, FarmerId, Level, Place, Refusal, Tile};

/// The game holds each festival on a map of this name.
const FESTIVAL_MAP: &str = "Temp";
const COUNTDOWN_MS: u64 = 300_000;
const TIMEOUT_MS: u64 = 2_000_000;
const WARNING_MS: u64 = 120_000;

const START: Cites =
    cite!("festival.calendar", "festival.hours", "festival.starts-when-all-arrive");
const COUNTDOWN: Cites = cite!("festival.countdown");
const END: Cites = cite!("festival.ends-when-all-leave");
const TIMEOUT: Cites = cite!("festival.timeout");

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Festivities {
    /// The game has looked up today's festival, which a jump in the date leaves undone.
    is_place_posted: bool,
    at_the_gate: BTreeSet<FarmerId>,
    running: Option<Running>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Running {
    /// Kept because the date can be set while a festival runs.
    date: Date,
    main_event_at_ms: Option<u64>,
    warning_at_ms: Option<u64>,
    timeout_at_ms: Option<u64>,
    is_host_leaving: bool,
    leaving: BTreeSet<FarmerId>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FestivalView {
    /// The game shows this as weather icon 1.
    pub is_today: bool,
    /// `whereIsTodaysFest`.
    pub location: Option<String>,
    pub is_running: bool,
    pub start: ReadyCheck,
    pub end: ReadyCheck,
}

/// Both numbers are 0 until somebody is ready. The host is among those required.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ReadyCheck {
    pub ready: usize,
    pub required: usize,
}

impl Festivities {
    pub fn forget(&mut self, id: FarmerId) {
        self.at_the_gate.remove(&id);
        if let Some(running) = &mut self.running {
            running.leaving.remove(&id);
        }
    }

    pub fn forget_place(&mut self) {
        self.is_place_posted = false;
        self.at_the_gate.clear();
    }
}

impl Running {
    fn start_timeout(&mut self, now_ms: u64) {
        self.warning_at_ms = Some(now_ms.saturating_add(TIMEOUT_MS - WARNING_MS));
        self.timeout_at_ms = Some(now_ms.saturating_add(TIMEOUT_MS));
    }
}

impl Farm {
    pub fn festival_view(&self) -> FestivalView {
        let festivities = &self.happenings.festivities;
        let check = |ready: usize| ReadyCheck {
            ready,
            required: if ready == 0 { 0 } else { self.festival_goers().count() + 1 },
        };
        let leaving =
            |running: &Running| running.leaving.len() + usize::from(running.is_host_leaving);
        FestivalView {
            is_today: self.todays_festival().is_some(),
            location: self.posted_festival().map(|festival| festival.location.to_owned()),
            is_running: self.is_festival_running(),
            start: check(festivities.at_the_gate.len()),
            end: check(festivities.running.as_ref().map_or(0, leaving)),
        }
    }

    pub(crate) fn is_festival_running(&self) -> bool {
        self.happenings.festivities.running.is_some()
    }

    pub(crate) fn post_festival_place(&mut self) {
        self.happenings.festivities.is_place_posted = true;
    }

    fn posted_festival(&self) -> Option<&'static Festival> {
        self.todays_festival().filter(|_| self.happenings.festivities.is_place_posted)
    }

    fn festival_goers(&self) -> impl Iterator<Item = FarmerId> {
        self.players.iter().map(|player| player.id).filter(|&id| !self.sits_out_the_night(id))
    }

    /// A player who heads for the festival's place stays put until everybody has come.
    pub(crate) fn pass_festival_gate(&mut self, id: FarmerId, to: Place) -> Place {
        self.happenings.festivities.at_the_gate.remove(&id);
        let (Some(world), Some(festival)) = (&self.world, self.posted_festival()) else {
            return to;
        };
        let (time, Some(here)) = (world.time_of_day, world.farmer(id)) else { return to };
        if to.location != festival.location || time > festival.closes {
            return to;
        }
        let here = here.place.clone();
        self.cite(START);
        if time >= festival.opens && !self.is_festival_running() {
            self.happenings.festivities.at_the_gate.insert(id);
        }
        here
    }

    pub(super) fn ask_to_leave_festival(&mut self, id: FarmerId) -> Result<(), Refusal> {
        self.cite(END);
        let running = self.happenings.festivities.running.as_mut();
        running.ok_or_else(|| Refusal::other("Not currently at a festival"))?.leaving.insert(id);
        Ok(())
    }

    /// The host follows the players in, and out again.
    pub(crate) fn follow_festival_goers(&mut self) {
        let festivities = &self.happenings.festivities;
        let are_all_in = |set: &BTreeSet<_>| self.festival_goers().all(|id| set.contains(&id));
        match &festivities.running {
            _ if !self.host_automation => {}
            None if !festivities.at_the_gate.is_empty() && are_all_in(&festivities.at_the_gate) => {
                self.begin_festival();
            }
            Some(running) if are_all_in(&running.leaving) => {
                if !running.is_host_leaving {
                    let reason = if self.players.is_empty() {
                        "No players remaining at festival, ending and sending host home"
                    } else {
                        "Other players ready to leave festival, triggering end dialogue"
                    };
                    self.log(Level::Info, END, reason);
                }
                self.end_festival();
            }
            _ => {}
        }
    }

    fn begin_festival(&mut self) {
        let (Some(world), Some(festival)) = (&self.world, self.todays_festival()) else { return };
        let mut running = Running {
            date: world.date,
            main_event_at_ms: festival.main_event.map(|_| self.now_ms.saturating_add(COUNTDOWN_MS)),
            warning_at_ms: None,
            timeout_at_ms: None,
            is_host_leaving: false,
            leaving: BTreeSet::new(),
        };
        if festival.main_event.is_none() || festival.is_the_fair() {
            running.start_timeout(self.now_ms);
        }
        self.happenings.festivities.at_the_gate.clear();
        self.happenings.festivities.running = Some(running);
        let text = "Other players ready for festival, warping host to festival location";
        self.log(Level::Info, START, text);
        self.move_festival_goers(&Place::new(FESTIVAL_MAP, Tile::default()));
        if let Some(name) = festival.main_event {
            self.cite(COUNTDOWN);
            self.announce(format!("The {name} will begin in {} minutes.", COUNTDOWN_MS / 60_000));
            self.announce("Type !event to start now");
        }
    }

    fn end_festival(&mut self) {
        let Some(running) = self.happenings.festivities.running.take() else { return };
        if let (Some(world), Some(festival)) = (&mut self.world, Festival::on(running.date)) {
            world.time_of_day = festival.time_afterwards();
            self.clock_elapsed_ms = 0;
        }
        self.move_festival_goers(&Place::new(FARM, HOST_PARKING_TILE));
    }

    fn move_festival_goers(&mut self, to: &Place) {
        for id in self.festival_goers().collect::<Vec<_>>() {
            self.warp(id, to.clone());
        }
        if let Some(world) = &mut self.world {
            world.host.place = to.clone();
        }
    }

    /// `!event`.
    pub(crate) fn event_command(&mut self) {
        self.cite(COUNTDOWN);
        match &self.happenings.festivities.running {
            None => self.announce("Must be at festival to start the event."),
            Some(running) if running.main_event_at_ms.is_some() => self.start_main_event(),
            Some(running) => {
                if Festival::on(running.date).is_some_and(|festival| festival.main_event.is_none())
                {
                    self.announce("This festival doesn't have a host-started event.");
                }
            }
        }
    }

    fn start_main_event(&mut self) {
        let Some(running) = &mut self.happenings.festivities.running else { return };
        running.main_event_at_ms = None;
        if Festival::on(running.date).is_some_and(Festival::is_the_fair) {
            // A host that is already leaving still warns, but no longer sends anybody home.
            running.is_host_leaving = true;
            running.timeout_at_ms = None;
            self.log(Level::Info, COUNTDOWN, "Grange display finished, triggering festival end");
        } else {
            running.start_timeout(self.now_ms);
        }
    }

    pub(crate) fn festival_due(&self) -> Option<u64> {
        let running = self.happenings.festivities.running.as_ref()?;
        let times = [running.main_event_at_ms, running.warning_at_ms, running.timeout_at_ms];
        times.into_iter().flatten().min()
    }

    pub(crate) fn run_festival_timers(&mut self) {
        let now_ms = self.now_ms;
        let Some(running) = &mut self.happenings.festivities.running else { return };
        let [starts, warns, ends] =
            [&mut running.main_event_at_ms, &mut running.warning_at_ms, &mut running.timeout_at_ms]
                .map(|time| time.take_if(|at_ms| *at_ms <= now_ms).is_some());
        if starts {
            self.start_main_event();
        }
        if warns {
            self.cite(TIMEOUT);
            let minutes = WARNING_MS / 60_000;
            self.announce(format!("{minutes} minutes to the exit or everyone will be sent home."));
        }
        if ends {
            let text = "Festival timeout reached, ending festival and sending players home";
            self.log(Level::Info, TIMEOUT, text);
            self.end_festival();
        }
    }
}
