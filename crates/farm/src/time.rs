//! Letting time pass: what falls due, and what the mod checks after each thing that happens.

use observations::cite;

use crate::bots;
use crate::calendar::{DAY_START, PASS_OUT_TIME, ten_minutes_after};
use crate::outcome::{Answer, Level, Refusal};
use crate::rules::{faults, festivals, loading, lobby_timers, night, picking};
use crate::state::Farm;

pub(crate) fn advance(farm: &mut Farm, ms: u64) -> Result<Answer, Refusal> {
    let until = farm.clock.after(ms, farm.max_advance_ms())?;
    let period = (u64::from(farm.config.health_check_seconds) + 1) * 1000;
    let health_check_passed = farm.clock.now_ms() / period < until / period;
    run_until(farm, until);
    // The line sets no timer of its own, so that an idle farm costs nothing.
    if health_check_passed && farm.world.is_some() {
        loading::log_health_check(farm);
    }
    Ok(Answer::Done)
}

pub(crate) fn run_until(farm: &mut Farm, until: u64) {
    while let Some(due) = farm.next_due().filter(|due| *due <= until) {
        pass_time_to(farm, due.max(farm.clock.now_ms()));
        if farm.clock.has_reached(farm.faults.morning_due()) {
            night::end_day(farm);
        } else if farm.clock.has_reached(farm.clock.bedtime_ms()) {
            night::host_goes_to_bed(farm);
        } else if farm.clock.has_reached(farm.next_clock_step()) {
            step_clock(farm);
        } else if farm.clock.has_reached(farm.next_service_timer()) {
            festivals::run_timers(farm);
            lobby_timers::run(farm);
        } else {
            bots::take_turn(farm);
        }
        update(farm);
    }
    pass_time_to(farm, until);
}

/// What the mod checks on every tick, done here whenever something has happened.
pub(crate) fn update(farm: &mut Farm) {
    faults::apply_loss(farm);
    festivals::follow_players(farm);
    bots::top_up(farm);
    picking::send_farmhand_lists(farm);
    update_pause(farm);
    night::update_bedtime(farm);
}

pub(crate) fn set_time(farm: &mut Farm, time: i32) -> Result<Answer, Refusal> {
    let cites = cite!("farm.set-time", "farm.paused-when-empty");
    farm.cite(cites);
    let valid = u32::try_from(time).ok().filter(|at| (DAY_START..=PASS_OUT_TIME).contains(at));
    let valid = valid.ok_or(Refusal::TimeOutOfRange(time))?;
    farm.loaded_mut()?.time_of_day = valid;
    farm.clock.restart_step();
    farm.log(Level::Info, cites, format!("Time set to {time} via API"));
    farm.festivals.post_place();
    Ok(Answer::Done)
}

pub(crate) fn set_clock_speed(farm: &mut Farm, multiplier: &str, ms_per_game_minute: u32) {
    farm.clock.set_speed(ms_per_game_minute);
    let text = format!(
        "Clock speed set to {multiplier}x ({}ms/game-minute) via API",
        farm.clock.ms_per_game_minute()
    );
    farm.log(Level::Info, cite!("farm.clock-speed"), text);
}

fn update_pause(farm: &mut Farm) {
    let Some(world) = &farm.world else { return };
    if farm.never_pauses() {
        farm.clock.resume();
    } else if !farm.is_festival_day() {
        farm.clock.pause_unless_late(world.time_of_day);
    }
}

fn pass_time_to(farm: &mut Farm, at: u64) {
    let is_game_running = farm.next_clock_step().is_some();
    farm.clock.pass_to(at, is_game_running);
}

fn step_clock(farm: &mut Farm) {
    farm.cite(cite!("farm.clock-runs"));
    farm.clock.restart_step();
    let Some(world) = &mut farm.world else { return };
    world.time_of_day = ten_minutes_after(world.time_of_day);
    if world.time_of_day == PASS_OUT_TIME {
        farm.cite(cite!("farm.pass-out"));
        night::begin(farm);
    } else {
        farm.festivals.post_place();
    }
}
