//! Going to a festival, its countdown, and going home.

use observations::{Cites, cite};

use super::{messages, movement};
use crate::outcome::{Level, Refusal};
use crate::parts::{COUNTDOWN_MS, WARNING_MS};
use crate::state::Farm;
use crate::world::{FARM, FarmerId, HOST_PARKING_TILE, Place, Tile};

/// The game holds each festival on a map of this name.
const FESTIVAL_MAP: &str = "Temp";

const START: Cites =
    cite!("festival.calendar", "festival.hours", "festival.starts-when-all-arrive");

const COUNTDOWN: Cites = cite!("festival.countdown");
const END: Cites = cite!("festival.ends-when-all-leave");
const TIMEOUT: Cites = cite!("festival.timeout");

/// A player who heads for the festival's place stays put until everybody has come.
pub(crate) fn pass_gate(farm: &mut Farm, id: FarmerId, to: Place) -> Place {
    farm.festivals.leave_gate(id);
    let Some(world) = &farm.world else { return to };
    let Some(festival) = farm.festivals.posted(world.date) else { return to };
    let (time, Some(here)) = (world.time_of_day, world.farmer(id)) else { return to };
    if to.location != festival.location || time > festival.closes {
        return to;
    }
    let here = here.place.clone();
    farm.cite(START);
    if time >= festival.opens {
        farm.festivals.wait_at_gate(id);
    }
    here
}

pub(crate) fn ask_to_leave_festival(farm: &mut Farm, id: FarmerId) -> Result<(), Refusal> {
    farm.cite(END);
    farm.festivals.ask_to_leave(id)
}

/// The host follows the players in, and out again.
pub(crate) fn follow_players(farm: &mut Farm) {
    if !farm.host.is_automated() {
        return;
    }
    let goers = || farm.participants().map(|player| player.id);
    if farm.festivals.should_begin(goers()) {
        begin(farm);
    } else if farm.festivals.should_end(goers()) {
        if !farm.festivals.is_host_leaving() {
            let reason = if farm.roster.players().is_empty() {
                "No players remaining at festival, ending and sending host home"
            } else {
                "Other players ready to leave festival, triggering end dialogue"
            };
            farm.log(Level::Info, END, reason);
        }
        end(farm);
    }
}

fn begin(farm: &mut Farm) {
    let Some(world) = &farm.world else { return };
    let Some(festival) = farm.festivals.begin(world.date, farm.clock.now_ms()) else { return };
    let text = "Other players ready for festival, warping host to festival location";
    farm.log(Level::Info, START, text);
    move_everybody(farm, &Place::new(FESTIVAL_MAP, Tile::default()));
    if let Some(name) = festival.main_event {
        farm.cite(COUNTDOWN);
        messages::announce(
            farm,
            format!("The {name} will begin in {} minutes.", COUNTDOWN_MS / 60_000),
        );
        messages::announce(farm, "Type !event to start now");
    }
}

pub(crate) fn end(farm: &mut Farm) {
    let (Some(festival), Some(world)) = (farm.festivals.end(), &mut farm.world) else { return };
    world.time_of_day = festival.time_afterwards();
    farm.clock.restart_step();
    move_everybody(farm, &Place::new(FARM, HOST_PARKING_TILE));
}

fn move_everybody(farm: &mut Farm, to: &Place) {
    for id in farm.participants().map(|player| player.id).collect::<Vec<_>>() {
        movement::warp(farm, id, to.clone());
    }
    if let Some(world) = &mut farm.world {
        world.host.place = to.clone();
    }
}

/// `!event`.
pub(crate) fn event_command(farm: &mut Farm) {
    farm.cite(COUNTDOWN);
    let Some(festival) = farm.festivals.running() else {
        return messages::announce(farm, "Must be at festival to start the event.");
    };
    if farm.festivals.is_counting_down() {
        start_main_event(farm);
    } else if festival.main_event.is_none() {
        messages::announce(farm, "This festival doesn't have a host-started event.");
    }
}

fn start_main_event(farm: &mut Farm) {
    farm.festivals.start_main_event(farm.clock.now_ms());
    if farm.festivals.is_host_leaving() {
        farm.log(Level::Info, COUNTDOWN, "Grange display finished, triggering festival end");
    }
}

pub(crate) fn run_timers(farm: &mut Farm) {
    let expired = farm.festivals.take_expired(farm.clock.now_ms());
    if expired.countdown {
        start_main_event(farm);
    }
    if expired.warning {
        farm.cite(TIMEOUT);
        let minutes = WARNING_MS / 60_000;
        messages::announce(
            farm,
            format!("{minutes} minutes to the exit or everyone will be sent home."),
        );
    }
    if expired.timeout {
        let text = "Festival timeout reached, ending festival and sending players home";
        farm.log(Level::Info, TIMEOUT, text);
        end(farm);
    }
}
