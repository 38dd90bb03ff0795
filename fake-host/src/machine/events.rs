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

impl Machine {
    pub fn emit(&self, container: &Container, action: &'static str, detail: Option<(&str, i32)>) {
        let (image, now) = (self.image(container), self.now());
        let mut attributes = container.labels(&image.id, &image.labels);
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
