//! What tells a program to stop: a signal, or the end of the process that it is tied to.

use nix::{
    errno::Errno,
    sys::signal::{Signal, kill},
    unistd::{Pid, getppid},
};
use runtime::Error;
use std::{future::pending, time::Duration};
use tokio::signal::unix::{self, SignalKind};

const STOPPING: [Signal; 4] = [Signal::SIGINT, Signal::SIGTERM, Signal::SIGHUP, Signal::SIGQUIT];
/// Only Linux would send a signal, and it does so when the parent's thread ends, not its process.
const PARENT_POLL: Duration = Duration::from_millis(100);

/// As in a shell.
pub fn status_after(signal: i32) -> u8 {
    (128 + signal) as u8
}

/// The process whose end is to be ours too.
#[derive(Clone, Copy, Debug)]
pub enum Tie {
    Parent(Pid),
    /// For a program that runs detached from the process that started it.
    Other(Pid),
}

impl Tie {
    pub fn to_parent() -> Self {
        Self::Parent(getppid())
    }

    fn has_ended(self) -> bool {
        match self {
            Self::Parent(pid) => getppid() != pid,
            Self::Other(pid) => kill(pid, None) == Err(Errno::ESRCH) || is_zombie(pid),
        }
    }
}

/// Without `/proc`, a process counts as running until its own parent has collected it.
fn is_zombie(pid: Pid) -> bool {
    let stat = std::fs::read_to_string(format!("/proc/{pid}/stat")).unwrap_or_default();
    stat.rsplit_once(") ").is_some_and(|(_, after_name)| after_name.starts_with('Z'))
}

pub struct Shutdown {
    signals: Vec<(Signal, unix::Signal)>,
    tie: Option<Tie>,
}

impl Shutdown {
    /// The handlers are in place once this returns.
    pub fn listen(tie: Option<Tie>) -> Result<Self, Error> {
        let handle = |signal: Signal| {
            let handled = unix::signal(SignalKind::from_raw(signal as i32));
            handled
                .map(|handled| (signal, handled))
                .map_err(|error| Error::Refused(format!("cannot handle {signal}: {error}")))
        };
        // The handler stays for good, so a write past `ulimit -f` fails like any other instead of killing us.
        drop(handle(Signal::SIGXFSZ)?);
        Ok(Self { signals: STOPPING.into_iter().map(handle).collect::<Result<_, _>>()?, tie })
    }

    /// The next signal. The end of the tied process counts as one SIGTERM.
    pub async fn requested(&mut self) -> Signal {
        let signalled = self.signals.iter_mut().map(|(signal, handled)| {
            Box::pin(async {
                handled.recv().await;
                *signal
            })
        });
        let untied = async {
            let Some(tie) = self.tie else { return pending().await };
            while !tie.has_ended() {
                tokio::time::sleep(PARENT_POLL).await;
            }
            self.tie = None;
        };
        tokio::select! {
            (signal, ..) = futures_util::future::select_all(signalled) => signal,
            () = untied => Signal::SIGTERM,
        }
    }
}
