//! `docker ps`.

use super::{
    call::{Answer, DockerRequest, Refusal, json},
    filters::Filters,
    inspect::{Networks, network_mode, networks, state_name},
};
use crate::{
    machine::Machine,
    project::{Container, Labels, Mount},
};
use jiff::Timestamp;
use serde::Serialize;

const FILTERS: &[&str] =
    &["ancestor", "health", "id", "label", "name", "network", "status", "volume"];
const UNMODELLED_FILTERS: &[&str] =
    &["before", "exited", "expose", "is-task", "isolation", "publish", "since"];
const STATES: [&str; 7] =
    ["created", "restarting", "running", "removing", "paused", "exited", "dead"];

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Summary<'a> {
    id: &'a str,
    names: [String; 1],
    image: String,
    #[serde(rename = "ImageID")]
    image_id: String,
    command: String,
    created: i64,
    ports: Vec<Port>,
    labels: Labels,
    state: &'static str,
    status: String,
    host_config: HostConfig<'a>,
    network_settings: NetworkSettings,
    mounts: Vec<Mount>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Port {
    #[serde(rename = "IP", skip_serializing_if = "Option::is_none")]
    ip: Option<String>,
    private_port: u16,
    #[serde(skip_serializing_if = "Option::is_none")]
    public_port: Option<u16>,
    #[serde(rename = "Type")]
    protocol: String,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct HostConfig<'a> {
    network_mode: &'a str,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct NetworkSettings {
    networks: Networks,
}

/// A span in the words of `docker ps`.
fn roughly(seconds: i64) -> String {
    let (minutes, hours) = (seconds / 60, (seconds + 1800) / 3600);
    match () {
        () if seconds < 1 => "Less than a second".into(),
        () if seconds == 1 => "1 second".into(),
        () if seconds < 60 => format!("{seconds} seconds"),
        () if minutes == 1 => "About a minute".into(),
        () if minutes < 60 => format!("{minutes} minutes"),
        () if hours == 1 => "About an hour".into(),
        () if hours < 48 => format!("{hours} hours"),
        () if hours < 14 * 24 => format!("{} days", hours / 24),
        () if hours < 60 * 24 => format!("{} weeks", hours / (7 * 24)),
        () => format!("{} months", hours / (30 * 24)),
    }
}

fn status_text(container: &Container, now: Timestamp) -> String {
    let status = container.status();
    let since =
        |time: Option<Timestamp>| roughly(now.duration_since(time.unwrap_or(now)).as_secs());
    let ended = format!("({}) {} ago", status.exit_code, since(status.finished_at));
    match (state_name(&status), container.health(now).map(|health| health.status)) {
        ("running", Some("starting")) => {
            format!("Up {} (health: starting)", since(status.started_at))
        }
        ("running", Some(health)) => format!("Up {} ({health})", since(status.started_at)),
        ("running", None) => format!("Up {}", since(status.started_at)),
        ("created", _) => "Created".into(),
        ("restarting", _) => format!("Restarting {ended}"),
        _ => format!("Exited {ended}"),
    }
}

fn summary<'a>(machine: &Machine, container: &'a Container) -> Summary<'a> {
    let (image, status) = (machine.image(container), container.status());
    let mappings = machine.mappings(container).into_iter().filter(|_| status.running);
    let ports = mappings.map(|mapping| Port {
        ip: mapping.published.map(|_| mapping.address().into()),
        private_port: mapping.inside,
        public_port: mapping.published,
        protocol: mapping.protocol,
    });
    Summary {
        id: &container.id,
        names: [format!("/{}", container.name())],
        command: machine.command(container).words().join(" "),
        created: machine.shown(container.created).as_second(),
        ports: ports.collect(),
        labels: machine.labels(container),
        state: state_name(&status),
        status: status_text(container, machine.process.clock().wall()),
        host_config: HostConfig { network_mode: network_mode(machine, container) },
        network_settings: NetworkSettings { networks: networks(machine, container) },
        mounts: machine.mounts(container),
        image: image.name,
        image_id: image.id,
    }
}

fn admits(filters: &Filters, machine: &Machine, container: &Container, summary: &Summary) -> bool {
    let is_mounted = |wanted: &str| {
        let mut mounts = summary.mounts.iter();
        mounts.any(|mount| mount.destination == wanted || mount.name.as_deref() == Some(wanted))
    };
    let health = container.health(machine.process.clock().wall()).map_or("none", |it| it.status);
    filters.admit_labels(&summary.labels)
        && filters.any("id", |id| container.id.starts_with(id))
        && (filters.admit_name(&container.name()) || filters.admit_name(&summary.names[0]))
        && filters.any("status", |state| state == summary.state)
        && filters.any("health", |it| it == health)
        && filters.any("ancestor", |name| super::images::is_called(&machine.image(container), name))
        && filters.any("network", |name| summary.network_settings.networks.contains_key(name))
        && filters.any("volume", is_mounted)
}

pub(super) fn answer(call: &DockerRequest) -> Answer {
    let (machine, filters) = (&call.machine, Filters::of(call, FILTERS, UNMODELLED_FILTERS)?);
    let states = filters.values("status");
    if let Some(state) = states.iter().find(|state| !STATES.contains(&state.as_str())) {
        return Err(Refusal::bad_request(format!("invalid filter 'status={state}'")));
    }
    let limit = call.query("limit").and_then(|limit| limit.parse().ok()).filter(|limit| *limit > 0);
    let stopped_too = call.is_set("all") || !states.is_empty() || limit.is_some();
    let containers = machine.containers();
    let newest_first =
        containers.iter().rev().map(|container| (container, summary(machine, container)));
    let listed = newest_first
        .filter(|(_, summary)| stopped_too || !["created", "exited"].contains(&summary.state))
        .filter(|(container, summary)| admits(&filters, machine, container, summary))
        .map(|(_, summary)| summary);
    Ok(json(&listed.take(limit.unwrap_or(usize::MAX)).collect::<Vec<_>>()))
}
