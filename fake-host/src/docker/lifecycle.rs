//! `docker start`, `stop`, `restart`, `kill`, `wait`, `rename` and `rm`.

use super::{
    call::{Answer, DockerRequest, JSON, Refusal, empty, json_line},
    networks, toolbox,
};
use crate::{
    machine::{CannotStart, Machine},
    project::{Container, is_name},
};
use hyper::StatusCode;
use serde::Serialize;
use std::time::Duration;

const SIGKILL: i32 = 9;
const SIGTERM: i32 = 15;
const KILLED: i32 = 128 + SIGKILL;
const DEFAULT_PATIENCE_SECONDS: i32 = 10;

impl From<CannotStart> for Refusal {
    fn from(cause: CannotStart) -> Self {
        match cause {
            CannotStart::Busy(other) => Self::not_modelled(format_args!(
                "two containers of one image in use at once; stop {other} first"
            )),
            CannotStart::Failed(cause) => Self::internal(cause),
        }
    }
}

/// How long to wait for a container. A negative time waits for ever.
fn patience(call: &DockerRequest, container: &Container) -> Result<Duration, Refusal> {
    let asked = call.query("t").map(|text| {
        let invalid =
            |_| Refusal::bad_request(format!("t must be a number of seconds, not {text:?}"));
        text.parse::<i32>().map_err(invalid)
    });
    let seconds =
        asked.transpose()?.or(container.spec.stop_timeout).unwrap_or(DEFAULT_PATIENCE_SECONDS);
    Ok(Duration::from_secs(seconds.try_into().unwrap_or(u32::MAX.into())))
}

/// Returns once the death is in the events, and the other fakes have seen it.
async fn send(machine: &Machine, container: &Container, signal: i32) {
    if !container.is_up() {
        return;
    }
    machine.emit(container, "kill", Some(("signal", signal)));
    if signal == SIGKILL {
        container.fake().stop(KILLED);
    } else if !machine.setup.lock().slow_stop {
        container.fake().stop(0);
    }
    machine.process.clock().settle().await;
}

pub(super) async fn bring_down(machine: &Machine, container: &Container, patience: Duration) {
    if !container.is_up() {
        return;
    }
    send(machine, container, SIGTERM).await;
    if container.is_up() {
        machine.process.clock().sleep(patience).await;
        send(machine, container, SIGKILL).await;
    }
    machine.emit(container, "stop", None);
}

async fn bring_up(call: &DockerRequest, container: &Container) -> Result<(), Refusal> {
    // Somebody may have removed it while it was stopping.
    let container = &call.container_called(&container.id)?;
    let joined = container.aliases.lock().clone();
    joined.keys().try_for_each(|name| networks::find(&call.machine, name).map(drop))?;
    let is_a_new_run = !container.is_up();
    let started = call.machine.start(container);
    if started.is_ok() && is_a_new_run && container.kind().is_toolbox() {
        toolbox::run(&call.machine, container);
    }
    call.machine.process.clock().settle().await;
    Ok(started?)
}

pub(super) async fn start(call: &mut DockerRequest) -> Answer {
    let container = call.container()?;
    if container.is_up() {
        return Ok(empty(StatusCode::NOT_MODIFIED));
    }
    bring_up(call, &container).await?;
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn stop(call: &mut DockerRequest) -> Answer {
    let container = call.container()?;
    let patience = patience(call, &container)?;
    if !container.is_up() {
        return Ok(empty(StatusCode::NOT_MODIFIED));
    }
    bring_down(&call.machine, &container, patience).await;
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn restart(call: &mut DockerRequest) -> Answer {
    let container = call.container()?;
    let patience = patience(call, &container)?;
    bring_down(&call.machine, &container, patience).await;
    bring_up(call, &container).await?;
    call.machine.emit(&container, "restart", None);
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn kill(call: &mut DockerRequest) -> Answer {
    let container = call.container()?;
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
    if !container.is_up() {
        let (name, id) = (&call.subject, &container.id);
        let message = format!("cannot kill container: {name}: container {id} is not running");
        return Err(Refusal::conflict(message));
    }
    send(&call.machine, &container, signal).await;
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) fn wait(call: &DockerRequest) -> Answer {
    #[derive(Serialize)]
    #[serde(rename_all = "PascalCase")]
    struct Ended {
        error: (),
        status_code: i32,
    }
    let container = call.container()?;
    let actions: Option<&[_]> = match call.query("condition").as_deref() {
        None | Some("not-running") => container.is_up().then_some(&["die", "stop", "destroy"]),
        Some("next-exit") => Some(&["die", "destroy"]),
        Some("removed") => Some(&["destroy"]),
        Some(other) => return Err(Refusal::bad_request(format!("invalid condition: {other:?}"))),
    };
    let event = actions.map(|actions| call.machine.events.next_of(&container, actions));
    Ok(call.stream(JSON, |_, wire| async move {
        let code = match event {
            Some(event) => event.await?.1,
            None => None,
        };
        let status_code = code.unwrap_or_else(|| container.status().exit_code);
        wire.send(json_line(&Ended { error: (), status_code })).await.ok()
    }))
}

pub(super) fn check_name(name: String) -> Result<String, Refusal> {
    let bare = name.strip_prefix('/').unwrap_or(&name);
    is_name(bare).then(|| bare.to_owned()).ok_or_else(|| {
        Refusal::bad_request(format!(
            "Invalid container name ({name}), only [a-zA-Z0-9][a-zA-Z0-9_.-] are allowed"
        ))
    })
}

pub(super) fn name_taken(other: &Container) -> Refusal {
    Refusal::conflict(format!(
        "Conflict. The container name \"/{}\" is already in use by container \"{}\". You have to \
         remove (or rename) that container to be able to reuse that name.",
        other.name(),
        other.id
    ))
}

pub(super) fn rename(call: &DockerRequest) -> Answer {
    let (container, name) =
        (call.container()?, check_name(call.query("name").unwrap_or_default())?);
    if name == container.name() {
        return Err(Refusal::bad_request(
            "Renaming a container with the same name as its current name",
        ));
    }
    if let Some(other) = call.machine.named(&name) {
        return Err(name_taken(&other));
    }
    *container.name.lock() = name;
    call.machine.emit(&container, "rename", None);
    Ok(empty(StatusCode::NO_CONTENT))
}

pub(super) async fn remove(call: &mut DockerRequest) -> Answer {
    let (machine, container) = (&call.machine, call.container()?);
    if container.is_up() && !call.is_set("force") {
        return Err(Refusal::conflict(format!(
            "You cannot remove a running container {}. Stop the container before attempting \
             removal or force remove",
            container.id
        )));
    }
    // It may be started again while the other fakes take note of its death.
    while container.is_up() {
        send(machine, &container, SIGKILL).await;
    }
    machine.remove(&container)?;
    let nameless = container.spec.mounts.iter().filter(|it| it.is_anonymous() && call.is_set("v"));
    for name in nameless.filter_map(|mount| mount.name.as_ref()) {
        if machine.users_of_volume(name).is_empty() {
            machine.remove_volume(name)?;
        }
    }
    Ok(empty(StatusCode::NO_CONTENT))
}
