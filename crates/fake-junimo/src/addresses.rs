//! Where a running stack can be reached. `fakectl up --json` prints this.

use serde::{Deserialize, Serialize};
use std::{net::SocketAddr, path::PathBuf};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Addresses {
    pub server: String,
    pub steam: String,
    pub clients: Vec<String>,
    /// For a client's `POST /connect/lan`.
    pub game: SocketAddr,
    pub control: String,
    pub build: String,
    pub pid: u32,
    #[serde(flatten)]
    pub vps: Option<VpsAccess>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VpsAccess {
    pub ssh: String,
    pub ssh_key: PathBuf,
    pub known_hosts: PathBuf,
    /// For `DOCKER_HOST`.
    pub docker: String,
}
