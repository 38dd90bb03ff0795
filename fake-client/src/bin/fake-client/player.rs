//! Plays a script over the game link.

use crate::{
    Failure,
    script::{Line, Step},
    transcript::{Entry, Transcript, without_password},
};
use fake_client::wire::{DEFAULT_GAME_PORT, Wire, host_and_port};
use farm::{
    Date,
    link::{FromServer, Slot, ToServer, Transport, View},
};
use std::{io, time::Duration};
use tokio::{net::TcpStream, time::timeout};

const FAVORITE_THING: &str = "Scripts";

struct Player<'a> {
    server: (&'a str, u16),
    transcript: &'a mut Transcript,
    wire: Option<Wire<TcpStream>>,
    /// Whether a server has said anything at all.
    was_greeted: bool,
    slots: Option<Vec<Slot>>,
    view: Option<View>,
    /// The chat lines that no `expect` has passed yet.
    heard: Vec<String>,
    /// The day that `morning` waits to end.
    today: Option<Date>,
}

pub async fn play(
    address: &str,
    script: &[Line],
    limit: Duration,
    transcript: &mut Transcript,
) -> Result<(), Failure> {
    let server = host_and_port(address, DEFAULT_GAME_PORT)
        .filter(|(host, _)| !host.is_empty() && !host.contains('/'));
    let server =
        server.ok_or_else(|| Failure::Usage(format!("{address:?} is not HOST or HOST:PORT")))?;
    let mut player = Player {
        server,
        transcript,
        wire: None,
        was_greeted: false,
        slots: None,
        view: None,
        heard: Vec::new(),
        today: None,
    };
    for Line { number, text, step } in script {
        player.transcript.add(&Entry::Step { text: text.clone() });
        let outcome = match step {
            Step::Wait(duration) => timeout(*duration, player.idle()).await.unwrap_or(Ok(())),
            step => timeout(limit, player.take(step))
                .await
                .unwrap_or_else(|_| Err(format!("nothing came within {limit:?}"))),
        };
        if let Err(cause) = outcome {
            return Err(if player.was_greeted {
                let cause = cause.replace(char::is_control, " ");
                Failure::Failed(format!("line {number}, {text:?}: {cause}"))
            } else {
                Failure::NoServer(format!(
                    "no fake server answers at {address}: {cause}; start one with `fakectl up`, \
                     and give its game address"
                ))
            });
        }
    }
    // So that the next request to the server finds the player gone.
    timeout(limit, player.leave()).await.ok();
    Ok(())
}

