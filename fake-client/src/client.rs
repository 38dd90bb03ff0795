//! One running client: the game, and all that carries out its effects.

use crate::{
    PATIENCE,
    errors::Errors,
    galaxy::Galaxy,
    game::{Effect, Game},
    game_thread::GameThread,
    link::{Answered, Link, Player},
};
use farm::link::ToServer;
use parking_lot::Mutex;
use runtime::{Controls, Process};
use serde_json::{Map, Value, json};
use std::sync::{Arc, atomic::AtomicBool};
use tokio::sync::watch;

pub struct Client {
    pub process: Process,
    pub game: watch::Sender<Game>,
    pub thread: GameThread,
    pub galaxy: Arc<Galaxy>,
    pub errors: Mutex<Errors>,
    pub screenshot_pending: AtomicBool,
    link: Mutex<Option<Link>>,
}

impl Client {
    pub fn new(process: &Process) -> Arc<Self> {
        Arc::new(Self {
            process: process.clone(),
            game: watch::Sender::default(),
            thread: GameThread::new(process.clock(), process.env()),
            galaxy: Galaxy::new(process),
            errors: Mutex::new(Errors::new(process.clock(), process.shared().seed)),
            screenshot_pending: false.into(),
            link: Mutex::default(),
        })
    }

    /// Changes the game and wakes its waits. Also gives the answer to the last message that the change sent.
    pub fn change<T>(
        self: &Arc<Self>,
        change: impl FnOnce(&mut Game) -> T,
    ) -> (T, Option<Answered>) {
        let mut outcome = None;
        self.game.send_modify(|game| {
            let result = change(game);
            let effects = game.take_effects().into_iter();
            let answered = effects.fold(None, |_, effect| self.carry_out(game.connection, effect));
            outcome = Some((result, answered));
        });
        outcome.expect("send_modify runs its closure")
    }

    fn carry_out(self: &Arc<Self>, connection: u64, effect: Effect) -> Option<Answered> {
        let mut link = self.link.lock();
        match effect {
            Effect::Dial(destination) => {
                let (dialled, greeted) = Link::dial(self, connection, destination);
                *link = Some(dialled);
                Some(greeted)
            }
            Effect::Send(message) => Some(link.as_ref()?.send(message)),
            Effect::HangUp => Some(link.take()?.send(ToServer::Leave)),
        }
    }

    /// Runs an action on the game thread, and lets the server catch up. Also gives the server's refusal, if any.
    pub async fn act<T>(
        self: &Arc<Self>,
        action: impl FnOnce(&mut Game) -> T,
    ) -> Result<(T, Option<String>), String> {
        self.thread.turn().await?;
        let (result, answered) = self.change(action);
        let Some(answered) = answered else { return Ok((result, None)) };
        let refusal = tokio::time::timeout(PATIENCE, answered).await;
        Ok((result, refusal.ok().and_then(Result::ok).flatten()))
    }
}

impl Player for Client {
    fn process(&self) -> &Process {
        &self.process
    }

    fn galaxy(&self) -> &Arc<Galaxy> {
        &self.galaxy
    }

    async fn hear(self: &Arc<Self>, news: impl FnOnce(&mut Game) + Send) {
        self.thread.ticking().await;
        self.change(news);
    }
}

impl Controls for Client {
    fn draw(&self, size: runtime::Size) -> Option<runtime::Picture> {
        (self.thread.fps > 0).then(|| crate::picture::draw(size))
    }

    fn state(&self) -> Map<String, Value> {
        let game = self.game.borrow();
        let me = game.view().map(|view| &view.me);
        Map::from_iter([
            ("screen".into(), json!(game.screen.menu().unwrap_or("InGame"))),
            ("farmer".into(), json!(me.map(|me| &me.name))),
            ("location".into(), json!(me.map(|me| &me.place.location))),
        ])
    }
}
