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
    stdout: bool,
    /// Only a toolbox writes there.
    stderr: bool,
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
            stderr: call.is_set("stderr"),
            timestamps: call.is_set("timestamps"),
            since: call.time("since")?.unwrap_or(Timestamp::MIN),
            until: call.time("until")?.unwrap_or(Timestamp::MAX),
        })
    }

    fn framing(&self) -> Framing {
        Framing { tty: self.container.spec.tty }
    }

    /// What stands before a line of that time, or `None` if the line was not asked for.
    fn stamp(&self, at: Timestamp) -> Option<String> {
        let at = self.machine.shown(at);
        let stamp = || if self.timestamps { format!("{at:.9} ") } else { String::new() };
        (self.since..=self.until).contains(&at).then(stamp)
    }

    fn past(&self, tail: u64) -> Bytes {
        if self.container.kind().is_toolbox() {
            self.render_printed(0, tail)
        } else {
            self.render(&self.container.log_tail(tail))
        }
    }

    /// The last lines of a toolbox's output, from its piece `first` on.
    fn render_printed(&self, first: usize, tail: u64) -> Bytes {
        let (printed, mut wire) = (self.container.printed.lock(), Vec::new());
        let lines = printed[first..].iter().flat_map(|piece| {
            piece.bytes.split_inclusive(|byte| *byte == b'\n').map(move |line| (piece, line))
        });
        let left_out = (lines.clone().count() as u64).saturating_sub(tail);
        for (piece, line) in lines.skip(left_out as usize) {
            // A terminal has one stream.
            let (channel, is_wanted) = if piece.is_error && !self.container.spec.tty {
                (Channel::Stderr, self.stderr)
            } else {
                (Channel::Stdout, self.stdout)
            };
            if let Some(stamp) = self.stamp(piece.at).filter(|_| is_wanted) {
                self.framing().append(&mut wire, channel, &[stamp.as_bytes(), line].concat());
            }
        }
        wire.into()
    }

    fn render(&self, lines: &[LogLine]) -> Bytes {
        let mut wire = Vec::new();
        for line in lines.iter().filter(|_| self.stdout) {
            if let Some(stamp) = self.stamp(line.at)
                && let Some(text) = terminal::tagged(line)
            {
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
        let (past, mut next) = (self.past(tail), container.fake().log.end());
        let printed_before = container.printed.lock().len();
        let had_the_fake = container.has_the_fake();
        async move {
            wire.send(past).await.ok()?;
            if let Some(started) = started {
                started.await.filter(|(action, _)| *action == "start")?;
                // It came with an empty log.
                next = if had_the_fake { next } else { 0 };
            }
            if container.kind().is_toolbox() {
                ended.await;
                return wire.send(self.render_printed(printed_before, u64::MAX)).await.ok();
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
        return Ok(bytes(content_type, selection.past(tail)));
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
        let past = selection.past(tail);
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
