//! A jump hurries while nobody else needs a turn. Nobody can tell.

use crate::{address, ask, get, raw, sample, stored::*};
use fake_junimo::{Builder, Farm, Service, Stack};
use replay::Wire;
use std::time::Duration;

const SECOND: Duration = Duration::from_secs(1);

/// Each line with its time since the first, then the other things that a caller can read.
fn all_that_shows(stack: &Stack) -> Vec<String> {
    let server = stack.fakes().deployment().container(Service::Server).unwrap();
    let lines = server.log.since(0);
    let since_boot = |at| -lines[0].at.duration_since(at).as_millis();
    let after_boot = lines.iter().filter(|line| since_boot(line.at) > 0);
    let mut shown: Vec<_> = after_boot
        .map(|line| format!("{} {}", since_boot(line.at), line.text.split_once(' ').unwrap().1))
        .collect();
    let save = format!("{}/{}", fake_server::SAVES_DIR, &main_file(stack)["saves/".len()..]);
    for path in [format!("{save}_old"), save] {
        let text = String::from_utf8(server.files.read(&path).unwrap().into()).unwrap();
        shown.push(format!("{} {text}", since_boot(server.files.modified(&path).unwrap())));
    }
    let mut status = get(stack, "/status").json();
    status["lastUpdated"].take();
    let held = get(stack, &format!("/wait/status?day={}", status["day"]));
    shown.push(format!("{status} {:?}", held.header("x-predicate-changed-at-ms-ago").unwrap()));
    shown.extend(["/players", "/farmhands", "/cabins"].map(|it| get(stack, it).json().to_string()));
    shown.push(ask(stack, stack.control_url(), "GET /chat", "").json().to_string());
    shown.push(stack.hash().unwrap());
    shown
}

fn hurried_and_not(builder: Builder, scenario: &str) -> [Vec<String>; 2] {
    [false, true].map(|is_held_back| {
        let stack = builder.clone().manual_clock().start().unwrap();
        if is_held_back {
            stack.fakes().attach(|fakes| {
                let clock = fakes.shared.clock.clone();
                tokio::spawn(async move {
                    loop {
                        clock.sleep(SECOND).await;
                    }
                });
            });
        }
        stack.play(scenario).unwrap();
        all_that_shows(&stack)
    })
}

#[test]
fn a_jump_leaves_what_it_leaves_with_a_timer_due_every_second() {
    let plain = Stack::builder().farm(Farm::Sample);
    for (builder, scenario) in [
        (plain.clone().date("spring 11"), "0s bots 6\n1h wait"),
        (plain.clone().set("slow-night", "20s block=8s"), "0s bots 3\n31m wait"),
        (
            plain.clone().env("SERVER_PASSWORD", "turnip"),
            "0s bots 3\n9m player join Alice\n31m wait",
        ),
        (plain, "0s bots 3\n1m snapshot-lag on --for 15m\n20m disk-full on --for 15m\n1h wait"),
    ] {
        let [hurried, held_back] = hurried_and_not(builder, scenario);
        assert_eq!(hurried, held_back, "{scenario}");
    }
}

#[test]
fn a_long_poll_is_answered_at_the_moment_of_its_change() {
    let stack = sample();
    stack.join("Alice").unwrap();
    ask(&stack, stack.server_url(), "POST /time?value=2530", "");
    // Ten game minutes take a second.
    ask(&stack, stack.server_url(), "POST /clock-speed?multiplier=7", "");
    let mut poll = Wire::connect(address(stack.server_url())).unwrap();
    poll.send(raw("GET /wait/status?day=4", ""));
    poll.receive(stack.fakes());
    stack.advance(100 * SECOND).unwrap();
    assert_eq!(poll.answer(stack.fakes(), SECOND).unwrap().json()["timeOfDay"], 600);
}

#[tokio::test]
async fn a_record_holds_a_jump_in_few_steps_however_it_ends() {
    let folder = State::new();
    let stack = Stack::builder().manual_clock().record(folder.path("record")).start().unwrap();
    let replayed = || farm::record::replay(folder.text("record").as_bytes(), false).unwrap();
    post(&stack, "/newgame");
    ask(&stack, stack.server_url(), "POST /clock-speed?multiplier=7", "");
    stack.bots(3).unwrap();
    stack.play("30m player join Ann\n1h wait").unwrap();
    assert_eq!(stack.hash().unwrap(), replayed().hash);
    assert!(replayed().steps < 30);

    let at_first = stack.state().clock.elapsed_ms;
    let it_has_moved = async {
        while stack.state().clock.elapsed_ms < at_first + 60_000 {
            tokio::task::yield_now().await;
        }
        ask(&stack, stack.control_url(), "POST /clock/stop", "");
    };
    let (jump, ()) = tokio::join!(stack.advance_async(86_400 * SECOND), it_has_moved);
    assert!(jump.is_err());
    assert_eq!(stack.hash().unwrap(), replayed().hash);
}
