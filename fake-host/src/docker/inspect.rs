//! `docker inspect` of a container.

use super::{
    call::{Answer, DockerRequest, json},
    images::Config,
};
use crate::{
    machine::{Machine, Mapping, Mount},
    project::{Container, GATEWAY, Health, NETWORK, digest},
};
use jiff::Timestamp;
use runtime::{Service, Status};
use serde::Serialize;
use std::collections::BTreeMap;

/// Go's zero time.
pub(super) const NEVER: Timestamp = Timestamp::constant(-62_135_596_800, 0);

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Inspection<'a> {
    id: &'a str,
    created: Timestamp,
    path: &'static str,
    args: &'a [&'static str],
    state: State,
    image: &'a str,
    name: String,
    restart_count: u32,
    driver: &'static str,
    platform: &'static str,
    host_config: HostConfig,
    mounts: &'a [Mount],
    config: ContainerConfig<'a>,
    network_settings: NetworkSettings<'a>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct State {
    status: &'static str,
    running: bool,
    paused: bool,
    restarting: bool,
    #[serde(rename = "OOMKilled")]
    oom_killed: bool,
    dead: bool,
    pid: u32,
    exit_code: i32,
    error: &'static str,
    started_at: Timestamp,
    finished_at: Timestamp,
    health: Health,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct HostConfig {
    binds: Vec<String>,
    network_mode: &'static str,
    port_bindings: Ports,
    restart_policy: RestartPolicy,
    cap_add: Option<[&'static str; 1]>,
    memory: u64,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct RestartPolicy {
    name: &'static str,
    maximum_retry_count: u32,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct ContainerConfig<'a> {
    hostname: &'a str,
    tty: bool,
    open_stdin: bool,
    image: &'a str,
    #[serde(flatten)]
    shared_with_images: Config,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct NetworkSettings<'a> {
    ports: Ports,
    networks: Networks<'a>,
}

type Ports = BTreeMap<String, Option<[Binding; 1]>>;

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Binding {
    host_ip: &'static str,
    host_port: String,
}

pub(super) type Networks<'a> = BTreeMap<&'static str, Endpoint<'a>>;

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Endpoint<'a> {
    aliases: Option<[&'a str; 2]>,
    #[serde(rename = "NetworkID")]
    network_id: String,
    gateway: String,
    #[serde(rename = "IPAddress")]
    ip_address: String,
    #[serde(rename = "IPPrefixLen")]
    ip_prefix_length: u8,
}

pub(super) fn state_name(status: &Status) -> &'static str {
    match status {
        Status { running: true, .. } => "running",
        Status { restarting: true, .. } => "restarting",
        _ => "exited",
    }
}

pub(super) fn network_mode(machine: &Machine, container: &Container) -> &'static str {
    let shares_the_hosts =
        container.service() == Service::Server && machine.setup.lock().host_network;
    if shares_the_hosts { "host" } else { NETWORK }
}

pub(super) fn networks<'a>(machine: &Machine, container: &'a Container) -> Networks<'a> {
    let network = network_mode(machine, container);
    let mut endpoint = Endpoint { network_id: digest(network), ..Endpoint::default() };
    if network == NETWORK {
        endpoint.aliases = Some([&container.name, &container.alias]);
        if container.fake.status().running {
            (endpoint.gateway, endpoint.ip_address) =
                (GATEWAY.to_string(), container.ip.to_string());
            endpoint.ip_prefix_length = 16;
        }
    }
    [(network, endpoint)].into()
}

fn ports<'a>(mappings: impl Iterator<Item = &'a Mapping>, host_ip: &'static str) -> Ports {
    let binding = |port: u16| [Binding { host_ip, host_port: port.to_string() }];
    mappings
        .map(|it| (format!("{}/{}", it.inside, it.protocol), it.published.map(binding)))
        .collect()
}

fn state(machine: &Machine, container: &Container, status: &Status) -> State {
    let shown = |time: Option<Timestamp>| time.map_or(NEVER, |time| machine.shown(time));
    State {
        status: state_name(status),
        // Docker counts the wait for a restart as running.
        running: status.running || status.restarting,
        paused: false,
        restarting: status.restarting,
        oom_killed: status.oom_killed,
        dead: false,
        pid: if status.running { 1000 + u32::from(container.ip.octets()[3]) } else { 0 },
        exit_code: status.exit_code,
        error: "",
        started_at: shown(status.started_at),
        finished_at: shown(status.finished_at),
        health: container.health(machine.process.clock().wall()),
    }
}

pub(super) fn answer(call: &DockerRequest) -> Answer {
    let (machine, container) = (&call.machine, call.container()?);
    let (image, status) = (machine.image(container), container.fake.status());
    let (mounts, mappings, command) =
        (machine.mounts(container), machine.mappings(container), image.command_line());
    Ok(json(&Inspection {
        id: &container.id,
        created: machine.created(),
        path: command[0],
        args: &command[1..],
        state: state(machine, container, &status),
        image: &image.id,
        name: format!("/{}", container.name),
        restart_count: status.restarts,
        driver: "overlay2",
        platform: "linux",
        host_config: HostConfig {
            binds: mounts.iter().filter_map(Mount::as_requested).collect(),
            network_mode: network_mode(machine, container),
            port_bindings: ports(mappings.iter().filter(|mapping| mapping.published.is_some()), ""),
            restart_policy: RestartPolicy { name: "unless-stopped", maximum_retry_count: 0 },
            cap_add: (container.service() != Service::Steam).then_some(["SYS_TIME"]),
            memory: 0,
        },
        mounts: &mounts,
        config: ContainerConfig {
            hostname: container.hostname(),
            tty: container.has_tty(),
            open_stdin: container.has_tty(),
            image: &image.name,
            shared_with_images: Config::new(
                container,
                &image,
                &machine.environment(container),
                container.labels(&image.id, &image.labels),
            ),
        },
        network_settings: NetworkSettings {
            ports: ports(mappings.iter().filter(|_| status.running), "0.0.0.0"),
            networks: networks(machine, container),
        },
    }))
}
