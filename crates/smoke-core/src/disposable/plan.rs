//! Makes networks, volumes and containers under one owner's name and labels.

use std::collections::HashMap;
use std::fs::File;
use std::os::unix::fs::FileExt;

use bollard::models::{
    ContainerCreateBody, HostConfig, NetworkCreateRequest, PortBinding, VolumeCreateRequest,
};
use bollard::query_parameters::{
    CreateContainerOptions, RemoveContainerOptions, UploadToContainerOptions,
};
use futures_util::StreamExt;

use super::sweep::Owner;
use crate::gather::{Flaw, Log, SAVES_FOLDER, inspect};
use crate::reach::{Budget, Failure, Host};
use crate::visit::Visit;

pub const GAME_FOLDER: &str = "/data/game";

/// A container, before it is given its name, labels and network.
#[derive(Default)]
pub struct Plan {
    pub image: String,
    pub entrypoint: Option<Vec<String>>,
    pub command: Option<Vec<String>>,
    pub env: Vec<String>,
    pub binds: Vec<String>,
    /// Published on the host's loopback only, on ports that Docker picks.
    pub ports: &'static [&'static str],
    /// Paths and texts, put in place before the start. The fakes' images store nothing on a volume
    /// without their marker, which the real ones ignore.
    pub files: Vec<(String, String)>,
    /// A tar, which is unpacked into the saves' volume before the start.
    pub saves: Option<File>,
}

#[derive(Clone, Copy)]
pub struct Maker<'a> {
    pub visit: &'a Visit<'a>,
    pub host: &'a Host,
    pub owner: &'a Owner,
}

impl Maker<'_> {
    /// Also a container's host name on the network.
    pub fn name(&self, part: &str) -> String {
        format!("{}-{part}", self.owner.name)
    }

    pub fn game(&self) -> String {
        format!("{}:{GAME_FOLDER}", self.name("game"))
    }

    pub async fn make_network_and_volumes(&self, volumes: &[&str]) -> Result<(), Failure> {
        let (docker, labels) = (&self.host.engine.docker, || Some(self.owner.labels.clone()));
        let name = self.name("network");
        docker
            .create_network(NetworkCreateRequest { name, labels: labels(), ..Default::default() })
            .await?;
        for name in volumes.iter().map(|part| Some(self.name(part))) {
            docker
                .create_volume(VolumeCreateRequest { name, labels: labels(), ..Default::default() })
                .await?;
        }
        Ok(())
    }

    /// Gives the container's id.
    pub async fn run(&self, part: &str, mut plan: Plan) -> Result<String, Failure> {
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

    /// Removes the container afterwards, so that it holds on to no volume.
    pub async fn run_to_its_end(
        &self,
        part: &str,
        plan: Plan,
        budget: &Budget,
    ) -> Result<(), Failure> {
        let (id, engine) = (self.run(part, plan).await?, &self.host.engine);
        if let Some(Err(error)) = engine.docker.wait_container(&id, None).next().await {
            let log = self.log(&id, budget).await;
            self.visit.shared.mask.learn_log(&log);
            let said = log.entries.last().map_or(error.to_string(), |entry| entry.text.clone());
            return Err(Failure::other(format!("the {part} failed: {said}")));
        }
        let options = RemoveContainerOptions { v: true, ..Default::default() };
        Ok(engine.docker.remove_container(&id, Some(options)).await?)
    }

    pub async fn log(&self, id: &str, budget: &Budget) -> Log {
        match inspect(&self.host.engine, id, budget).await {
            Ok(container) => Log::read(&self.host.engine, &container, budget).await,
            Err(failure) => Log { flaw: Some(Flaw::Unread(failure)), ..Log::default() },
        }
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

    async fn put_saves(&self, id: &str, tar: File) -> Result<(), Failure> {
        // Other deployments read the same file, so its own position is of no use.
        let mut sent = 0;
        let pieces = std::iter::from_fn(move || {
            let mut piece = vec![0; 64 << 10];
            let read = tar.read_at(&mut piece, sent).map(|length| {
                sent += length as u64;
                piece.truncate(length);
                (length > 0).then(|| piece.into())
            });
            read.transpose()
        });
        let options = UploadToContainerOptions { path: SAVES_FOLDER.into(), ..Default::default() };
        let body = bollard::body_try_stream(futures_util::stream::iter(pieces));
        Ok(self.host.engine.docker.upload_to_container(id, Some(options), body).await?)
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
            cmd: plan.command,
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
