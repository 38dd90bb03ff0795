//! Ends the command of `fakectl exec` if we are killed first, which no handler of our own could do.

use std::{
    io::{self, PipeWriter, Write},
    os::{fd::AsFd, unix::process::CommandExt},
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

    /// The command tells its own pid before it runs, since we may be killed before `spawn` returns.
    pub fn watch(&self, command: &mut Command) -> io::Result<()> {
        let pipe = self.0.stdin.as_ref().expect("it was piped");
        let mut pipe = PipeWriter::from(pipe.as_fd().try_clone_to_owned()?);
        // SAFETY: writing a number to a pipe neither allocates nor takes a lock.
        #[allow(unsafe_code)]
        unsafe {
            command.pre_exec(move || writeln!(pipe, "{}", std::process::id()));
        }
        Ok(())
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        self.0.kill().and_then(|()| self.0.wait()).ok();
    }
}
