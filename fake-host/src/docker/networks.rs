//! `docker network`. The networks are names and members; all of them share one range of addresses.

use super::{
    call::{Answer, DockerRequest, Refusal, empty, json, with_status},
    filters::Filters,
    wishes::{Endpoint, aliases_of},
};
use crate::{
    machine::{BUILT_IN_NETWORKS, Machine, Resource},
    project::{Container, GATEWAY, Labels, digest},
};
use hyper::StatusCode;
use jiff::Timestamp;
use serde::{Deserialize, Serialize};
use std::{collections::BTreeMap, net::Ipv4Addr, sync::Arc};

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Network {
    name: String,
    id: String,
    created: Timestamp,
    scope: &'static str,
    driver: &'static str,
    #[serde(rename = "EnableIPv6")]
    enable_ipv6: bool,
    #[serde(rename = "IPAM")]
    addresses: Addresses,
    internal: bool,
    attachable: bool,
    containers: BTreeMap<String, Member>,
    options: Labels,
    labels: Labels,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Addresses {
    driver: &'static str,
    options: (),
    config: [Range; 1],
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Range {
    subnet: &'static str,
    gateway: Ipv4Addr,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Member {
    name: String,
    #[serde(rename = "IPv4Address")]
    address: String,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Wish {
    name: String,
    labels: Option<Labels>,
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Created {
    id: String,
    warning: &'static str,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Membership {
    container: String,
    endpoint_config: Option<Endpoint>,
}

fn built_in_driver(name: &str) -> Option<&'static str> {
    BUILT_IN_NETWORKS.iter().find(|(known, _)| *known == name).map(|(_, driver)| *driver)
}

fn members(machine: &Machine, name: &str) -> Vec<Arc<Container>> {
    machine.users(|container| container.is_up() && container.aliases.lock().contains_key(name))
}

fn network(machine: &Machine, (name, resource): (String, Resource)) -> Network {
    let members = members(machine, &name).into_iter().map(|container| {
        let address = format!("{}/16", container.slot.ip);
        (container.id.clone(), Member { name: container.name(), address })
    });
    let config = [Range { subnet: "172.18.0.0/16", gateway: GATEWAY }];
    Network {
        id: digest(&name),
        created: machine.shown(resource.created),
        scope: "local",
        driver: built_in_driver(&name).unwrap_or("bridge"),
        enable_ipv6: false,
        addresses: Addresses { driver: "default", options: (), config },
        internal: false,
        attachable: false,
        containers: members.collect(),
        options: Labels::new(),
        labels: resource.labels,
        name,
    }
}

pub(super) fn find(machine: &Machine, wanted: &str) -> Result<(String, Resource), Refusal> {
    let name = machine.network_called(wanted);
    let found = name.and_then(|name| machine.resources.lock().networks.clone().remove_entry(&name));
    found.ok_or_else(|| Refusal::not_found(format!("network {wanted} not found")))
}

pub(super) fn list(call: &DockerRequest) -> Answer {
    let filters =
        Filters::of(call, &["driver", "id", "label", "name"], &["dangling", "scope", "type"])?;
    let all = call.machine.resources.lock().networks.clone();
    let wanted = all.into_iter().map(|it| network(&call.machine, it)).filter(|network| {
        filters.admit_labels(&network.labels)
            && filters.admit_name(&network.name)
            && filters.any("id", |id| network.id.starts_with(id))
            && filters.any("driver", |driver| driver == network.driver)
    });
    Ok(json(&wanted.collect::<Vec<_>>()))
}

pub(super) fn inspect(call: &DockerRequest) -> Answer {
    Ok(json(&network(&call.machine, find(&call.machine, &call.subject)?)))
}

pub(super) async fn create(call: &mut DockerRequest) -> Answer {
    let Wish { name, labels } = call.body().await?;
    let networks = &mut call.machine.resources.lock().networks;
    if name.trim().is_empty() {
        return Err(Refusal::bad_request("invalid name: name is empty"));
    }
    if networks.contains_key(&name) {
        return Err(Refusal::conflict(format!("network with name {name} already exists")));
    }
    let (id, created) = (digest(&name), call.machine.process.clock().wall());
    networks.insert(name, Resource { labels: labels.unwrap_or_default(), created });
    Ok(with_status(StatusCode::CREATED, json(&Created { id, warning: "" })))
}

pub(super) fn remove(call: &DockerRequest) -> Answer {
    let (name, _) = find(&call.machine, &call.subject)?;
    let complaint = if built_in_driver(&name).is_some() {
        format!("{name} is a pre-defined network and cannot be removed")
    } else if !members(&call.machine, &name).is_empty() {
        format!(
            "error while removing network: network {name} id {} has active endpoints",
            digest(&name)
        )
    } else {
        call.machine.resources.lock().networks.remove(&name);
        return Ok(empty(StatusCode::NO_CONTENT));
    };
    Err(Refusal(StatusCode::FORBIDDEN, complaint))
}

/// Connects a container, or disconnects it.
pub(super) async fn set_membership(call: &mut DockerRequest, joins: bool) -> Answer {
    let wish: Membership = call.body().await?;
    let (name, _) = find(&call.machine, &call.subject)?;
    let container = call.container_called(&wish.container)?;
    if !joins && container.is_up() {
        return Err(Refusal::not_modelled(
            "cutting a running container off; use the switch refuse",
        ));
    }
    let mut aliases = container.aliases.lock();
    aliases.remove(&name);
    aliases.extend(joins.then(|| (name, aliases_of(wish.endpoint_config))));
    Ok(empty(StatusCode::OK))
}
