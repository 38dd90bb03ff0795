//! A container of `busybox` or `alpine`, which runs one command in the host's shell and ends.

use crate::{
    machine::Machine,
    project::{CommandLine, Container, Kind, Printed, Spec},
    shell::{self, Input, Shell, Stream},
};
use runtime::cite;
use std::{pin::pin, sync::Arc};

/// The error names what is not modelled.
pub(super) fn check(kind: Kind, spec: &Spec) -> Result<(), String> {
    let image = kind.repository();
    let mut named = spec.mounts.iter().filter(|mount| !mount.is_anonymous());
    if let Some(volume) = named.find_map(|mount| mount.name.as_ref()) {
        return Err(format!("{image} on the volume {volume}; use docker exec or docker cp"));
    }
    if spec.open_stdin {
        return Err(format!("{image} with its input open (-i)"));
    }
    if spec.restart_policy.allows(1) {
        return Err(format!("{image} with a restart policy"));
    }
    shell::check(&spec.command.as_ref().map(CommandLine::words).unwrap_or_default())
}

/// The container has just been started.
pub(super) fn run(machine: &Arc<Machine>, container: &Arc<Container>) {
    let died = machine.events.next_of(container, &["die", "destroy"]);
    let (host, container) = (machine.clone(), container.clone());
    machine.journal("RUN", container.kind().repository(), 200, cite!("host.toolbox"));
    machine.process.spawn(async move {
        let mut died = pin!(died);
        tokio::select! {
            code = run_command(&host, &container) => {
                container.fake().stop(code);
                died.await;
            }
            _ = &mut died => {}
        }
        let is_there = host.containers().iter().any(|it| it.id == container.id);
        if container.spec.removes_itself && is_there {
            // It fails only over a volume's files, and a toolbox has none.
            host.remove(&container).ok();
        }
    });
}

async fn run_command(machine: &Machine, container: &Container) -> i32 {
    let (command, mut shell) =
        (machine.command(container).words(), Shell::new(machine, container, None, &[]));
    let (code, output) = shell.run_to_the_end(&command, Input::default()).await;
    let at = machine.process.clock().wall();
    let pieces = output.into_iter();
    let pieces =
        pieces.map(|(stream, bytes)| Printed { at, is_error: stream == Stream::Err, bytes });
    container.printed.lock().extend(pieces);
    code
}
