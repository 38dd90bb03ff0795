//! The image that a container was made from.

use super::Machine;
use crate::project::{CommandLine, Container, Kind, Labels, digest};
use std::collections::BTreeMap;

const SOURCE: &str = "https://github.com/stardew-valley-dedicated-server/server";
/// The tag that upstream's Makefile gives to an image built from a commit.
const LOCAL_TAG: &str = "local";
const DEFAULT_TAG: &str = "latest";
/// What the mod's manifest says in an image that was built from a commit.
const UNRELEASED_VERSION: &str = "1.4.1";

pub(crate) struct Image {
    pub kind: Kind,
    /// With its tag.
    pub name: String,
    pub id: String,
    pub labels: Labels,
    commit: String,
}

/// The kind and the tag, if `name` is one of the images that the host can pull.
pub(crate) fn published_as(name: &str) -> Option<(Kind, &str)> {
    let name = name.strip_prefix("docker.io/").unwrap_or(name);
    let name = name.strip_prefix("library/").unwrap_or(name);
    let (repository, tag) = name.split_once(':').unwrap_or((name, DEFAULT_TAG));
    let is_tag = (1..=128).contains(&tag.len())
        && !tag.starts_with(['.', '-'])
        && tag.chars().all(|letter| letter.is_ascii_alphanumeric() || "_.-".contains(letter));
    let kind = Kind::PUBLISHED.into_iter().find(|kind| kind.repository() == repository)?;
    is_tag.then_some((kind, tag))
}

impl Machine {
    /// The build's tag, and its commit if it is no release.
    fn build(&self) -> (&str, Option<&str>) {
        let version = self.process.shared().build.split('_').next().unwrap_or_default();
        version.strip_prefix("git-").map_or((version, None), |commit| (LOCAL_TAG, Some(commit)))
    }

    /// Every tag is an image of the stack's build.
    pub fn tagged(&self, kind: Kind, tag: &str) -> Image {
        Image::new(kind, tag, self.build().1)
    }

    /// What the container was made from, as the switches change it.
    pub fn image(&self, container: &Container) -> Image {
        let (kind, setup, (own_tag, own_commit)) = (container.kind(), self.setup(), self.build());
        let switched = if setup.old_image { Some(DEFAULT_TAG) } else { setup.image_tag.as_deref() };
        let project_tag = switched.or(container.spec.tag.as_deref()).unwrap_or(own_tag);
        let tag = match kind {
            Kind::Server | Kind::Bot => project_tag,
            Kind::Sidecar => setup.sidecar_tag.as_deref().unwrap_or(project_tag),
            Kind::Client => LOCAL_TAG,
            Kind::Busybox | Kind::Alpine => container.spec.tag.as_deref().unwrap_or(DEFAULT_TAG),
        };
        let is_another_build = setup.old_image || (kind == Kind::Sidecar && tag != project_tag);
        Image::new(kind, tag, own_commit.filter(|_| !is_another_build))
    }

    pub fn command(&self, container: &Container) -> CommandLine {
        container.spec.command.clone().unwrap_or_else(|| self.image(container).command())
    }

    /// Those of the containers, and those that were pulled.
    pub fn images(&self) -> Vec<Image> {
        let pulled = self.pulled.lock().clone();
        let pulled = pulled.iter().map(|(kind, tag)| self.tagged(*kind, tag));
        let all = pulled.chain(self.containers().into_iter().map(|it| self.image(&it)));
        let by_name: BTreeMap<_, _> = all.map(|image| (image.name.clone(), image)).collect();
        by_name.into_values().collect()
    }

    /// It has the version that the server reports.
    pub(super) fn mod_manifest(&self, container: &Container) -> String {
        let (fake, (tag, commit)) = (container.fake(), self.build());
        let switch = fake.switches().find(|switch| switch.name == "mod-version");
        let switched = switch.map(|switch| fake.switch_value(switch)).filter(|it| it.is_fault());
        let own = if commit.is_some() { UNRELEASED_VERSION } else { tag };
        let manifest = serde_json::json!({
            "Name": "JunimoServer",
            "Author": "JunimoHost",
            "Version": switched.as_ref().map_or(own, |value| value.text()),
            "Description": "JunimoHost's remote game manager",
            "UniqueID": "JunimoHost.Server",
            "EntryDll": "JunimoServer.dll",
            "MinimumApiVersion": "3.0.0",
            "UpdateKeys": [],
        });
        format!("{manifest:#}\n")
    }
}

impl Image {
    fn new(kind: Kind, tag: &str, commit: Option<&str>) -> Self {
        let commit = commit.filter(|_| !kind.is_toolbox());
        let commit = commit.map_or_else(|| digest(tag)[..40].to_owned(), str::to_owned);
        let labels = [("revision", commit.as_str()), ("source", SOURCE), ("version", tag)];
        let labels = labels
            .map(|(key, value)| (format!("org.opencontainers.image.{key}"), value.to_owned()));
        let labels = if kind.is_toolbox() { Labels::new() } else { labels.into() };
        let name = format!("{}:{tag}", kind.repository());
        let id = format!("sha256:{}", digest(&format!("{name} {commit}")));
        Self { kind, name, id, labels, commit }
    }

    /// What a registry calls its content.
    pub fn digest(&self) -> String {
        format!("sha256:{}", digest(&self.id))
    }

    pub fn command(&self) -> CommandLine {
        let words = |text: &str| text.split(' ').map(str::to_owned).collect();
        let arguments = words(match self.kind {
            Kind::Server | Kind::Client => "/init",
            Kind::Sidecar => "serve",
            Kind::Bot => "bun run src/index.ts",
            Kind::Busybox => "sh",
            Kind::Alpine => "/bin/sh",
        });
        let entrypoint = (self.kind == Kind::Sidecar).then(|| words("dotnet SteamService.dll"));
        CommandLine { entrypoint, arguments }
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
        let mut variables = match self.kind {
            Kind::Server => {
                vec![("APP_NAME", "Stardew Dedicated Server"), ("SDVD_GIT_SHA", &self.commit)]
            }
            Kind::Sidecar => vec![
                ("PORT", "3001"),
                ("SESSION_DIR", "/data/steam-session"),
                ("GAME_DIR", "/data/game"),
            ],
            Kind::Client => vec![("APP_NAME", "Stardew Test Client"), ("JUNIMO_TEST_PORT", "5123")],
            Kind::Bot | Kind::Busybox | Kind::Alpine => Vec::new(),
        };
        variables.push(("PATH", "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"));
        if matches!(self.kind, Kind::Server | Kind::Client) {
            variables.extend(game);
        }
        variables.into_iter().map(|(key, value)| (key.into(), value.into())).collect()
    }
}
