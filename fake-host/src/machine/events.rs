//! What has happened to the containers.

use super::Machine;
use crate::project::{Container, Labels};
use runtime::Lifecycle;
use serde::Serialize;
use std::{collections::VecDeque, sync::Arc};
use tokio::sync::{broadcast::error::RecvError, watch};

/// As many as Docker keeps.
const KEPT: usize = 256;

#[derive(Serialize)]
pub(crate) struct Event {
    #[serde(skip)]
    pub number: u64,
    pub status: &'static str,
    pub id: String,
    pub from: String,
    #[serde(rename = "Type")]
    pub kind: &'static str,
    #[serde(rename = "Action")]
    pub action: &'static str,
    #[serde(rename = "Actor")]
    pub actor: Actor,
    pub scope: &'static str,
    pub time: i64,
    #[serde(rename = "timeNano")]
    pub time_nano: i128,
}

#[derive(Serialize)]
pub(crate) struct Actor {
    #[serde(rename = "ID")]
    pub id: String,
    #[serde(rename = "Attributes")]
    pub attributes: Labels,
}

#[derive(Default)]
pub(crate) struct Events(pub watch::Sender<VecDeque<Event>>);

pub(crate) fn next_number(events: &VecDeque<Event>) -> u64 {
    events.back().map_or(0, |last| last.number + 1)
}

impl Events {
    /// The first of these actions that befalls the container from now on, with its exit code if it has one.
    pub fn next_of(
        &self,
        container: &Container,
        actions: &'static [&str],
    ) -> impl Future<Output = Option<(&'static str, Option<i32>)>> + use<> {
        let (mut events, id) = (self.0.subscribe(), container.id.clone());
        let from = next_number(&events.borrow());
        let fits =
            move |it: &Event| it.number >= from && it.id == id && actions.contains(&it.action);
        async move {
            let events = events.wait_for(|events| events.iter().any(&fits)).await.ok()?;
            let event = events.iter().find(|event| fits(event))?;
            let code = event.actor.attributes.get("exitCode").and_then(|code| code.parse().ok());
            Some((event.action, code))
        }
    }
}

impl Machine {
    pub fn emit(&self, container: &Container, action: &'static str, detail: Option<(&str, i32)>) {
        let (image, now) = (self.image(container), self.now());
        let mut attributes = self.labels(container);
        attributes
            .extend([("image".into(), image.name.clone()), ("name".into(), container.name())]);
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
    for slot in &machine.slots {
        let (watcher, slot, mut lifecycle) = (machine.clone(), slot.clone(), slot.fake.lifecycle());
        machine.process.spawn(async move {
            loop {
                match (lifecycle.recv().await, watcher.occupant(&slot)) {
                    (Ok(change), Some(container)) => follow(&watcher, &container, change),
                    (Err(RecvError::Closed), _) => return,
                    _ => {}
                }
            }
        });
    }
}

fn follow(machine: &Machine, container: &Container, change: Lifecycle) {
    let Lifecycle::Died { code, out_of_memory } = change else {
        return machine.emit(container, "start", None);
    };
    if out_of_memory {
        machine.emit(container, "oom", None);
    }
    machine.emit(container, "die", Some(("exitCode", code)));
    // A fake restarts after every crash, unless it is told not to.
    let status = container.status();
    if status.restarting && !container.spec.restart_policy.allows(status.restarts) {
        container.fake().stop(code);
    }
}
