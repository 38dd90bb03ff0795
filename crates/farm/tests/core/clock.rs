use farm::calendar::ms_per_game_minute;
use farm::*;

use crate::table::*;

fn sleep(table: &mut Table, name: &str) {
    table.ok(Command::PlayerSleep { name: name.into() });
}

#[test]
fn an_empty_farm_is_paused_and_has_nothing_due() {
    let mut table = Table::new();
    table.advance(1000 * DAY_MS);
    assert!(table.farm.clock().is_paused());
    assert_eq!(table.farm.next_due(), None);
    assert_eq!((table.world().date, table.world().time_of_day), (Date::FIRST, 600));
}

#[test]
fn an_empty_farm_runs_on_after_one_at_night() {
    let mut table = Table::new();
    table.ok(Command::SetTime { time: 2500 });
    assert!(table.farm.clock().is_paused());
    table.ok(Command::SetTime { time: 2550 });
    table.advance(DAY_MS);
    assert_eq!((table.world().date.day, table.world().time_of_day), (2, 600));
}

#[test]
fn the_clock_steps_every_seven_seconds_while_somebody_plays() {
    let mut table = Table::new();
    table.join("Ann");
    assert_eq!(table.farm.next_due(), Some(STEP_MS));
    table.advance(6 * STEP_MS - 1);
    assert_eq!(table.world().time_of_day, 650);
    table.leave("Ann");
    table.advance(DAY_MS);
    table.join("Ann");
    table.advance(1);
    assert_eq!(table.world().time_of_day, 700);
}

#[test]
fn clock_speed_shortens_the_minute() {
    assert_eq!(
        [10.0, 0.5, 3.0, 1e9, 1e-9, f64::NAN].map(ms_per_game_minute),
        [70, 1400, 233, 1, 1, 1]
    );
    let mut table = Table::new();
    table.join("Ann");
    table.ok(Command::SetClockSpeed { multiplier: "10".into(), ms_per_game_minute: 70 });
    table.advance(STEP_MS);
    assert_eq!(table.world().time_of_day, 740);
}

#[test]
fn set_time_checks_its_range_and_restarts_the_step() {
    let mut table = Table::new();
    table.join("Ann");
    table.advance(STEP_MS - 1);
    assert_eq!(table.refused(Command::SetTime { time: 599 }), "Value 599 out of range (600-2600)");
    table.ok(Command::SetTime { time: 1200 });
    table.advance(STEP_MS - 1);
    assert_eq!(table.world().time_of_day, 1200);
}

#[test]
fn players_pass_out_at_two_and_stay_online() {
    let mut table = Table::new();
    let ann = table.join("Ann");
    table.advance(DAY_MS - 1);
    assert_eq!((table.world().date.day, table.world().time_of_day), (1, 2550));
    table.advance(1);
    assert_eq!((table.world().date.day, table.world().time_of_day), (2, 600));
    assert!(table.farm.player(ann).is_some());
    table.advance(111 * DAY_MS);
    assert_eq!(table.world().date, Date { year: 2, ..Date::FIRST });
}

#[test]
fn the_day_ends_once_everybody_is_in_bed() {
    let mut table = Table::new();
    table.join("Ann");
    table.join("Ben");
    sleep(&mut table, "Ann");
    table.advance(STEP_MS);
    assert_eq!(table.world().date.day, 1);
    sleep(&mut table, "Ben");
    table.advance(500);
    assert_eq!(table.world().date.day, 2);
    assert!(table.farm.roster().players().iter().all(|player| !player.in_bed));
    sleep(&mut table, "Ann");
    table.leave("Ben");
    table.advance(500);
    assert_eq!(table.world().date.day, 3);
}

#[test]
fn an_endless_advance_is_refused() {
    let mut table = Table::new();
    assert!(table.refused(Command::Advance { ms: u64::MAX }).contains("cannot go that far"));
    table.join("Ann");
    assert!(table.refused(Command::Advance { ms: u64::MAX / 4 }).contains("at most"));
}

#[test]
fn bots_keep_playing_through_the_days() {
    let mut table = Table::new();
    assert_eq!(table.refused(Command::Bots { count: 11 }), "The farm has room for 10 bot(s)");
    table.ok(Command::Bots { count: 4 });
    table.advance(5 * DAY_MS);
    assert_eq!(table.farm.roster().players().len(), 4);
    assert!(table.logged("sleeping in place") >= 4);
    assert!(table.events.iter().any(|event| matches!(event, Event::Chat { .. })));
    assert!(table.world().ever_joined.len() > 4, "some left, and others came");
    table.ok(Command::Bots { count: 0 });
    assert_eq!(table.farm.next_due(), None);
}
