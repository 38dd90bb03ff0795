//! No false alarm.

use std::time::{Duration, Instant};

use fake_junimo::{Service, Stack};
use serde_json::json;

use crate::support::{Rig, Via, each, sample};

const SEASONS: [&str; 4] = ["spring", "summer", "fall", "winter"];
/// Season, day, opening time and place.
const FESTIVALS: [(&str, u32, u32, &str); 4] = [
    ("spring", 13, 900, "Town"),
    ("summer", 28, 2200, "Beach"),
    ("fall", 16, 900, "Town"),
    ("winter", 8, 900, "Forest"),
];

const CURED_FAULTS: [(&str, &str, &str); 5] = [
    ("steam", "off", "on"),
    ("steam-lobby", "lost", "granted"),
    ("stale-lobby", "steam", "off"),
    ("error-flood", "on rate=5", "off"),
    ("error-flood", "on every=1s say:Mailbox overflow", "off"),
];

#[derive(Clone, Copy, Debug, PartialEq)]
enum Sort {
    Empty,
    Playing,
    Bots,
    SlowNight,
    AtTheFestival,
    Night,
    LastHourAlone,
    GrandpasVisit,
}

const SORTS: [Sort; 8] = [
    Sort::Empty,
    Sort::Playing,
    Sort::Bots,
    Sort::SlowNight,
    Sort::AtTheFestival,
    Sort::Night,
    Sort::LastHourAlone,
    Sort::GrandpasVisit,
];

fn go_to_the_festival(rig: &Rig, place: &str) {
    let free_slot = rig.dial().len() - 1;
    rig.client("POST /farmhands/select", json!({ "slotIndex": free_slot }));
    rig.client("POST /character/customize", json!({ "name": "Guest", "favoriteThing": "Tea" }));
    rig.client("POST /character/confirm", json!({}));
    rig.client("POST /actions/warp", json!({ "locationName": place, "tileX": 10, "tileY": 10 }));
    assert_eq!(rig.status()["isReady"], false, "the festival did not begin");
}

/// Starts a night that goes as `slow_night` says.
fn pass_out(rig: &Rig, slow_night: &str) {
    rig.set("slow-night", slow_night);
    rig.server("POST /time?value=2550");
    rig.wait(7);
    assert_eq!(rig.server("GET /health").json()["gameAvailable"], false, "no night began");
}

/// Leaves a fault's lines in the log, two days back.
fn cure_a_fault(rig: &Rig, (switch, fault, cure): (&str, &str, &str)) {
    let printed = || rig.stack.log(Service::Server).len();
    let before = printed();
    rig.set(switch, fault);
    rig.wait(5);
    rig.set(switch, cure);
    rig.wait(2 * 24 * 3600);
    assert!(printed() > before, "{switch} left no line");
}

