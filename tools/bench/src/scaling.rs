//! Ten times the input, against the time and the whole process's memory.

use crate::{
    children::{Up, peak_mb},
    client::Client,
    rounds::{Samples, milliseconds, shuffled},
    smoke,
};
use std::cell::RefCell;

/// `measure` gives milliseconds and megabytes for a size.
pub fn tenfold(what: &str, small: usize, measure: impl Fn(usize) -> (f64, f64)) {
    let memory = RefCell::new([Samples::default(), Samples::default()]);
    let timed = |index: usize, size| {
        let (time, megabytes) = measure(size);
        memory.borrow_mut()[index].0.push(megabytes);
        time
    };
    let [few, many] = shuffled(5, [&mut || timed(0, small), &mut || timed(1, 10 * small)]);
    let [memory_of_few, memory_of_many] = memory.into_inner();
    many.show(&format!("{what}: {}", 10 * small), "ms");
    many.over(&few).show(&format!("  time against {small}"), "x");
    memory_of_many.over(&memory_of_few).show(&format!("  memory against {small}"), "x");
}

fn roomy_farm() -> Up {
    let settings = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&settings, r#"{"Server": {"MaxPlayers": 100}}"#).unwrap();
    Up::start(&["--clock", "manual", "--settings", settings.path().to_str().unwrap()])
}

fn bots(count: usize) -> (f64, f64) {
    let up = roomy_farm();
    up.ctl(&["bots", &count.to_string()]);
    (milliseconds(|| up.ctl(&["clock", "advance", "2h"])), up.process.resident_mb())
}

fn players(count: usize) -> (f64, f64) {
    let up = roomy_farm();
    let (mut control, mut server) = (Client::new(&up.at.control), Client::new(&up.at.server));
    let time = milliseconds(|| {
        for index in 0..count {
            control.ask("POST /actions", &format!(r#"{{"action":"join","name":"Player{index}"}}"#));
        }
        control.ask("POST /clock/advance", r#"{"by":"15m"}"#);
        ["/players", "/farmhands", "/cabins"].map(|path| server.get(path))
    });
    (time, up.process.resident_mb())
}

fn journal(calls: usize) -> (f64, f64) {
    let up = Up::sample();
    let mut server = Client::new(&up.at.server);
    for _ in 0..calls {
        server.get("/status");
    }
    (milliseconds(|| up.ctl(&["calls", "--json"])), up.process.resident_mb())
}

fn log(lines: usize) -> (f64, f64) {
    let up = Up::sample();
    let mut control = Client::new(&up.at.control);
    for _ in 0..lines {
        control.ask("POST /actions", r#"{"action":"console","line":"invitecode"}"#);
    }
    checked_by_smoke(&[&up])
}

fn hosts(count: usize) -> (f64, f64) {
    let hosts: Vec<_> = (0..count).map(|_| Up::sample()).collect();
    checked_by_smoke(&hosts.iter().collect::<Vec<_>>())
}

/// In two runs, since watching the memory takes time.
fn checked_by_smoke(hosts: &[&Up]) -> (f64, f64) {
    (smoke::over_ssh(hosts, None, smoke::time_taken), smoke::over_ssh(hosts, None, peak_mb))
}

pub fn run() {
    tenfold("players who join, play a day and are listed", 10, players);
    tenfold("bots that play for two hours", 10, bots);
    tenfold("calls that fakectl lists", 1000, journal);
    tenfold("log lines that smoke reads", 500, log);
    tenfold("hosts that smoke checks", 2, hosts);
}
