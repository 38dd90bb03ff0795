//! The processes under measurement.

use fake_junimo::Addresses;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use std::{
    fs,
    io::{BufRead, BufReader},
    process::{Command, Stdio},
};

/// A binary of ours, built beside this one.
pub fn ours(name: &str) -> Command {
    let mut command = Command::new(std::env::current_exe().unwrap().with_file_name(name));
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.env("SMOKE_STATE_DIR", "smoke-state");
    command
}

#[track_caller]
pub fn succeed(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} failed");
}

pub struct Child(std::process::Child);

impl Child {
    pub fn spawn(command: &mut Command) -> Self {
        Self(
            command
                .spawn()
                .unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program())),
        )
    }

    /// User and kernel time of all its threads.
    pub fn cpu_seconds(&self) -> f64 {
        let threads = fs::read_dir(format!("/proc/{}/task", self.0.id())).unwrap().flatten();
        let stats =
            threads.filter_map(|thread| fs::read_to_string(thread.path().join("schedstat")).ok());
        stats.map(|stat| stat.split(' ').next().unwrap().parse::<f64>().unwrap() / 1e9).sum()
    }

    pub fn resident_mb(&self) -> f64 {
        resident_mb(self.0.id())
    }
}

impl Drop for Child {
    fn drop(&mut self) {
        kill(Pid::from_raw(self.0.id() as i32), Signal::SIGTERM).ok();
        self.0.wait().ok();
    }
}

/// Zero for a process that has ended.
pub fn resident_mb(pid: u32) -> f64 {
    let status = fs::read_to_string(format!("/proc/{pid}/status")).unwrap_or_default();
    let kib =
        status.lines().find_map(|line| line.strip_prefix("VmRSS:")?.split_whitespace().next());
    kib.map_or(0.0, |kib| kib.parse::<f64>().unwrap() * 1024.0 / 1e6)
}

/// Runs a command, and gives the most that it and its children held at once.
pub fn peak_mb(command: &mut Command) -> f64 {
    let (mut process, mut peak) = (command.spawn().unwrap(), 0.0_f64);
    while process.try_wait().unwrap().is_none() {
        let threads = fs::read_dir(format!("/proc/{}/task", process.id())).unwrap().flatten();
        let children: String = threads
            .filter_map(|thread| fs::read_to_string(thread.path().join("children")).ok())
            .collect();
        let family = children.split_whitespace().map(|pid| pid.parse().unwrap());
        peak = peak.max(family.chain([process.id()]).map(resident_mb).sum());
        std::thread::sleep(std::time::Duration::from_millis(1));
    }
    assert!(process.wait().unwrap().success(), "{command:?} failed");
    peak
}

/// A `fakectl up` that has said it is ready.
pub struct Up {
    pub process: Child,
    pub at: Addresses,
}

impl Up {
    pub fn start(flags: &[&str]) -> Self {
        let mut process = Child::spawn(
            ours("fakectl")
                .args(["up", "--ports", "auto", "--json"])
                .args(flags)
                .stdout(Stdio::piped()),
        );
        let line = BufReader::new(process.0.stdout.take().unwrap())
            .lines()
            .next()
            .expect("fakectl up failed")
            .unwrap();
        Self { process, at: serde_json::from_str(&line).unwrap() }
    }

    pub fn sample() -> Self {
        Self::start(&["--farm", "sample"])
    }

    #[track_caller]
    pub fn ctl(&self, arguments: &[&str]) {
        succeed(ours("fakectl").args(["--ctl", &self.at.control]).args(arguments));
    }
}
