//! The fakes as JunimoServer's compose file would deploy them.

mod health;
mod setup;

pub(crate) use health::{Health, HealthCheck};
pub(crate) use setup::{ApiPort, GamePort, SavesMount, Setup};

use parking_lot::Mutex;
use runtime::{Boot, Service};
use sha2::{Digest, Sha256};
use std::{collections::BTreeMap, net::Ipv4Addr, sync::Arc};

pub(crate) const PROJECT: &str = "junimoserver";
pub(crate) const PROJECT_FOLDER: &str = "/home/junimo/junimoserver";
pub(crate) const NETWORK: &str = "junimoserver_default";
pub(crate) const GATEWAY: Ipv4Addr = Ipv4Addr::new(172, 18, 0, 1);

pub(crate) type Labels = BTreeMap<String, String>;

/// A fake as one of Docker's containers.
pub(crate) struct Container {
    pub fake: Arc<runtime::Container>,
    pub id: String,
    pub name: String,
    /// Its name in the compose file, and on the project's network.
    pub alias: String,
    pub ip: Ipv4Addr,
    /// By the name of the switch that put each there.
    pub stand_ins: Mutex<Vec<(&'static str, Arc<Boot>)>>,
    /// What was written to the pipe after its last newline.
    pub unfinished_console_line: Mutex<String>,
}

impl Container {
    pub fn all(fakes: &[Arc<runtime::Container>], seed: u64) -> Vec<Self> {
        let mut clients = 0..;
        let containers = fakes.iter().zip(1..).map(|(fake, number)| {
            let alias = match fake.service() {
                Service::Server => "server".to_owned(),
                Service::Steam => "steam-auth".to_owned(),
                _ => format!("test-client-{}", clients.next().unwrap_or_default()),
            };
            Self {
                fake: fake.clone(),
                id: digest(&format!("{seed} {alias}")),
                name: format!("sdvd-{alias}"),
                ip: Ipv4Addr::from_bits(GATEWAY.to_bits() + number),
                stand_ins: Mutex::default(),
                unfinished_console_line: Mutex::default(),
                alias,
            }
        });
        containers.collect()
    }

    pub fn service(&self) -> Service {
        self.fake.service()
    }

    pub fn hostname(&self) -> &str {
        &self.id[..12]
    }

    /// The compose file gives its two services a terminal. Test clients have none.
    pub fn has_tty(&self) -> bool {
        self.service() != Service::Client
    }

    pub fn working_folder(&self) -> &'static str {
        if self.service() == Service::Steam { "/app" } else { "/data" }
    }

    /// Its own labels over those of its image.
    pub fn labels(&self, image_id: &str, image_labels: &Labels) -> Labels {
        let compose = [
            ("config-hash", digest(&self.alias)),
            ("container-number", "1".into()),
            ("image", image_id.into()),
            ("oneoff", "False".into()),
            ("project", PROJECT.into()),
            ("project.config_files", format!("{PROJECT_FOLDER}/docker-compose.yml")),
            ("project.working_dir", PROJECT_FOLDER.into()),
            ("service", self.alias.clone()),
            ("version", "2.36.2".into()),
        ];
        let compose = compose.map(|(key, value)| (format!("com.docker.compose.{key}"), value));
        image_labels.clone().into_iter().chain(compose).collect()
    }
}

/// 64 hex digits, as Docker's ids are, that depend only on `text`.
pub(crate) fn digest(text: &str) -> String {
    Sha256::digest(text).iter().map(|byte| format!("{byte:02x}")).collect()
}
