//! `docker logs` and `docker attach`.

use super::{
    call::{Answer, Channel, DockerRequest, Framing, Refusal, bytes},
    hijack,
};
use crate::{machine::Machine, project::Container};
use bytes::Bytes;
use control::image::terminal;
use jiff::Timestamp;
use runtime::LogLine;
use std::{pin::pin, sync::Arc};
use tokio::{io::AsyncWriteExt, sync::mpsc};

struct Selection {
    machine: Arc<Machine>,
    container: Arc<Container>,
    /// The fakes write nothing to stderr.
    stdout: bool,
    timestamps: bool,
    since: Timestamp,
    until: Timestamp,
}

impl Selection {
    fn of(call: &DockerRequest) -> Result<Self, Refusal> {
        Ok(Self {
            machine: call.machine.clone(),
            container: call.container()?,
            stdout: call.is_set("stdout"),
            timestamps: call.is_set("timestamps"),
            since: call.time("since")?.unwrap_or(Timestamp::MIN),
            until: call.time("until")?.unwrap_or(Timestamp::MAX),
        })
    }

    fn framing(&self) -> Framing {
        Framing { tty: self.container.spec.tty }
    }

    fn render(&self, lines: &[LogLine]) -> Bytes {
        let mut wire = Vec::new();
        for line in lines.iter().filter(|_| self.stdout) {
            let at = self.machine.shown(line.at);
            if (self.since..=self.until).contains(&at)
                && let Some(text) = terminal::tagged(line)
            {
                let stamp = if self.timestamps { format!("{at:.9} ") } else { String::new() };
                let text = self.machine.as_printed_inside(&self.container, &text);
                let text = format!("{stamp}{text}\n");
                self.framing().append(&mut wire, Channel::Stdout, text.as_bytes());
            }
        }
        wire.into()
    }

    /// Sends the last lines, then those of the present run. A container that is down is first waited for.
    fn follow(self, tail: u64, wire: mpsc::Sender<Bytes>) -> impl Future<Output = Option<()>> {
        let (container, events) = (self.container.clone(), &self.machine.events);
        let started = (!container.status().running)
            .then(|| events.next_of(&container, &["start", "destroy"]));
        let ended = events.next_of(&container, &["die", "destroy"]);
        let (past, mut next) = (self.render(&container.log_tail(tail)), container.fake().log.end());
        let had_the_fake = container.has_the_fake();
        async move {
            wire.send(past).await.ok()?;
            if let Some(started) = started {
                started.await.filter(|(action, _)| *action == "start")?;
                // It came with an empty log.
                next = if had_the_fake { next } else { 0 };
            }
            let mut ended = pin!(ended);
            while self.machine.now() <= self.until && container.has_the_fake() {
                let lines = tokio::select! {
                    biased;
                    lines = container.fake().log.follow(next) => lines,
                    _ = &mut ended => break,
                };
                next = lines.last()?.number + 1;
                wire.send(self.render(&lines)).await.ok()?;
            }
            Some(())
        }
    }
}

pub(super) fn answer(call: &DockerRequest) -> Answer {
    if !call.is_set("stdout") && !call.is_set("stderr") {
        return Err(Refusal::bad_request("Bad parameters: you must choose at least one stream"));
    }
    let selection = Selection::of(call)?;
    let content_type = selection.framing().content_type();
    let tail = call.query("tail").and_then(|tail| tail.parse().ok()).unwrap_or(u64::MAX);
    if !call.is_set("follow") || !selection.container.status().running {
        return Ok(bytes(content_type, selection.render(&selection.container.log_tail(tail))));
    }
    Ok(call.stream(content_type, |_, wire| selection.follow(tail, wire)))
}

/// What the caller types goes nowhere.
pub(super) async fn attach(call: &mut DockerRequest) -> Answer {
    let selection = Selection::of(call)?;
    let content_type = selection.framing().content_type();
    let tail = if call.is_set("logs") { u64::MAX } else { 0 };
    let (wire, mut pieces) = mpsc::channel(4);
    if !call.is_set("stream") {
        let past = selection.render(&selection.container.log_tail(tail));
        if !hijack::is_asked_for(call) {
            return Ok(bytes(content_type, past));
        }
        wire.send(past).await.ok();
    } else if hijack::is_asked_for(call) {
        let following = selection.follow(tail, wire);
        call.machine.process.spawn(async move { following.await.unwrap_or_default() });
    } else {
        return Ok(call.stream(content_type, |_, wire| selection.follow(tail, wire)));
    }
    Ok(hijack::hijack(call, content_type, |connection| async move {
        let Some(mut connection) = connection else { return };
        while let Some(piece) = pieces.recv().await
            && connection.write_all(&piece).await.is_ok()
        {}
    }))
}
