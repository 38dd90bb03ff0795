//! What each play does, and what it must see.

mod chat;
mod client;
mod lobby;
mod server;
mod wait;

use client::Client;
pub use server::wait_for_invite_code;

use super::containers::{Rig, Side};
use super::pictures::Pictures;
use super::vnc;
use crate::gather::views::Date;
use crate::plays::Play;
use crate::reach::{Api, Budget, Failure};
use crate::text::{Text, text};

/// One deployment, as far as its plays have brought it.
pub struct Stage<'a> {
    rig: &'a Rig<'a>,
    budget: &'a Budget,
    pub server: Option<Api>,
    farmer: Option<Farmer<'a>>,
    /// The day that the last night saved.
    morning: Option<Date>,
}

/// A test client that is in the world.
struct Farmer<'a> {
    client: Client<'a>,
    id: i64,
}

fn earlier<T>(product: &Option<T>) -> &T {
    product.as_ref().expect("a play's earlier steps have passed")
}

impl<'a> Stage<'a> {
    pub fn new(rig: &'a Rig<'a>, budget: &'a Budget) -> Self {
        Self { rig, budget, server: None, farmer: None, morning: None }
    }

    /// Gives what was seen. The play's earlier steps must have passed.
    pub async fn play(&mut self, play: Play, pictures: &mut Pictures<'_>) -> Result<Text, Failure> {
        let Self { rig, budget, .. } = *self;
        // These two start the server, and watch it themselves.
        let is_watched = !matches!(play, Play::Boot | Play::Restart);
        tokio::select! {
            done = self.step(play, pictures) => done,
            exit = wait::for_an_exit(rig, budget), if is_watched => Err(exit),
        }
    }

    async fn step(&mut self, play: Play, pictures: &mut Pictures<'_>) -> Result<Text, Failure> {
        match play {
            Play::Boot => self.boot().await,
            Play::Join => self.join(pictures).await,
            Play::Chat => chat::play(&earlier(&self.farmer).client, earlier(&self.server)).await,
            Play::Night => self.night().await,
            Play::Restart => self.restart().await,
            Play::PasswordLobby => lobby::play(self, pictures).await,
        }
    }

    async fn boot(&mut self) -> Result<Text, Failure> {
        let Self { rig, budget, .. } = *self;
        rig.start_server(budget).await?;
        vnc::announce(rig, Side::Server, budget).await;
        let (server, world) = server::online(rig, budget).await?;
        rig.visit.emit("server_ready", "the farm is up");
        server::ticks(&server, budget).await?;
        self.server = Some(server);
        let farm = if rig.kit.backup.is_some() { "a farm" } else { "a new farm" };
        let date = world.date.to_string();
        Ok(text!("{farm} came up on {date}, and the game ticks", farm, date))
    }

    async fn join(&mut self, pictures: &mut Pictures<'_>) -> Result<Text, Failure> {
        let farmer = self.enter(pictures).await?;
        server::lists(earlier(&self.server), farmer.id, self.budget).await?;
        self.farmer = Some(farmer);
        Ok("a test client joined by address and made a farmer".into())
    }

    async fn enter(&self, pictures: &mut Pictures<'_>) -> Result<Farmer<'a>, Failure> {
        let client = Client::start(self.rig, self.budget).await?;
        client.connect().await?;
        pictures.checkpoint("connected").await;
        client.make_farmer().await?;
        let id = client.farmer().await?.id;
        self.rig.visit.emit("connect_completed", "the test client has joined");
        pictures.checkpoint("joined").await;
        Ok(Farmer { client, id })
    }

    async fn night(&mut self) -> Result<Text, Failure> {
        let (server, client) = (earlier(&self.server), &earlier(&self.farmer).client);
        let evening = server::with_a_player(server, self.budget).await?.date;
        self.rig.visit.emit("wait", "going to sleep");
        client.sleep().await?;
        let morning = server::day_after(&evening, server, self.budget).await?.date;
        // The server also ends a day for a farmer whom it has thrown out.
        client.farmer().await?;
        let seen = text!(
            "the farmer slept on {evening} and woke on {morning}",
            evening = evening.to_string(),
            morning = morning.to_string()
        );
        self.morning = Some(morning);
        Ok(seen)
    }

    async fn restart(&mut self) -> Result<Text, Failure> {
        let Self { rig, budget, .. } = *self;
        let saved = earlier(&self.morning).clone();
        rig.visit.emit("wait", "restarting the server");
        rig.restart_server(budget).await?;
        vnc::announce(rig, Side::Server, budget).await;
        let (server, world) = server::online(rig, budget).await?;
        // Its published port is another now.
        let server = self.server.insert(server);
        if world.date != saved {
            return Err(Failure::other(format!(
                "saved on {saved}, it came back on {}",
                world.date
            )));
        }
        server::lists(server, earlier(&self.farmer).id, self.budget).await?;
        let saved = saved.to_string();
        Ok(text!("after a restart it is still {saved}, and the farmer is there", saved))
    }
}
