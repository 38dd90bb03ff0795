//! Ends the command of `fakectl exec` if we are killed first, which no handler of our own could do.

use std::{
    io::{self, Write},
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
};

/// The second `read` returns when our end of the pipe closes. The command then has five seconds to clean up.
const SCRIPT: &str = r#"
read -r pid || exit
read -r _
kill "$pid" || exit
for _ in 1 2 3 4 5; do sleep 1; kill -0 "$pid" || exit; done
kill -9 "$pid"
"#;

/// Dropping it calls off the watch.
pub struct Watchdog(Child);

impl Watchdog {
    /// Start it before the command, so that the command never runs unwatched.
    pub fn start() -> io::Result<Self> {
        let mut shell = Command::new("/bin/sh");
        // In a group of its own, it gets no Ctrl-C.
        shell.args(["-c", SCRIPT, "fakectl-watchdog"]).process_group(0);
        shell.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn().map(Self)
    }

    pub fn watch(&mut self, pid: u32) {
        if let Some(pipe) = &mut self.0.stdin {
            writeln!(pipe, "{pid}").ok();
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
