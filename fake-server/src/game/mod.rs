//! The game thread: the farm, and everything that its commands set off.

mod grants;
mod holds;
mod invite;
mod jumping;
mod links;
pub mod loading;
mod lobby_trace;
pub mod record;
pub mod snapshot;
pub mod storage;
mod ticks;

pub use grants::{GalaxyFault, Grants, Readiness};
pub use holds::Hold;
pub use links::Link;
pub use lobby_trace::LOBBY_TRACE;

use crate::{
    frames,
    log::{ModLog, whole_ms},
    saves::Listing,
};
use bytes::Bytes;
use farm::{Answer, Command, Event, Farm, Level, Refusal, Start};
use links::Links;
use loading::Loading;
use record::Record;
use runtime::{Cites, Process, cite};
use snapshot::Snapshot;
use std::{collections::BTreeSet, sync::Arc, time::Duration};
use storage::Storage;
use ticks::Ticks;
use tokio::sync::{Notify, broadcast, watch};

/// A WebSocket that falls further behind is hung up on.
const MAX_UNSENT_CHAT_LINES: usize = 1024;
/// The farm refuses to run for very long in one command.
const MAX_BUSY_STEP_MS: u64 = 600_000;

pub struct Signals {
    pub thawed: Notify,
    pub rescheduled: Notify,
    /// The snapshot has changed, or the next periodic one will.
    pub snapshot: watch::Sender<()>,
    pub world_loaded: Notify,
    pub api_closed: Notify,
    pub night_began: Notify,
    pub lobby_entered: Notify,
    /// Frames, ready to send.
    pub chat: broadcast::Sender<Bytes>,
}

pub struct Game {
    /// Change it only through [`Game::apply`].
    pub farm: Farm,
    pub ticks: Ticks,
    pub links: Links,
    pub signals: Arc<Signals>,
    pub storage: Storage,
    /// The behaviours that the farm has cited since the journal last took them.
    pub cites: Vec<Cites>,
    /// Collects private messages while a user acts as a player.
    pub whispers: Option<Vec<String>>,
    pub loading: Loading,
    pub farmhand_reads: u64,
    pub start: Start,
    /// How long the game thread stands still when a night begins.
    pub night_blocks: Duration,
    /// When it runs again in this night.
    pub night_blocks_until: Duration,
    holds: BTreeSet<Hold>,
    lobby_stay: Option<lobby_trace::Stay>,
    snapshot: Snapshot,
    grants: Grants,
    /// Galaxy makes its lobby, and so the invite code, only for a game that hosts.
    hosting: bool,
    /// A step has given another task something to do.
    has_woken: bool,
    record: Option<Record>,
    process: Process,
    log: ModLog,
}

impl Game {
    pub fn new(
        process: &Process,
        farm: Farm,
        start: Start,
        storage: Storage,
        record: Option<Record>,
    ) -> Self {
        let now = process.clock().now();
        let signals = Signals {
            thawed: Notify::new(),
            rescheduled: Notify::new(),
            snapshot: watch::Sender::new(()),
            world_loaded: Notify::new(),
            api_closed: Notify::new(),
            night_began: Notify::new(),
            lobby_entered: Notify::new(),
            chat: broadcast::Sender::new(MAX_UNSENT_CHAT_LINES),
        };
        Self {
            snapshot: Snapshot::new(&farm, now),
            ticks: Ticks::new(now),
            links: Links::default(),
            signals: Arc::new(signals),
            cites: Vec::new(),
            whispers: None,
            loading: Default::default(),
            farmhand_reads: 0,
            grants: Grants::default(),
            hosting: false,
            has_woken: false,
            night_blocks: Duration::ZERO,
            night_blocks_until: Duration::ZERO,
            holds: BTreeSet::new(),
            lobby_stay: None,
            process: process.clone(),
            log: ModLog::new(process),
            farm,
            start,
            storage,
            record,
        }
    }

