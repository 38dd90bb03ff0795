//! A TCP port that stays ours while nothing listens on it.
//!
//! A bound socket that never listens holds the number. A second socket, which shares it by `SO_REUSEPORT`, is the
//! listener: dropping that one refuses callers, and nobody else can take the port meanwhile.
//!
//! Only Linux refuses them. XNU's `tcp_input` drops a SYN for a bound socket in silence, and on a wildcard address its
//! lookup prefers the holder to the listener. So elsewhere a port is free while nothing listens.

use crate::{
    Error,
    descriptors::{Headroom, next_caller},
};
use socket2::{Domain, SockRef, Socket, Type};
use std::{
    io,
    net::{Shutdown, SocketAddr, UdpSocket},
};
use tokio::net::TcpListener;

const IS_HELD: bool = cfg!(target_os = "linux");
const BACKLOG: i32 = 8192;
/// A number that is free for TCP is nearly always free for UDP.
const MAX_TRIES_FOR_A_PAIR: u32 = 32;

/// What a container uses a port for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PortRole {
    Api,
    /// The link between client and server, and over UDP the game's discovery.
    Game,
    Ssh,
    /// The display, for a browser.
    Vnc,
}

pub struct Port {
    _holder: Option<Socket>,
    address: SocketAddr,
    pub(crate) udp: Option<UdpSocket>,
}

fn socket(address: SocketAddr) -> io::Result<Socket> {
    Socket::new(Domain::for_address(address), Type::STREAM, None)
}

fn cannot_bind(address: SocketAddr, error: &io::Error) -> Error {
    match error.kind() {
        io::ErrorKind::AddrInUse => Error::PortInUse(address),
        _ => Error::Refused(format!("cannot listen on {address}: {error}")),
    }
}

impl Port {
    /// Port 0 takes a free one.
    pub fn reserve(address: SocketAddr) -> Result<Self, Error> {
        Self::hold(address).map_err(|error| cannot_bind(address, &error))
    }

    /// Like [`Self::reserve`], and a game's port gets the same number for UDP too.
    pub fn reserve_for(role: PortRole, address: SocketAddr) -> Result<Self, Error> {
        if role != PortRole::Game {
            return Self::reserve(address);
        }
        let mut tries = 1;
        loop {
            let port = Self::reserve(address)?;
            match UdpSocket::bind(port.address) {
                Ok(udp) => return Ok(Self { udp: Some(udp), ..port }),
                Err(_) if address.port() == 0 && tries < MAX_TRIES_FOR_A_PAIR => tries += 1,
                Err(error) => return Err(cannot_bind(port.address, &error)),
            }
        }
    }

    fn hold(wanted: SocketAddr) -> io::Result<Self> {
        let holder = socket(wanted)?;
        let fixed = wanted.port() != 0;
        // A fixed port may still have connections of an earlier run in TIME_WAIT.
        holder.set_reuse_address(fixed)?;
        holder.bind(&wanted.into())?;
        holder.set_reuse_address(false)?;
        // Set only after the bind, so that the bind fails if another stack has the port.
        holder.set_reuse_port(true)?;
        let address = holder.local_addr()?.as_socket().unwrap_or(wanted);
        if fixed {
            // Linux remembers that the port was bound as reusable until a socket without the flag binds it too.
            let second = socket(address)?;
            second.set_reuse_port(true)?;
            second.bind(&address.into()).ok();
        }
        Ok(Self { _holder: IS_HELD.then_some(holder), address, udp: None })
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn listen(&self) -> io::Result<Listener> {
        let listener = socket(self.address)?;
        listener.set_reuse_address(true)?;
        listener.set_reuse_port(IS_HELD)?;
        // Accepted sockets inherit it, which saves a system call for each.
        listener.set_tcp_nodelay(true)?;
        listener.set_nonblocking(true)?;
        listener.bind(&self.address.into())?;
        listener.listen(BACKLOG)?;
        TcpListener::from_std(listener.into()).map(Listener)
    }
}

pub struct Listener(TcpListener);

impl Drop for Listener {
    /// A process that another thread is starting has a copy of the socket until its `exec`. Were it only closed
    /// here, the copy would go on taking callers, also from the port's next listener.
    fn drop(&mut self) {
        SockRef::from(&self.0).shutdown(Shutdown::Read).ok();
    }
}

/// Hands each connection to `take`, for ever.
pub async fn accept_all(
    listener: Listener,
    headroom: Headroom,
    mut take: impl FnMut(tokio::net::TcpStream, SocketAddr),
) {
    loop {
        let (stream, peer) = next_caller(|| listener.0.accept(), headroom).await;
        take(stream, peer);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    #[cfg_attr(not(target_os = "linux"), ignore = "only Linux holds a port")]
    async fn a_closed_port_refuses_callers_and_stays_ours() {
        let port = Port::reserve(([127, 0, 0, 1], 0).into()).unwrap();
        for _ in 0..2 {
            assert!(std::net::TcpStream::connect(port.address()).is_err());
            let taken = Port::reserve(port.address()).err().unwrap();
            assert!(
                taken
                    .to_string()
                    .contains(&format!("port {} is already in use", port.address().port()))
            );
            let _listener = port.listen().unwrap();
            assert!(std::net::TcpStream::connect(port.address()).is_ok());
        }
    }

    #[tokio::test]
    #[cfg_attr(not(target_os = "linux"), ignore = "only Linux holds a port")]
    async fn a_port_closes_while_a_starting_process_has_a_copy_of_its_socket() {
        let port = Port::reserve(([127, 0, 0, 1], 0).into()).unwrap();
        let listener = port.listen().unwrap();
        let _copy = SockRef::from(&listener.0).try_clone().unwrap();
        drop(listener);
        assert!(std::net::TcpStream::connect(port.address()).is_err());

        let next = port.listen().unwrap();
        for _ in 0..20 {
            let _caller = std::net::TcpStream::connect(port.address()).unwrap();
            let accepted =
                tokio::time::timeout(std::time::Duration::from_secs(30), next.0.accept());
            accepted.await.unwrap().unwrap();
        }
    }
}
