//! A container's output: what `docker logs` would show.

use crate::Clock;
use jiff::Timestamp;
use parking_lot::Mutex;
use std::{collections::VecDeque, sync::Arc};
use tokio::sync::Notify;

const MAX_LINES: usize = 10_000;
/// Some lines echo a caller's text, so their number alone bounds little.
const MAX_BYTES: usize = 16 << 20;

/// Who wrote a line.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Speaker {
    /// A program that no supervisor runs.
    #[default]
    Bare,
    App,
    /// The supervisor or one of its stages, by its tag.
    Stage(&'static str),
}

#[derive(Clone, Debug)]
pub struct LogLine {
    /// Counts from 0 and never restarts.
    pub number: u64,
    pub at: Timestamp,
    /// Without tag or colour.
    pub text: Arc<str>,
    pub speaker: Speaker,
}

impl LogLine {
    pub fn is_the_programs(&self) -> bool {
        !matches!(self.speaker, Speaker::Stage(_))
    }
}

type Sink = Box<dyn Fn(&LogLine) + Send + Sync>;

#[derive(Default)]
struct Lines {
    kept: VecDeque<LogLine>,
    bytes: usize,
    next: u64,
    /// Whose a line of the program is now.
    speaker: Speaker,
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
    pub fn redirect(&self, sink: impl Fn(&LogLine) + Send + Sync + 'static) {
        *self.sink.lock() = Some(Box::new(sink));
    }

    pub fn line(&self, text: impl AsRef<str>) {
        self.line_at(self.clock.wall(), text.as_ref());
    }

    /// For a line that was due earlier. Times never go back from one line to the next.
    pub fn line_at(&self, at: Timestamp, text: &str) {
        let speaker = self.lines.lock().speaker;
        for text in text.split('\n') {
            self.push(at, speaker, text);
        }
    }

    pub(crate) fn line_of(&self, speaker: Speaker, text: &str) {
        self.push(self.clock.wall(), speaker, text);
    }

    /// Dates all lines before `start`. On a manual clock, two runs could otherwise not be told apart by time.
    pub(crate) fn end_before(&self, start: Timestamp) {
        let latest = start - jiff::SignedDuration::from_millis(1);
        for line in self.lines.lock().kept.iter_mut().rev().take_while(|line| line.at > latest) {
            line.at = latest;
        }
    }

    /// Makes later lines of the program this speaker's, and returns the one before.
    pub(crate) fn hand_to(&self, speaker: Speaker) -> Speaker {
        std::mem::replace(&mut self.lines.lock().speaker, speaker)
    }

    fn push(&self, at: Timestamp, speaker: Speaker, text: &str) {
        let mut lines = self.lines.lock();
        lines.bytes += text.len();
        while (lines.kept.len() == MAX_LINES || lines.bytes > MAX_BYTES)
            && let Some(oldest) = lines.kept.pop_front()
        {
            lines.bytes -= oldest.text.len();
        }
        let at = lines.kept.back().map_or(at, |last| last.at.max(at));
        let line = LogLine { number: lines.next, at, text: text.into(), speaker };
        lines.kept.push_back(line.clone());
        lines.next += 1;
        drop(lines);
        match &*self.sink.lock() {
            Some(sink) => sink(&line),
            None if !line.is_the_programs() => {}
            None => tracing::info!("{:<8} | {}", self.container, crate::printable(text)),
        }
        self.grown.notify_waiters();
    }

    /// What the program itself has printed, from this number on.
    pub fn of_the_program(&self, number: u64) -> Vec<String> {
        let lines = self.since(number).into_iter().filter(LogLine::is_the_programs);
        lines.map(|line| line.text.to_string()).collect()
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

    pub fn clear(&self) {
        let mut lines = self.lines.lock();
        *lines = Lines { next: lines.next, ..Lines::default() };
    }
}
