//! One run of the server: the game, and what waits on it.

use crate::{
    environment::Environment,
    game::{Game, Hold, Signals},
    log::ModLog,
    ws_faults::WsFaults,
};
use bytes::Bytes;
use jiff::Timestamp;
use parking_lot::{Mutex, MutexGuard};
use runtime::{Clock, Process};
use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

/// How long a caller waits for the game thread unless its route says otherwise.
pub const GAME_THREAD_WAIT: Duration = Duration::from_secs(5);
const LOBBY_TRACE_BATCH: Duration = Duration::from_secs(1);

/// The game thread did not get to a piece of work in time. The work will never run.
#[derive(Debug)]
pub struct Stalled;

pub struct Server {
    pub process: Process,
    pub environment: Environment,
    pub log: ModLog,
    pub signals: Arc<Signals>,
    pub ws_faults: WsFaults,
    pub started_at: Timestamp,
    pub openapi: OnceLock<Bytes>,
    game: Mutex<Game>,
}

impl Server {
    pub fn new(process: &Process, game: Game) -> Arc<Self> {
        Arc::new(Self {
            process: process.clone(),
            environment: Environment::of(process),
            log: ModLog::new(process),
            signals: game.signals.clone(),
            ws_faults: WsFaults::default(),
            started_at: process.clock().wall(),
            openapi: OnceLock::new(),
            game: Mutex::new(game),
        })
    }

    pub fn clock(&self) -> &Clock {
        self.process.clock()
    }

    /// The game as any thread of the real server sees it, frozen or not.
    pub fn game(&self) -> MutexGuard<'_, Game> {
        self.game.lock()
    }

    pub async fn ticking(&self) {
        loop {
            let thawed = self.signals.thawed.notified();
            if !self.game().ticks.is_frozen() {
                return;
            }
            thawed.await;
        }
    }

    /// Queues work for the game thread, which takes a snapshot after it.
    pub async fn on_game_thread<T>(
        &self,
        limit: Duration,
        work: impl FnOnce(&mut Game) -> T,
    ) -> Result<T, Stalled> {
        let queued_at = self.clock().now();
        self.game().queue();
        self.clock().timeout(limit, self.ticking()).await.map_err(|_| Stalled)?;
        let mut game = self.game();
        game.ticks.note_wait(self.clock().now() - queued_at);
        game.catch_up();
        let result = work(&mut game);
        game.take_snapshot();
        Ok(result)
    }

    /// The farm's one timer.
    pub async fn keep_time(self: Arc<Self>) {
        loop {
            let rescheduled = self.signals.rescheduled.notified();
            let due = self.game().next_due();
            match due {
                None => rescheduled.await,
                Some(due) => tokio::select! {
                    biased;
                    () = rescheduled => {}
                    () = self.clock().jump_cut_short() => {}
                    stride = self.clock().sleep_then_stride(due) => self.game().keep_time(stride),
                },
            }
        }
    }

    /// Holds the game thread at the start of each night, for as long as `slow-night` says.
    pub async fn block_at_night(self: Arc<Self>) {
        self.signals.night_began.notified().await;
        loop {
            let blocks = {
                let mut game = self.game();
                let blocks = game.night_blocks;
                let is_held = !blocks.is_zero() && game.farm.faults().is_night_held();
                game.hold(Hold::Night, is_held);
                blocks
            };
            // The switch may end this night early, and the next one may begin.
            if self.clock().timeout(blocks, self.signals.night_began.notified()).await.is_err() {
                self.game().hold(Hold::Night, false);
                self.signals.night_began.notified().await;
            }
        }
    }

    pub async fn trace_lobby(self: Arc<Self>) {
        loop {
            self.signals.lobby_entered.notified().await;
            while self.game().is_tracing_lobby() {
                self.clock().sleep_period(LOBBY_TRACE_BATCH).await;
                self.game().trace_lobby();
            }
        }
    }
}
