//! What the daemon says of itself and of the host.

use super::call::{Answer, DockerRequest, Refusal, bytes, json};
use jiff::Timestamp;
use runtime::HostId;
use serde::Serialize;

const ENGINE_VERSION: &str = "28.2.2";
pub(super) const SERVER_HEADER: &str = "Docker/28.2.2 (linux)";
pub(super) const API_VERSION: &str = "1.50";
const OLDEST_API_VERSION: &str = "1.24";
const KERNEL: &str = "6.1.0-37";
pub(super) const CPUS: u64 = 2;

fn numbers(version: &str) -> Vec<u64> {
    version.split('.').map(|part| part.parse().unwrap_or_default()).collect()
}

pub(super) fn check_version(call: &DockerRequest) -> Result<(), Refusal> {
    let Some(version) = &call.version else { return Ok(()) };
    let complaint = if numbers(version) > numbers(API_VERSION) {
        format!("too new. Maximum supported API version is {API_VERSION}")
    } else if numbers(version) < numbers(OLDEST_API_VERSION) {
        format!("too old. Minimum supported API version is {OLDEST_API_VERSION}")
    } else {
        return Ok(());
    };
    Err(Refusal::bad_request(format!("client version {version} is {complaint}")))
}

pub(super) fn ping(_: &DockerRequest) -> Answer {
    Ok(bytes("text/plain; charset=utf-8", "OK"))
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Version {
    version: &'static str,
    api_version: &'static str,
    #[serde(rename = "MinAPIVersion")]
    min_api_version: &'static str,
    os: &'static str,
    arch: &'static str,
    kernel_version: &'static str,
}

pub(super) fn version(call: &DockerRequest) -> Answer {
    Ok(json(&Version {
        version: ENGINE_VERSION,
        api_version: API_VERSION,
        min_api_version: OLDEST_API_VERSION,
        os: "linux",
        arch: if call.machine.setup().arm { "arm64" } else { "amd64" },
        kernel_version: KERNEL,
    }))
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Info {
    #[serde(rename = "ID")]
    id: String,
    containers: usize,
    containers_running: usize,
    containers_paused: usize,
    containers_stopped: usize,
    images: usize,
    driver: &'static str,
    system_time: Timestamp,
    logging_driver: &'static str,
    kernel_version: &'static str,
    operating_system: &'static str,
    #[serde(rename = "OSType")]
    os_type: &'static str,
    architecture: &'static str,
    #[serde(rename = "NCPU")]
    cpus: u64,
    mem_total: u64,
    docker_root_dir: &'static str,
    name: &'static str,
    server_version: &'static str,
}

pub(super) fn info(call: &DockerRequest) -> Answer {
    let (machine, setup) = (&call.machine, call.machine.setup());
    let containers = machine.containers();
    let running = containers.iter().filter(|container| container.status().running).count();
    Ok(json(&Info {
        id: machine.process.shared().host_id.get_or_init(HostId::random).to_string(),
        containers: containers.len(),
        containers_running: running,
        containers_paused: 0,
        containers_stopped: containers.len() - running,
        images: machine.images().len(),
        driver: "overlay2",
        system_time: machine.now(),
        logging_driver: "json-file",
        kernel_version: KERNEL,
        operating_system: "Debian GNU/Linux 12 (bookworm)",
        os_type: "linux",
        architecture: if setup.arm { "aarch64" } else { "x86_64" },
        cpus: CPUS,
        mem_total: setup.memory(),
        docker_root_dir: "/var/lib/docker",
        name: "junimo-vps",
        server_version: ENGINE_VERSION,
    }))
}
