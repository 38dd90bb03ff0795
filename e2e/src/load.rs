//! Callers that misbehave, and what a stack holds because of them. It reads Linux's `/proc`.

use crate::{PATIENCE, Stack, http};
use std::{
    fs,
    io::{self, Write},
    net::TcpStream,
    os::unix::net::UnixStream,
};

pub const WEBSOCKET_HANDSHAKE: &str = "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\n\
    Connection: Upgrade\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n";
pub const LINK_HELLO: &str = "{\"hello\":{\"transport\":\"lan\",\"invite_code\":null}}\n";

/// Connects to one of a stack's addresses and sends `bytes`.
pub fn send(address: &str, bytes: impl AsRef<[u8]>) -> io::Result<TcpStream> {
    let mut stream = TcpStream::connect(address.rsplit(['/', '@']).next().unwrap())?;
    stream.set_read_timeout(Some(PATIENCE))?;
    stream.set_write_timeout(Some(PATIENCE))?;
    stream.write_all(bytes.as_ref())?;
    Ok(stream)
}

pub fn get_request(path: &str) -> String {
    format!("GET {path} HTTP/1.1\r\nHost: localhost\r\n\r\n")
}

/// A last text frame, masked with zeros.
pub fn text_frame(text: &str) -> Vec<u8> {
    [&[0x81, 0xff][..], &(text.len() as u64).to_be_bytes(), &[0; 4], text.as_bytes()].concat()
}

impl Stack {
    pub fn descriptors(&self) -> usize {
        fs::read_dir(format!("/proc/{}/fd", self.at.pid)).unwrap().count()
    }

    pub fn tasks(&self) -> u64 {
        http::get(&format!("{}/usage", self.at.control)).json()["tasks"].as_u64().unwrap()
    }

    /// Resident memory, without the pages of the binary itself.
    pub fn memory_kib(&self) -> u64 {
        let status = fs::read_to_string(format!("/proc/{}/status", self.at.pid)).unwrap();
        let line = status.lines().find(|line| line.starts_with("RssAnon:")).unwrap();
        line.split_whitespace().nth(1).unwrap().parse().unwrap()
    }

    /// Opens a connection to every port, leaves each at another awkward moment, and reads nothing.
    pub fn callers_midway(&self) -> Vec<TcpStream> {
        let at = &self.at;
        let post = "POST /time HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{";
        let half_a_frame = [WEBSOCKET_HANDSHAKE.as_bytes(), &text_frame("{}")[..6]].concat();
        let callers: [(&str, Vec<u8>); 13] = [
            (&at.server, vec![]),
            (&at.server, "GET /sta".into()),
            (&at.server, post.into()),
            (&at.server, get_request("/wait/players?playerId=1").into()),
            (&at.server, WEBSOCKET_HANDSHAKE.into()),
            (&at.server, half_a_frame),
            (&at.steam, get_request("/steam/ready").into()),
            (&at.clients[0], get_request("/wait/connected").into()),
            (&at.game, LINK_HELLO.into()),
            (&at.game, LINK_HELLO[..9].into()),
            (&at.ssh, vec![]),
            (&at.ssh, "SSH-2.0-leaver\r\n".into()),
            (&at.control, post.into()),
        ];
        callers.into_iter().filter_map(|(address, bytes)| send(address, bytes).ok()).collect()
    }

    /// Sends a request to Docker's API, and leaves the answer unread.
    pub fn ask_docker(&self, method: &str, path: &str) -> io::Result<UnixStream> {
        let mut stream = UnixStream::connect(self.at.docker.trim_start_matches("unix://"))?;
        stream.set_read_timeout(Some(PATIENCE))?;
        write!(stream, "{method} {path} HTTP/1.1\r\nHost: docker\r\n\r\n")?;
        Ok(stream)
    }

    /// `docker logs --follow --tail 200` of the server.
    pub fn follow_log(&self) -> io::Result<UnixStream> {
        self.ask_docker("GET", "/containers/sdvd-server/logs?stdout=1&follow=1&tail=200")
    }
}
