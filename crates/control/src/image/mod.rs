//! What a lone fake does only inside one of our images, where `/tmp` is its own.

#[cfg(feature = "cli")]
mod ballast;
#[cfg(feature = "cli")]
mod console;
#[cfg(feature = "cli")]
mod style;
pub mod terminal;

use crate::variable;
use runtime::{Env, Error};
#[cfg(feature = "cli")]
pub(crate) use style::Style;

pub const CONSOLE_PIPE: &str = "/tmp/smapi-input";
pub const SERVER_OUTPUT: &str = "/tmp/server-output.log";
pub const CLIENT_OUTPUT: &str = "/tmp/client-output.log";
/// The start script's last line. It makes the pipe and the console's copy just before.
pub const GAME_STARTS: &str = "Starting SMAPI...";

/// The images set `FAKE_CONTAINER`.
pub fn is_inside(env: &Env) -> Result<bool, Error> {
    variable(env, "FAKE_CONTAINER", false)
}

/// Fits a program to its container. The console is to be attached once the program runs.
#[cfg(feature = "cli")]
pub(crate) fn fit(program: &mut runtime::Program) -> Result<console::Console, Error> {
    let boot = std::mem::replace(&mut program.boot, Box::new(|_| Ok(())));
    program.boot = Box::new(move |process| {
        ballast::fill_small_disks(process);
        boot(process)
    });
    console::Console::open(program.service)
}
