//! Secrets that the user types. Each is asked for once, and is kept in this process's memory only.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, IsTerminal, Read, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use nix::fcntl::OFlag;
use nix::sys::termios::{LocalFlags, SetArg, Termios, tcgetattr, tcsetattr};
use nix::unistd::{getpgrp, tcgetpgrp};
use parking_lot::Mutex;

use super::Budget;
use crate::escape::printable;

/// sshd ends a login after two minutes, and a terminal may have nobody at it.
const MAX_TYPING: Duration = Duration::from_secs(100);
/// macOS cannot wait on `/dev/tty` with kqueue.
const POLL_EVERY: Duration = Duration::from_millis(20);

/// By whom it is for and what was asked. `None` is an answer that never came, or was refused.
static ANSWERS: Mutex<BTreeMap<Question, Option<String>>> = Mutex::new(BTreeMap::new());
static TURN: tokio::sync::Mutex<()> = tokio::sync::Mutex::const_new(());
static IS_ASKING: AtomicBool = AtomicBool::new(false);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Question {
    /// Who gets the answer. No host is sent what was typed for another.
    pub receiver: String,
    pub prompt: String,
}

impl Question {
    /// The earlier answer, or else what the user types now. The run's time stands meanwhile.
    pub async fn answer(&self, budget: &Budget) -> Option<String> {
        let _turn = TURN.lock().await;
        if let Some(known) = ANSWERS.lock().get(self) {
            return known.clone();
        }
        let typed = budget.off_the_clock(MAX_TYPING, read_hidden(open()?, &self.prompt)).await;
        let typed = typed.and_then(Result::ok);
        ANSWERS.lock().insert(self.clone(), typed.clone());
        typed
    }

    /// The answer was wrong, and may be typed again.
    pub fn forget(&self) {
        ANSWERS.lock().remove(self);
    }

    /// Neither asks nor answers again, since repeating a wrong password gets the caller locked out.
    pub fn give_up(&self) {
        ANSWERS.lock().insert(self.clone(), None);
    }
}

/// Whether a question could get an answer.
pub(super) fn can_answer() -> bool {
    open().is_some() || ANSWERS.lock().values().any(Option::is_some)
}

/// Progress must not overwrite a prompt.
pub fn is_asking() -> bool {
    IS_ASKING.load(Relaxed)
}

/// None under cron, in a pipe, and in the background, where reading would stop the process.
fn open() -> Option<File> {
    let mut options = File::options();
    options.read(true).write(true).custom_flags(OFlag::O_NONBLOCK.bits());
    let terminal = options.open("/dev/tty").ok()?;
    (io::stdin().is_terminal() && tcgetpgrp(&terminal) == Ok(getpgrp())).then_some(terminal)
}

async fn read_hidden(terminal: File, prompt: &str) -> io::Result<String> {
    let usual = tcgetattr(&terminal)?;
    let mut hidden = usual.clone();
    hidden.local_flags.remove(LocalFlags::ECHO);
    hidden.local_flags.insert(LocalFlags::ICANON);
    let _restore = Restore { terminal: &terminal, usual };
    IS_ASKING.store(true, Relaxed);
    tcsetattr(&terminal, SetArg::TCSAFLUSH, &hidden)?;
    write!(&terminal, "\n{} ", printable(prompt).trim())?;
    let mut line = [0; 4096];
    loop {
        match (&terminal).read(&mut line) {
            Ok(0) => return Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(length) => {
                return Ok(String::from_utf8_lossy(&line[..length]).trim_end_matches('\n').into());
            }
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            Err(_) => tokio::time::sleep(POLL_EVERY).await,
        }
        // After Ctrl-Z and `fg`, the shell has turned the echo on again.
        tcsetattr(&terminal, SetArg::TCSANOW, &hidden)?;
    }
}

struct Restore<'a> {
    terminal: &'a File,
    usual: Termios,
}

impl Drop for Restore<'_> {
    fn drop(&mut self) {
        // Flushing keeps half a password from reaching the shell.
        let _ = tcsetattr(self.terminal, SetArg::TCSAFLUSH, &self.usual);
        let _ = writeln!(self.terminal);
        IS_ASKING.store(false, Relaxed);
    }
}