    pub fn now(&self) -> Duration {
        self.process.clock().now()
    }

    pub fn apply(&mut self, command: Command) -> Result<Answer, Refusal> {
        self.catch_up();
        if !matches!(command, Command::Link { .. } | Command::LinkClosed { .. }) {
            self.offer_settings_file();
        }
        self.offer_saves(&command);
        self.step(command)
    }

    /// For a command that nobody waits on, and whose refusal changes nothing.
    pub fn tell(&mut self, command: Command) {
        self.apply(command).ok();
    }

    /// No time passes for the farm, so that the same seed gives the same hash on a real clock too.
    pub fn apply_at_boot(&mut self, command: Command) {
        self.offer_settings_file();
        self.offer_saves(&command);
        self.step(command).ok();
    }

    /// Lets the farm live through the time that has passed.
    pub fn catch_up(&mut self) {
        let before = self.farm.clock().now_ms();
        self.pass_time(self.now());
        if self.farm.clock().now_ms() != before {
            self.signals.rescheduled.notify_waiters();
        }
    }

    /// The caller sees to the farm's timer.
    fn pass_time(&mut self, now: Duration) {
        let until = whole_ms(self.ticks.running_time(now));
        while let Some(behind @ 1..) = until.checked_sub(self.farm.clock().now_ms()) {
            let is_too_far = behind > MAX_BUSY_STEP_MS && self.farm.next_due().is_some();
            let ms = if is_too_far { MAX_BUSY_STEP_MS } else { behind };
            if self.step_at(now, Command::Advance { ms }).is_err() {
                return;
            }
        }
    }

    pub fn next_due(&self) -> Option<Duration> {
        let skippable = |ms| whole_ms(self.process.clock().skippable(Duration::from_millis(ms)));
        let period = (u64::from(self.farm.config().health_check_seconds) + 1) * 1000;
        let earliest = self.farm.clock().now_ms() + 1 + skippable(period);
        let health_check = self.farm.world().map(|_| earliest.next_multiple_of(period));
        // In a long jump a crowd's moves share one snapshot a second, as they do on the real server.
        let snapshot_ms = whole_ms(snapshot::PERIOD);
        let grain = if skippable(snapshot_ms) > 0 { snapshot_ms } else { 1 };
        let of_the_farm = self.farm.next_due().map(|due| due.next_multiple_of(grain));
        let due = of_the_farm.into_iter().chain(health_check).min()?;
        self.ticks.when(Duration::from_millis(due.max(self.farm.clock().now_ms() + 1)))
    }

    fn offer_settings_file(&mut self) {
        let text = self.storage.read_settings();
        if text.as_deref() != self.farm.settings_file() {
            self.step(Command::SettingsFile { text }).ok();
        }
    }

    fn offer_saves(&mut self, before: &Command) {
        // While a fault shows another farm, its saves are in memory alone.
        let is_on_disk = self.process.is_running() && !self.farm.faults().is_true_farm_set_aside();
        if !before.looks_at_saves() || !is_on_disk {
            return;
        }
        let Listing { saves, damage, .. } = self.storage.saves.list();
        let is_known = saves.iter().eq(self.farm.saves().worlds().values())
            && damage == *self.farm.saves().damage()
            && damage.keys().eq(self.farm.saves().damaged());
        if !is_known {
            self.step(Command::SavesFolder { saves, damage }).ok();
        }
    }

    fn step(&mut self, command: Command) -> Result<Answer, Refusal> {
        let result = self.step_at(self.now(), command);
        self.signals.rescheduled.notify_waiters();
        result
    }

