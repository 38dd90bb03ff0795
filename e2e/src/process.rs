//! Finds the binaries, and makes sure that none outlives its test.

use crate::{PATIENCE, wait_for};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use std::{
    io::Write,
    path::PathBuf,
    process::{Child, Command, ExitStatus},
    time::{Duration, Instant},
};

const GRACE: Duration = Duration::from_secs(3);

/// One of the workspace's binaries, from the profile that this test was built in.
pub fn binary(name: &str) -> PathBuf {
    let path = std::env::current_exe().unwrap().ancestors().nth(2).unwrap().join(name);
    assert!(
        path.exists(),
        "{} is not built; run scripts/e2e.sh or `cargo test --workspace`",
        path.display()
    );
    path
}

/// A binary with a time limit, and without the caller's own settings.
pub fn command(name: &str) -> assert_cmd::Command {
    let mut command = assert_cmd::Command::new(binary(name));
    for variable in ["FAKECTL_URL", "API_KEY", "SDVD_DOCKER_HOSTS", "DOCKER_HOST", "FAKE_LOG"] {
        command.env_remove(variable);
    }
    // Relative, so that each test remembers farms in its own folder.
    command.env("SMOKE_STATE_DIR", "smoke-state").timeout(2 * PATIENCE);
    command
}

/// An outside program. If it is missing, the test [is skipped](skip_for_lack_of).
pub fn tool(name: &str) -> Option<PathBuf> {
    let found = which::which(name).or_else(|_| which::which_in(name, Some("/usr/sbin"), "/")).ok();
    if found.is_none() {
        skip_for_lack_of(name);
    }
    found
}

/// Fails the test under CI. Elsewhere it names the test as skipped, straight to the descriptor and so past the test
/// runner's capture.
pub fn skip_for_lack_of(what: &str) {
    let is_ci = std::env::var("CI").is_ok_and(|value| !["", "0", "false"].contains(&&*value));
    assert!(!is_ci, "this test needs {what}, and with CI set no test may be skipped");
    let test = std::thread::current();
    let test = test.name().unwrap_or_default();
    writeln!(std::io::stderr(), "skipped {test}: it needs {what}").ok();
}

/// A child that is ended when this is dropped, and by the kernel if the test's thread dies first.
pub struct Spawned {
    pub child: Child,
}

impl Spawned {
    pub fn new(command: &mut Command) -> Self {
        #[cfg(target_os = "linux")]
        #[allow(unsafe_code)]
        // SAFETY: prctl is async-signal-safe, and the closure allocates nothing.
        unsafe {
            std::os::unix::process::CommandExt::pre_exec(command, || {
                Ok(nix::sys::prctl::set_pdeathsig(Signal::SIGTERM)?)
            });
        }
        Self::surviving(command)
    }

    pub(crate) fn surviving(command: &mut Command) -> Self {
        Self {
            child: command
                .spawn()
                .unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program())),
        }
    }

    pub fn signal(&mut self, signal: Signal) {
        // Once it has been reaped, its id may be somebody else's.
        if self.is_running() {
            kill(Pid::from_raw(self.child.id() as i32), signal).ok();
        }
    }

    pub fn is_running(&mut self) -> bool {
        matches!(self.child.try_wait(), Ok(None))
    }

    #[track_caller]
    pub fn wait(&mut self) -> ExitStatus {
        wait_for("the process ends", || self.child.try_wait().unwrap())
    }
}

impl Drop for Spawned {
    fn drop(&mut self) {
        self.signal(Signal::SIGTERM);
        let deadline = Instant::now() + GRACE;
        while self.is_running() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(1));
        }
        self.signal(Signal::SIGKILL);
        self.child.wait().ok();
    }
}
