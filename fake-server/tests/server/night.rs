//! A night that takes time.

use crate::rig::{Rig, Setup, request};
use serde_json::{Value, json};

/// Alice is online, and the host has just passed out.
fn night(value: &str) -> Rig {
    let rig = Setup::new().switch("slow-night", value).start();
    rig.join("Alice");
    rig.call("POST /time?value=2550");
    rig.advance(7_000);
    rig
}

fn age_ms(rig: &Rig) -> u64 {
    rig.call("GET /status").header("x-snapshot-age-ms").unwrap().parse().unwrap()
}

fn health(rig: &Rig) -> Value {
    let health = rig.get("/health");
    json!([health["isFrozen"], health["gameAvailable"]])
}

#[test]
fn a_night_stops_the_snapshot_while_health_stays_live() {
    let rig = night("20s");
    let evening = rig.get("/status");
    assert_eq!((&evening["timeOfDay"], &evening["isReady"]), (&json!(2550), &json!(true)));
    let mut waiting = rig.send(&request(&format!("GET /wait/status?since={}", evening["version"])));
    rig.advance(9_000);
    waiting.receive(&rig.fakes);
    assert!(waiting.received.is_empty());
    assert_eq!(rig.get("/status"), evening);
    assert!((9_000..=10_000).contains(&age_ms(&rig)));
    assert_eq!(health(&rig), json!([false, false]));
    assert!(!rig.log().contains("TRACE JunimoServer] Saving"));

    rig.advance(11_000);
    let morning = rig.get("/status");
    assert_eq!(morning["day"], evening["day"].as_u64().unwrap() + 1);
    assert_eq!((&morning["timeOfDay"], health(&rig)), (&json!(600), json!([false, true])));
    assert!(age_ms(&rig) < 1_000);
    rig.assert_logged("TRACE JunimoServer] Saving");
}

#[test]
fn work_on_the_game_thread_takes_a_snapshot_even_at_night() {
    let rig = night("1m");
    rig.advance(9_000);
    let state = rig.get("/diagnostics/state");
    assert_eq!(state["newDaySync"]["isActive"], true);
    assert_eq!(state["netReady"][0]["numberReady"], 2);
    assert_eq!((age_ms(&rig), &rig.get("/status")["isReady"]), (0, &json!(false)));
    rig.advance(5_000);
    assert_eq!(age_ms(&rig), 5_000);
}

#[test]
fn a_night_can_block_the_game_thread_and_does_not_end_a_freeze() {
    let rig = night("20s block=8s");
    rig.advance(7_000);
    assert_eq!(health(&rig), json!([true, false]));
    rig.advance(2_000);
    assert_eq!(health(&rig), json!([false, false]));
    rig.advance(20_000);
    assert_eq!(health(&rig), json!([false, true]));

    let rig = night("20s block=8s");
    rig.set("freeze", "on");
    rig.advance(60_000);
    assert_eq!(health(&rig), json!([true, false]));
}

#[test]
fn turning_a_slow_night_off_brings_the_morning() {
    for value in ["40m", "40m block=10m"] {
        let rig = night(value);
        rig.set("slow-night", "off");
        assert_eq!(
            (&rig.get("/status")["timeOfDay"], health(&rig)),
            (&json!(600), json!([false, true]))
        );
    }
}

#[test]
fn the_host_is_the_last_one_whom_a_ready_check_lacks() {
    let rig = Setup::new().start();
    rig.join("Alice");
    rig.join("Bob");
    for (kind, ready) in [("sleep", 1), ("host-awake", 2)] {
        rig.set("world-stuck", kind);
        let check = &rig.get("/diagnostics/state")["netReady"][0];
        assert_eq!((&check["numberReady"], &check["numberRequired"]), (&json!(ready), &json!(3)));
    }
}
