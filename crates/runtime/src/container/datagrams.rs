//! The UDP side of a port.

use crate::{Error, PortRole, Process, switches::Sleep};
use std::io;
use tokio::net::UdpSocket;

/// More than an Ethernet frame carries. The rest of a longer datagram is lost.
const MAX_DATAGRAM_BYTES: usize = 2048;

impl Process {
    /// Sends each caller the datagrams that `answer` gives for its own, if the port was reserved for UDP.
    pub fn answer_datagrams(
        &self,
        role: PortRole,
        answer: impl Fn(&[u8]) -> Vec<Vec<u8>> + Send + 'static,
    ) -> Result<(), Error> {
        let container = self.container().clone();
        let Some(held) = container.port(role).and_then(|port| port.udp.as_ref()) else {
            return Ok(());
        };
        let socket = open(held)
            .map_err(|error| Error::Refused(format!("cannot listen for datagrams: {error}")))?;
        self.spawn(async move {
            let mut datagram = vec![0; MAX_DATAGRAM_BYTES];
            loop {
                let Ok((length, peer)) = socket.recv_from(&mut datagram).await else { continue };
                let is_deaf = *container.refusing.borrow() || container.switch::<Sleep>().is_some();
                if is_deaf || !container.admits(role, peer) {
                    continue;
                }
                for reply in answer(&datagram[..length]) {
                    socket.send_to(&reply, peer).await.ok();
                }
            }
        });
        Ok(())
    }
}

fn open(held: &std::net::UdpSocket) -> io::Result<UdpSocket> {
    held.set_nonblocking(true)?;
    // What came while no process ran was sent to nobody.
    while held.recv_from(&mut [0]).is_ok() {}
    UdpSocket::from_std(held.try_clone()?)
}
