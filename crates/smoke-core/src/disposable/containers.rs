//! The containers of one disposable deployment.

use std::cell::OnceCell;
use std::time::Duration;

use runtime::OWNERSHIP_MARKER;

use super::game;
use super::images::Images;
use super::plan::{GAME_FOLDER, Maker, Plan};
use super::settings::open_to_addresses;
use crate::backup::Restorable;
use crate::extras::picture;
use crate::gather::{self, Container, Found, SAVES_FOLDER, SETTINGS};
use crate::mask::Private;
use crate::options::{Clips, Disposable, Screenshots};
use crate::reach::{Api, Budget, Failure, Host, Service};
use crate::salt::random_token;
use crate::visit::Visit;

pub const VNC_PORT: &str = "5800/tcp";
const SIDECAR: &str = "steam-auth";
const START_LIMIT: Duration = Duration::from_secs(60);

/// A container that runs the game.
#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Server,
    Client,
}

impl Side {
    pub const BOTH: [Self; 2] = [Self::Server, Self::Client];

    pub fn name(self) -> &'static str {
        match self {
            Self::Server => "server",
            Self::Client => "client",
        }
    }
}

/// What all of a host's deployments are made from.
pub struct Kit<'a> {
    pub wanted: &'a Disposable,
    pub images: Images,
    pub backup: Option<Restorable>,
    /// The volume with the game's files.
    pub game: Option<String>,
}

/// Made for one deployment.
pub struct Secrets {
    api_key: String,
    pub vnc: String,
    pub lobby: String,
}

pub struct Rig<'a> {
    pub visit: &'a Visit<'a>,
    pub host: &'a Host,
    pub maker: Maker<'a>,
    pub kit: &'a Kit<'a>,
    pub secrets: Secrets,
    pub has_sidecar: bool,
    pub has_lobby: bool,
    /// The ids of those that were started.
    server: OnceCell<String>,
    client: OnceCell<String>,
    sidecar: OnceCell<String>,
}

impl<'a> Rig<'a> {
    pub fn new(maker: Maker<'a>, kit: &'a Kit<'a>) -> Self {
        let secret = |length| {
            let secret = random_token()[..length].to_owned();
            maker.visit.shared.mask.learn(Private::Credential, &secret);
            secret
        };
        // The passwords are short enough to be typed.
        let secrets = Secrets { api_key: secret(64), vnc: secret(16), lobby: secret(16) };
        let [server, client, sidecar] = Default::default();
        let Maker { visit, host, .. } = maker;
        Self {
            visit,
            host,
            maker,
            kit,
            secrets,
            has_sidecar: false,
            has_lobby: false,
            server,
            client,
            sidecar,
        }
    }

    pub fn container(&self, side: Side) -> Result<&str, Failure> {
        let id = if side == Side::Server { &self.server } else { &self.client };
        let unstarted = || Failure::other(format!("the {} was not started", side.name()));
        id.get().map(String::as_str).ok_or_else(unstarted)
    }

    pub async fn inspect(&self, side: Side, budget: &Budget) -> Result<Container, Failure> {
        gather::inspect(&self.host.engine, self.container(side)?, budget).await
    }

    pub fn started(&self) -> impl Iterator<Item = Side> {
        Side::BOTH.into_iter().filter(|side| self.container(*side).is_ok())
    }

    /// Each container that was started: its part, and its id.
    pub fn parts(&self) -> impl Iterator<Item = (&'static str, &str)> {
        let all = [("server", &self.server), ("client", &self.client), (SIDECAR, &self.sidecar)];
        all.into_iter().filter_map(|(part, id)| Some((part, id.get()?.as_str())))
    }

    pub fn found(&self) -> Option<Found> {
        Some(Found::new("disposable", self.server.get()?.clone(), self.sidecar.get().cloned()))
    }

