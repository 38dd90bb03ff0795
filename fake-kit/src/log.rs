//! A container's output: what `docker logs` would show.

use crate::Clock;
use jiff::Timestamp;
use parking_lot::Mutex;
use std::{collections::VecDeque, sync::Arc};
use tokio::sync::Notify;

const MOST_LINES: usize = 10_000;
/// Some lines echo a caller's text, so their number alone bounds little.
const MOST_BYTES: usize = 16 << 20;

#[derive(Clone, Debug)]
pub struct LogLine {
    /// Counts from 0 and never restarts.
    pub number: u64,
    pub at: Timestamp,
    pub text: Arc<str>,
}

type Sink = Box<dyn Fn(&str) + Send + Sync>;

#[derive(Default)]
struct Lines {
    kept: VecDeque<LogLine>,
    bytes: usize,
    next: u64,
}

/// The newest lines. They outlive a restart of the process, as a container's log does.
pub struct Log {
    container: String,
    clock: Clock,
    lines: Mutex<Lines>,
    sink: Mutex<Option<Sink>>,
    grown: Notify,
}

impl Log {
    pub(crate) fn new(container: &str, clock: Clock) -> Self {
        let container = container.to_owned();
        Self {
            container,
            clock,
            lines: Mutex::default(),
            sink: Mutex::default(),
            grown: Notify::new(),
        }
    }

    /// Sends each later line to `sink` instead of to `tracing`.
    pub fn redirect(&self, sink: impl Fn(&str) + Send + Sync + 'static) {
        *self.sink.lock() = Some(Box::new(sink));
    }

    pub fn line(&self, text: impl AsRef<str>) {
        for text in text.as_ref().split('\n') {
            match &*self.sink.lock() {
                Some(sink) => sink(text),
                None => tracing::info!("{:<8} | {}", self.container, crate::printable(text)),
            }
            let mut lines = self.lines.lock();
            lines.bytes += text.len();
            while (lines.kept.len() == MOST_LINES || lines.bytes > MOST_BYTES)
                && let Some(oldest) = lines.kept.pop_front()
            {
                lines.bytes -= oldest.text.len();
            }
            let line = LogLine { number: lines.next, at: self.clock.wall(), text: text.into() };
            lines.kept.push_back(line);
            lines.next += 1;
        }
        self.grown.notify_waiters();
    }

    /// The number that the next line will have.
    pub fn end(&self) -> u64 {
        self.lines.lock().next
    }

    pub fn since(&self, number: u64) -> Vec<LogLine> {
        let lines = self.lines.lock();
        let first = lines.kept.partition_point(|line| line.number < number);
        lines.kept.range(first..).cloned().collect()
    }

    /// Like `since`, but waits until there is such a line.
    pub async fn follow(&self, number: u64) -> Vec<LogLine> {
        loop {
            let grown = self.grown.notified();
            let lines = self.since(number);
            if !lines.is_empty() {
                return lines;
            }
            grown.await;
        }
    }

    /// Forgets the lines with these numbers. The ranges are in order.
    pub fn withdraw(&self, ranges: &[std::ops::Range<u64>]) {
        let Lines { kept, bytes, .. } = &mut *self.lines.lock();
        kept.retain(|line| {
            let next = ranges.get(ranges.partition_point(|range| range.end <= line.number));
            next.is_none_or(|range| line.number < range.start)
        });
        *bytes = kept.iter().map(|line| line.text.len()).sum();
    }

    pub(crate) fn clear(&self) {
        let mut lines = self.lines.lock();
        *lines = Lines { next: lines.next, ..Lines::default() };
    }
}
