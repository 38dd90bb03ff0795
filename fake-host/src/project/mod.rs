//! Docker's containers, and what they are made from.

mod container;
mod health;
mod mount;
mod preset;
mod setup;
mod slot;
mod spec;

pub(crate) use container::{Container, Printed};
pub(crate) use health::{Health, HealthCheck};
pub(crate) use mount::{Mount, below};
pub(crate) use preset::{
    API_PORT, GAME_PORT, MODS, QUERY_PORT, SAVES, SIDECAR_PORT, VNC_PORT, folder_of,
};
pub(crate) use setup::{ApiPort, GamePort, SavesMount, Setup};
pub(crate) use slot::{Kind, Slot};
pub(crate) use spec::{Aliases, CommandLine, Mapping, RestartPolicy, Spec};

use sha2::{Digest, Sha256};
use std::{collections::BTreeMap, net::Ipv4Addr};

pub(crate) const GATEWAY: Ipv4Addr = Ipv4Addr::new(172, 18, 0, 1);
pub(crate) const PROJECT_LABEL: &str = "com.docker.compose.project";

pub(crate) type Labels = BTreeMap<String, String>;

/// Labels as Compose sets them, from the part of each name after `com.docker.compose.`.
pub(crate) fn compose_labels(labels: &[(&str, &str)]) -> Labels {
    labels
        .iter()
        .map(|(key, value)| (format!("com.docker.compose.{key}"), (*value).into()))
        .collect()
}

/// Docker's rule for the name of a container or a volume.
pub(crate) fn is_name(name: &str) -> bool {
    name.len() > 1
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter))
}

pub(crate) fn is_project_name(name: &str) -> bool {
    is_name(&format!("{name}_")) && !name.contains(|it: char| it == '.' || it.is_ascii_uppercase())
}

/// 64 hex digits, as Docker's ids are, that depend only on `text`.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
