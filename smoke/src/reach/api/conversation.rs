//! One question over the WebSocket. None of them reaches the game or its chat.

use std::time::Duration;

use bytes::Bytes;
use futures_util::{SinkExt, StreamExt};
use http_body_util::Empty;
use hyper::{Request, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::{Message, protocol::Role};

use super::{Api, BODY_LIMIT, WEBSOCKET_HEADERS, Way};
use crate::budget::Budget;
use crate::reach::{Answer, Exchange, Failure, FailureKind};

const REPLY_LIMIT: Duration = Duration::from_secs(3);

impl Api {
    /// Sends a `ping`, after the key if `show_key`. Each reply becomes an exchange, named by `names`.
    pub async fn converse(&self, budget: &Budget, show_key: bool, names: &[&str]) -> Vec<Exchange> {
        let auth = json!({ "type": "auth", "payload": { "token": self.key } });
        let messages = show_key.then_some(auth).into_iter().chain([json!({ "type": "ping" })]);
        let (started_ms, mut replies) = (budget.elapsed_ms(), Vec::new());
        let ended = budget.within(REPLY_LIMIT, self.talk(messages, &mut replies)).await;
        let answer = |body| Answer { status: 101, headers: Vec::new(), body };
        let outcomes = replies.into_iter().map(answer).map(Ok).chain(ended.err().map(Err));
        let exchange = |(name, outcome): (&&str, _)| Exchange {
            service: self.service,
            method: "WS".into(),
            path: (*name).into(),
            started_ms,
            elapsed_ms: budget.elapsed_ms() - started_ms,
            outcome,
        };
        names.iter().zip(outcomes).map(exchange).collect()
    }

    async fn talk(
        &self,
        messages: impl Iterator<Item = Value>,
        replies: &mut Vec<String>,
    ) -> Result<(), Failure> {
        let Way::Direct(dial) = &self.way else {
            return Err(Failure::other("the API's port is not published"));
        };
        let path = format!("{}/ws", self.base.path().trim_end_matches('/'));
        let request = Request::get(path).header("host", self.base.authority());
        let request =
            WEBSOCKET_HEADERS.iter().fold(request, |it, (name, value)| it.header(*name, *value));
        let request = request.body(Empty::<Bytes>::new()).map_err(Failure::other)?;
        let response = dial.send(request, BODY_LIMIT as u64).await?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return Err(Failure::other(format!("the handshake got {}", response.status())));
        }
        let stream = TokioIo::new(hyper::upgrade::on(response).await?);
        let mut socket = WebSocketStream::from_raw_socket(stream, Role::Client, None).await;
        let closed = || Failure::new(FailureKind::Closed, "the socket closed without a reply");
        for message in messages {
            socket.send(Message::text(message.to_string())).await.map_err(|_| closed())?;
            replies.push(loop {
                match socket.next().await.and_then(Result::ok).ok_or_else(closed)? {
                    // Players' chat may come between, and is not ours to record.
                    Message::Text(text) if !is_chat(&text) => break text.to_string(),
                    _ => {}
                }
            });
        }
        socket.close(None).await.ok();
        Ok(())
    }
}

fn is_chat(text: &str) -> bool {
    let message: Value = serde_json::from_str(text).unwrap_or_default();
    message["type"] == "chat" || message["payload"].get("message").is_some()
}
