//! Port 5800 of the server and the test client: noVNC's page, and RFB (RFC 6143) over a WebSocket.

mod display;
mod link;
mod lockout;
mod login;
mod messages;
mod notice;
mod session;
mod web;

use display::Display;
use runtime::{Env, PortRole, Program};
use std::sync::Arc;

pub const USUAL_PORT: u16 = 5800;

/// The port of a fake that runs alone. The images set the variable, and -1 turns the port off.
pub fn port_in(env: &Env) -> Option<(PortRole, u16)> {
    Some((PortRole::Vnc, env.parsed("WEB_LISTENING_PORT")?))
}

/// Each run of the program then also serves its container's [`PortRole::Vnc`] port, if there is one.
pub fn with_display(program: Program) -> Program {
    let boot = program.boot;
    let boot = Box::new(move |process: &runtime::Process| {
        if process.container().address(PortRole::Vnc).is_some() {
            let display = Arc::new(Display::of(process));
            process.listen(PortRole::Vnc, move |stream, _| web::serve(display.clone(), stream))?;
        }
        boot(process)
    });
    Program { boot, ..program }
}
