//! Whatever part of the evidence is hidden, broken or delayed, a fault never passes for health.

use crate::case::Case;
use crate::play::{Played, Set};
use fastrand::Rng;
use serde_json::{Map, Value, json};

const ROUNDS: u64 = 3;
const THREADS: usize = 6;
const CLAIM: &str = "friends can play";
/// Without them there is no API, world or tick to see.
const ESSENTIAL: [&str; 2] = ["/status", "/health"];
const OTHER_ROUTES: [&str; 8] = [
    "/wait/status",
    "/diagnostics/state",
    "/settings",
    "/stats",
    "/cabins",
    "/farmhands",
    "/auth",
    "/ws",
];

/// Each switch that makes smoke fail by itself, a value that does, and how long that takes.
/// `--set` ones act at the boot. Faults of SSH, and of the wire, are the proxy's to play here.
const FAULTS: &[&str] = &[
    "set architecture arm64, 0s",
    "set boot loading, 20m",
    "set boot-crash game, 5s",
    "set boot-hang crash-prompt, 5s",
    "set disk-full on, 0s",
    "set error-flood on, 3s",
    "set freeze on, 40s",
    "set galaxy off, 3m",
    "set game-files damaged, 0s",
    "set game-update 1.7.0, 0s",
    "set host-network on, 0s",
    "set lost-farmhands on, 0s",
    "set lost-save swapped, 0s",
    "set mods-mount on, 0s",
    "set old-image on, 0s",
    "set oom on, 0s",
    "set restart-loop on, 5s",
    "set runaway-clock on, 20s",
    "set save-pointer dangling, 0s",
    "set saves-volume none, 0s",
    "set stale-invite on, 5m",
    "set stale-lobby steam, 5m",
    "set steam off, 5m",
    "set steam-displaced on, 2s",
    "set steam-login rejected, 40s",
    "set steam-network silent, 1s",
    "set steam-sdk missing, 0s",
    "set steam-sign-in waiting, 0s",
    "set steam-token expired, 1s",
    "set world-stuck event, 0s",
    "set world-stuck festival, 0s",
    "--set steam-download=forbidden, 10s",
    "--set steam-lobby=no-match, 40s",
];

fn with_fault(fault: &str) -> Value {
    let (command, time) = fault.split_once(", ").unwrap();
    let words: Vec<_> = command.split(' ').collect();
    let (mut flags, mut then) = (vec!["--farm", "sample", "--clock", "manual"], vec![]);
    if words[0] == "--set" {
        flags.extend(words);
    } else {
        then.push(words);
    }
    // The warning about a host that is ahead would by itself keep smoke from its claim.
    let behind = format!("behind:{time}");
    if time.ends_with('m') {
        then.insert(0, vec!["set", "clock-skew", &behind]);
    }
    then.push(vec!["clock", "advance", time]);
    json!({
        "fakectl": flags, "then": then, "good_run_first": command.contains("lost-"),
        // On a manual clock, a second look would show nothing new.
        "smoke": ["--watch", "1ms"],
    })
}

fn damage(rng: &mut Rng, may_delay: bool) -> Value {
    match rng.u8(..6 + u8::from(may_delay)) {
        0 => json!("refused"),
        1 => json!({"status": 404}),
        2 => json!({"status": 502, "body": "<html>Bad Gateway</html>", "type": "text/html"}),
        3 => json!({"body": {}}),
        4 => json!({"body": "{\"isOnline\":tr"}),
        5 => json!({"body": ""}),
        _ => json!("silent"),
    }
}

/// Gives whether something essential is gone.
fn obscure(case: &mut Value, rng: &mut Rng) -> bool {
    // A delay takes real time, so few rounds have one.
    let may_delay = rng.u8(..6) == 0;
    let mut some_of = |names: &[&str], chance: f32| -> Map<String, Value> {
        let damaged =
            |name: &&str| (rng.f32() < chance).then(|| (name.to_string(), damage(rng, may_delay)));
        names.iter().filter_map(damaged).collect()
    };
    let essential = some_of(&ESSENTIAL, 0.15);
    let is_essential_gone = !essential.is_empty();
    for (path, rule) in essential.into_iter().chain(some_of(&OTHER_ROUTES, 0.3)) {
        case["http"]["server"][path] = rule;
    }
    case["http"]["steam-auth"] = some_of(&["/health", "/steam/lobby/status"], 0.3).into();
    for service in ["server", "steam-auth"] {
        case["containers"][service]["calls"] = some_of(&["logs", "archive", "exec"], 0.4).into();
    }
    if rng.u8(..4) == 0 {
        case["target"] = "http".into();
    }
    if may_delay {
        case["smoke"].as_array_mut().unwrap().extend(["--timeout".into(), "1s".into()]);
    }
    is_essential_gone
}

fn parse(case: &Value) -> Case {
    serde_json::from_value(case.clone()).unwrap()
}

fn claims_health(played: &Played) -> bool {
    played.written.to_lowercase().contains(CLAIM)
}

fn check(fault: &str, number: u64) {
    let plain = with_fault(fault);
    let set = Set::up(&parse(&plain));
    let seen = set.play(&parse(&plain));
    assert_eq!(seen.exit, 1, "{fault} does not fail in plain sight: {}", seen.alarm());
    for seed in (0..ROUNDS).map(|round| number * 1000 + round) {
        let mut case = plain.clone();
        let is_essential_gone = obscure(&mut case, &mut Rng::with_seed(seed));
        let played = set.play(&parse(&case));
        let exits = if is_essential_gone { 1..=2 } else { 0..=2 };
        let is_right = exits.contains(&played.exit) && !claims_health(&played);
        assert!(is_right, "seed {seed}: exit {}, {}, with {case}", played.exit, played.alarm());
    }
}

#[test]
fn no_fault_passes_for_health_when_evidence_is_gone() {
    std::thread::scope(|scope| {
        for first in 0..THREADS {
            let share = FAULTS.iter().zip(0..).skip(first).step_by(THREADS);
            scope.spawn(|| {
                for (fault, number) in share {
                    check(fault, number);
                }
            });
        }
    });
}

#[test]
fn the_claim_is_made_in_plain_sight_and_for_no_lesser_evidence() {
    let healthy = json!({"fakectl": ["--farm", "sample", "--clock", "manual"]});
    let set = Set::up(&parse(&healthy));
    let seen = set.play(&parse(&healthy));
    assert!(claims_health(&seen), "{}", seen.alarm());
    let gone = json!({"status": 404});
    for lesser in [
        json!({"target": "http"}),
        json!({"containers": {"server": {"calls": {"logs": gone}}}}),
        json!({"containers": {"server": {"calls": {"archive": {"status": 500}}}}}),
        json!({"containers": {"server": {"calls": {"exec": {"status": 500}}}}}),
        json!({"http": {"server": {"/health": gone}}}),
        json!({"http": {"server": {"/diagnostics/state": gone}}}),
    ] {
        assert!(!claims_health(&set.play(&parse(&lesser))), "{lesser}");
    }
}
