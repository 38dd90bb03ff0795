//! A machine with a Docker engine, here or behind SSH.

use std::collections::HashMap;
use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use parking_lot::Mutex;
use url::Url;

use super::budget::Budget;
use super::dial::Dial;
use super::ssh::{Remote, Ssh};
use super::target::{DOCKER_SOCKET, bare_host};
use super::{
    Address, Api, Engine, Failure, FailureKind, Service, SshFiles, SshRefusal, SshTarget,
    SudoRefusal, Target, dial_stdio, sudo,
};
use crate::image;

/// Why there is nothing to judge.
#[derive(Clone, Debug)]
pub enum Unreached {
    Connection(Failure),
    /// With the last line that `ssh` printed.
    Ssh(SshRefusal, String),
    Docker(Failure),
    Sudo(SudoRefusal),
    Disconnected,
}

pub struct Host {
    pub engine: Engine,
    /// The Docker CLI's endpoint, if that leads to another machine.
    pub remote: Option<String>,
    ports: Ports,
    ssh: Option<Ssh>,
    /// Each has a connection under way. `None` after the first visit.
    opened_ahead: Mutex<Option<HashMap<SocketAddr, Api>>>,
}

/// How the ports that the host publishes are reached.
enum Ports {
    /// Directly, or by a forward if there is an SSH connection.
    InReach,
    OutOfReach,
}

impl Host {
    fn new(engine: Engine, ports: Ports, ssh: Option<Ssh>) -> Self {
        let is_forwarded = ssh.is_some() && matches!(ports, Ports::InReach);
        let opened_ahead = Mutex::new(is_forwarded.then(HashMap::new));
        Self { engine, ports, ssh, remote: None, opened_ahead }
    }

    pub async fn over_ssh(target: &SshTarget, budget: &Budget) -> Result<Self, Unreached> {
        let ssh = Ssh::connect(target, budget).await?;
        let engine = async {
            let forwarded = ssh.forward(Remote::Socket(&target.socket)).await?;
            match Engine::connect_from_afar(forwarded).await {
                Err(failure) if failure.kind == FailureKind::Closed => {
                    let dial = dial_stdio::try_on(&ssh, &target.socket).await?;
                    Ok((Engine::connect(dial).await?, Ports::OutOfReach))
                }
                connected => Ok((connected?, Ports::InReach)),
            }
        };
        let connected = match budget.step(engine).await {
            Err(failure) if failure.kind == FailureKind::Denied && target.may_sudo => {
                let engine = through_sudo(Some(&ssh), &target.socket, budget).await;
                engine.map(|engine| (engine, Ports::OutOfReach))
            }
            connected => connected.map_err(Unreached::Docker),
        };
        match connected {
            Ok((engine, ports)) => Ok(Self::new(engine, ports, Some(ssh))),
            Err(_) if ssh.has_ended().await => Err(Unreached::Disconnected),
            Err(unreached) => Err(unreached),
        }
    }

    /// The daemon that the `docker` command would use.
    pub async fn of_docker_cli(
        files: &SshFiles,
        budget: &Budget,
        on_private_name: impl Fn(&str),
    ) -> Result<Self, Unreached> {
        let endpoint = budget.step(cli_endpoint()).await.map_err(Unreached::Docker)?;
        let host = Self::at_endpoint(&endpoint, files, budget, on_private_name).await?;
        Ok(Self { remote: Some(endpoint).filter(|it| !it.starts_with("unix://")), ..host })
    }

    async fn at_endpoint(
        endpoint: &str,
        files: &SshFiles,
        budget: &Budget,
        on_private_name: impl Fn(&str),
    ) -> Result<Self, Unreached> {
        if let Some(host) = Url::parse(endpoint).ok().as_ref().and_then(Url::host_str) {
            on_private_name(host);
        }
        if let Ok(mut target) = endpoint.parse::<Target>() {
            target.private_names().for_each(on_private_name);
            target.use_files(files);
            if let Address::Ssh(ssh) = &target.address {
                return Self::over_ssh(ssh, budget).await;
            }
        }
        // Whatever daemon the CLI is set up for, with its certificates.
        let words = ["docker", "system", "dial-stdio"].map(Into::into).into();
        let socket = endpoint.strip_prefix("unix://");
        let (dial, ports) = match socket {
            // A container's loopback is not its host's.
            Some(path) if image::is_inside() => (Dial::Unix(path.into()), Ports::OutOfReach),
            Some(path) => (Dial::Unix(path.into()), Ports::InReach),
            None => (Dial::Command { words, first_input: String::new() }, Ports::OutOfReach),
        };
        let engine = match (budget.step(Engine::connect(dial)).await, socket) {
            (Err(failure), Some(path)) if failure.kind == FailureKind::Denied && files.may_sudo => {
                through_sudo(None, path, budget).await?
            }
            (connected, _) => connected.map_err(Unreached::Docker)?,
        };
        Ok(Self::new(engine, ports, None))
    }

