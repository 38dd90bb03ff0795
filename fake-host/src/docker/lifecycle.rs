//! `docker start`, `stop`, `restart` and `kill`.

use super::call::{Answer, DockerRequest, Refusal, empty};
use crate::{machine::Machine, project::Container};
use hyper::StatusCode;
use std::{sync::Arc, time::Duration};

const SIGKILL: i32 = 9;
const SIGTERM: i32 = 15;
const KILLED: i32 = 128 + SIGKILL;
const DEFAULT_PATIENCE: Duration = Duration::from_secs(10);

fn is_up(container: &Container) -> bool {
    let status = container.fake.status();
    status.running || status.restarting
}

/// The container and how long to wait for it. A negative `t` waits for ever.
fn subject(call: &DockerRequest) -> Result<(Arc<Machine>, usize, Duration), Refusal> {
    let patience =
        call.query("t").map_or(Ok(DEFAULT_PATIENCE), |text| match text.parse::<i32>() {
            Ok(seconds) => Ok(Duration::from_secs(seconds.try_into().unwrap_or(u32::MAX.into()))),
            Err(_) => {
                Err(Refusal::bad_request(format!("t must be a number of seconds, not {text:?}")))
            }
        })?;
    Ok((call.machine.clone(), call.container_index()?, patience))
}

/// Returns once the death is in the events, and the other fakes have seen it.
async fn send(machine: &Machine, container: &Container, signal: i32) {
    machine.emit(container, "kill", Some(("signal", signal)));
    if signal == SIGKILL {
        container.fake.stop(KILLED);
    } else if !machine.setup.lock().slow_stop {
        container.fake.stop(0);
    }
    machine.process.clock().settle().await;
}

async fn bring_down(machine: &Machine, container: &Container, patience: Duration) {
    send(machine, container, SIGTERM).await;
    if is_up(container) {
        machine.process.clock().sleep(patience).await;
        send(machine, container, SIGKILL).await;
    }
    machine.emit(container, "stop", None);
}

async fn bring_up(machine: &Machine, container: &Container) -> Result<(), Refusal> {
    let started = container.fake.start();
    started.map_err(|error| Refusal(StatusCode::INTERNAL_SERVER_ERROR, error.to_string()))?;
    machine.process.clock().settle().await;
    Ok(())
}

pub(super) async fn start(call: &mut DockerRequest) -> Answer {
    let (machine, index, _) = subject(call)?;
    if is_up(&machine.containers[index]) {
        return Ok(empty(StatusCode::NOT_MODIFIED));
    }
    bring_up(&machine, &machine.containers[index]).await?;
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn stop(call: &mut DockerRequest) -> Answer {
    let (machine, index, patience) = subject(call)?;
    if !is_up(&machine.containers[index]) {
        return Ok(empty(StatusCode::NOT_MODIFIED));
    }
    bring_down(&machine, &machine.containers[index], patience).await;
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn restart(call: &mut DockerRequest) -> Answer {
    let (machine, index, patience) = subject(call)?;
    let container = &machine.containers[index];
    if is_up(container) {
        bring_down(&machine, container, patience).await;
    }
    bring_up(&machine, container).await?;
    machine.emit(container, "restart", None);
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn kill(call: &mut DockerRequest) -> Answer {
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
    let container = &machine.containers[index];
    if !is_up(container) {
        let (name, id) = (&call.subject, &container.id);
        let message = format!("cannot kill container: {name}: container {id} is not running");
        return Err(Refusal(StatusCode::CONFLICT, message));
    }
    send(&machine, container, signal).await;
    Ok(empty(StatusCode::NO_CONTENT))
}