    /// How the user calls Docker on this host.
    pub fn docker_command(&self) -> &'static str {
        if self.visit.shared.options.ssh_files.may_sudo { "sudo docker" } else { "docker" }
    }

    /// Unlike a published port, this way outlasts a restart.
    pub fn api_inside(&self, side: Side) -> Result<Api, Failure> {
        let (service, port, key) = match side {
            Side::Server => (Service::Server, 8080, Some(self.secrets.api_key.as_str())),
            Side::Client => (Service::Client, 5123, None),
        };
        let api = Api::on_port_inside(service, port, &self.host.engine, self.container(side)?);
        Ok(api.with_key(key))
    }

    pub async fn screenshot(&self, side: Side, budget: &Budget) -> Result<Vec<u8>, String> {
        let api = self.api_inside(side).map_err(|failure| failure.detail)?;
        picture(&match side {
            Side::Server => api.get(budget, "/screenshot").await,
            Side::Client => api.post(budget, "/screenshot", "{}").await,
        })
    }

    pub async fn start_server(&self, budget: &Budget) -> Result<(), Failure> {
        let Kit { wanted, images, backup, game } = self.kit;
        budget.within(START_LIMIT, self.maker.make_network_and_volumes(&["game", "saves"])).await?;
        if let Some(volume) = game {
            self.visit.emit("wait", "copying the game's files");
            budget.within(Duration::MAX, self.copy_game(volume, budget)).await?;
        }
        let mut env = self.screen_variables("SERVER_FPS");
        env.push(format!("API_KEY={}", self.secrets.api_key));
        env.push(format!("SETTINGS_PATH={SETTINGS}"));
        env.extend(self.has_lobby.then(|| format!("SERVER_PASSWORD={}", self.secrets.lobby)));
        if let Some(image) = images.steam.as_ref().filter(|_| self.has_sidecar) {
            let sidecar = self.maker.run(SIDECAR, game::sidecar(&self.maker, image, wanted));
            self.sidecar.set(budget.within(START_LIMIT, sidecar).await?).ok();
            env.push(format!("STEAM_AUTH_URL=http://{}:3001", self.maker.name(SIDECAR)));
        }
        let settings = backup.as_ref().and_then(|it| it.settings.as_deref()).unwrap_or("{}");
        let plan = Plan {
            image: images.server.clone(),
            env,
            binds: vec![self.maker.game(), format!("{}:{SAVES_FOLDER}", self.maker.name("saves"))],
            ports: &["8080/tcp", "24642/udp", VNC_PORT],
            files: vec![
                (SETTINGS.into(), open_to_addresses(settings)),
                (format!("{SAVES_FOLDER}/{OWNERSHIP_MARKER}"), String::new()),
            ],
            saves: backup.as_ref().map(|it| it.tar.try_clone()).transpose()?,
            ..Plan::default()
        };
        // A farm may take long to send.
        let limit = if backup.is_some() { Duration::MAX } else { START_LIMIT };
        self.server.set(budget.within(limit, self.maker.run("server", plan)).await?).ok();
        Ok(())
    }

    pub async fn start_client(&self, budget: &Budget) -> Result<(), Failure> {
        let plan = Plan {
            image: self.kit.images.client.clone().expect("only the boot is played without one"),
            env: self.screen_variables("CLIENT_FPS"),
            binds: vec![self.maker.game()],
            ports: &[VNC_PORT],
            ..Plan::default()
        };
        self.client.set(budget.within(START_LIMIT, self.maker.run("client", plan)).await?).ok();
        Ok(())
    }

    pub async fn restart_server(&self, budget: &Budget) -> Result<(), Failure> {
        let restarted =
            self.host.engine.docker.restart_container(self.container(Side::Server)?, None);
        budget.within(START_LIMIT, async { Ok(restarted.await?) }).await
    }

    /// Ends its login to Steam, which would throw out the account's next user.
    pub async fn stop_sidecar(&self, budget: &Budget) -> Result<(), Failure> {
        let Some(id) = self.sidecar.get() else { return Ok(()) };
        let stopped = self.host.engine.docker.stop_container(id, None);
        budget.within(START_LIMIT, async { Ok(stopped.await?) }).await.map(drop)
    }

    /// The real game draws only at a frame rate above 0, and drawing costs a small host much.
    fn screen_variables(&self, frame_rate: &str) -> Vec<String> {
        let Disposable { clips, keeps_failed, .. } = self.kit.wanted;
        let is_seen = *clips != Clips::None
            || *keeps_failed
            || self.visit.shared.options.screenshots != Screenshots::None;
        let rate = if is_seen { 5 } else { 0 };
        vec![format!("{frame_rate}={rate}"), format!("VNC_PASSWORD={}", self.secrets.vnc)]
    }

    /// The server patches the game's files when it starts, so it must have a copy of its own.
    async fn copy_game(&self, volume: &str, budget: &Budget) -> Result<(), Failure> {
        // Mounting a volume that does not exist would make it.
        let volume = self.host.engine.docker.inspect_volume(volume).await?.name;
        let plan = Plan {
            image: self.kit.images.server.clone(),
            entrypoint: Some(["cp", "-a", "/original/.", GAME_FOLDER].map(String::from).into()),
            binds: vec![format!("{volume}:/original:ro"), self.maker.game()],
            ..Plan::default()
        };
        self.maker.run_to_its_end("copy", plan, budget).await
    }
}
