use crate::{ask, get, sample};
use control::scenario::shipped;
use fake_junimo::Stack;
use serde_json::{Value, json};
use std::time::Duration;

fn control(stack: &Stack, line: &str, body: Value) -> Value {
    ask(stack, stack.control_url(), line, &body.to_string()).json()
}

#[test]
fn a_wrong_scenario_is_refused_before_its_first_step() {
    let stack = sample();
    let error = stack.play("0s player join Alice\n5s set freeze sideways").unwrap_err().to_string();
    assert!(error.starts_with("line 2: freeze cannot be"), "{error}");
    assert_eq!(get(&stack, "/status").json()["playerCount"], 0);
}

#[test]
fn a_scenario_follows_the_clock_until_a_reset_ends_it() {
    let stack = sample();
    control(
        &stack,
        "POST /scenario",
        json!({"text": "0s player join Alice\n10s freeze on\n20s steam off"}),
    );
    assert_eq!(get(&stack, "/status").json()["playerCount"], 1);
    stack.advance(Duration::from_secs(16)).unwrap();
    assert_eq!(get(&stack, "/health").json()["status"], "degraded");
    stack.reset().unwrap();
    stack.advance(Duration::from_secs(60)).unwrap();
    assert_eq!(stack.state().flipped, [""; 0]);
}

#[test]
fn chaos_repeats_from_its_seed_and_heals_at_its_end() {
    let run = |seed: u64| {
        let stack = sample();
        stack.bots(2).unwrap();
        let made = control(
            &stack,
            "POST /scenarios/chaos",
            json!({"seed": seed, "flips": 30, "every": "5s"}),
        );
        stack.play(made["text"].as_str().unwrap()).unwrap();
        assert_eq!(stack.state().flipped, [""; 0], "{made}");
        (made, stack.hash())
    };
    assert_eq!(run(1), run(1));
    assert_ne!(run(1).0, run(2).0);
}

#[test]
fn one_long_jump_leaves_the_same_farm_as_many_short_ones() {
    let after = |jumps: u32| {
        let stack = sample();
        stack.bots(5).unwrap();
        for _ in 0..jumps {
            stack.advance(Duration::from_secs(1200) / jumps).unwrap();
        }
        let status = get(&stack, "/status").json();
        let shown = ["day", "timeOfDay", "playerCount"].map(|field| status[field].clone());
        assert_ne!(shown[0], 3, "no night has passed");
        (stack.hash().unwrap(), shown, get(&stack, "/cabins").json())
    };
    assert_eq!(after(1), after(60));
}

#[test]
fn every_shipped_scenario_is_a_file_that_tells_its_story() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../control/scenarios");
    assert_eq!(shipped().count(), std::fs::read_dir(folder).unwrap().count());
    for known in shipped() {
        assert!(!known.story.is_empty(), "{}", known.name);
        known.text.parse::<control::scenario::Scenario>().unwrap();
    }
}
