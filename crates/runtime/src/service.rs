//! The roles that a container can have in a deployment.

use crate::Error;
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
