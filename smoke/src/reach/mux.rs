//! Asks a running `ssh` for a forward, as `ssh -O forward` does, but without starting a process.
//! The messages are those of OpenSSH's `PROTOCOL.mux`.

use std::net::SocketAddr;
use std::path::Path;

use bytes::BufMut;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::UnixStream;

use super::Failure;

const HELLO: [u32; 2] = [1, 4];
/// The request, its number, and the kind of forward.
const OPEN_LOCAL_FORWARD: [u32; 3] = [0x1000_0006, 0, 1];
const OK: [u8; 4] = 0x8000_0001_u32.to_be_bytes();
/// In place of a port: the name before it is a socket's path.
const IS_A_PATH: u32 = -2_i32 as u32;

/// As the host sees it.
pub enum Remote<'a> {
    Socket(&'a str),
    Port(SocketAddr),
}

pub async fn forward(control: &Path, local: &Path, remote: Remote<'_>) -> Result<(), Failure> {
    let remote = match remote {
        Remote::Socket(path) => (path.to_owned(), IS_A_PATH),
        Remote::Port(address) => (address.ip().to_string(), address.port().into()),
    };
    let mut request = OPEN_LOCAL_FORWARD.map(u32::to_be_bytes).concat();
    for (name, port) in [(local.to_string_lossy().into_owned(), IS_A_PATH), remote] {
        request.put_u32(name.len() as u32);
        request.put(name.as_bytes());
        request.put_u32(port);
    }
    let mut master = UnixStream::connect(control).await?;
    exchange(&mut master, &HELLO.map(u32::to_be_bytes).concat()).await?;
    match exchange(&mut master, &request).await?.starts_with(&OK) {
        true => Ok(()),
        false => Err(Failure::other("ssh could not set up a forward")),
    }
}

async fn exchange(master: &mut UnixStream, message: &[u8]) -> std::io::Result<Vec<u8>> {
    master.write_all(&[&(message.len() as u32).to_be_bytes(), message].concat()).await?;
    let (length, mut reply) = (master.read_u32().await?, Vec::new());
    master.take(length.into()).read_to_end(&mut reply).await?;
    Ok(reply)
}
