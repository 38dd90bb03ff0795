//! Plays one game year with 8 bots, then ten, and compares their time and memory.

use std::process::ExitCode;
use std::time::Instant;

use farm::{Command, Config, Farm, Start};

const ROUNDS: usize = 9;
/// Ten years are ten times the work, so the measured ratio falls on either side of 10.
const TIMER_NOISE: f64 = 1.1;

/// Drives the farm as the server does, one command for each thing that falls due.
fn seconds_to_play(years: u32) -> f64 {
    let started = Instant::now();
    let mut farm = Farm::new(Config::default());
    let boot = Command::Boot { saves: Vec::new(), active_save: None };
    for command in [boot, Command::Load(Start::New), Command::Bots { count: 8 }] {
        farm.apply(command).result.expect("a new farm takes 8 bots");
    }
    while farm.loaded().expect("the farm stays loaded").date.year <= years {
        let ms = farm.next_due().expect("the bots keep playing") - farm.clock().now_ms();
        std::hint::black_box(farm.apply(Command::Advance { ms }));
    }
    started.elapsed().as_secs_f64()
}

fn median(years: u32) -> f64 {
    let mut rounds = [years; ROUNDS].map(seconds_to_play);
    rounds.sort_by(f64::total_cmp);
    rounds[ROUNDS / 2]
}

/// Only Linux tells it this way.
fn peak_memory_kb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?;
    line.split_whitespace().next()?.parse().ok()
}

fn main() -> ExitCode {
    let (one, one_kb) = (median(1), peak_memory_kb());
    let (ten, ten_kb) = (median(10), peak_memory_kb());
    println!("1 game year, 8 bots:   {:.1} ms", one * 1e3);
    println!("10 game years, 8 bots: {:.1} ms ({:.2} times one year)", ten * 1e3, ten / one);
    let memory = one_kb.zip(ten_kb);
    if let Some((one, ten)) = memory {
        println!("peak memory: {one} kB after 1 year, {ten} kB after 10");
    }
    let is_flat = memory.is_none_or(|(one, ten)| ten <= one * 1.1);
    if one < 1.0 && ten <= 10.0 * one * TIMER_NOISE && is_flat {
        return ExitCode::SUCCESS;
    }
    eprintln!("expected a year in under 1 s, and ten in ten times that and the same memory");
    ExitCode::FAILURE
}