    pub fn is_remote(&self) -> bool {
        self.ssh.is_some() || self.remote.is_some()
    }

    pub fn reaches_ports(&self) -> bool {
        matches!(self.ports, Ports::InReach)
    }

    /// Whether this is the first visit over SSH, on which round trips are worth saving.
    pub fn works_ahead(&self) -> bool {
        self.opened_ahead.lock().is_some()
    }

    /// Connects to what is likely a server's port, for [`Self::published`]. Nothing is sent.
    pub async fn open_ahead(&self, bound_to: Option<IpAddr>, port: u16) {
        if self.works_ahead()
            && let Ok(api) = self.published(Service::Server, bound_to, port).await
            && let Some(opened) = &mut *self.opened_ahead.lock()
        {
            api.open_spares(1);
            opened.insert(SocketAddr::new(on_the_host(bound_to), port), api);
        }
    }

    /// Closes what was opened ahead and not used.
    pub fn end_visit(&self) {
        *self.opened_ahead.lock() = None;
    }

    /// The API on a published port, if this way of reaching the host leads there.
    pub async fn published(
        &self,
        service: Service,
        bound_to: Option<IpAddr>,
        port: u16,
    ) -> Result<Api, Failure> {
        let address = SocketAddr::new(on_the_host(bound_to), port);
        if service == Service::Server
            && let Some(api) = self.opened_ahead.lock().as_mut().and_then(|it| it.remove(&address))
        {
            return Ok(api);
        }
        let base = Url::parse(&format!("http://{address}")).map_err(Failure::other)?;
        match (&self.ports, &self.ssh) {
            (Ports::OutOfReach, _) => Err(Failure::other("the host's ports are out of reach")),
            (Ports::InReach, None) => Ok(Api::at(service, base)),
            (Ports::InReach, Some(ssh)) => {
                Ok(Api::forwarded(service, base, ssh.forward(Remote::Port(address)).await?))
            }
        }
    }

    /// Where this machine would send a datagram for a port that is `bound_to` an address there.
    pub async fn address(&self, bound_to: Option<IpAddr>, budget: &Budget) -> Option<String> {
        match (&self.ssh, &self.remote) {
            (Some(ssh), _) => budget.step(ssh.host_name()).await.ok(),
            (None, Some(endpoint)) => bare_host(&Url::parse(endpoint).ok()?).map(str::to_owned),
            (None, None) if image::is_inside() => None,
            (None, None) => Some(on_the_host(bound_to).to_string()),
        }
    }

    /// Whether all that was read within `budget` came from a host that was there, so that a round
    /// trip to ask [`Self::still_answers`] would tell nothing new.
    pub fn has_answered_throughout(&self, budget: &Budget) -> bool {
        self.is_remote() && !budget.has_failed_step() && self.engine.has_just_answered()
    }

    pub async fn still_answers(&self, budget: &Budget) -> bool {
        budget.step(async { Ok(self.engine.docker.ping().await?) }).await.is_ok()
    }
}

async fn through_sudo(
    ssh: Option<&Ssh>,
    socket: &str,
    budget: &Budget,
) -> Result<Engine, Unreached> {
    let dial = sudo::to_docker(ssh, socket, budget).await?;
    budget.step(Engine::connect(dial)).await.map_err(Unreached::Docker)
}

fn on_the_host(bound_to: Option<IpAddr>) -> IpAddr {
    bound_to.filter(|ip| !ip.is_unspecified()).unwrap_or(Ipv4Addr::LOCALHOST.into())
}

async fn cli_endpoint() -> Result<String, Failure> {
    if let Some(host) = std::env::var("DOCKER_HOST").ok().filter(|host| !host.is_empty()) {
        return Ok(host);
    }
    let asked = tokio::process::Command::new("docker")
        .args(["context", "inspect", "--format", "{{.Endpoints.docker.Host}}"])
        .kill_on_drop(true)
        .output()
        .await;
    match asked {
        Ok(output) if output.status.success() => {
            Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned())
        }
        Ok(output) => Err(Failure::other(String::from_utf8_lossy(&output.stderr).trim())),
        // Without the CLI there are no contexts.
        Err(_) => Ok(format!("unix://{DOCKER_SOCKET}")),
    }
}
