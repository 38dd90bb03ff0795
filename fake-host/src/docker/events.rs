//! `docker events`.

use super::{
    call::{Answer, DockerRequest, JSON, json_line},
    filters::Filters,
};
use crate::{
    machine::Machine,
    project::{Container, Labels},
};
use jiff::Timestamp;
use runtime::Lifecycle;
use serde::Serialize;
use std::{collections::VecDeque, sync::Arc};
use tokio::sync::{broadcast::error::RecvError, watch};

/// As many as Docker keeps.
const KEPT: usize = 256;
const FILTERS: &[&str] = &["container", "event", "image", "label", "type"];
const UNMODELLED_FILTERS: &[&str] =
    &["config", "daemon", "network", "node", "plugin", "scope", "secret", "service", "volume"];

#[derive(Serialize)]
struct Event {
    #[serde(skip)]
    number: u64,
    status: &'static str,
    id: String,
    from: String,
    #[serde(rename = "Type")]
    kind: &'static str,
    #[serde(rename = "Action")]
    action: &'static str,
    #[serde(rename = "Actor")]
    actor: Actor,
    scope: &'static str,
    time: i64,
    #[serde(rename = "timeNano")]
    time_nano: i128,
}

#[derive(Serialize)]
struct Actor {
    #[serde(rename = "ID")]
    id: String,
    #[serde(rename = "Attributes")]
    attributes: Labels,
}

impl Event {
    fn passes(&self, filters: &Filters) -> bool {
        let is_named = |name: &str| self.actor.attributes.get("name").is_some_and(|it| it == name);
        filters.admit_labels(&self.actor.attributes)
            && filters.any("type", |kind| kind == self.kind)
            && filters.any("event", |action| action == self.action)
            && filters.any("container", |name| is_named(name) || self.id.starts_with(name))
            && filters
                .any("image", |name| name == self.from || Some(name) == self.from.split(':').next())
    }
}

#[derive(Default)]
pub(crate) struct Events(watch::Sender<VecDeque<Event>>);

fn next_number(events: &VecDeque<Event>) -> u64 {
    events.back().map_or(0, |last| last.number + 1)
}

impl Machine {
    pub(super) fn emit(
        &self,
        container: &Container,
        action: &'static str,
        detail: Option<(&str, i32)>,
    ) {
        let (image, now) = (self.image(container), self.now());
        let mut attributes = container.labels(&image);
        attributes.extend([
            ("image".into(), image.name.clone()),
            ("name".into(), container.name.clone()),
        ]);
        attributes.extend(detail.map(|(key, value)| (key.into(), value.to_string())));
        self.events.0.send_modify(|events| {
            events.push_back(Event {
                number: next_number(events),
                status: action,
                id: container.id.clone(),
                from: image.name,
                kind: "container",
                action,
                actor: Actor { id: container.id.clone(), attributes },
                scope: "local",
                time: now.as_second(),
                time_nano: now.as_nanosecond(),
            });
            if events.len() > KEPT {
                events.pop_front();
            }
        });
    }
}

/// Turns each start and death of a container into an event, whoever caused it.
pub(crate) fn watch_lifecycles(machine: &Arc<Machine>) {
    for (index, container) in machine.containers.iter().enumerate() {
        let (watcher, mut lifecycle) = (machine.clone(), container.fake.lifecycle());
        machine.process.spawn(async move {
            let container = &watcher.containers[index];
            loop {
                match lifecycle.recv().await {
                    Ok(Lifecycle::Started) => watcher.emit(container, "start", None),
                    Ok(Lifecycle::Died { code, out_of_memory }) => {
                        if out_of_memory {
                            watcher.emit(container, "oom", None);
                        }
                        watcher.emit(container, "die", Some(("exitCode", code)));
                    }
                    Err(RecvError::Lagged(_)) => {}
                    Err(RecvError::Closed) => return,
                }
            }
        });
    }
}

pub(super) fn answer(call: &DockerRequest) -> Answer {
    let filters = Filters::of(call, FILTERS, UNMODELLED_FILTERS)?;
    let (since, until) = (call.time("since")?, call.time("until")?);
    let span = since.unwrap_or(Timestamp::MIN).as_nanosecond()
        ..=until.unwrap_or(Timestamp::MAX).as_nanosecond();
    let mut events = call.machine.events.0.subscribe();
    let mut next = if since.or(until).is_some() { 0 } else { next_number(&events.borrow()) };
    Ok(call.stream(JSON, |machine, wire| async move {
        loop {
            let lines: Vec<_> = {
                let events = events.borrow_and_update();
                let from = std::mem::replace(&mut next, next_number(&events));
                let fresh = events.iter().filter(|event| event.number >= from);
                let wanted = fresh.filter(|it| span.contains(&it.time_nano) && it.passes(&filters));
                wanted.map(json_line).collect()
            };
            wire.send(lines.concat().into()).await.ok()?;
            let Some(until) = until else {
                events.changed().await.ok()?;
                continue;
            };
            let left = until.duration_since(machine.now()).try_into().ok()?;
            machine.process.clock().timeout(left, events.changed()).await.ok()?.ok()?;
        }
    }))
}
