//! `docker inspect` of a container.

use super::{
    call::{Answer, DockerRequest, json},
    images::Config,
};
use crate::{
    machine::Machine,
    project::{Container, GATEWAY, Health, Kind, Mapping, Mount, RestartPolicy, digest},
};
use jiff::Timestamp;
use runtime::Status;
use serde::Serialize;
use std::collections::BTreeMap;

/// Go's zero time.
pub(super) const NEVER: Timestamp = Timestamp::constant(-62_135_596_800, 0);

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Inspection<'a> {
    id: &'a str,
    created: Timestamp,
    path: &'a str,
    args: &'a [String],
    state: State,
    image: &'a str,
    name: String,
    restart_count: u32,
    driver: &'static str,
    platform: &'static str,
    host_config: HostConfig<'a>,
    mounts: &'a [Mount],
    config: ContainerConfig<'a>,
    network_settings: NetworkSettings,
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
    #[serde(skip_serializing_if = "Option::is_none")]
    health: Option<Health>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct HostConfig<'a> {
    binds: Vec<String>,
    network_mode: &'a str,
    port_bindings: Ports,
    restart_policy: &'a RestartPolicy,
    auto_remove: bool,
    cap_add: Option<&'a [String]>,
    memory: u64,
    log_config: LogConfig,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct LogConfig {
    #[serde(rename = "Type")]
    kind: &'static str,
    config: BTreeMap<String, String>,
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
struct NetworkSettings {
    ports: Ports,
    networks: Networks,
}

type Ports = BTreeMap<String, Option<[Binding; 1]>>;

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Binding {
    host_ip: String,
    host_port: String,
}

pub(super) type Networks = BTreeMap<String, Endpoint>;

#[derive(Default, Serialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Endpoint {
    aliases: Option<Vec<String>>,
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
        Status { started_at: None, .. } => "created",
        _ => "exited",
    }
}

pub(super) fn network_mode<'a>(machine: &Machine, container: &'a Container) -> &'a str {
    let shares_the_hosts = container.kind() == Kind::Server && machine.setup.lock().host_network;
    if shares_the_hosts { "host" } else { &container.spec.network_mode }
}

pub(super) fn networks(machine: &Machine, container: &Container) -> Networks {
    let bare = |network: &str| Endpoint { network_id: digest(network), ..Endpoint::default() };
    if let network @ ("host" | "none") = network_mode(machine, container) {
        return [(network.into(), bare(network))].into();
    }
    let joined = container.aliases.lock().clone().into_iter().map(|(network, aliases)| {
        let mut endpoint = Endpoint { aliases: Some(aliases), ..bare(&network) };
        if container.status().running {
            (endpoint.gateway, endpoint.ip_address) =
                (GATEWAY.to_string(), container.slot.ip.to_string());
            endpoint.ip_prefix_length = 16;
        }
        (network, endpoint)
    });
    joined.collect()
}

fn ports<'a>(mappings: impl Iterator<Item = &'a Mapping>, host_ip: fn(&Mapping) -> &str) -> Ports {
    let ports = mappings.map(|it| {
        let binding =
            |port: u16| [Binding { host_ip: host_ip(it).into(), host_port: port.to_string() }];
        (format!("{}/{}", it.inside, it.protocol), it.published.map(binding))
    });
    ports.collect()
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
        pid: if status.running { 1000 + u32::from(container.slot.ip.octets()[3]) } else { 0 },
        exit_code: status.exit_code,
        error: "",
        started_at: shown(status.started_at),
        finished_at: shown(status.finished_at),
        health: container.health(machine.process.clock().wall()),
    }
}

pub(super) fn answer(call: &DockerRequest) -> Answer {
    let (machine, container) = (&call.machine, &call.container()?);
    let (image, status) = (machine.image(container), container.status());
    let (mounts, mappings, command) =
        (machine.mounts(container), machine.mappings(container), machine.command(container));
    let words = command.words();
    let spec = &container.spec;
    Ok(json(&Inspection {
        id: &container.id,
        created: machine.shown(container.created),
        path: &words[0],
        args: &words[1..],
        state: state(machine, container, &status),
        image: &image.id,
        name: format!("/{}", container.name()),
        restart_count: status.restarts,
        driver: "overlay2",
        platform: "linux",
        host_config: HostConfig {
            binds: mounts.iter().filter_map(Mount::as_requested).collect(),
            network_mode: network_mode(machine, container),
            port_bindings: ports(
                mappings.iter().filter(|mapping| mapping.published.is_some()),
                |it| &it.host_ip,
            ),
            restart_policy: &spec.restart_policy,
            auto_remove: spec.removes_itself,
            cap_add: spec.cap_add.as_deref(),
            memory: spec.memory,
            log_config: LogConfig { kind: "json-file", config: BTreeMap::new() },
        },
        mounts: &mounts,
        config: ContainerConfig {
            hostname: container.hostname(),
            tty: spec.tty,
            open_stdin: spec.open_stdin,
            image: &image.name,
            shared_with_images: Config::new(
                &image,
                command,
                &machine.environment(container),
                machine.labels(container),
            ),
        },
        network_settings: NetworkSettings {
            ports: ports(mappings.iter().filter(|_| status.running), Mapping::address),
            networks: networks(machine, container),
        },
    }))
}
