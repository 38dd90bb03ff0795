//! The soak: rounds of bots, chaos and callers who vanish, on one stack that is never reset.

use e2e::{Stack, http, load, wait_until};
use serde_json::Value;
use std::{
    collections::BTreeSet,
    io::Read,
    sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    thread::sleep,
    time::{Duration, Instant},
};

const CALLERS: u64 = 3;
const PAUSE: Duration = Duration::from_millis(20);
/// Over the second half. The allocator's own drift is well below it.
const MAX_GROWTH_KIB: u64 = 1024;
/// Of the journal, and of each log.
const ENTRIES_KEPT: u64 = 10_000;

#[derive(Default)]
struct Tally {
    answered: AtomicU64,
    failed: AtomicU64,
    vanished: AtomicU64,
}

/// `None` unless a whole JSON answer came in time. Under chaos any call may fail, but none may lie.
fn ask(address: &str, path: &str) -> Option<(u16, Value)> {
    let request = format!("GET {path} HTTP/1.0\r\n\r\n");
    let mut stream = load::send(address, request).ok()?;
    stream.set_read_timeout(Some(Duration::from_millis(100))).unwrap();
    let mut answer = String::new();
    stream.read_to_string(&mut answer).ok()?;
    let (head, body) = answer.split_once("\r\n\r\n")?;
    Some((head[9..12].parse().unwrap(), serde_json::from_str(body).ok()?))
}

fn check_one_answer(stack: &Stack, number: u64) -> Option<()> {
    let unknown = format!("/unknown/{number}");
    let path = ["/status", "/players", "/farmhands", &unknown][number as usize % 4];
    let (status, body) = ask(&stack.at.server, path)?;
    let are_distinct = |list: &str| {
        let list = body[list].as_array().unwrap();
        list.iter().map(|one| one["id"].as_i64().unwrap()).collect::<BTreeSet<_>>().len()
            == list.len()
    };
    let is_right = match (path, status) {
        (_, 500..) => return None,
        ("/status", 200) if body["isOnline"] == true => {
            // A new game that is stuck stands before its first day.
            let first_day = u64::from(body["isReady"] == true);
            body["playerCount"].as_u64() <= body["maxPlayers"].as_u64()
                && (600..=2600).contains(&body["timeOfDay"].as_u64().unwrap())
                && (first_day..=28).contains(&body["day"].as_u64().unwrap())
        }
        ("/status", 200) => body["isReady"] == false && body["playerCount"] == 0,
        ("/players", 200) => are_distinct("players"),
        ("/farmhands", 200) => are_distinct("farmhands"),
        _ => status == 404 && body["path"] == unknown,
    };
    assert!(is_right, "{path} gave {status} {body}");
    Some(())
}

fn call_until(over: &AtomicBool, stack: &Stack, tally: &Tally) {
    while !over.load(Relaxed) {
        let number = tally.answered.load(Relaxed) + tally.failed.load(Relaxed);
        check_one_answer(stack, number)
            .map_or(&tally.failed, |()| &tally.answered)
            .fetch_add(1, Relaxed);
        sleep(PAUSE);
    }
}

fn vanish_until(over: &AtomicBool, stack: &Stack, tally: &Tally) {
    while !over.load(Relaxed) {
        let (callers, _follower) = (stack.callers_midway(), stack.follow_log());
        tally.vanished.fetch_add(callers.len() as u64, Relaxed);
        sleep(5 * PAUSE);
    }
}

fn storm(stack: &Stack, seed: usize, tally: &Tally) {
    let over = AtomicBool::new(false);
    stack.ctl(&["bots", "6"]);
    let chaos = std::thread::scope(|threads| {
        for _ in 0..CALLERS {
            threads.spawn(|| call_until(&over, stack, tally));
        }
        threads.spawn(|| vanish_until(&over, stack, tally));
        let seed = seed.to_string();
        let chaos = stack.try_ctl(&["chaos", "--seed", &seed, "--flips", "12", "--every", "400ms"]);
        over.store(true, Relaxed);
        chaos
    });
    chaos.success();
}

