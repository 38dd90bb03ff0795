use super::COMPOSE;
use crate::machine::{
    Machine,
    stand_ins::{dies_saying, dies_unsupervised},
};
use runtime::{
    Boot, Service, cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::sync::Arc;

const TERMINATED: &str = "Process terminated.";
const NO_MODS: &str = "cp: cannot stat '/data/game/Mods/*': No such file or directory";
const INIT_SCRIPT_FAILS: [&str; 5] = [
    "[init        ] container is starting...",
    "[cont-env    ] loading container environment variables...",
    "[cont-env    ] APP_NAME: executing...",
    "[cont-env    ] APP_NAME: /etc/cont-env.d/APP_NAME: 1: DockerApp: not found",
    "[cont-env    ] APP_NAME: terminated with error 127.",
];

/// A container dies at every start, and Docker restarts it ever more slowly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RestartLoop {
    /// The server, as SMAPI starts.
    On,
    /// The server, over an empty folder of mods.
    EmptyMods,
    /// The server, in the image's init script.
    InitScript,
    /// The sidecar.
    Steam,
    /// The server, with this as its last line.
    Say(String),
}

impl Switch for RestartLoop {
    const ABOUT: About = About {
        name: "restart-loop",
        default: "off",
        group: COMPOSE,
        kind: Kind::Text,
        effect: "The server exits at every start, before its API opens, and Docker restarts it \
                 ever more slowly. The value picks the log's last line, and `say:TEXT` sets your \
                 own. With `steam`, the sidecar loops instead.",
        cites: cite!(
            "host.restart-loop",
            "host.loop-empty-mods",
            "host.loop-init-script",
            "host.loop-init-script-exit-code"
        ),
    };
    const EXAMPLES: &[&str] =
        &["on", "empty-mods", "init-script", "steam", "say:Segmentation fault"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        match words.kind().as_str() {
            "on" => Ok(words.say().map_or(Self::On, Self::Say)),
            "empty-mods" => Ok(Self::EmptyMods),
            "init-script" => Ok(Self::InitScript),
            "steam" => Ok(Self::Steam),
            _ => Err(words.unknown_kind()),
        }
    }

    fn print(&self) -> Phrase {
        match self {
            Self::On => Phrase::new("on"),
            Self::EmptyMods => Phrase::new("empty-mods"),
            Self::InitScript => Phrase::new("init-script"),
            Self::Steam => Phrase::new("steam"),
            Self::Say(line) => Phrase::new("on").saying(Some(line)),
        }
    }
}

pub(super) fn seam(machine: &Machine, fault: Option<&RestartLoop>) {
    machine.obstruct(Service::Server, &RestartLoop::ABOUT, fault.and_then(dying_server));
    let sidecar = (fault == Some(&RestartLoop::Steam)).then(|| dies_saying(&[TERMINATED], 1));
    machine.obstruct(Service::Steam, &RestartLoop::ABOUT, sidecar);
}

fn dying_server(fault: &RestartLoop) -> Option<Arc<Boot>> {
    Some(match fault {
        RestartLoop::On => {
            dies_saying(&["Initializing SMAPI...", "Starting SMAPI...", TERMINATED], 1)
        }
        RestartLoop::EmptyMods => dies_saying(&["Initializing SMAPI...", NO_MODS], 1),
        RestartLoop::InitScript => dies_unsupervised(&INIT_SCRIPT_FAILS, 127),
        RestartLoop::Say(line) => dies_saying(&[line], 1),
        RestartLoop::Steam => return None,
    })
}
