//! The limits of a jump of the clock, and what cuts one short.

use crate::sample;
use fake_junimo::{Error, Interruption, Service, Setting, Stack};
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);
const DAY: Duration = Duration::from_secs(24 * 3600);

fn elapsed(stack: &Stack) -> Duration {
    Duration::from_millis(stack.state().clock.elapsed_ms)
}

async fn until_it_moves(stack: &Stack) {
    while elapsed(stack) < 60 * SECOND {
        tokio::time::sleep(Duration::from_millis(1)).await;
    }
}

#[test]
fn a_running_farm_keeps_its_limit_and_an_idle_one_has_the_longer() {
    let stack = sample();
    stack.join("Alice").unwrap();
    let Err(Error::JumpTooLong { limit, farm_runs: true }) = stack.advance(28 * DAY) else {
        panic!("the jump was not refused");
    };
    assert!((13 * DAY..=14 * DAY).contains(&limit), "{limit:?}");
    assert!(matches!(stack.play("28d wait"), Err(Error::Scenario { line: 1, .. })));
    assert_eq!(elapsed(&stack), Duration::ZERO);

    stack.leave("Alice").unwrap();
    stack.advance(28 * DAY).unwrap();
    let limit = 366 * DAY;
    assert_eq!(stack.advance(limit + SECOND), Err(Error::JumpTooLong { limit, farm_runs: false }));
}

#[test]
fn a_farm_that_starts_to_run_midway_keeps_it_too() {
    for switch in ["freeze", "sleep"] {
        let stack = sample();
        stack.join("Alice").unwrap();
        stack.apply(Setting::new(switch, "on").lasting(60 * SECOND)).unwrap();
        let (done, wanted, by) = (60 * SECOND, 28 * DAY, Interruption::FarmStarted);
        assert_eq!(
            stack.advance(wanted),
            Err(Error::JumpCutShort { done, wanted, by }),
            "{switch}"
        );
    }
}

#[tokio::test]
async fn a_reset_cuts_a_jump_short_and_nothing_of_it_is_left() {
    let (stack, fresh) = (sample(), sample());
    stack.bots(5).unwrap();
    let reset = async {
        until_it_moves(&stack).await;
        stack.reset().unwrap();
    };
    let (jump, ()) = tokio::join!(stack.advance_async(13 * DAY), reset);
    assert!(matches!(jump, Err(Error::JumpCutShort { by: Interruption::Reset, .. })), "{jump:?}");
    assert_eq!((elapsed(&stack), stack.hash()), (Duration::ZERO, fresh.hash()));
}

#[tokio::test]
async fn a_dropped_jump_ends_and_what_repeats_gets_its_pace_back() {
    let stack = sample();
    stack.bots(5).unwrap();
    tokio::select! {
        jump = stack.advance_async(13 * DAY) => panic!("it ended by itself: {jump:?}"),
        () = until_it_moves(&stack) => {}
    }
    stack.bots(0).unwrap();
    let checks =
        || stack.log(Service::Server).iter().filter(|it| it.contains("Healthcheck")).count();
    let before = (elapsed(&stack), checks());
    stack.advance(1000 * SECOND).unwrap();
    assert_eq!(elapsed(&stack), before.0 + 1000 * SECOND);
    assert!(checks() >= before.1 + 3);
}
