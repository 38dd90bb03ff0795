//! Who can reach which port. Every path leads to a port of one of the stack's own fakes, or nowhere.

use super::Machine;
use crate::project::{
    API_PORT, ApiPort, Container, GAME_PORT, GamePort, Kind, Mapping, QUERY_PORT, SIDECAR_PORT,
    VNC_PORT,
};
use runtime::{Gated, PortRole, Service};
use std::{io, net::SocketAddr};
use tokio::net::TcpSocket;

const LOOPBACK: [&str; 4] = ["127.0.0.1", "localhost", "::1", "0.0.0.0"];

/// Why a call leads nowhere.
pub(crate) enum Unreachable {
    /// Neither the host nor a container has that name.
    UnknownHost,
    /// No service of the stack has that port.
    UnknownPort,
    Refused,
}

impl Container {
    /// The port that its variables tell it to listen on.
    fn own_api_port(&self) -> u16 {
        let (variable, default) = match self.kind() {
            Kind::Server => ("API_PORT", API_PORT),
            Kind::Sidecar => ("PORT", SIDECAR_PORT),
            _ => return self.spec.ports.first().map_or(0, |it| it.inside),
        };
        self.spec.variable(variable).and_then(|port| port.trim().parse().ok()).unwrap_or(default)
    }

    /// Upstream's compose file maps `API_PORT` to 8080, so any other value leaves the mapping dead. A value
    /// that is the stack's real port only tells a panel where the fake is, and is let through.
    fn publishes_its_api(&self) -> bool {
        let (inside, real) = (self.own_api_port(), self.fake().address(PortRole::Api));
        real.is_some_and(|real| real.port() == inside)
            || self.spec.ports.iter().any(|it| it.is_tcp(inside) && it.published.is_some())
    }
}

impl Machine {
    pub fn api_port_inside(&self, container: &Container) -> u16 {
        match (container.kind(), self.setup.lock().api_port) {
            (Kind::Server, ApiPort::Moved(port)) => port,
            _ => container.own_api_port(),
        }
    }

    /// Hangs up on callers from outside while no mapping leads to the server's API.
    pub fn guard_api_port(&self) {
        for slot in self.slots_of(Service::Server) {
            let is_open = self.setup.lock().api_port == ApiPort::Mapped
                && self.occupant(slot).is_none_or(|server| server.publishes_its_api());
            let accept_filter = (!is_open).then(|| self.internal_callers.accept_filter());
            slot.fake.set_accept_filter(PortRole::Api, accept_filter);
        }
    }

    /// A line of a fake's output, with the port that it would have inside a container.
    pub fn as_printed_inside(&self, container: &Container, line: &str) -> String {
        let Some(real) = container.fake().address(PortRole::Api) else { return line.into() };
        let (real, inside) = (real.port(), self.api_port_inside(container));
        ["port ", "localhost:"].iter().fold(line.into(), |line, before| {
            line.replace(&format!("{before}{real}"), &format!("{before}{inside}"))
        })
    }

    /// The API, the game and VNC are published on the ports that the fakes really have.
    pub fn mappings(&self, container: &Container) -> Vec<Mapping> {
        let (setup, mut mappings) = (self.setup(), container.spec.ports.clone());
        let real = |role| container.fake().address(role).map(|address| address.port());
        let is_api = |it: &Mapping| it.is_tcp(container.own_api_port()) || it.is_tcp(API_PORT);
        for mapping in mappings.iter_mut().filter(|mapping| mapping.published.is_some()) {
            if is_api(mapping) {
                mapping.published = real(PortRole::Api).or(mapping.published);
            } else if mapping.inside == GAME_PORT {
                mapping.published = real(PortRole::Game).or(mapping.published);
            } else if mapping.is_tcp(VNC_PORT) {
                mapping.published = real(PortRole::Vnc).or(mapping.published);
            }
        }
        if container.kind() != Kind::Server {
            return mappings;
        }
        if setup.host_network {
            return Vec::new();
        }
        if matches!(setup.api_port, ApiPort::Unpublished | ApiPort::Dead) {
            mappings.iter_mut().filter(|it| is_api(it)).for_each(|it| it.published = None);
        }
        if setup.api_port == ApiPort::Dead {
            mappings.push(Mapping::new(API_PORT + 1, "tcp", real(PortRole::Api)));
        }
        let is_game = |it: &Mapping| [GAME_PORT, QUERY_PORT].contains(&it.inside);
        match setup.game_port {
            GamePort::Udp => {}
            GamePort::Tcp => {
                mappings
                    .iter_mut()
                    .filter(|it| is_game(it))
                    .for_each(|it| it.protocol = "tcp".into());
            }
            GamePort::Unpublished => mappings.retain(|it| !is_game(it)),
        }
        mappings
    }

    /// A call from the host itself: to a fake's own port on loopback, or to a container's address.
    pub async fn dial_from_host(&self, host: &str, port: u16) -> Result<Gated, Unreachable> {
        if !LOOPBACK.contains(&host) {
            let slot = self.slots.iter().find(|slot| slot.ip.to_string() == host);
            let container = slot.and_then(|slot| self.occupant(slot));
            return self.dial_api(&*container.ok_or(Unreachable::UnknownHost)?, port).await;
        }
        let mut ports = self.slots.iter().flat_map(|slot| {
            [PortRole::Api, PortRole::Game, PortRole::Vnc]
                .into_iter()
                .filter_map(move |role| Some((slot.kind, role, slot.fake.address(role)?)))
        });
        let (kind, role, address) =
            ports.find(|(.., address)| address.port() == port).ok_or(Unreachable::UnknownPort)?;
        let is_unpublished = self.setup.lock().api_port == ApiPort::Unpublished;
        if is_unpublished && (kind, role) == (Kind::Server, PortRole::Api) {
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
        if LOOPBACK.contains(&host) {
            return self.dial_api(caller, port).await;
        }
        // Docker's DNS forgets a container that is down.
        let named =
            self.containers().into_iter().find(|it| it.answers_to(host) && it.status().running);
        self.dial_api(&*named.ok_or(Unreachable::UnknownHost)?, port).await
    }

    async fn dial_api(&self, container: &Container, port: u16) -> Result<Gated, Unreachable> {
        if port != self.api_port_inside(container) {
            return Err(Unreachable::UnknownPort);
        }
        let address = container.fake().address(PortRole::Api);
        let address = address.filter(|_| container.fake().serves_http());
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
