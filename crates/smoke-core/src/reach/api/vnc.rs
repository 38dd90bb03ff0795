//! RFB over the WebSocket that noVNC uses.

use futures_util::{SinkExt, StreamExt};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;

use super::websocket::{Socket, handshake, say_goodbye};
use super::{Api, ApiRequest};
use crate::reach::rfb::{self, Login, Wire};
use crate::reach::{Failure, FailureKind};

impl Api {
    pub async fn log_in_to_vnc(&self, password: &str) -> Result<Login, Failure> {
        let nonce = generate_key();
        let mut call = ApiRequest { path: "/websockify", ..handshake(&nonce) };
        call.headers.push(("sec-websocket-protocol", "binary"));
        let mut wire = Frames { socket: self.open_socket(&call).await?, unread: Vec::new() };
        let login = rfb::log_in(&mut wire, password).await;
        say_goodbye(wire.socket).await;
        login
    }
}

struct Frames {
    socket: Socket,
    unread: Vec<u8>,
}

fn closed() -> Failure {
    Failure::new(FailureKind::Closed, "the socket closed during the login")
}

impl Wire for Frames {
    async fn take(&mut self, count: usize) -> Result<Vec<u8>, Failure> {
        while self.unread.len() < count {
            let message = self.socket.next().await.and_then(Result::ok).ok_or_else(closed)?;
            if let Message::Binary(bytes) = message {
                self.unread.extend(bytes);
            }
        }
        Ok(self.unread.drain(..count).collect())
    }

    async fn give(&mut self, bytes: &[u8]) -> Result<(), Failure> {
        self.socket.send(Message::binary(bytes.to_vec())).await.map_err(|_| closed())
    }
}
