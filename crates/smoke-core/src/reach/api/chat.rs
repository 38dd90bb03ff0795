//! The game's chat as a bot has it. Only for a disposable server, since players see what is said.

use futures_util::{SinkExt, StreamExt};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;

use super::websocket::{Socket, handshake, say_goodbye};
use super::{Api, Way};
use crate::reach::{Failure, FailureKind};

pub struct ChatRelay(Socket);

#[derive(Deserialize)]
#[serde(tag = "type", content = "payload", rename_all = "snake_case")]
enum Event {
    AuthSuccess,
    Chat { message: String },
}

impl Api {
    /// `None` where the API is reached only by `curl`.
    pub async fn chat_relay(&self) -> Result<Option<ChatRelay>, Failure> {
        if matches!(self.way, Way::Inside { .. }) {
            return Ok(None);
        }
        let mut relay = ChatRelay(self.open_socket(&handshake(&generate_key())).await?);
        relay.send(self.login()).await?;
        relay.wait_for(|event| matches!(event, Event::AuthSuccess)).await?;
        Ok(Some(relay))
    }
}

impl ChatRelay {
    pub async fn say(&mut self, author: &str, message: &str) -> Result<(), Failure> {
        self.send(json!({"type": "chat_send", "payload": {"author": author, "message": message}}))
            .await
    }

    pub async fn hear(&mut self, words: &str) -> Result<(), Failure> {
        self.wait_for(|event| matches!(event, Event::Chat { message } if message == words)).await
    }

    pub async fn close(self) {
        say_goodbye(self.0).await;
    }

    async fn send(&mut self, message: Value) -> Result<(), Failure> {
        self.0.send(Message::text(message.to_string())).await.map_err(Failure::other)
    }

    async fn wait_for(&mut self, is_wanted: impl Fn(Event) -> bool) -> Result<(), Failure> {
        while let Some(Ok(message)) = self.0.next().await {
            if serde_json::from_slice(&message.into_data()).is_ok_and(&is_wanted) {
                return Ok(());
            }
        }
        Err(Failure::new(FailureKind::Closed, "the server closed /ws"))
    }
}
