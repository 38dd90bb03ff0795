//! Where a running stack can be reached.

use serde::{Deserialize, Serialize};
use std::{net::SocketAddr, path::PathBuf};

/// Where a running stack can be reached. `fakectl up --json` prints this.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Addresses {
    /// The URL of the game server's API.
    pub server: String,
    /// The URL of the sidecar.
    pub steam: String,
    /// The URL of each test client.
    pub clients: Vec<String>,
    /// For a client's `POST /connect/lan`.
    pub game: SocketAddr,
    /// The URL of the server's display, if the stack has the displays.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub vnc: Option<String>,
    /// The same for each test client.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clients_vnc: Vec<String>,
    /// The URL of the control API and the dashboard.
    pub control: String,
    /// The BUILD_ID that the fakes follow.
    pub build: String,
    /// The process that the stack runs in.
    pub pid: u32,
    /// Only if the stack has the fake VPS.
    #[serde(flatten)]
    pub vps: Option<VpsAccess>,
}

/// How to reach the fake VPS. Its files go with the stack.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct VpsAccess {
    /// `ssh://USER@HOST:PORT`.
    pub ssh: String,
    /// The only private key that may log in.
    pub ssh_key: PathBuf,
    /// A `known_hosts` file with the host's key.
    pub known_hosts: PathBuf,
    /// For `DOCKER_HOST`.
    pub docker: String,
}
