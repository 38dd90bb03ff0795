//! How long `smoke diff` takes against a fake on loopback, as a whole process and as a multiple of `smoke run`.

use std::process::Command;
use std::time::{Duration, Instant};

use fake_junimo::{Farm, Stack};

const RUNS: usize = 9;
const KEY: &str = "a-key-for-the-benchmark";

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stack = Stack::builder().farm(Farm::Sample).env("API_KEY", KEY).start()?;
    stack.bots(8)?;
    let out = tempfile::tempdir()?;
    let median = |subcommand: &str| -> Result<Duration, Box<dyn std::error::Error>> {
        let mut smoke = Command::new(env!("CARGO_BIN_EXE_smoke"));
        smoke
            .args([subcommand, "--target", stack.server_url(), "--out"])
            .arg(out.path())
            .env("API_KEY", KEY);
        let mut times = Vec::new();
        for _ in 0..RUNS {
            let started = Instant::now();
            let output = smoke.output()?;
            if !output.status.success() {
                return Err(String::from_utf8_lossy(&output.stdout).into());
            }
            times.push(started.elapsed());
        }
        times.sort();
        Ok(times[RUNS / 2])
    };
    let (run, diff) = (median("run")?, median("diff")?);
    println!(
        "smoke diff: {diff:.2?}, {:.1} times smoke run (medians of {RUNS})",
        diff.div_duration_f64(run)
    );
    Ok(())
}