fn check(&seed: &u64) -> Result<(), String> {
    let (mut rng, sort) = (fastrand::Rng::with_seed(seed), SORTS[seed as usize % SORTS.len()]);
    // Every sort comes over SSH too, where the log and its audio error are read.
    let via = if seed % 50 < SORTS.len() as u64 { Via::Ssh } else { Via::Http };
    let (year, festival) = (rng.u32(1..6), FESTIVALS[rng.usize(..4)]);
    // No season has a festival on this day or the next, which an empty farm would lose.
    let plain_day = rng.u32(1..=6) + 16 * rng.u32(0..=1);
    let (year, season, day, time) = match sort {
        Sort::AtTheFestival => (year, festival.0, festival.1, festival.2),
        Sort::GrandpasVisit => (3, "spring", 1, 600),
        Sort::LastHourAlone => (year, SEASONS[rng.usize(..4)], plain_day, 2510),
        Sort::Empty => (year, SEASONS[rng.usize(..4)], plain_day, rng.u32(6..=24) * 100),
        _ => (year, SEASONS[rng.usize(..4)], rng.u32(1..=28), rng.u32(6..=24) * 100),
    };
    let mut farm =
        format!("format = 1\nyear = {year}\nseason = {season:?}\nday = {day}\ntime = {time}\n");
    for number in 0..rng.u64(0..4) {
        let id = 76_561_198_000_000_000 + number;
        farm += &format!("[[farmhand]]\nname = \"Farmer{number}\"\nsteam_id = {id}\n");
    }
    let builder = Stack::builder().seed(seed).manual_clock();
    let rig = Rig::on_farm(&farm, if matches!(via, Via::Ssh) { builder.vps() } else { builder });
    if matches!(via, Via::Ssh) && rig.status()["isPaused"] == true {
        cure_a_fault(&rig, CURED_FAULTS[(seed + seed / 50) as usize % CURED_FAULTS.len()]);
    }
    let seconds = match sort {
        Sort::Empty | Sort::GrandpasVisit => rng.u64(0..600),
        Sort::LastHourAlone => rng.u64(0..60),
        Sort::Playing => rig.stack.join("Farmer0").map(|()| rng.u64(0..2000)).unwrap(),
        Sort::Bots => rig.stack.bots(rng.u32(1..5)).map(|()| rng.u64(0..3000)).unwrap(),
        Sort::AtTheFestival => {
            go_to_the_festival(&rig, festival.3);
            rng.u64(0..1500)
        }
        Sort::SlowNight => {
            rig.stack.join("Farmer0").unwrap();
            let (blocked, ticking) = (rng.u64(0..60), rng.u64(1..50));
            pass_out(&rig, &format!("{}s block={blocked}s", ticking + 5));
            blocked + ticking
        }
        Sort::Night => {
            rig.stack.join("Farmer0").unwrap();
            rig.set("saving", "on");
            rng.u64(0..10)
        }
    };
    rig.wait(seconds);
    let checks = rig.smoke_with(via, |args| args.watch = None);
    checks.compare("pass").map_err(|alarm| format!("seed {seed}, {sort:?}: {alarm}"))
}

#[test]
fn two_hundred_healthy_farms_raise_no_alarm() {
    let Some(_) = e2e::tool("ssh") else { return };
    each(&(0..200).collect::<Vec<u64>>(), check);
}

#[test]
fn a_night_that_never_ends_fails_in_every_run_and_a_long_one_in_none() {
    let Some(_) = e2e::tool("ssh") else { return };
    let rig = Rig::start(sample());
    rig.stack.join("Alice").unwrap();
    pass_out(&rig, "2h block=100s");
    for (seconds, expected) in [
        (90, "warn game-loop: busy with the change of day"),
        (20, "pass"),
        (1800, "warn world-progress: summary"),
        (600, "fail world-progress: the night has lasted 42 min"),
    ] {
        rig.wait(seconds);
        rig.smoke(Via::Ssh).are(expected);
        rig.smoke(Via::Http).are(expected);
    }
}

#[test]
fn a_second_look_clears_a_farm_that_pauses_a_moment_later() {
    let rig = Rig::start(sample());
    rig.set("runaway-clock", "on");
    rig.smoke(Via::Http).are("warn world-progress: not paused");
    let asked = || rig.stack.calls().iter().filter(|call| call.path == "/wait/status").count();
    let (before, deadline) = (asked(), Instant::now() + Duration::from_secs(60));
    std::thread::scope(|scope| {
        let run = scope.spawn(|| rig.smoke_with(Via::Http, |args| args.watch = None));
        while asked() == before {
            assert!(Instant::now() < deadline, "smoke never took its first look");
            std::thread::sleep(Duration::from_millis(10));
        }
        rig.set("runaway-clock", "off");
        run.join().unwrap().are("pass");
    });
}

#[test]
fn a_steam_outage_that_healed_raises_no_alarm() {
    let Some(_) = e2e::tool("ssh") else { return };
    let rig = Rig::start(sample());
    rig.stack.play("0s set steam off --for 30s\n5m wait").unwrap();
    let checks = rig.smoke(Via::Ssh);
    checks.are("pass");
    assert!(checks.get("lobbies").verdict.message.contains("both lobbies came back"));
}
