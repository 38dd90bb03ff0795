//! `docker images` and `docker image inspect`.

use super::{
    call::{Answer, DockerRequest, Refusal, json},
    filters::Filters,
};
use crate::{
    machine::{Image, Machine},
    project::{Container, HealthCheck, Labels, digest},
};
use hyper::StatusCode;
use jiff::Timestamp;
use serde::Serialize;
use std::collections::BTreeMap;

/// What an image sets, and a container inherits.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Config {
    env: Vec<String>,
    cmd: &'static [&'static str],
    healthcheck: HealthCheck,
    working_dir: &'static str,
    entrypoint: Option<&'static [&'static str]>,
    labels: Labels,
}

impl Config {
    pub fn new(
        container: &Container,
        image: &Image,
        env: &BTreeMap<String, String>,
        labels: Labels,
    ) -> Self {
        Self {
            env: env.iter().map(|(key, value)| format!("{key}={value}")).collect(),
            cmd: image.arguments(),
            healthcheck: HealthCheck::of(image.service),
            working_dir: container.working_folder(),
            entrypoint: image.entrypoint(),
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
            repo_digests: [format!("{}@sha256:{}", image.repository, digest(&image.id))],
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
    architecture: &'static str,
    os: &'static str,
}

/// Each image once, with a container that was made from it.
pub(super) fn all(machine: &Machine) -> Vec<(&Container, Image)> {
    let images = machine.containers.iter().map(|container| (container, machine.image(container)));
    let by_name: BTreeMap<_, _> = images.map(|pair| (pair.1.name.clone(), pair)).collect();
    by_name.into_values().collect()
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
    let images = all(&call.machine).into_iter().map(|(_, image)| image).filter(|image| {
        filters.admit_labels(&image.labels)
            && filters.any("reference", |name| match name.strip_suffix('*') {
                Some(start) => image.name.starts_with(start),
                None => name == image.name || name == image.repository,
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

pub(super) fn inspect(call: &DockerRequest) -> Answer {
    let found = all(&call.machine).into_iter().find(|(_, image)| is_called(image, &call.subject));
    let (container, image) = found.ok_or_else(|| {
        Refusal(StatusCode::NOT_FOUND, format!("No such image: {}", tagged(&call.subject)))
    })?;
    Ok(json(&Inspection {
        names: Names::of(&image),
        created: call.machine.created(),
        config: Config::new(container, &image, &image.environment(), image.labels.clone()),
        architecture: "amd64",
        os: "linux",
    }))
}
