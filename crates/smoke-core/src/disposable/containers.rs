//! Makes the network, volumes and containers of a disposable deployment.

use std::collections::HashMap;
use std::fs::File;
use std::io::Read;
use std::time::Duration;

use bollard::{
    models::{
        ContainerCreateBody, HostConfig, NetworkCreateRequest, PortBinding, VolumeCreateRequest,
    },
    query_parameters::{CreateContainerOptions, UploadToContainerOptions},
};
use futures_util::TryStreamExt;
use runtime::OWNERSHIP_MARKER;

use super::images::Images;
use super::settings::open_to_addresses;
use super::sweep::Owner;
use crate::backup::Restorable;
use crate::gather::{Found, SAVES_FOLDER, SETTINGS};
use crate::mask::Private;
use crate::options::{Clips, Disposable, Screenshots};
use crate::reach::Budget;
use crate::reach::{Failure, Host};
use crate::salt::random_token;
use crate::visit::Visit;

const GAME_FOLDER: &str = "/data/game";
const START_LIMIT: Duration = Duration::from_secs(60);

pub struct Rig<'a> {
    pub visit: &'a Visit<'a>,
    pub host: &'a Host,
    owner: &'a Owner,
    server: Option<String>,
    sidecar: Option<String>,
}

/// A container, before it is given the run's name, labels and network.
#[derive(Default)]
struct Plan {
    image: String,
    entrypoint: Option<Vec<String>>,
    env: Vec<String>,
    binds: Vec<String>,
    /// Published on the host's loopback only, on ports that Docker picks.
    ports: &'static [&'static str],
    /// Paths and texts, put in place before the start. The fakes' images store nothing on a volume
    /// without their marker, which the real ones ignore.
    files: Vec<(String, String)>,
    /// A tar, which is unpacked into the saves' volume before the start.
    saves: Option<File>,
}

impl<'a> Rig<'a> {
    pub fn new(visit: &'a Visit<'a>, host: &'a Host, owner: &'a Owner) -> Self {
        Self { visit, host, owner, server: None, sidecar: None }
    }

    pub fn found(&self) -> Option<Found> {
        let (server, sidecar) = (self.server.clone()?, self.sidecar.clone());
        Some(Found::new("disposable", server, sidecar))
    }

    /// Also the container's host name on the run's network.
    pub fn name(&self, part: &str) -> String {
        format!("{}-{part}", self.owner.name)
    }

    pub async fn start_server(
        &mut self,
        images: &Images,
        wanted: &Disposable,
        backup: Option<&Restorable>,
        budget: &Budget,
    ) -> Result<(), Failure> {
        budget.within(START_LIMIT, self.make_network_and_volumes()).await?;
        if let Some(volume) = &wanted.game_volume {
            self.visit.emit("wait", "copying the game's files");
            budget.within(Duration::MAX, self.copy_game(&images.server, volume)).await?;
        }
        let (mask, secret) = (&self.visit.shared.mask, random_token());
        mask.learn(Private::Credential, &secret);
        let is_seen = wanted.clips != Clips::None
            || self.visit.shared.options.screenshots != Screenshots::None;
        let mut env = vec![
            format!("API_KEY={secret}"),
            format!("VNC_PASSWORD={secret}"),
            format!("SETTINGS_PATH={SETTINGS}"),
            format!("SERVER_FPS={}", if is_seen { 5 } else { 0 }),
        ];
        if let Some(image) = images.steam.clone() {
            let account = wanted.steam_account.iter();
            for (name, value) in account.clone() {
                mask.learn_variable(name, value);
            }
            let account = account.map(|(name, value)| format!("{name}={value}")).collect();
            let files = vec![(format!("{GAME_FOLDER}/{OWNERSHIP_MARKER}"), String::new())];
            let plan =
                Plan { image, env: account, binds: vec![self.game()], files, ..Plan::default() };
            self.sidecar = Some(budget.within(START_LIMIT, self.run("steam-auth", plan)).await?);
            env.push(format!("STEAM_AUTH_URL=http://{}:3001", self.name("steam-auth")));
        }
        let binds = vec![self.game(), format!("{}:{SAVES_FOLDER}", self.name("saves"))];
        let ports = &["8080/tcp", "24642/udp"];
        let settings = backup.and_then(|it| it.settings.as_deref()).unwrap_or("{}");
        let saves = backup.map(|it| it.tar.try_clone()).transpose()?;
        let files = vec![
            (SETTINGS.into(), open_to_addresses(settings)),
            (format!("{SAVES_FOLDER}/{OWNERSHIP_MARKER}"), String::new()),
        ];
        let plan = Plan {
            image: images.server.clone(),
            env,
            binds,
            ports,
            files,
            saves,
            entrypoint: None,
        };
        // A farm may take long to send.
        let limit = if backup.is_some() { Duration::MAX } else { START_LIMIT };
        self.server = Some(budget.within(limit, self.run("server", plan)).await?);
        Ok(())
    }