/// Once every fault has ended, the API must come to agree with the model.
fn recover(stack: &Stack) {
    let restart = |name: &str| {
        let mut answer = stack.ask_docker("POST", &format!("/containers/{name}/restart")).unwrap();
        answer.read_exact(&mut [0]).unwrap();
    };
    wait_until("the API agrees with the model", || {
        stack.advance("2m");
        let state = stack.ctl(&["state"]);
        let Some((200, status)) = ask(&stack.at.server, "/status") else {
            // Like the real one, a sidecar whose download failed at boot does not try again.
            restart("sdvd-steam-auth");
            return false;
        };
        let farm = &state["farm"];
        if farm.is_null() {
            // Nor does a server load a save that was mended after its boot.
            restart("sdvd-server");
        }
        state["flipped"] == serde_json::json!([])
            && status["isReady"] == true
            && status["farmName"] == farm["name"]
            && status["timeOfDay"] == farm["time_of_day"]
            && farm["players"]
                .as_array()
                .is_some_and(|online| status["playerCount"] == online.len())
    });
}

/// So that the journal and the logs are at their full size from the first round.
fn fill_what_is_kept(stack: &Stack) {
    let actions = format!("{}/actions", stack.at.control);
    // Heavier than the calls of a storm, which then fit into the memory that these leave.
    let ticket = format!("/steam/app-ticket?padding={}", "x".repeat(2000));
    for _ in 0..ENTRIES_KEPT {
        http::post(&actions, r#"{"action":"console","line":"invitecode"}"#);
        ask(&stack.at.steam, &ticket);
    }
    for service in ["server", "steam"] {
        let lines = stack.ctl(&["logs", service])["lines"].as_array().unwrap().len();
        assert_eq!(lines as u64, ENTRIES_KEPT, "the log of {service}");
    }
}

#[test]
#[ignore = "takes minutes; run scripts/soak.sh"]
fn soak() {
    let seconds = std::env::var("SOAK_SECONDS").map_or(300, |text| text.parse().unwrap());
    let stack = Stack::up(&["--farm", "sample"]);
    let (descriptors, tasks) = (stack.descriptors(), stack.tasks());
    fill_what_is_kept(&stack);
    let (began, tally, mut memory) = (Instant::now(), Tally::default(), Vec::new());
    while began.elapsed().as_secs() < seconds || memory.len() < 4 {
        storm(&stack, memory.len(), &tally);
        recover(&stack);
        wait_until(&format!("only {descriptors} descriptors and {tasks} tasks are left"), || {
            stack.advance("10s");
            stack.tasks() <= tasks && stack.descriptors() <= descriptors
        });
        memory.push(stack.memory_kib());
        println!("{:>5} s: {} KiB", began.elapsed().as_secs(), memory[memory.len() - 1]);
    }
    let Tally { answered, failed, vanished } = tally;
    println!(
        "{} rounds: {answered:?} answers checked, {failed:?} calls lost to faults, {vanished:?} callers vanished",
        memory.len()
    );
    assert!(answered.into_inner() > 0);
    let log = std::fs::read_to_string(stack.folder().join("stderr")).unwrap();
    assert!(!log.contains("panicked"));
    let (halfway, last) = (memory[memory.len() / 2], memory[memory.len() - 1]);
    assert!(last <= halfway + MAX_GROWTH_KIB, "memory grew from {halfway} to {last} KiB");
}

#[test]
fn the_game_is_put_back_when_a_download_fault_ends_during_a_sign_in() {
    let stack = Stack::sample(&[]);
    for (switch, value) in [
        ("steam-download", "forbidden"),
        ("steam-sign-in", "waiting"),
        ("steam-licence", "none"),
        ("steam-download", "works"),
        ("steam-sign-in", "done"),
        ("steam-licence", "owned"),
        ("old-image", "on"),
        ("old-image", "off"),
    ] {
        stack.ctl(&["set", switch, value]);
    }
    stack.advance("1m");
    assert_eq!(stack.get("/status")["isReady"], true);
}
