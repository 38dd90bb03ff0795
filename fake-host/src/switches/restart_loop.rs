//! A container dies at every start.

use super::{dies_saying, dies_unsupervised};
use crate::machine::Machine;
use runtime::{Error, Service, Switch, cite};
use std::sync::Arc;

pub(super) static SWITCH: Switch = Switch {
    name: "restart-loop",
    values: &["off", "on", "empty-mods", "init-script", "steam", "say:Segmentation fault"],
    default: "off",
    parser: Some(|value| {
        value.starts_with(SAY).then_some(()).ok_or_else(|| "expected say: and the last line".into())
    }),
    effect: "The server exits at every start, before its API opens, and Docker restarts it ever \
             more slowly. The value picks its last line; with say:TEXT it is TEXT. With steam the \
             sidecar loops instead.",
    cites: cite!("host.restart-loop", "host.loop-empty-mods", "host.loop-init-script"),
};

const SAY: &str = "say:";
const INIT_SCRIPT_FAILS: [&str; 5] = [
    "[init        ] container is starting...",
    "[cont-env    ] loading container environment variables...",
    "[cont-env    ] APP_NAME: executing...",
    "[cont-env    ] APP_NAME: /etc/cont-env.d/APP_NAME: 1: DockerApp: not found",
    "[cont-env    ] APP_NAME: terminated with error 127.",
];

pub(super) fn seam(machine: &Arc<Machine>, value: &str) -> Result<(), Error> {
    let server = match value {
        "off" | "steam" => None,
        "on" => Some(dies_saying(
            &["Initializing SMAPI...", "Starting SMAPI...", "Process terminated."],
            1,
        )),
        "empty-mods" => Some(dies_saying(
            &[
                "Initializing SMAPI...",
                "cp: cannot stat '/data/game/Mods/*': No such file or directory",
            ],
            1,
        )),
        "init-script" => Some(dies_unsupervised(&INIT_SCRIPT_FAILS, 127)),
        _ => value.strip_prefix(SAY).map(|line| dies_saying(&[line], 1)),
    };
    machine.obstruct(Service::Server, &SWITCH, server);
    let sidecar = (value == "steam").then(|| dies_saying(&["Process terminated."], 1));
    machine.obstruct(Service::Steam, &SWITCH, sidecar);
    Ok(())
}