    pub async fn start_client(&self, image: &str, budget: &Budget) -> Result<String, Failure> {
        let plan = Plan { image: image.into(), binds: vec![self.game()], ..Plan::default() };
        budget.within(START_LIMIT, self.run("client", plan)).await
    }

    fn game(&self) -> String {
        format!("{}:{GAME_FOLDER}", self.name("game"))
    }

    async fn make_network_and_volumes(&self) -> Result<(), Failure> {
        let (docker, labels) = (&self.host.engine.docker, || Some(self.owner.labels.clone()));
        let name = self.name("network");
        docker
            .create_network(NetworkCreateRequest { name, labels: labels(), ..Default::default() })
            .await?;
        for name in ["game", "saves"].map(|part| Some(self.name(part))) {
            docker
                .create_volume(VolumeCreateRequest { name, labels: labels(), ..Default::default() })
                .await?;
        }
        Ok(())
    }

    /// The server patches the game's files when it starts, so it must have a copy of its own.
    async fn copy_game(&self, image: &str, volume: &str) -> Result<(), Failure> {
        let docker = &self.host.engine.docker;
        // Mounting a volume that does not exist would make it.
        let volume = docker.inspect_volume(volume).await?.name;
        let plan = Plan {
            image: image.into(),
            entrypoint: Some(["cp", "-a", "/original/.", GAME_FOLDER].map(String::from).into()),
            binds: vec![format!("{volume}:/original:ro"), self.game()],
            ..Plan::default()
        };
        let id = self.run("copy", plan).await?;
        docker.wait_container(&id, None).try_collect::<Vec<_>>().await?;
        Ok(())
    }

    async fn put(&self, id: &str, path: &str, text: &str) -> Result<(), Failure> {
        let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
        header.set_size(text.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, path.trim_start_matches('/'), text.as_bytes())?;
        let options = UploadToContainerOptions { path: "/".into(), ..Default::default() };
        let body = bollard::body_full(archive.into_inner()?.into());
        Ok(self.host.engine.docker.upload_to_container(id, Some(options), body).await?)
    }

    async fn put_saves(&self, id: &str, mut tar: File) -> Result<(), Failure> {
        let pieces = std::iter::from_fn(move || {
            let mut piece = Vec::new();
            let read = (&mut tar).take(64 << 10).read_to_end(&mut piece);
            read.map(|length| (length > 0).then(|| piece.into())).transpose()
        });
        let options = UploadToContainerOptions { path: SAVES_FOLDER.into(), ..Default::default() };
        let body = bollard::body_try_stream(futures_util::stream::iter(pieces));
        Ok(self.host.engine.docker.upload_to_container(id, Some(options), body).await?)
    }

    async fn run(&self, part: &str, mut plan: Plan) -> Result<String, Failure> {
        let (files, saves) = (std::mem::take(&mut plan.files), plan.saves.take());
        let id = self.create(part, plan).await?;
        for (path, text) in files {
            self.put(&id, &path, &text).await?;
        }
        if let Some(tar) = saves {
            self.put_saves(&id, tar).await?;
        }
        self.host.engine.docker.start_container(&id, None).await?;
        self.visit.emit("container_started", format!("started {}", self.name(part)));
        Ok(id)
    }

    /// Unlike upstream's compose file, this does not grant `SYS_TIME`: the host's clock is not ours.
    async fn create(&self, part: &str, plan: Plan) -> Result<String, Failure> {
        let loopback = PortBinding { host_ip: Some("127.0.0.1".into()), host_port: None };
        let bindings =
            plan.ports.iter().map(|port| (port.to_string(), Some(vec![loopback.clone()])));
        let host_config = HostConfig {
            binds: Some(plan.binds),
            network_mode: Some(self.name("network")),
            port_bindings: Some(HashMap::from_iter(bindings)),
            ..Default::default()
        };
        let body = ContainerCreateBody {
            image: Some(plan.image),
            entrypoint: plan.entrypoint,
            env: Some(plan.env),
            labels: Some(self.owner.labels.clone()),
            exposed_ports: Some(plan.ports.iter().map(|port| port.to_string()).collect()),
            tty: Some(true),
            open_stdin: Some(true),
            host_config: Some(host_config),
            ..Default::default()
        };
        let options = CreateContainerOptions { name: Some(self.name(part)), ..Default::default() };
        Ok(self.host.engine.docker.create_container(Some(options), body).await?.id)
    }
}
