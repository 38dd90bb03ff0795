//! A `fakectl up` of a test's own.

use crate::{Project, Spawned, binary, command, http, json_of, stack_in_docker, wait_for};
use assert_cmd::assert::Assert;
use serde::Deserialize;
use serde_json::Value;
use std::{
    fs::{self, File},
    io::Write,
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Mutex,
};
use tempfile::TempDir;

/// What `fakectl up --json` prints.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Addresses {
    pub server: String,
    pub steam: String,
    pub clients: Vec<String>,
    pub game: String,
    pub vnc: String,
    pub clients_vnc: Vec<String>,
    pub control: String,
    pub build: String,
    pub pid: u32,
    pub ssh: String,
    pub ssh_key: PathBuf,
    pub known_hosts: PathBuf,
    pub docker: String,
}

/// It has its own ports and folder. When its test fails, it prints its logs and journal.
pub struct Stack {
    pub at: Addresses,
    running: Option<(Backend, TempDir)>,
}

enum Backend {
    Process(Spawned),
    Containers(Project),
}

/// With `KEEP=1`, the last stack to be dropped stays up.
fn keeping() -> bool {
    std::env::var_os("KEEP").is_some_and(|keep| keep == "1")
}

impl Stack {
    /// `flags` are those of `fakectl up`. Relative paths in them lie in the stack's folder.
    #[track_caller]
    pub fn up(flags: &[&str]) -> Self {
        let folder = TempDir::new().unwrap();
        if stack_in_docker::is_wanted() {
            let (at, project) = stack_in_docker::up(flags);
            return Self { at, running: Some((Backend::Containers(project), folder)) };
        }
        let [stdout, stderr] = ["stdout", "stderr"].map(|name| folder.path().join(name));
        let mut up = Command::new(binary("fakectl"));
        up.args(["up", "--ports", "auto", "--json"])
            .args(flags)
            .current_dir(folder.path())
            .stdin(Stdio::null());
        up.stdout(File::create(&stdout).unwrap()).stderr(File::create(&stderr).unwrap());
        let mut process =
            if keeping() { Spawned::surviving(&mut up) } else { Spawned::new(&mut up) };
        let line = wait_for("the stack is ready", || {
            assert!(
                process.is_running(),
                "fakectl up ended:\n{}",
                fs::read_to_string(&stderr).unwrap()
            );
            fs::read_to_string(&stdout).ok().filter(|text| text.ends_with('\n'))
        });
        Self {
            at: serde_json::from_str(&line).unwrap(),
            running: Some((Backend::Process(process), folder)),
        }
    }

    /// The sample farm on the manual clock, so that no test waits out a timeout.
    #[track_caller]
    pub fn sample(flags: &[&str]) -> Self {
        Self::up(&[&["--farm", "sample", "--clock", "manual"], flags].concat())
    }

    pub fn folder(&self) -> &Path {
        self.running.as_ref().unwrap().1.path()
    }

    pub fn process(&mut self) -> &mut Spawned {
        match &mut self.running.as_mut().unwrap().0 {
            Backend::Process(process) => process,
            Backend::Containers(project) => panic!("{} is no single process", project.name),
        }
    }

    /// All that the fakes have printed.
    pub fn logs(&self) -> String {
        match &self.running.as_ref().unwrap().0 {
            Backend::Process(_) => {
                fs::read_to_string(self.folder().join("stderr")).unwrap_or_default()
            }
            Backend::Containers(project) => project.all_logs(),
        }
    }

    /// Runs `fakectl` against this stack.
    pub fn try_ctl(&self, arguments: &[&str]) -> Assert {
        command("fakectl")
            .env("FAKECTL_URL", &self.at.control)
            .current_dir(self.folder())
            .args(arguments)
            .assert()
    }

    /// Runs `fakectl --json` against this stack, which must succeed.
    #[track_caller]
    pub fn ctl(&self, arguments: &[&str]) -> Value {
        json_of(&self.try_ctl(&[&["--json"], arguments].concat()).success())
    }

    #[track_caller]
    pub fn advance(&self, duration: &str) {
        self.ctl(&["clock", "advance", duration]);
    }

    /// The JSON of one of the game server's routes.
    #[track_caller]
    pub fn get(&self, path: &str) -> Value {
        http::get(&format!("{}{path}", self.at.server)).json()
    }

    #[track_caller]
    pub fn post(&self, path: &str, body: &str) -> Value {
        http::post(&format!("{}{path}", self.at.server), body).json()
    }

    /// `smoke`, to be run in this stack's folder.
    pub fn smoke(&self) -> assert_cmd::Command {
        let mut smoke = command("smoke");
        smoke.current_dir(self.folder());
        smoke
    }
}

/// A flood would bury the failure itself.
fn last_lines(text: &str) -> &str {
    text.rmatch_indices('\n').nth(300).map_or(text, |(at, _)| &text[at + 1..])
}

impl Drop for Stack {
    fn drop(&mut self) {
        static KEPT: Mutex<Option<(Backend, TempDir)>> = Mutex::new(None);
        if std::thread::panicking() {
            let logs = self.logs();
            let journal = self.try_ctl(&["calls"]).get_output().stdout.clone();
            let journal = String::from_utf8_lossy(&journal);
            eprintln!("--- logs\n{}\n--- journal\n{}", last_lines(&logs), last_lines(&journal));
        }
        if keeping() && (stack_in_docker::is_wanted() || self.process().is_running()) {
            let mut kept = KEPT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
            *kept = self.running.take();
            writeln!(std::io::stderr(), "kept: export FAKECTL_URL={}", self.at.control).ok();
        }
    }
}
