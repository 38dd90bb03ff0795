//! What a container was created with.

use super::{Labels, Mount};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// A container's names on each network that it has joined.
pub(crate) type Aliases = BTreeMap<String, Vec<String>>;

#[derive(Clone)]
pub(crate) struct Mapping {
    pub inside: u16,
    pub protocol: String,
    pub published: Option<u16>,
    /// Empty for every address.
    pub host_ip: String,
}

impl Mapping {
    pub fn new(inside: u16, protocol: &str, published: Option<u16>) -> Self {
        Self { inside, protocol: protocol.into(), published, host_ip: String::new() }
    }

    pub fn is_tcp(&self, inside: u16) -> bool {
        self.inside == inside && self.protocol == "tcp"
    }

    pub fn address(&self) -> &str {
        if self.host_ip.is_empty() { "0.0.0.0" } else { &self.host_ip }
    }
}

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(rename_all = "PascalCase", default)]
pub(crate) struct RestartPolicy {
    pub name: String,
    pub maximum_retry_count: u32,
}

impl RestartPolicy {
    /// `restarts` counts the one in question.
    pub fn allows(&self, restarts: u32) -> bool {
        match self.name.as_str() {
            "always" | "unless-stopped" => true,
            "on-failure" => self.maximum_retry_count == 0 || restarts <= self.maximum_retry_count,
            _ => false,
        }
    }
}

#[derive(Clone, Serialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct CommandLine {
    pub entrypoint: Option<Vec<String>>,
    #[serde(rename = "Cmd")]
    pub arguments: Vec<String>,
}

impl CommandLine {
    pub fn words(&self) -> Vec<String> {
        self.entrypoint.iter().flatten().chain(&self.arguments).cloned().collect()
    }
}

#[derive(Default)]
pub(crate) struct Spec {
    /// The stack began with it, and no caller created it.
    pub is_preset: bool,
    /// `None` is the tag that goes with the build.
    pub tag: Option<String>,
    /// `None` is the image's.
    pub command: Option<CommandLine>,
    pub removes_itself: bool,
    pub env: BTreeMap<String, String>,
    pub labels: Labels,
    pub mounts: Vec<Mount>,
    pub ports: Vec<Mapping>,
    pub network_mode: String,
    pub hostname: Option<String>,
    pub tty: bool,
    pub open_stdin: bool,
    pub restart_policy: RestartPolicy,
    pub cap_add: Option<Vec<String>>,
    pub memory: u64,
    /// In seconds.
    pub stop_timeout: Option<i32>,
}

impl Spec {
    /// As the fakes do, it takes an empty variable for an unset one.
    pub fn variable(&self, name: &str) -> Option<&str> {
        self.env.get(name).map(String::as_str).filter(|value| !value.is_empty())
    }

    /// The innermost mount that holds `path`.
    pub fn mount_of(&self, path: &str) -> Option<&Mount> {
        let holding = self.mounts.iter().filter(|mount| mount.holds(path));
        holding.max_by_key(|mount| mount.destination.len())
    }
}
