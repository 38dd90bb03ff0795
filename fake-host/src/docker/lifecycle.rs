//! `docker start`, `stop`, `restart` and `kill`.

use super::call::{Answer, Call, Refusal, empty};
use crate::{machine::Machine, project::Guest};
use hyper::StatusCode;
use std::{sync::Arc, time::Duration};

const SIGKILL: i32 = 9;
const SIGTERM: i32 = 15;
const KILLED: i32 = 128 + SIGKILL;
const DEFAULT_PATIENCE: Duration = Duration::from_secs(10);

fn is_up(guest: &Guest) -> bool {
    let status = guest.container.status();
    status.running || status.restarting
}

/// The container and how long to wait for it. A negative `t` waits for ever.
fn subject(call: &Call) -> Result<(Arc<Machine>, usize, Duration), Refusal> {
    let patience =
        call.query("t").map_or(Ok(DEFAULT_PATIENCE), |text| match text.parse::<i32>() {
            Ok(seconds) => Ok(Duration::from_secs(seconds.try_into().unwrap_or(u32::MAX.into()))),
            Err(_) => {
                Err(Refusal::bad_request(format!("t must be a number of seconds, not {text:?}")))
            }
        })?;
    Ok((call.machine.clone(), call.guest_index()?, patience))
}

/// Returns once the death is in the events, and the other fakes have seen it.
async fn send(machine: &Machine, guest: &Guest, signal: i32) {
    machine.emit(guest, "kill", Some(("signal", signal)));
    if signal == SIGKILL {
        guest.container.stop(KILLED);
    } else if !machine.setup.lock().slow_stop {
        guest.container.stop(0);
    }
    machine.process.clock().settle().await;
}

async fn bring_down(machine: &Machine, guest: &Guest, patience: Duration) {
    send(machine, guest, SIGTERM).await;
    if is_up(guest) {
        machine.process.clock().sleep(patience).await;
        send(machine, guest, SIGKILL).await;
    }
    machine.emit(guest, "stop", None);
}

async fn bring_up(machine: &Machine, guest: &Guest) -> Result<(), Refusal> {
    let started = guest.container.start();
    started.map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    machine.process.clock().settle().await;
    Ok(())
}

pub(super) async fn start(call: &mut Call) -> Answer {
    let (machine, index, _) = subject(call)?;
    if is_up(&machine.guests[index]) {
        return Ok(empty(StatusCode::NOT_MODIFIED));
    }
    bring_up(&machine, &machine.guests[index]).await?;
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn stop(call: &mut Call) -> Answer {
    let (machine, index, patience) = subject(call)?;
    if !is_up(&machine.guests[index]) {
        return Ok(empty(StatusCode::NOT_MODIFIED));
    }
    bring_down(&machine, &machine.guests[index], patience).await;
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn restart(call: &mut Call) -> Answer {
    let (machine, index, patience) = subject(call)?;
    let guest = &machine.guests[index];
    if is_up(guest) {
        bring_down(&machine, guest, patience).await;
    }
    bring_up(&machine, guest).await?;
    machine.emit(guest, "restart", None);
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn kill(call: &mut Call) -> Answer {
    let (machine, index, _) = subject(call)?;
    let name = call.query("signal").unwrap_or_else(|| "KILL".into()).to_ascii_uppercase();
    let signal = match name.trim_start_matches("SIG") {
        "KILL" | "9" => SIGKILL,
        "TERM" | "15" => SIGTERM,
        _ => {
            return Err(Refusal::not_modelled(format_args!(
                "the signal {name}; send KILL or TERM"
            )));
        }
    };
    let guest = &machine.guests[index];
    if !is_up(guest) {
        let (name, id) = (&call.subject, &guest.id);
        let message = format!("cannot kill container: {name}: container {id} is not running");
        return Err(Refusal(StatusCode::CONFLICT, message));
    }
    send(&machine, guest, signal).await;
    Ok(empty(StatusCode::NO_CONTENT))
}
