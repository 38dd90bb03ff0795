//! One connection to a server, from dialling to its end.

use crate::{
    galaxy::Galaxy,
    game::{Destination, Game},
    wire::{DEFAULT_GAME_PORT, Wire, host_and_port},
};
use farm::link::{FromServer, ToServer, Transport};
use runtime::{Gated, Process};
use std::{collections::VecDeque, io, sync::Arc, time::Duration};
use tokio::sync::{mpsc, oneshot};

/// The game dials over UDP, so it learns only by silence that nothing listens.
const NOBODY_THERE: Duration = Duration::from_secs(3);
/// For a server that took the connection, and then says nothing.
const NO_GREETING: Duration = Duration::from_secs(45);
/// Messages that a silent server may leave unanswered. Past it, they are lost.
const MAX_UNANSWERED: usize = 256;

/// Gets the server's refusal, if any, once a message has taken effect. Dropped if it never will.
pub type Answered = oneshot::Receiver<Option<String>>;
type Answer = oneshot::Sender<Option<String>>;

/// Who dials, and hears what the server says.
pub trait Player: Send + Sync + 'static {
    fn process(&self) -> &Process;
    fn galaxy(&self) -> &Arc<Galaxy>;
    /// Waits for the game thread, and changes the game on it.
    fn hear(
        self: &Arc<Self>,
        news: impl FnOnce(&mut Game) + Send,
    ) -> impl Future<Output = ()> + Send;
}

/// Dropping it ends the connection.
pub struct Link(mpsc::Sender<(ToServer, Answer)>);

struct Connection<P> {
    client: Arc<P>,
    number: u64,
    outgoing: mpsc::Receiver<(ToServer, Answer)>,
    unanswered: VecDeque<Answer>,
}

impl Link {
    pub fn dial(
        client: &Arc<impl Player>,
        number: u64,
        destination: Destination,
    ) -> (Self, Answered) {
        let (sender, outgoing) = mpsc::channel(MAX_UNANSWERED);
        let (greeted, answered) = oneshot::channel();
        let connection =
            Connection { client: client.clone(), number, outgoing, unanswered: [greeted].into() };
        client.process().spawn(connection.run(destination));
        (Self(sender), answered)
    }

    pub fn send(&self, message: ToServer) -> Answered {
        let (answer, answered) = oneshot::channel();
        self.0.try_send((message, answer)).ok();
        answered
    }
}

async fn reach(client: &impl Player, destination: Destination) -> Option<Wire<Gated>> {
    let (address, hello) = match destination {
        Destination::Lan(address) => {
            (address, ToServer::Hello { transport: Transport::Lan, invite_code: None })
        }
        Destination::Invite(code) => {
            let (address, transport) = client.galaxy().find_lobby(&code).await?;
            (address, ToServer::Hello { transport, invite_code: Some(code) })
        }
    };
    let default_port = client.process().env().parsed("FAKE_GAME_PORT").unwrap_or(DEFAULT_GAME_PORT);
    let stream = client.process().connect(host_and_port(&address, default_port)?).await;
    let mut wire = Wire::new(stream.ok()?);
    wire.send(&hello).await.ok()?;
    Some(wire)
}

impl<P: Player> Connection<P> {
    async fn run(mut self, destination: Destination) {
        let client = self.client.clone();
        let clock = client.process().clock();
        let began = clock.now();
        let greeting = clock.timeout(NO_GREETING, async {
            let mut wire = reach(&*client, destination).await?;
            Some((wire.receive().await.ok()?, wire))
        });
        // Before the greeting, the only message can be the player's leaving.
        let greeting = tokio::select! {
            greeting = greeting => greeting,
            _ = self.outgoing.recv() => return,
        };
        if let Ok(Some((first, wire))) = greeting {
            self.talk(first, wire).await.ok();
        } else {
            self.unanswered.clear();
            self.outgoing.close();
            clock.sleep_until(began + NOBODY_THERE).await;
        }
        self.tell_game(Game::lose_connection).await;
    }

    async fn talk(&mut self, first: FromServer, mut wire: Wire<Gated>) -> io::Result<()> {
        self.take(first).await;
        loop {
            tokio::select! {
                biased;
                message = wire.receive() => self.take(message?).await,
                next = self.outgoing.recv(), if self.unanswered.len() < MAX_UNANSWERED => {
                    let Some((message, answer)) = next else { break };
                    self.unanswered.push_back(answer);
                    wire.send(&message).await?;
                }
            }
        }
        // The player has left. Its caller still waits to hear that the server knows.
        let clock = self.client.process().clock().clone();
        let farewell = async {
            while !self.unanswered.is_empty() {
                self.take(wire.receive().await?).await;
            }
            Ok(())
        };
        clock.timeout(NOBODY_THERE, farewell).await.unwrap_or(Ok(()))
    }

    async fn take(&mut self, message: FromServer) {
        let done = match &message {
            FromServer::Done { refusal } => Some(refusal.clone()),
            _ => None,
        };
        self.tell_game(|game| game.receive(message)).await;
        if let Some(refusal) = done
            && let Some(answer) = self.unanswered.pop_front()
        {
            answer.send(refusal).ok();
        }
    }

    async fn tell_game(&self, news: impl FnOnce(&mut Game) + Send) {
        self.client
            .hear(|game| {
                if game.connection == self.number {
                    news(game);
                }
            })
            .await;
    }
}
