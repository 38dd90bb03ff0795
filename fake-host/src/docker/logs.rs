//! `docker logs`.

use super::call::{Answer, Channel, DockerRequest, Framing, Refusal, bytes};
use crate::machine::Machine;
use bytes::Bytes;
use control::image::terminal;
use jiff::Timestamp;
use runtime::{Lifecycle, LogLine};

struct Selection {
    container: usize,
    framing: Framing,
    /// The fakes write nothing to stderr.
    stdout: bool,
    timestamps: bool,
    since: Timestamp,
    until: Timestamp,
}

impl Selection {
    fn render(&self, machine: &Machine, lines: &[LogLine]) -> Bytes {
        let mut wire = Vec::new();
        for line in lines.iter().filter(|_| self.stdout) {
            let at = machine.shown(line.at);
            if (self.since..=self.until).contains(&at)
                && let Some(text) = terminal::tagged(line)
            {
                let stamp = if self.timestamps { format!("{at:.9} ") } else { String::new() };
                let text = machine.as_printed_inside(&machine.containers[self.container], &text);
                let text = format!("{stamp}{text}\n");
                self.framing.append(&mut wire, Channel::Stdout, text.as_bytes());
            }
        }
        wire.into()
    }
}

pub(super) fn answer(call: &DockerRequest) -> Answer {
    if !call.is_set("stdout") && !call.is_set("stderr") {
        return Err(Refusal::bad_request("Bad parameters: you must choose at least one stream"));
    }
    let container = call.container()?;
    let selection = Selection {
        container: call.container_index()?,
        framing: Framing { tty: container.has_tty() },
        stdout: call.is_set("stdout"),
        timestamps: call.is_set("timestamps"),
        since: call.time("since")?.unwrap_or(Timestamp::MIN),
        until: call.time("until")?.unwrap_or(Timestamp::MAX),
    };
    let (fake, content_type) = (container.fake.clone(), selection.framing.content_type());
    let tail = call.query("tail").and_then(|tail| tail.parse().ok()).unwrap_or(u64::MAX);
    let mut next = fake.log.end();
    let past = selection.render(&call.machine, &fake.log.since(next.saturating_sub(tail)));
    if !call.is_set("follow") || !fake.status().running {
        return Ok(bytes(content_type, past));
    }
    let mut lifecycle = fake.lifecycle();
    Ok(call.stream(content_type, |machine, wire| async move {
        wire.send(past).await.ok()?;
        while machine.now() <= selection.until {
            let lines = tokio::select! {
                biased;
                lines = fake.log.follow(next) => lines,
                change = lifecycle.recv() => match change {
                    Ok(Lifecycle::Started) => continue,
                    _ => break,
                },
            };
            next = lines.last()?.number + 1;
            wire.send(selection.render(&machine, &lines)).await.ok()?;
        }
        Some(())
    }))
}
