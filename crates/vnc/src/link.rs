//! A WebSocket as the stream of bytes that RFB expects. Its messages' bounds mean nothing.

use bytes::{Buf, BytesMut};
use futures_util::{SinkExt, StreamExt};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use tokio_tungstenite::{
    WebSocketStream,
    tungstenite::protocol::{Message, Role, WebSocketConfig},
};

const MAX_MESSAGE_BYTES: usize = 1 << 20;

/// The viewer has left, or is hung up on.
pub struct Ended;

pub struct Link {
    socket: WebSocketStream<TokioIo<Upgraded>>,
    pub unread: BytesMut,
}

impl Link {
    pub async fn over(stream: Upgraded) -> Self {
        let limits = WebSocketConfig::default()
            .max_frame_size(Some(MAX_MESSAGE_BYTES))
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        let socket =
            WebSocketStream::from_raw_socket(TokioIo::new(stream), Role::Server, Some(limits))
                .await;
        Self { socket, unread: BytesMut::new() }
    }

    /// Safe to cancel.
    pub async fn fill(&mut self) -> Result<(), Ended> {
        match self.socket.next().await {
            Some(Ok(Message::Binary(bytes))) => self.unread.extend_from_slice(&bytes),
            Some(Ok(Message::Ping(_) | Message::Pong(_))) => {}
            _ => return Err(Ended),
        }
        Ok(())
    }

    pub async fn read<const N: usize>(&mut self) -> Result<[u8; N], Ended> {
        while self.unread.len() < N {
            self.fill().await?;
        }
        let mut bytes = [0; N];
        self.unread.copy_to_slice(&mut bytes);
        Ok(bytes)
    }

    pub async fn send(&mut self, parts: &[&[u8]]) -> Result<(), Ended> {
        self.socket.send(Message::binary(parts.concat())).await.map_err(|_| Ended)
    }

    pub async fn close(mut self) {
        self.socket.close(None).await.ok();
    }
}

/// A string as RFB sends it, behind its length.
pub fn counted(text: &str) -> Vec<u8> {
    [&(text.len() as u32).to_be_bytes(), text.as_bytes()].concat()
}
