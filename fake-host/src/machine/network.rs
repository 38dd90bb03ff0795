//! Who can reach which port. Every path leads to a port of one of the stack's own fakes, or nowhere.

use super::Machine;
use crate::project::{ApiPort, Container, GamePort};
use runtime::{Gated, PortRole, Service};
use std::{io, net::SocketAddr};
use tokio::net::TcpSocket;

const LOOPBACK: [&str; 4] = ["127.0.0.1", "localhost", "::1", "0.0.0.0"];
const API_PORT: u16 = 8080;
const GAME_PORT: u16 = 24642;
const QUERY_PORT: u16 = 27015;
const VNC_PORT: u16 = 5800;

pub(crate) struct Mapping {
    pub inside: u16,
    pub protocol: &'static str,
    pub published: Option<u16>,
}

/// Why a call leads nowhere.
pub(crate) enum Unreachable {
    /// Neither the host nor a container has that name.
    UnknownHost,
    /// No service of the stack has that port.
    UnknownPort,
    Refused,
}

impl Machine {
    pub fn api_port_inside(&self, container: &Container) -> u16 {
        match (container.service(), self.setup.lock().api_port) {
            (Service::Server, ApiPort::Moved(port)) => port,
            (Service::Server, _) => API_PORT,
            (Service::Steam, _) => 3001,
            _ => 5123,
        }
    }

    /// A line of a fake's output, with the port that it would have inside a container.
    pub fn as_printed_inside(&self, container: &Container, line: &str) -> String {
        let Some(real) = container.fake.address(PortRole::Api) else { return line.into() };
        let (real, inside) = (real.port(), self.api_port_inside(container));
        ["port ", "localhost:"].iter().fold(line.into(), |line, before| {
            line.replace(&format!("{before}{real}"), &format!("{before}{inside}"))
        })
    }

    /// The API, the game and VNC are published on the ports that the fakes really have.
    pub fn mappings(&self, container: &Container) -> Vec<Mapping> {
        let setup = self.setup();
        let real = |role| container.fake.address(role).map(|address| address.port());
        let mapping = |inside, protocol, published| Mapping { inside, protocol, published };
        let api = |published| mapping(self.api_port_inside(container), "tcp", published);
        match container.service() {
            Service::Server if setup.host_network => return Vec::new(),
            Service::Server => {}
            Service::Steam => return vec![api(None)],
            _ => return vec![api(real(PortRole::Api))],
        }
        let mut mappings = vec![mapping(VNC_PORT, "tcp", real(PortRole::Vnc).or(Some(VNC_PORT)))];
        let is_mapped = matches!(setup.api_port, ApiPort::Mapped | ApiPort::Moved(_));
        mappings.push(mapping(API_PORT, "tcp", real(PortRole::Api).filter(|_| is_mapped)));
        if setup.api_port == ApiPort::Dead {
            mappings.push(mapping(API_PORT + 1, "tcp", real(PortRole::Api)));
        }
        let protocol = match setup.game_port {
            GamePort::Udp => "udp",
            GamePort::Tcp => "tcp",
            GamePort::Unpublished => return mappings,
        };
        mappings.push(mapping(GAME_PORT, protocol, real(PortRole::Game).or(Some(GAME_PORT))));
        mappings.push(mapping(QUERY_PORT, protocol, Some(QUERY_PORT)));
        mappings
    }

    /// A call from the host itself: to a fake's own port on loopback, or to a container's address.
    pub async fn dial_from_host(&self, host: &str, port: u16) -> Result<Gated, Unreachable> {
        if !LOOPBACK.contains(&host) {
            let container =
                self.containers.iter().find(|container| container.ip.to_string() == host);
            return self.dial_api(container.ok_or(Unreachable::UnknownHost)?, port).await;
        }
        let mut ports = self.containers.iter().flat_map(|container| {
            [PortRole::Api, PortRole::Game, PortRole::Vnc]
                .into_iter()
                .filter_map(move |role| Some((container, role, container.fake.address(role)?)))
        });
        let (container, role, address) =
            ports.find(|(.., address)| address.port() == port).ok_or(Unreachable::UnknownPort)?;
        let is_unpublished = self.setup.lock().api_port == ApiPort::Unpublished;
        if is_unpublished && (container.service(), role) == (Service::Server, PortRole::Api) {
            return Err(Unreachable::Refused);
        }
        self.process.connect(address).await.map_err(|_| Unreachable::Refused)
    }

    /// A call from a container, by the names and ports of the project's network.
    pub async fn dial_from(
        &self,
        caller: &Container,
        host: &str,
        port: u16,
    ) -> Result<Gated, Unreachable> {
        let is_named = |container: &&Container| {
            [&container.alias, &container.name, container.hostname(), &container.ip.to_string()]
                .contains(&host)
        };
        let container = if LOOPBACK.contains(&host) {
            Some(caller)
        } else {
            // Docker's DNS forgets a container that is down.
            self.containers.iter().find(is_named).filter(|it| it.fake.status().running)
        };
        self.dial_api(container.ok_or(Unreachable::UnknownHost)?, port).await
    }

    async fn dial_api(&self, container: &Container, port: u16) -> Result<Gated, Unreachable> {
        if port != self.api_port_inside(container) {
            return Err(Unreachable::UnknownPort);
        }
        let address = container.fake.address(PortRole::Api);
        let address = address.filter(|_| container.fake.serves_http());
        self.connect_internally(address.ok_or(Unreachable::Refused)?)
            .await
            .map_err(|_| Unreachable::Refused)
    }

    async fn connect_internally(&self, address: SocketAddr) -> io::Result<Gated> {
        let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
        socket.bind((address.ip(), 0).into())?;
        self.internal_callers.announce(socket.local_addr()?.port());
        let stream = socket.connect(address).await?;
        stream.set_nodelay(true)?;
        Ok(self.process.gated(stream))
    }
}
