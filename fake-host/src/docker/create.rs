//! `docker create`, of the project's own images and of a toolbox.

use super::{
    call::{Answer, DockerRequest, Refusal, json, with_status},
    images,
    lifecycle::{bring_down, check_name, name_taken},
    toolbox,
    wishes::Wishes,
};
use crate::project::{Container, PROJECT_LABEL, Spec};
use hyper::StatusCode;
use serde::Serialize;
use std::time::Duration;

const MAX_CONTAINERS: usize = 512;

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
struct Created<'a> {
    id: &'a str,
    warnings: [(); 0],
}

/// The stack has one deployment. So a container that it began with makes way for that of another compose
/// project, where a real one would be in conflict over its name or its ports.
fn makes_way(container: &Container, newcomer: &Spec) -> bool {
    let projects = [&container.spec, newcomer].map(|spec| spec.labels.get(PROJECT_LABEL));
    container.spec.is_preset && projects[1].is_some() && projects[0] != projects[1]
}

pub(super) async fn answer(call: &mut DockerRequest) -> Answer {
    let wishes: Wishes = call.body().await?;
    let machine = &call.machine;
    let (kind, tag) = images::runnable(machine, wishes.image())?;
    let (spec, aliases) = wishes.into_spec(machine, &machine.tagged(kind, &tag), tag)?;
    if kind.is_toolbox() {
        toolbox::check(kind, &spec).map_err(Refusal::not_modelled)?;
    }
    let slot = machine.slots.iter().find(|slot| slot.kind == kind);
    let slot = slot.ok_or_else(|| Refusal::not_modelled(kind.repository()))?;
    let id = machine.new_id();
    let name =
        call.query("name").map_or_else(|| Ok(format!("junimo_{}", &id[..12])), check_name)?;
    if machine.containers().len() >= MAX_CONTAINERS {
        return Err(Refusal::not_modelled(format_args!("more than {MAX_CONTAINERS} containers")));
    }
    let preset = machine.occupant(slot).filter(|it| makes_way(it, &spec));
    let is_leaving = |other: &Container| preset.as_ref().is_some_and(|it| it.id == other.id);
    let rival = || machine.named(&name).filter(|other| !is_leaving(other));
    if let Some(preset) = preset.as_ref().filter(|_| rival().is_none()) {
        bring_down(machine, preset, Duration::ZERO).await;
        machine.remove(preset)?;
    }
    if let Some(other) = rival() {
        return Err(name_taken(&other));
    }
    machine.add(&Container::new(
        slot,
        id.clone(),
        name,
        spec,
        aliases,
        machine.process.clock().wall(),
    ));
    Ok(with_status(StatusCode::CREATED, json(&Created { id: &id, warnings: [] })))
}
