//! What a fault prints to the log.

use crate::{log::ModLog, server::Server};
use farm::Level;
use parking_lot::Mutex;
use runtime::{Cites, printable};
use std::{collections::BTreeSet, sync::Arc, time::Duration};
use tokio::sync::oneshot;

const SECOND: Duration = Duration::from_secs(1);

pub struct Output {
    pub entries: Vec<Entry>,
    pub when: When,
}

/// SMAPI heads only an entry's first line with the time, the level and the source.
pub struct Entry {
    pub source: &'static str,
    pub level: Level,
    pub text: String,
}

#[derive(Clone, Copy)]
pub enum When {
    Once,
    Every(Duration),
    TimesASecond(u32),
    /// Whenever a player comes online.
    AtJoins,
}

impl Entry {
    pub fn error(source: &'static str, text: impl Into<String>) -> Self {
        Self { source, level: Level::Error, text: text.into() }
    }

    pub fn of_the_mod(level: Level, text: impl Into<String>) -> Self {
        Self { source: "JunimoServer", level, text: text.into() }
    }

    pub fn printed(self, when: When) -> Output {
        Output { entries: vec![self], when }
    }

    pub fn print(&self, process: &runtime::Process, cites: Cites) {
        let mut lines = self.text.lines();
        let first = lines.next().unwrap_or_default();
        ModLog::new(process).line_from(self.source, self.level, cites, first);
        lines.for_each(|line| process.log(printable(&process.shared().secrets.mask(line))));
    }
}

/// One switch's lines.
#[derive(Default)]
pub struct Printer {
    /// Dropping it ends the repeats.
    repeating: Mutex<Option<oneshot::Sender<()>>>,
}

impl Printer {
    pub fn stop(&self) {
        self.repeating.lock().take();
    }

    pub fn print(&self, server: &Arc<Server>, cites: Cites, Output { entries, when }: Output) {
        let process = server.process.clone();
        let print = move |times: u32| {
            for entry in (0..times).flat_map(|_| &entries) {
                entry.print(&process, cites);
            }
        };
        let (keep, ended) = oneshot::channel();
        *self.repeating.lock() = Some(keep);
        let printing = server.clone();
        let repeats = async move {
            match when {
                When::Once => print(1),
                When::Every(period) => repeat(&printing, period, || print(1)).await,
                When::TimesASecond(times) => repeat(&printing, SECOND, || print(times)).await,
                When::AtJoins => at_joins(&printing, || print(1)).await,
            }
        };
        server.process.spawn(async move {
            tokio::select! {
                biased;
                _ = ended => {}
                () = repeats => {}
            }
        });
    }
}

async fn repeat(server: &Server, period: Duration, print: impl Fn()) {
    loop {
        server.ticking().await;
        print();
        server.clock().sleep_period(period).await;
    }
}

async fn at_joins(server: &Server, print: impl Fn()) {
    let mut before = BTreeSet::new();
    loop {
        let changed = server.signals.snapshot.notified();
        let now: BTreeSet<_> = server.game().farm.players.iter().map(|player| player.id).collect();
        now.difference(&before).for_each(|_| print());
        before = now;
        changed.await;
    }
}
