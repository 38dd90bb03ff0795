//! The client's end of the game link: one line of JSON a message.

use farm::link::{FromServer, ToServer};
use std::io;
use tokio::io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader};

pub const DEFAULT_GAME_PORT: u16 = 24642;
const MAX_LINE_BYTES: usize = 8 << 20;

/// Splits `host` or `host:port`. `None` for a port that is not one.
pub fn host_and_port(address: &str, default_port: u16) -> Option<(&str, u16)> {
    let address = address.trim();
    let (host, port) = match address.rsplit_once(':') {
        Some((host, port)) if !address.ends_with(']') => (host, port.parse().ok()?),
        _ => (address, default_port),
    };
    Some((if host == "localhost" { "127.0.0.1" } else { host.trim_matches(['[', ']']) }, port))
}

pub struct Wire<S> {
    stream: BufReader<S>,
    line: Vec<u8>,
}

impl<S: AsyncRead + AsyncWrite + Unpin> Wire<S> {
    pub fn new(stream: S) -> Self {
        Self { stream: BufReader::new(stream), line: Vec::new() }
    }

    pub async fn send(&mut self, message: &ToServer) -> io::Result<()> {
        let mut line = serde_json::to_vec(message)?;
        line.push(b'\n');
        self.stream.write_all(&line).await
    }

    /// Safe to cancel: a line that was begun is kept.
    pub async fn receive(&mut self) -> io::Result<FromServer> {
        let room = MAX_LINE_BYTES.saturating_sub(self.line.len()) as u64;
        (&mut self.stream).take(room).read_until(b'\n', &mut self.line).await?;
        match std::mem::take(&mut self.line) {
            line if line.is_empty() => Err(io::ErrorKind::UnexpectedEof.into()),
            line => serde_json::from_slice(&line)
                .map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error)),
        }
    }
}
