//! A machine with a Docker engine, here or behind SSH.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};

use url::Url;

use super::dial::Dial;
use super::ssh::Ssh;
use super::target::DOCKER_SOCKET;
use super::{Address, Api, Engine, Failure, Service, SshRefusal, SshTarget, Target};
use crate::budget::Budget;
use crate::redact::{Private, Redactor};

/// Why there is nothing to judge.
#[derive(Clone, Debug)]
pub enum Unreached {
    Connection(Failure),
    /// With the last line that `ssh` printed.
    Ssh(SshRefusal, String),
    Docker(Failure),
    Disconnected,
}

pub struct Host {
    pub engine: Engine,
    ports: Ports,
}

/// How the ports that the host publishes are reached.
enum Ports {
    Local,
    Forwarded(Box<Ssh>),
    OutOfReach,
}

impl Host {
    pub async fn over_ssh(target: &SshTarget, budget: &Budget) -> Result<Self, Unreached> {
        let ssh = Ssh::connect(target, budget).await?;
        let engine = async { Engine::connect(ssh.forward(&target.socket).await?).await };
        match budget.step(engine).await {
            Ok(engine) => Ok(Self { engine, ports: Ports::Forwarded(Box::new(ssh)) }),
            Err(_) if ssh.has_ended().await => Err(Unreached::Disconnected),
            Err(failure) => Err(Unreached::Docker(failure)),
        }
    }

    /// The daemon that the `docker` command would use.
    pub async fn of_docker_cli(budget: &Budget, redactor: &Redactor) -> Result<Self, Unreached> {
        let endpoint = budget.step(cli_endpoint()).await.map_err(Unreached::Docker)?;
        if let Some(host) = Url::parse(&endpoint).ok().as_ref().and_then(Url::host_str) {
            redactor.learn(Private::Address, host);
        }
        if let Ok(Target { address: Address::Ssh(ssh), .. }) = endpoint.parse() {
            return Self::over_ssh(&ssh, budget).await;
        }
        let (dial, ports) = match endpoint.strip_prefix("unix://") {
            Some(path) => (Dial::Unix(path.into()), Ports::Local),
            None => (Dial::DockerCli, Ports::OutOfReach),
        };
        let engine = budget.step(Engine::connect(dial)).await.map_err(Unreached::Docker)?;
        Ok(Self { engine, ports })
    }

    /// The API on a published port, if this way of reaching the host leads there.
    pub async fn published(
        &self,
        service: Service,
        bound_to: Option<IpAddr>,
        port: u16,
    ) -> Result<Api, Failure> {
        let ip = bound_to.filter(|ip| !ip.is_unspecified()).unwrap_or(Ipv4Addr::LOCALHOST.into());
        let address = SocketAddr::new(ip, port).to_string();
        let base = Url::parse(&format!("http://{address}")).map_err(Failure::other)?;
        match &self.ports {
            Ports::Local => Ok(Api::at(service, base)),
            Ports::Forwarded(ssh) => Ok(Api::through(service, base, ssh.forward(&address).await?)),
            Ports::OutOfReach => Err(Failure::other("the daemon is on another machine")),
        }
    }

    pub async fn still_answers(&self, budget: &Budget) -> bool {
        budget.step(async { Ok(self.engine.docker.ping().await?) }).await.is_ok()
    }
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
