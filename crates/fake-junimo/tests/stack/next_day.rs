//! Everybody sleeps, and the morning comes.

use crate::{ask, get, sample, stored::*};
use fake_junimo::{Error, Farm, Stack};
use std::time::Duration;

fn shown(stack: &Stack) -> [u64; 2] {
    let status = get(stack, "/status").json();
    ["day", "timeOfDay"].map(|key| status[key].as_u64().unwrap())
}

#[test]
fn each_night_is_saved_and_takes_no_time_whoever_is_online() {
    let stack = sample();
    stack.next_day().unwrap();
    assert_eq!(shown(&stack), [4, 600]);
    stack.join("Alice").unwrap();
    stack.bots(2).unwrap();
    ask(&stack, stack.server_url(), "POST /time?value=1300", "");
    // Past the Egg Festival.
    stack.next_days(10).unwrap();
    let state = stack.state();
    assert_eq!(shown(&stack), [14, 600]);
    assert_eq!((state.farm.unwrap().players.len(), state.clock.elapsed_ms), (3, 0));
    restart(&stack);
    assert_eq!(shown(&stack), [14, 600]);
}

#[test]
fn the_clock_jumps_through_a_night_that_takes_time() {
    let stack = sample();
    stack.set("slow-night", "20s block=8s").unwrap();
    stack.next_days(2).unwrap();
    assert_eq!((shown(&stack), stack.state().clock.elapsed_ms), ([5, 600], 56_000));

    // A night that is under way counts as the first.
    stack.join("Alice").unwrap();
    ask(&stack, stack.server_url(), "POST /time?value=2550", "");
    stack.advance(Duration::from_secs(10)).unwrap();
    stack.next_day().unwrap();
    assert_eq!((shown(&stack), stack.state().clock.elapsed_ms), ([6, 600], 56_000 + 35_000));

    let real =
        Stack::builder().farm(Farm::Sample).set("slow-night", "1h block=1h").start().unwrap();
    real.next_days(3).unwrap();
    assert_eq!(real.state().farm.unwrap().day, 6);
}

#[test]
fn a_game_that_cannot_sleep_says_why() {
    for (switch, value, cause) in [
        ("freeze", "on", "set freeze off"),
        ("world-stuck", "sleep", "set world-stuck off"),
        ("saving", "on", "set saving off"),
    ] {
        let stack = sample();
        stack.set(switch, value).unwrap();
        let refusal = stack.next_day().unwrap_err();
        assert!(matches!(&refusal, Error::Refused(text) if text.contains(cause)), "{refusal}");
        stack.set(switch, "off").unwrap();
        assert_eq!(farm(&stack)["day"], 3);
    }
    let stack = sample();
    assert!([0, 1457].iter().all(|days| stack.next_days(*days).unwrap_err().is_usage()));
    stack.set("slow-night", "20s").unwrap();
    stack.set("sleep", "on").unwrap();
    assert!(stack.next_day().unwrap_err().to_string().contains("its host sleeps"));
}

#[test]
fn a_scenario_passes_nights_at_either_pace() {
    let stack = sample();
    stack.play("1s clock next-day 2").unwrap();
    assert_eq!(shown(&stack), [5, 600]);

    let play = r#"{"text": "0s slow-night 20s block=5s\n1s clock next-day 2"}"#;
    ask(&stack, stack.control_url(), "POST /scenario", play);
    stack.advance(Duration::from_secs(50)).unwrap();
    assert_eq!(farm(&stack)["day"], 6);
    stack.advance(Duration::from_secs(1)).unwrap();
    let progress = ask(&stack, stack.control_url(), "GET /scenario", "").json();
    assert_eq!([&farm(&stack)["day"], &progress["done"]], [7, 2]);
}
