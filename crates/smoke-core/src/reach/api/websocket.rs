//! The WebSocket. Nothing that is sent from here reaches the game or its chat.

use std::time::Duration;

use futures_util::{SinkExt, StreamExt};
use hyper::body::Incoming;
use hyper::upgrade::Upgraded;
use hyper::{Method, Response, StatusCode};
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::{client::generate_key, derive_accept_key};
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;
use tokio_tungstenite::tungstenite::protocol::{CloseFrame, Role};

use super::{Api, ApiRequest, Way, head_of, read_answer};
use crate::reach::Budget;
use crate::reach::{Answer, Exchange, Failure, FailureKind};

pub(super) type Socket = WebSocketStream<TokioIo<Upgraded>>;

const REPLY_LIMIT: Duration = Duration::from_secs(3);
const MAX_GOODBYE: Duration = Duration::from_secs(1);
const ACCEPT_HEADER: &str = "sec-websocket-accept";
/// Each handshake has a key of its own. So that runs compare, the right answer to it is recorded as
/// this one, which is the example of RFC 6455.
pub const WEBSOCKET_ACCEPT: &str = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";

impl Api {
    /// Shakes hands, shows the key if there is one, and closes. A server with a key logs anything
    /// less as a failed login.
    pub async fn websocket(&self, budget: &Budget) -> Exchange {
        let nonce = generate_key();
        let mut call = handshake(&nonce);
        call.headers.push((observations::FAKE_HEADER, "?"));
        let mut exchange = self.timed(budget, &call, self.greet(&call)).await;
        if let Ok(answer) = &mut exchange.outcome {
            let right = derive_accept_key(nonce.as_bytes());
            for (_, value) in answer.headers.iter_mut().filter(|it| it.0 == ACCEPT_HEADER) {
                *value = if *value == right { WEBSOCKET_ACCEPT } else { "wrong" }.into();
            }
        }
        exchange
    }

    async fn greet(&self, call: &ApiRequest<'_>) -> Result<Answer, Failure> {
        if matches!(self.way, Way::Inside { .. }) {
            if self.key.is_some() {
                let why = "curl cannot log in on /ws from inside the container";
                return Err(Failure::new(FailureKind::NotAsked, why));
            }
            return self.send(call).await;
        }
        let response = self.request(call).await?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return read_answer(response, call.body_limit()).await;
        }
        let head = head_of(&response);
        let mut socket = upgrade(response).await?;
        if self.key.is_some() {
            socket.send(Message::text(self.login().to_string())).await.ok();
        }
        say_goodbye(socket).await;
        Ok(head)
    }

    pub(super) fn login(&self) -> Value {
        json!({ "type": "auth", "payload": { "token": self.key } })
    }

    /// Sends a `ping`, after the key if `show_key`. Each reply becomes an exchange, named by `names`.
    pub async fn converse(&self, budget: &Budget, show_key: bool, names: &[&str]) -> Vec<Exchange> {
        let messages =
            show_key.then(|| self.login()).into_iter().chain([json!({ "type": "ping" })]);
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

    /// The handshake carries no key.
    pub(super) async fn open_socket(&self, call: &ApiRequest<'_>) -> Result<Socket, Failure> {
        let response = self.clone().with_key(None).request(call).await?;
        if response.status() != StatusCode::SWITCHING_PROTOCOLS {
            return Err(Failure::other(format!("the handshake got {}", response.status())));
        }
        upgrade(response).await
    }

    async fn talk(
        &self,
        messages: impl Iterator<Item = Value>,
        replies: &mut Vec<String>,
    ) -> Result<(), Failure> {
        let mut socket = self.open_socket(&handshake(&generate_key())).await?;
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

pub(super) fn handshake(nonce: &str) -> ApiRequest<'_> {
    let headers = vec![
        ("upgrade", "websocket"),
        ("connection", "Upgrade"),
        ("sec-websocket-key", nonce),
        ("sec-websocket-version", "13"),
    ];
    ApiRequest { method: Method::GET, path: "/ws", headers, body: "" }
}

async fn upgrade(response: Response<Incoming>) -> Result<Socket, Failure> {
    let stream = TokioIo::new(hyper::upgrade::on(response).await?);
    Ok(WebSocketStream::from_raw_socket(stream, Role::Client, None).await)
}

/// Waits for the server's own close, since it logs a reply that it could not send.
pub(super) async fn say_goodbye(mut socket: Socket) {
    let goodbye = async {
        socket.close(Some(CloseFrame { code: CloseCode::Normal, reason: "".into() })).await.ok();
        while socket.next().await.is_some_and(|it| it.is_ok_and(|message| !message.is_close())) {}
    };
    tokio::time::timeout(MAX_GOODBYE, goodbye).await.ok();
}

fn is_chat(text: &str) -> bool {
    let message: Value = serde_json::from_str(text).unwrap_or_default();
    message["type"] == "chat" || message["payload"].get("message").is_some()
}
