//! The host, as its engine describes it.

use jiff::Timestamp;
use serde::Deserialize;

use crate::reach::{Engine, Failure};

#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The same at each run, by whatever name the host is reached. It is private.
    pub identity: String,
    pub is_podman: bool,
    pub is_fake: bool,
    pub docker_version: String,
    /// As `uname -m` gives it.
    pub architecture: String,
    pub time: Option<Timestamp>,
    /// How far the host's clock is ahead of this machine's, in seconds.
    pub skew: Option<i64>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
struct Info {
    #[serde(rename = "ID")]
    id: String,
    name: String,
    docker_root_dir: String,
    server_version: String,
    architecture: String,
    system_time: String,
    /// Only Podman has one.
    buildah_version: Option<String>,
}

impl Machine {
    pub async fn read(engine: &Engine) -> Result<Self, Failure> {
        let (info, is_fake) = engine.get_and_ask_if_fake(Engine::INFO).await?;
        Ok(Self { is_fake, ..Self::of(info) })
    }

    fn of(info: Info) -> Self {
        let is_podman = info.buildah_version.is_some();
        // Podman makes up a new ID for each answer.
        let has_id = !is_podman && !info.id.is_empty();
        let time: Option<Timestamp> = info.system_time.parse().ok();
        Self {
            identity: if has_id { info.id } else { info.name + ":" + &info.docker_root_dir },
            is_podman,
            is_fake: false,
            docker_version: info.server_version,
            architecture: as_uname(&info.architecture).to_owned(),
            time,
            skew: time.map(|time| time.duration_since(Timestamp::now()).as_secs()),
        }
    }
}

/// Podman gives Go's names.
fn as_uname(architecture: &str) -> &str {
    match architecture {
        "amd64" => "x86_64",
        "arm64" => "aarch64",
        other => other,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn podman_keeps_its_identity_though_its_id_changes() {
        let machine = |id: &str, buildah: Option<&str>| {
            let info = json!({"ID": id, "Name": "vps", "DockerRootDir": "/var/lib/containers",
                "Architecture": "amd64", "BuildahVersion": buildah, "CgroupDriver": "unheard-of"});
            Machine::of(serde_json::from_value(info).unwrap())
        };
        let [first, second] = ["1", "2"].map(|id| machine(id, Some("1.28.2")));
        assert!(first.is_podman && first.architecture == "x86_64");
        assert_eq!(first.identity, second.identity);
        assert_ne!(machine("1", None).identity, machine("2", None).identity);
    }
}
