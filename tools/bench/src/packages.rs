//! A whole test through the wheel and the npm package. `scripts/bench.sh` installs them in `$BENCH_PACKAGES`.

use crate::{children::succeed, in_process::CALLS, peers::READ_ROUTES, rounds::Samples};
use std::{
    collections::HashMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

const ROUNDS: usize = 200;

pub fn run() {
    let folder = PathBuf::from(std::env::var_os("BENCH_PACKAGES").expect("BENCH_PACKAGES is set"));
    let times = measure(&folder, Command::new(folder.join("venv/bin/pytest")).arg("test_whole.py"));
    for client in ["http_client", "urllib", "requests"] {
        let [ours, theirs, floor] = ["ours", "httpserver", "floor"]
            .map(|name| &times[&format!("test_{name} with_{client}")]);
        ours.show(&format!("junimo: one whole pytest test, with {client}"), "ms");
        theirs.show("pytest-httpserver: the same", "ms");
        ours.over(theirs).show("our time, against pytest-httpserver", "x");
        floor.over(theirs).show("a test of the 20 calls alone, against pytest-httpserver", "x");
    }
    let times = measure(&folder, Command::new("node").arg("whole.test.mjs"));
    for name in ["reset", "start"] {
        times[name].show(&format!("Node: one whole test that begins with {name}()"), "ms");
        times[name].over(&times["floor"]).show("its time, against the 20 calls alone", "x");
    }
}

/// The script takes its own turns, so that the start of its interpreter is left out.
fn measure(folder: &Path, script: &mut Command) -> HashMap<String, Samples> {
    let paths: Vec<_> = READ_ROUTES.into_iter().cycle().take(CALLS).collect();
    let out = folder.join("times.json");
    script.current_dir(folder).stdout(Stdio::null()).env("BENCH_OUT", &out);
    succeed(script.env("BENCH_PATHS", paths.join(" ")).env("BENCH_ROUNDS", ROUNDS.to_string()));
    let times: HashMap<_, _> = serde_json::from_slice(&fs::read(out).unwrap()).unwrap();
    times.into_iter().map(|(name, times)| (name, Samples(times))).collect()
}
