//! `docker volume`.

use super::{
    call::{Answer, DockerRequest, Refusal, empty, json, with_status},
    filters::Filters,
};
use crate::{
    machine::{Machine, Resource},
    project::{Labels, Mount, is_name},
};
use hyper::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Volume {
    name: String,
    driver: &'static str,
    mountpoint: String,
    created_at: Timestamp,
    labels: Labels,
    options: (),
    scope: &'static str,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Volumes {
    volumes: Vec<Volume>,
    warnings: (),
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Wish {
    name: Option<String>,
    driver: Option<String>,
    labels: Option<Labels>,
}

fn volume(machine: &Machine, (name, resource): (String, Resource)) -> Volume {
    Volume {
        mountpoint: Mount::place_of(&name),
        name,
        driver: "local",
        created_at: machine.shown(resource.created),
        labels: resource.labels,
        options: (),
        scope: "local",
    }
}

fn find(call: &DockerRequest) -> Result<(String, Resource), Refusal> {
    let found = call.machine.volumes().remove_entry(&call.subject);
    found.ok_or_else(|| Refusal::not_found(format!("get {}: no such volume", call.subject)))
}

pub(super) fn list(call: &DockerRequest) -> Answer {
    let filters = Filters::of(call, &["label", "name"], &["dangling", "driver"])?;
    let wanted = call.machine.volumes().into_iter().filter(|(name, resource)| {
        filters.admit_labels(&resource.labels) && filters.admit_name(name)
    });
    Ok(json(&Volumes {
        volumes: wanted.map(|it| volume(&call.machine, it)).collect(),
        warnings: (),
    }))
}

pub(super) fn inspect(call: &DockerRequest) -> Answer {
    Ok(json(&volume(&call.machine, find(call)?)))
}

pub(super) async fn create(call: &mut DockerRequest) -> Answer {
    let wish: Wish = call.body().await?;
    if let Some(driver) = wish.driver.filter(|driver| !["", "local"].contains(&driver.as_str())) {
        return Err(Refusal::not_modelled(format_args!("the volume driver {driver:?}")));
    }
    let name = wish.name.filter(|name| !name.is_empty()).unwrap_or_else(|| call.machine.new_id());
    if !is_name(&name) {
        return Err(Refusal::bad_request(format!(
            "create {name}: {name:?} includes invalid characters for a local volume name, only \
             \"[a-zA-Z0-9][a-zA-Z0-9_.-]\" are allowed"
        )));
    }
    let resource = call.machine.add_volume(&name, wish.labels.unwrap_or_default());
    Ok(with_status(StatusCode::CREATED, json(&volume(&call.machine, (name, resource)))))
}

pub(super) fn remove(call: &DockerRequest) -> Answer {
    let (machine, name) = (&call.machine, &call.subject);
    if !call.is_set("force") {
        find(call)?;
    }
    let users = machine.users_of_volume(name);
    if !users.is_empty() {
        let ids: Vec<_> = users.iter().map(|user| user.id.as_str()).collect();
        return Err(Refusal::conflict(format!(
            "remove {name}: volume is in use - [{}]",
            ids.join(", ")
        )));
    }
    machine.remove_volume(name)?;
    Ok(empty(StatusCode::NO_CONTENT))
}
