//! The host, as its engine describes it.

use jiff::Timestamp;

use crate::reach::{Engine, Failure};

#[derive(Clone, Debug, Default)]
pub struct Machine {
    /// The same at each run, by whatever name the host is reached. It is private.
    pub identity: String,
    pub is_podman: bool,
    pub docker_version: String,
    /// As `uname -m` gives it.
    pub architecture: String,
    pub time: Option<Timestamp>,
    /// How far the host's clock is ahead of this machine's, in seconds.
    pub skew: Option<i64>,
}

impl Machine {
    pub async fn read(engine: &Engine) -> Result<Self, Failure> {
        let (info, version) = tokio::try_join!(engine.docker.info(), engine.docker.version())?;
        let is_podman = version.components.iter().flatten().any(|it| it.name.contains("Podman"));
        // Podman makes up a new ID for each answer.
        let id = info.id.filter(|id| !is_podman && !id.is_empty());
        let place = [info.name, info.docker_root_dir].map(Option::unwrap_or_default);
        let time: Option<Timestamp> = info.system_time.and_then(|time| time.parse().ok());
        Ok(Self {
            identity: id.unwrap_or_else(|| place.join(":")),
            is_podman,
            docker_version: info.server_version.unwrap_or_default(),
            architecture: as_uname(&info.architecture.unwrap_or_default()).to_owned(),
            time,
            skew: time.map(|time| time.duration_since(Timestamp::now()).as_secs()),
        })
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