    fn step_at(&mut self, now: Duration, command: Command) -> Result<Answer, Refusal> {
        // A request that outlived a reset must not touch the files of the next run.
        if !self.process.is_running() {
            return Err(Refusal::NotReady);
        }
        self.roll_snapshot(now);
        let is_only_time = matches!(command, Command::Advance { .. });
        let recorded = self.begin_recording(&command);
        self.trace_lobby();
        let was_night = self.farm.faults().is_night_held();
        let outcome = self.farm.apply(command);
        self.trace_lobby();
        if self.farm.faults().is_night_held() != was_night {
            self.notice_night();
        }
        if let Some(step) = recorded {
            self.finish_recording(step, outcome.result.is_ok());
        }
        for cites in outcome.cites {
            if !self.cites.contains(&cites) {
                self.cites.push(cites);
            }
        }
        for event in outcome.events {
            self.has_woken |= self.wakes_a_task(&event);
            self.carry_out(event);
        }
        if self.snapshot.notice_change(&self.farm, now, !self.takes_snapshots(), is_only_time) {
            self.announce_snapshot();
        }
        outcome.result
    }

    fn carry_out(&mut self, event: Event) {
        match event {
            Event::Send { connection, message } => self.links.send(connection, message),
            Event::Log { level, text, cites } => self.log.line(level, cites, text),
            Event::SmapiLog { level, text, cites } => {
                self.log.line_from("SMAPI", level, cites, text)
            }
            Event::GameLog { level, text, cites } => self.log.line_from("game", level, cites, text),
            Event::Diagnostic { name, data } => self.log.event(name, data),
            Event::Chat { .. } if self.signals.chat.receiver_count() == 0 => {}
            Event::Chat { player_name, text } => {
                let frame = frames::chat(&player_name, &text, self.process.clock().wall());
                self.signals.chat.send(frame).ok();
            }
            Event::Said { from, text } => self.process.shared().chat.push(from, text),
            Event::Whisper { to, text } => {
                if let Some(whispers) = &mut self.whispers {
                    whispers.push(format!("to {to}: {text}"));
                }
            }
            Event::Save { name, world, by_game } => {
                if let Err(error) = self.storage.write_save(&world, by_game) {
                    let kept = self.storage.saves.world(&name);
                    self.step(Command::SaveFailed { name, cause: error.to_string(), kept }).ok();
                } else {
                    let text = "SaveGame.Save() completed without exceptions.";
                    self.log.line_from(
                        "game",
                        Level::Trace,
                        cite!("server.save-line", "server.save-line-prefix"),
                        text,
                    );
                }
            }
            Event::ActiveSave { name } => self.storage.point_to(name),
            Event::SettingsFile { text } => self.storage.write_settings(text),
            Event::WorldLoaded => {
                self.hosting = true;
                self.publish_invite();
                self.signals.world_loaded.notify_waiters();
            }
            Event::Exit { code } => self.process.exit(code),
        }
    }

    /// The snapshot that a reader gets now.
    pub fn snapshot(&mut self) -> &mut Snapshot {
        self.roll_snapshot(self.now());
        &mut self.snapshot
    }

    fn roll_snapshot(&mut self, now: Duration) {
        if self.takes_snapshots() {
            self.snapshot.roll_forward(&self.farm, now);
        }
    }

    fn announce_snapshot(&mut self) {
        self.has_woken |= self.signals.snapshot.send(()).is_ok();
    }

    /// Without counting the seconds that have passed since [`Self::snapshot`].
    pub fn last_snapshot(&self) -> &Snapshot {
        &self.snapshot
    }

    pub fn keep_body(&mut self, body: snapshot::Body, stamp: u64, bytes: Bytes) {
        self.snapshot.keep_body(body, stamp, bytes);
    }

    pub fn take_snapshot(&mut self) {
        self.snapshot();
        self.snapshot.take(&self.farm, self.now());
        self.announce_snapshot();
    }

    pub fn queue(&mut self) {
        self.ticks.pending += u32::from(self.ticks.is_frozen());
        self.snapshot.forget_bodies();
    }

    pub fn load(&mut self) -> Result<Answer, Refusal> {
        self.apply(Command::Load(self.start.clone()))
    }
}
