//! What smoke reads of `docker ps` and `docker inspect`. bollard's types would refuse a whole answer
//! for one word that Docker does not use, such as Podman's `stopped`.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;

/// Go writes an empty list or map as `null`.
type Map<T> = Option<BTreeMap<String, T>>;
type List<T> = Option<Vec<T>>;

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Listed {
    pub id: String,
    pub names: List<String>,
    pub image: String,
    pub labels: Map<String>,
    pub state: String,
    pub ports: List<ListedPort>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct ListedPort {
    #[serde(rename = "IP")]
    pub ip: String,
    pub private_port: u16,
    pub public_port: Option<u16>,
    pub r#type: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Inspected {
    pub id: String,
    pub name: String,
    pub image: String,
    pub restart_count: i64,
    pub state: State,
    pub config: Config,
    pub host_config: HostConfig,
    pub mounts: List<MountPoint>,
    pub network_settings: NetworkSettings,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct State {
    pub status: String,
    pub exit_code: i64,
    pub error: String,
    #[serde(rename = "OOMKilled")]
    pub oom_killed: bool,
    pub started_at: String,
    pub finished_at: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Config {
    pub image: String,
    pub env: List<String>,
    pub labels: Map<String>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct HostConfig {
    pub network_mode: String,
    pub restart_policy: Option<RestartPolicy>,
    pub tmpfs: Map<IgnoredAny>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct RestartPolicy {
    pub name: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct MountPoint {
    pub r#type: String,
    pub name: Option<String>,
    pub source: Option<String>,
    pub destination: String,
    #[serde(rename = "RW")]
    pub is_writable: Option<bool>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct NetworkSettings {
    pub ports: Map<List<Binding>>,
    pub networks: Map<Option<Endpoint>>,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Binding {
    pub host_ip: String,
    pub host_port: String,
}

#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Endpoint {
    pub aliases: List<String>,
}
