//! `docker images`, `docker image inspect` and `docker pull`.

use super::{
    call::{Answer, DockerRequest, JSON, Refusal, bytes, json, json_line},
    filters::Filters,
};
use crate::{
    machine::{Image, Machine, published_as},
    project::{CommandLine, HealthCheck, Kind, Labels},
};
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;

/// What an image sets, and a container inherits.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Config {
    env: Vec<String>,
    #[serde(flatten)]
    command: CommandLine,
    #[serde(skip_serializing_if = "Option::is_none")]
    healthcheck: Option<HealthCheck>,
    working_dir: &'static str,
    volumes: (),
    labels: Labels,
}

impl Config {
    pub fn new(
        image: &Image,
        command: CommandLine,
        env: &BTreeMap<String, String>,
        labels: Labels,
    ) -> Self {
        Self {
            env: env.iter().map(|(key, value)| format!("{key}={value}")).collect(),
            command,
            healthcheck: HealthCheck::of(image.kind),
            working_dir: image.kind.working_folder(),
            volumes: (),
            labels,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Names {
    id: String,
    repo_tags: [String; 1],
    repo_digests: [String; 1],
    /// The layers are not modelled.
    size: u64,
}

impl Names {
    fn of(image: &Image) -> Self {
        Self {
            id: image.id.clone(),
            repo_tags: [image.name.clone()],
            repo_digests: [format!("{}@{}", image.kind.repository(), image.digest())],
            size: 0,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Summary {
    #[serde(flatten)]
    names: Names,
    parent_id: &'static str,
    created: i64,
    labels: Labels,
    /// Docker's way to say that it did not count.
    containers: i8,
    shared_size: i8,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Inspection {
    #[serde(flatten)]
    names: Names,
    created: Timestamp,
    config: Config,
    /// Docker has dropped it, but Compose 1 cannot recreate a container without it.
    container_config: Config,
    architecture: &'static str,
    os: &'static str,
}

fn tagged(name: &str) -> String {
    if name.contains(':') { name.into() } else { format!("{name}:latest") }
}

pub(super) fn is_called(image: &Image, name: &str) -> bool {
    let digits = name.trim_start_matches("sha256:");
    tagged(name.trim_start_matches("docker.io/")) == image.name
        || Names::of(image).repo_digests[0] == name
        || (!digits.is_empty() && image.id.trim_start_matches("sha256:").starts_with(digits))
}

pub(super) fn list(call: &DockerRequest) -> Answer {
    let filters =
        Filters::of(call, &["label", "reference"], &["before", "dangling", "since", "until"])?;
    let images = call.machine.images().into_iter().filter(|image| {
        filters.admit_labels(&image.labels)
            && filters.any("reference", |name| match name.strip_suffix('*') {
                Some(start) => image.name.starts_with(start),
                None => name == image.name || name == image.kind.repository(),
            })
    });
    let summaries = images.map(|image| Summary {
        names: Names::of(&image),
        parent_id: "",
        created: call.machine.created().as_second(),
        labels: image.labels,
        containers: -1,
        shared_size: -1,
    });
    Ok(json(&summaries.collect::<Vec<_>>()))
}

/// The host has every tag of the project's images, so that Compose need not build them.
fn find(machine: &Machine, name: &str) -> Option<Image> {
    let known = machine.images().into_iter().find(|image| is_called(image, name));
    known.or_else(|| published_as(name).map(|(kind, tag)| machine.tagged(kind, tag)))
}

fn not_ours(name: &str) -> Refusal {
    let ours = Kind::PUBLISHED.map(Kind::repository).join(", ");
    Refusal::not_modelled(format_args!("the image {name:?}; the images are {ours}"))
}

/// The kind and the tag of an image from which a container can be made.
pub(super) fn runnable(machine: &Machine, name: &str) -> Result<(Kind, String), Refusal> {
    let image = find(machine, name).ok_or_else(|| not_ours(name))?;
    let (kind, tag) = published_as(&image.name).ok_or_else(|| not_ours(name))?;
    Ok((kind, tag.into()))
}

pub(super) fn inspect(call: &DockerRequest) -> Answer {
    let missing = || Refusal::not_found(format!("No such image: {}", tagged(&call.subject)));
    let image = find(&call.machine, &call.subject).ok_or_else(missing)?;
    let config =
        || Config::new(&image, image.command(), &image.environment(), image.labels.clone());
    Ok(json(&Inspection {
        names: Names::of(&image),
        created: call.machine.created(),
        config: config(),
        container_config: config(),
        architecture: "amd64",
        os: "linux",
    }))
}

pub(super) fn pull(call: &DockerRequest) -> Answer {
    #[derive(Serialize)]
    struct Progress<'a> {
        status: String,
        #[serde(skip_serializing_if = "Option::is_none")]
        id: Option<&'a str>,
    }
    let mut name = call.query("fromImage").ok_or_else(|| Refusal::not_modelled("docker import"))?;
    if let Some(tag) = call.query("tag") {
        name =
            format!("{}:{tag}", published_as(&name).map_or(&*name, |(kind, _)| kind.repository()));
    }
    let (kind, tag) = published_as(&name).ok_or_else(|| not_ours(&name))?;
    let image = call.machine.tagged(kind, tag);
    call.machine.pulled.lock().insert((kind, tag.into()));
    let lines = [
        (format!("Pulling from {}", kind.repository()), Some(tag)),
        (format!("Digest: {}", image.digest()), None),
        (format!("Status: Image is up to date for {}", image.name), None),
    ];
    Ok(bytes(JSON, lines.map(|(status, id)| json_line(&Progress { status, id })).concat()))
}

/// `docker inspect` asks for one before it gives up on a name.
pub(super) fn inspect_plugin(call: &DockerRequest) -> Answer {
    Err(Refusal::not_found(format!("plugin {:?} not found", call.subject)))
}
