//! `docker exec`: a command is prepared, started, and asked for its exit code.

use super::{
    call::{Answer, Channel, DockerRequest, Framing, Refusal, empty, json, with_status},
    hijack,
};
use crate::{
    machine::{
        Machine,
        execs::{Exec, Progress, Request},
    },
    project::Container,
    shell::{self, Input, Shell, Stream},
};
use hyper::StatusCode;
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};
use std::sync::Arc;
use tokio::io::AsyncWriteExt;

/// Older ones are forgotten, as Docker forgets those that have ended.
const KEPT: usize = 1024;
const KILLED: i32 = 137;

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Start {
    detach: Option<bool>,
}

fn find(call: &DockerRequest) -> Result<Arc<Exec>, Refusal> {
    let found =
        call.machine.execs.kept.lock().iter().rfind(|exec| exec.id == call.subject).cloned();
    found.ok_or_else(|| {
        Refusal(StatusCode::NOT_FOUND, format!("No such exec instance: {}", call.subject))
    })
}

fn require_running(container: &Container) -> Result<(), Refusal> {
    let (status, id) = (container.status(), &container.id);
    let message = match (status.running, status.restarting) {
        (true, _) => return Ok(()),
        (_, true) => format!("Container {id} is restarting, wait until the container is running"),
        _ => format!("container {id} is not running"),
    };
    Err(Refusal(StatusCode::CONFLICT, message))
}

pub(super) async fn create(call: &mut DockerRequest) -> Answer {
    #[derive(Serialize)]
    struct Created<'a> {
        #[serde(rename = "Id")]
        id: &'a str,
    }
    let mut request: Request = call.body().await?;
    let command = request.cmd.take().filter(|command| !command.is_empty());
    let command = command.ok_or_else(|| Refusal::bad_request("No exec command specified"))?;
    let container = call.container()?;
    require_running(&container)?;
    shell::check(&command).map_err(Refusal::not_modelled)?;
    let execs = &call.machine.execs;
    let id = call.machine.new_id();
    let response = with_status(StatusCode::CREATED, json(&Created { id: &id }));
    let progress = Mutex::new(Progress::Prepared);
    let exec = Exec { id, container, command, request, progress };
    let mut kept = execs.kept.lock();
    if kept.len() == KEPT {
        kept.pop_front();
    }
    kept.push_back(Arc::new(exec));
    Ok(response)
}

impl Exec {
    fn framing(&self) -> Framing {
        Framing { tty: self.request.tty == Some(true) }
    }

    /// Returns the output as it goes on the wire.
    async fn run(&self, machine: &Machine, input: Input) -> Vec<u8> {
        let (container, request) = (&self.container, &self.request);
        let folder = request.working_dir.as_deref().filter(|folder| !folder.is_empty());
        let mut shell =
            Shell::new(machine, container, folder, request.env.as_deref().unwrap_or_default());
        let input = if request.attach_stdin == Some(true) { input } else { Input::default() };
        if !container.status().running {
            *self.progress.lock() = Progress::Exited(KILLED);
            return Vec::new();
        }
        let mut lifecycle = container.fake().lifecycle();
        let (code, output) = tokio::select! {
            ended = shell.run_to_the_end(&self.command, input) => ended,
            _ = lifecycle.recv() => (KILLED, Vec::new()),
        };
        *self.progress.lock() = Progress::Exited(code);
        let mut wire = Vec::new();
        for (stream, bytes) in output {
            let (channel, attached) = match stream {
                Stream::Out => (Channel::Stdout, request.attach_stdout),
                Stream::Err => (Channel::Stderr, request.attach_stderr),
            };
            if attached == Some(true) {
                self.framing().append(&mut wire, channel, &bytes);
            }
        }
        wire
    }
}

pub(super) async fn start(call: &mut DockerRequest) -> Answer {
    let (exec, machine) = (find(call)?, call.machine.clone());
    let start: Start = call.body().await?;
    require_running(&exec.container)?;
    if *exec.progress.lock() != Progress::Prepared {
        let message = format!("exec command {} has already run", exec.id);
        return Err(Refusal(StatusCode::CONFLICT, message));
    }
    *exec.progress.lock() = Progress::Running;
    let content_type = exec.framing().content_type();
    if start.detach == Some(true) {
        call.machine.process.spawn(async move { drop(exec.run(&machine, Input::default()).await) });
        return Ok(empty(StatusCode::OK));
    }
    if !hijack::is_asked_for(call) {
        return Ok(super::call::bytes(content_type, exec.run(&machine, Input::default()).await));
    }
    Ok(hijack::hijack(call, content_type, |connection| async move {
        let Some(connection) = connection else {
            return drop(exec.run(&machine, Input::default()).await);
        };
        let (input, mut output) = tokio::io::split(connection);
        let wire = exec.run(&machine, Input::from_caller(input)).await;
        output.write_all(&wire).await.ok();
    }))
}

pub(super) fn resize(call: &DockerRequest) -> Answer {
    find(call).map(|_| empty(StatusCode::OK))
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Inspection<'a> {
    #[serde(rename = "ID")]
    id: &'a str,
    running: bool,
    exit_code: Option<i32>,
    process_config: ProcessConfig<'a>,
    #[serde(rename = "ContainerID")]
    container_id: &'a str,
}

#[derive(Serialize)]
struct ProcessConfig<'a> {
    tty: bool,
    entrypoint: &'a str,
    arguments: &'a [String],
}

pub(super) fn inspect(call: &DockerRequest) -> Answer {
    let exec = find(call)?;
    let progress = *exec.progress.lock();
    Ok(json(&Inspection {
        id: &exec.id,
        running: progress == Progress::Running,
        exit_code: if let Progress::Exited(code) = progress { Some(code) } else { None },
        process_config: ProcessConfig {
            tty: exec.framing().tty,
            entrypoint: &exec.command[0],
            arguments: &exec.command[1..],
        },
        container_id: &exec.container.id,
    }))
}
