//! What a fake declares about itself.

use crate::{Error, Process, http::RouteDoc, switch::Declaration};
use serde::{Deserialize, Serialize};

/// One of the fakes in a stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Service {
    /// The game server.
    Server,
    /// The steam-auth sidecar.
    Steam,
    /// The test clients.
    Client,
    /// The VPS, with SSH and Docker.
    Host,
}

impl Service {
    /// Every service.
    pub const ALL: [Self; 4] = [Self::Server, Self::Steam, Self::Client, Self::Host];

    /// Its name in logs, scenarios and the control API.
    pub fn name(self) -> &'static str {
        match self {
            Self::Server => "server",
            Self::Steam => "steam",
            Self::Client => "client",
            Self::Host => "host",
        }
    }
}

impl std::fmt::Display for Service {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.pad(self.name())
    }
}

impl std::str::FromStr for Service {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self, Error> {
        Self::ALL.into_iter().find(|service| service.name().eq_ignore_ascii_case(name)).ok_or_else(
            || {
                Error::Usage(format!(
                    "unknown service {name:?}; the services are {}",
                    Self::ALL.map(Self::name).join(", ")
                ))
            },
        )
    }
}

/// Starts one run of a fake. An error is our own refusal, such as a damaged save; an exit that the real
/// service would make is [`Process::exit`].
pub type Boot = dyn Fn(&Process) -> Result<(), Error> + Send + Sync;

pub struct Program {
    pub service: Service,
    /// The switches that it attaches or reads. The runtime adds those of every container.
    pub switches: Vec<&'static Declaration>,
    pub routes: fn() -> Vec<RouteDoc>,
    /// Runs at every start, restart and reset, and builds all state anew from the environment and the files.
    pub boot: Box<Boot>,
}

/// Something that a user does to the game from outside its APIs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase", deny_unknown_fields)]
pub enum Action {
    Join {
        name: String,
    },
    Leave {
        name: String,
    },
    Say {
        name: String,
        text: String,
    },
    Console {
        line: String,
    },
    /// Keeps this many bots playing.
    Bots {
        count: u32,
    },
}

/// What a running fake offers to the control API.
pub trait Controls: Send + Sync {
    /// Its part of `fakectl state`. The server's keys stand at the top level, the others' under their names.
    fn state(&self) -> serde_json::Map<String, serde_json::Value>;

    /// The longest jump of the clock that it can follow now, if it has such a limit.
    fn max_jump(&self) -> Option<std::time::Duration> {
        None
    }

    /// Carries out an action, and returns the lines that it printed.
    fn act(&self, _action: Action) -> Result<Vec<String>, Error> {
        Err(Error::Refused("only the game server takes players and console lines".into()))
    }
}
