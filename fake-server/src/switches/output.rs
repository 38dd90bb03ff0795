//! What a fault prints to the log.

use crate::{log::ModLog, server::Server};
use farm::Level;
use runtime::{Cites, Process, printable, switch::About};
use std::{collections::BTreeSet, sync::Arc, time::Duration};

const SECOND: Duration = Duration::from_secs(1);

/// SMAPI heads only an entry's first line with the time, the level and the source.
pub struct Entry {
    source: &'static str,
    level: Level,
    text: String,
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

    fn log(&self, process: &Process, cites: Cites) {
        let mut lines = self.text.lines();
        let first = lines.next().unwrap_or_default();
        ModLog::new(process).line_from(self.source, self.level, cites, first);
        for line in lines {
            process.log(printable(&process.shared().secrets.mask(line)));
        }
    }
}

/// The repeats end at the switch's next flip.
pub fn print(server: &Arc<Server>, switch: &About, when: When, entries: Vec<Entry>) {
    let (process, cites) = (server.process.clone(), switch.cites);
    let log = move |times: u32| {
        for entry in (0..times).flat_map(|_| &entries) {
            entry.log(&process, cites);
        }
    };
    let printing = server.clone();
    server.process.spawn_until_flip(switch, async move {
        match when {
            When::Once => log(1),
            When::Every(period) => repeat(&printing, period, || log(1)).await,
            When::TimesASecond(times) => repeat(&printing, SECOND, || log(times)).await,
            When::AtJoins => at_joins(&printing, || log(1)).await,
        }
    });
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
    let mut changes = server.signals.snapshot.subscribe();
    loop {
        let now: BTreeSet<_> =
            server.game().farm.roster().players().iter().map(|player| player.id).collect();
        for _ in now.difference(&before) {
            print();
        }
        before = now;
        changes.changed().await.ok();
    }
}
