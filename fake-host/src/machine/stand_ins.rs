//! What runs in place of a container's program.

use runtime::{Boot, Error, PortRole, Process, Service};
use std::sync::Arc;

/// It prints these lines and exits.
pub fn dies_saying(lines: &[&str], code: i32) -> Arc<Boot> {
    let dies = dies_unsupervised(lines, code);
    Arc::new(move |process| {
        supervise(process);
        dies(process)
    })
}

/// Of the two services, only the server has a supervisor.
pub fn supervise(process: &Process) {
    if process.container().service() == Service::Server {
        process.container().log.start_supervisor();
    }
}

/// Before a supervisor has started the game. The lines bring their own tags, if they have any.
pub fn dies_unsupervised(lines: &[&str], code: i32) -> Arc<Boot> {
    let text = lines.join("\n");
    Arc::new(move |process| {
        process.log(&text);
        process.exit(code);
        Ok(())
    })
}

/// What runs when a mount hides the server's own mod.
pub fn game_without_the_mod(process: &Process) -> Result<(), Error> {
    supervise(process);
    let time = process.clock().wall().strftime("%H:%M:%S");
    process.log(format!(
        "Initializing SMAPI...\nStarting SMAPI...\n[{time} INFO  SMAPI] Loaded 0 mods."
    ));
    // Docker's proxy accepts, finds nothing behind the port, and hangs up.
    process.listen(PortRole::Api, |_, _| async {}).map(drop)
}