impl Player<'_> {
    async fn take(&mut self, step: &Step) -> Result<(), String> {
        match step {
            Step::Join(name) => return self.join(name).await,
            Step::Say(text) => self.ask(ToServer::Chat { text: text.clone() }).await?,
            Step::Warp(place) => self.ask(ToServer::Warp(place.clone())).await?,
            Step::Sleep => {
                self.today = Some(self.view()?.date);
                self.ask(ToServer::Sleep).await?;
            }
            Step::Morning => {
                while Some(self.view()?.date) == self.today {
                    self.listen().await?;
                }
                self.today = Some(self.view()?.date);
            }
            Step::Expect(wanted) => loop {
                if let Some(index) = self.heard.iter().position(|line| line.contains(wanted)) {
                    self.heard.drain(..=index);
                    break;
                }
                self.heard.clear();
                self.listen().await?;
            },
            Step::Look => self.look()?,
            Step::Leave => self.leave().await,
            Step::Wait(_) => {}
        }
        Ok(())
    }

    fn view(&self) -> Result<&View, String> {
        self.view.as_ref().ok_or_else(|| "the player was disconnected".into())
    }

    async fn join(&mut self, name: &str) -> Result<(), String> {
        let stream = TcpStream::connect(self.server).await.map_err(|error| error.to_string())?;
        stream.set_nodelay(true).ok();
        (self.wire, self.slots) = (Some(Wire::new(stream)), None);
        self.ask(ToServer::Hello { transport: Transport::Lan, invite_code: None }).await?;
        let slots = loop {
            match self.slots.take() {
                Some(slots) => break slots,
                None => self.listen().await?,
            };
        };
        let own = slots.iter().find(|slot| slot.customized && slot.name.eq_ignore_ascii_case(name));
        let slot = own.or(slots.iter().find(|slot| !slot.customized));
        let slot = slot.ok_or("the server offers no farmhand of that name, and no free slot")?;
        self.ask(ToServer::Select { farmhand: slot.id }).await?;
        if !slot.customized {
            self.ask(ToServer::Customize {
                name: name.into(),
                favorite_thing: FAVORITE_THING.into(),
            })
            .await?;
        }
        let view = self.view()?;
        let joined = Entry::Joined {
            name: view.me.name.clone(),
            farm: view.farm_name.clone(),
            new: !slot.customized,
        };
        self.today = Some(view.date);
        self.transcript.add(&joined);
        Ok(())
    }

    fn look(&mut self) -> Result<(), String> {
        let View { me, date, online, .. } = self.view()?;
        let location = match &me.place.location {
            location if *location == me.home => "home",
            location
                if location.len() > farm::FARMHOUSE.len()
                    && location.starts_with(farm::FARMHOUSE) =>
            {
                "another cabin"
            }
            location => location,
        };
        let online = online.iter().map(|(_, name)| name.clone()).collect();
        let seen = Entry::Look { date: *date, location: location.into(), online };
        self.transcript.add(&seen);
        Ok(())
    }

    async fn leave(&mut self) {
        self.view = None;
        if let Some(mut wire) = self.wire.take()
            && wire.send(&ToServer::Leave).await.is_ok()
        {
            while wire.receive().await.is_ok() {}
        }
    }

    /// Listens until the caller stops it. Being disconnected meanwhile fails only a later step.
    async fn idle(&mut self) -> Result<(), String> {
        while self.listen().await.is_ok() {}
        std::future::pending().await
    }

    /// Sends a message, and listens until it has taken effect. A player that is kicked for it has done its step.
    async fn ask(&mut self, message: ToServer) -> Result<(), String> {
        let wire = self.wire.as_mut().ok_or("the player was disconnected")?;
        wire.send(&message).await.map_err(|error| error.to_string())?;
        let was_playing = self.view.is_some();
        loop {
            match self.listen().await? {
                Some(FromServer::Done { refusal }) => return refusal.map_or(Ok(()), Err),
                Some(FromServer::Disconnected { .. }) if was_playing => return Ok(()),
                Some(FromServer::Disconnected { reason }) => return Err(reason),
                _ => {}
            }
        }
    }

    /// Takes in one message, and passes it on if it ends an exchange.
    async fn listen(&mut self) -> Result<Option<FromServer>, String> {
        let wire = self.wire.as_mut().ok_or("the player was disconnected")?;
        let message = wire.receive().await.map_err(|error| match error.kind() {
            io::ErrorKind::InvalidData => "the answer is not from a fake server's game port".into(),
            io::ErrorKind::UnexpectedEof => "the connection was closed".into(),
            _ => error.to_string(),
        })?;
        self.was_greeted = true;
        match message {
            FromServer::WaitingForHost => {}
            FromServer::Farmhands { slots, .. } => self.slots = Some(slots),
            FromServer::View(view) => {
                if self.view.as_ref().is_some_and(|old| old.date != view.date) {
                    self.transcript.add(&Entry::Morning { date: view.date });
                }
                self.view = Some(*view);
            }
            FromServer::Chat(mut line) => {
                if line.kind == farm::link::ChatKind::Public {
                    line.text = without_password(&line.text).into();
                }
                let text = fake_client::shown_text(&line);
                self.transcript.add(&Entry::Chat { text: text.clone() });
                self.heard.push(text);
            }
            FromServer::Disconnected { ref reason } => {
                (self.wire, self.view) = (None, None);
                self.transcript.add(&Entry::Disconnected { reason: reason.clone() });
                return Ok(Some(message));
            }
            FromServer::Done { .. } => return Ok(Some(message)),
        }
        Ok(None)
    }
}
