//! A program's standard streams, which may be closed or full. `println!` would panic.

use std::{
    fmt::Display,
    io::{self, Write},
    process::ExitCode,
    sync::atomic::{AtomicBool, Ordering::Relaxed},
};

const WRONG_USAGE: u8 = 64;

static HAS_FAILED: AtomicBool = AtomicBool::new(false);

/// Prints a line to stdout in one write. False if it did not get there.
pub fn print(line: impl Display) -> bool {
    check(io::stdout().write_all(format!("{line}\n").as_bytes()))
}

/// Takes the outcome of a write to stdout, and says whether it worked. A reader that has left, as `head` does, has
/// what it wanted. Any other failure is reported once, and decides [`exit_status`].
pub fn check(written: io::Result<()>) -> bool {
    let Err(error) = written else { return true };
    if error.kind() != io::ErrorKind::BrokenPipe && !HAS_FAILED.swap(true, Relaxed) {
        eprint(format!("error: cannot write to standard output: {error}"));
    }
    false
}

/// Prints a line to stderr. If that fails there is nowhere left to say so.
pub fn eprint(line: impl Display) {
    io::stderr().write_all(format!("{line}\n").as_bytes()).ok();
}

/// `status`, unless that would call a run with lost output a success.
pub fn exit_status(status: u8) -> ExitCode {
    if status == 0 && HAS_FAILED.load(Relaxed) { ExitCode::FAILURE } else { status.into() }
}

/// For a run that ends with printing its help, its version or what is wrong with its arguments.
pub fn exit_after_help(printed: io::Result<()>, is_wrong_usage: bool) -> ExitCode {
    if is_wrong_usage {
        return WRONG_USAGE.into();
    }
    check(printed);
    exit_status(0)
}
