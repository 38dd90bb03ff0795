//! The project's volumes and its network. `docker inspect` asks for these too before it gives up on a name.

use super::{
    call::{Answer, DockerRequest, Refusal, json},
    filters::Filters,
};
use crate::{
    machine::Machine,
    project::{Labels, NETWORK, PROJECT, digest},
};
use hyper::StatusCode;
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Volume {
    name: String,
    driver: &'static str,
    mountpoint: String,
    created_at: Timestamp,
    labels: Labels,
    scope: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Volumes {
    volumes: Vec<Volume>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Network {
    name: &'static str,
    id: String,
    created: Timestamp,
    scope: &'static str,
    driver: &'static str,
    labels: Labels,
}

/// None for what the compose file did not name.
fn compose_labels(kind: &str, name: &str) -> Labels {
    let short_name = name.strip_prefix(PROJECT).and_then(|rest| rest.strip_prefix('_'));
    let labels = short_name.into_iter().flat_map(|name| [("project", PROJECT), (kind, name)]);
    labels.map(|(key, value)| (format!("com.docker.compose.{key}"), value.into())).collect()
}

fn volumes(machine: &Machine) -> impl Iterator<Item = Volume> {
    let mounts = machine.containers.iter().flat_map(|container| machine.mounts(container));
    let named: BTreeMap<_, _> = mounts.filter_map(|it| Some((it.name?, it.source))).collect();
    named.into_iter().map(|(name, mountpoint)| Volume {
        labels: compose_labels("volume", &name),
        name,
        driver: "local",
        mountpoint,
        created_at: machine.created(),
        scope: "local",
    })
}

pub(super) fn list_volumes(call: &DockerRequest) -> Answer {
    let filters = Filters::of(call, &["label", "name"], &["dangling", "driver"])?;
    let wanted = volumes(&call.machine).filter(|volume| {
        filters.admit_labels(&volume.labels)
            && filters.any("name", |part| volume.name.contains(part))
    });
    Ok(json(&Volumes { volumes: wanted.collect() }))
}

pub(super) fn inspect_volume(call: &DockerRequest) -> Answer {
    let found = volumes(&call.machine).find(|volume| volume.name == call.subject);
    let missing =
        || Refusal(StatusCode::NOT_FOUND, format!("get {}: no such volume", call.subject));
    found.map(|volume| json(&volume)).ok_or_else(missing)
}

pub(super) fn inspect_network(call: &DockerRequest) -> Answer {
    let id = digest(NETWORK);
    if call.subject != NETWORK && call.subject != id {
        return Err(Refusal(StatusCode::NOT_FOUND, format!("network {} not found", call.subject)));
    }
    Ok(json(&Network {
        name: NETWORK,
        id,
        created: call.machine.created(),
        scope: "local",
        driver: "bridge",
        labels: compose_labels("network", NETWORK),
    }))
}

pub(super) fn inspect_plugin(call: &DockerRequest) -> Answer {
    Err(Refusal(StatusCode::NOT_FOUND, format!("plugin {:?} not found", call.subject)))
}
