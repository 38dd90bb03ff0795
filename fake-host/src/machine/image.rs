//! The image that a container was made from.

use super::Machine;
use crate::project::{Container, Labels, digest};
use runtime::Service;
use std::collections::BTreeMap;

const SOURCE: &str = "https://github.com/stardew-valley-dedicated-server/server";
/// The tag that upstream's Makefile gives to an image built from a commit.
const LOCAL_TAG: &str = "local";
const OLD_TAG: &str = "latest";

pub(crate) struct Image {
    pub service: Service,
    pub repository: &'static str,
    /// With its tag.
    pub name: String,
    pub id: String,
    pub labels: Labels,
    commit: String,
}

impl Machine {
    pub fn image(&self, container: &Container) -> Image {
        let (service, setup) = (container.service(), self.setup());
        let version = self.process.shared().build.split('_').next().unwrap_or_default();
        let (own_tag, own_commit) = match version.strip_prefix("git-") {
            Some(commit) => (LOCAL_TAG, Some(commit)),
            None => (version, None),
        };
        let project_tag = if setup.old_image { Some(OLD_TAG) } else { setup.image_tag.as_deref() };
        let (repository, tag) = match service {
            Service::Server => ("sdvd/server", project_tag),
            Service::Steam => ("sdvd/steam-service", setup.sidecar_tag.as_deref().or(project_tag)),
            _ => ("sdvd/test-client", Some(LOCAL_TAG)),
        };
        let tag = tag.unwrap_or(own_tag);
        let is_another_build =
            setup.old_image || (service == Service::Steam && tag != project_tag.unwrap_or(own_tag));
        let commit = own_commit
            .filter(|_| !is_another_build)
            .map_or_else(|| digest(tag)[..40].to_owned(), str::to_owned);
        let labels = [("revision", commit.as_str()), ("source", SOURCE), ("version", tag)];
        let labels = labels
            .map(|(key, value)| (format!("org.opencontainers.image.{key}"), value.to_owned()));
        let name = format!("{repository}:{tag}");
        let id = format!("sha256:{}", digest(&format!("{name} {commit}")));
        Image { service, repository, name, id, labels: labels.into(), commit }
    }
}

impl Image {
    pub fn entrypoint(&self) -> Option<&'static [&'static str]> {
        (self.service == Service::Steam).then_some(&["dotnet", "SteamService.dll"])
    }

    pub fn arguments(&self) -> &'static [&'static str] {
        if self.service == Service::Steam { &["serve"] } else { &["/init"] }
    }

    pub fn command_line(&self) -> Vec<&'static str> {
        [self.entrypoint().unwrap_or_default(), self.arguments()].concat()
    }

    /// What its Dockerfile sets.
    pub fn environment(&self) -> BTreeMap<String, String> {
        let game = [
            ("HOME", "/root"),
            ("DISPLAY", ":0"),
            ("DISPLAY_WIDTH", "1280"),
            ("DISPLAY_HEIGHT", "720"),
            ("SMAPI_VERSION", "4.5.2"),
            ("SMAPI_MODS_PATH", "/data/Mods"),
        ];
        let mut variables = match self.service {
            Service::Server => {
                vec![("APP_NAME", "Stardew Dedicated Server"), ("SDVD_GIT_SHA", &self.commit)]
            }
            Service::Steam => vec![
                ("PORT", "3001"),
                ("SESSION_DIR", "/data/steam-session"),
                ("GAME_DIR", "/data/game"),
            ],
            _ => vec![("APP_NAME", "Stardew Test Client"), ("JUNIMO_TEST_PORT", "5123")],
        };
        variables.push(("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"));
        if self.service != Service::Steam {
            variables.extend(game);
        }
        variables.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
    }
}
