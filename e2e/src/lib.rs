//! The harness for tests that spawn the real binaries. It knows them only from the outside.

pub mod browser;
mod docker;
pub mod far_away;
pub mod http;
pub mod load;
mod port;
mod process;
mod project;
pub mod real_host;
mod stack;
mod stack_in_docker;
mod terminal;

pub use docker::Docker;
pub use port::HeldPort;
pub use process::{Spawned, binary, command, skip_for_lack_of, tool};
pub use project::{Project, docker_file, image};
pub use stack::{Addresses, Stack};
pub use terminal::Terminal;

use std::time::{Duration, Instant};

/// Generous, because it only bounds a failure.
pub const PATIENCE: Duration = Duration::from_secs(30);

/// Polls until `probe` gives a value.
#[track_caller]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    let deadline = Instant::now() + PATIENCE;
    loop {
        if let Some(value) = probe() {
            return value;
        }
        assert!(Instant::now() < deadline, "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    wait_for(what, || condition().then_some(()));
}

/// The JSON that a command printed.
#[track_caller]
pub fn json_of(run: &assert_cmd::assert::Assert) -> serde_json::Value {
    let stdout = String::from_utf8_lossy(&run.get_output().stdout);
    serde_json::from_str(&stdout).unwrap_or_else(|error| panic!("{error} in stdout: {stdout}"))
}
