//! `docker events`.

use super::{
    call::{Answer, DockerRequest, JSON, json_line},
    filters::Filters,
};
use crate::machine::events::{Event, next_number};
use jiff::Timestamp;

const FILTERS: &[&str] = &["container", "event", "image", "label", "type"];
const UNMODELLED_FILTERS: &[&str] =
    &["config", "daemon", "network", "node", "plugin", "scope", "secret", "service", "volume"];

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
