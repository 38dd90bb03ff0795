//! One WebSocket, from its first message to its close.

use crate::{
    frames::{self, Broken, Reader, Received},
    json::{Malformed, Object, scalar_text},
    server::{GAME_THREAD_WAIT, Server},
};
use bytes::Bytes;
use farm::{Command, Level};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use runtime::{Cites, Sleep, cite};
use serde_json::json;
use std::time::Duration;
use tokio::{io::AsyncWriteExt, sync::broadcast};
use tokio_tungstenite::tungstenite::protocol::frame::coding::CloseCode;

const AUTH: Cites = cite!("server.ws-auth");
const AUTH_WAIT: Duration = Duration::from_secs(10);
const KEEP_ALIVE: Duration = Duration::from_secs(30);
/// The real server reads this much of a frame at a time.
const READ_BYTES: usize = 4096;
const MAX_MESSAGE_LENGTH: usize = 16_384;

type Chat = broadcast::Receiver<Bytes>;

struct Socket<'a> {
    server: &'a Server,
    stream: TokioIo<Upgraded>,
    reader: Reader,
    /// `None` until the caller has shown the key.
    chat: Option<Chat>,
    keep_alive: Sleep,
}

#[derive(Default)]
struct Message {
    kind: String,
    payload: Object,
}

impl Message {
    fn parse(text: &str) -> Result<Self, Malformed> {
        let message = Object::parse(text)?;
        let kind = message.text("type")?.unwrap_or_default();
        Ok(Self { kind, payload: message.object("payload")?.unwrap_or_default() })
    }
}

pub async fn run(server: &Server, stream: TokioIo<Upgraded>, chat: Option<Chat>) {
    let keep_alive = server.clock().sleep(KEEP_ALIVE);
    let mut socket = Socket { server, stream, reader: Reader::default(), chat, keep_alive };
    if let Err(Broken::Violation(code)) = socket.converse().await {
        socket.send(frames::close(code, "")).await.ok();
    }
    socket.stream.shutdown().await.ok();
}

async fn next_line(chat: &mut Option<Chat>) -> Result<Bytes, Broken> {
    match chat {
        Some(chat) => chat.recv().await.map_err(|_| Broken::HungUp),
        None => std::future::pending().await,
    }
}

impl Socket<'_> {
    async fn send(&mut self, frame: Bytes) -> Result<(), Broken> {
        self.stream.write_all(&frame).await.map_err(|_| Broken::HungUp)
    }

    /// `request` is the name by which a build's profile knows this reply.
    async fn reply(&mut self, request: &str, mut message: serde_json::Value) -> Result<(), Broken> {
        let profile = &self.server.process.shared().profile;
        profile.rewrite_message(runtime::Service::Server, request, &mut message);
        self.send(frames::as_written(message.to_string())).await
    }

    /// The next data or close frame. Meanwhile pings are answered and chat goes out.
    async fn receive(&mut self) -> Result<Received, Broken> {
        loop {
            let outgoing = tokio::select! {
                biased;
                line = next_line(&mut self.chat) => line?,
                received = self.reader.next(&mut self.stream) => match received? {
                    Received::Ping(payload) => frames::pong(payload),
                    Received::Pong => continue,
                    received => return Ok(received),
                },
                () = &mut self.keep_alive => {
                    self.keep_alive = self.server.clock().sleep(KEEP_ALIVE);
                    frames::pong(Bytes::new())
                }
            };
            self.send(outgoing).await?;
        }
    }

    async fn converse(&mut self) -> Result<(), Broken> {
        if let Some(key) = &self.server.environment.api_key {
            self.authenticate(key).await?;
        }
        // The limit counts UTF-16 units, and only empties the buffer: what follows starts a new message.
        let (mut text, mut length) = (String::new(), 0);
        while let Received::Data { is_text, is_last, payload } = self.receive().await? {
            if !is_text {
                continue;
            }
            for piece in payload.chunks(READ_BYTES).map(String::from_utf8_lossy) {
                length += piece.encode_utf16().count();
                text += &piece;
                if length > MAX_MESSAGE_LENGTH {
                    let warning = "[API] WebSocket message too large, discarding";
                    self.server.log.line(Level::Warn, cite!("server.ws-messages"), warning);
                    (text, length) = Default::default();
                }
            }
            if is_last {
                self.answer(Message::parse(&text).unwrap_or_default()).await?;
                (text, length) = Default::default();
            }
        }
        self.send(frames::close(CloseCode::Normal, "Closing")).await
    }

    async fn authenticate(&mut self, key: &str) -> Result<(), Broken> {
        let server = self.server;
        let Ok(first) = server.clock().timeout(AUTH_WAIT, self.receive()).await else {
            server.log.line(Level::Warn, AUTH, "[API] WebSocket client authentication timeout");
            return Err(Broken::HungUp);
        };
        let first = first?;
        let (reason, cause) = match &first {
            Received::Data { is_text: true, is_last: true, payload }
                if payload.len() <= READ_BYTES =>
            {
                let message = Message::parse(&String::from_utf8_lossy(payload))
                    .map_err(|_| Broken::HungUp)?;
                let token = message.payload.0.get("token").and_then(scalar_text);
                if message.kind == "auth" && token.as_deref() == Some(key) {
                    self.chat = Some(server.signals.chat.subscribe());
                    server.process.journal("WS", "auth", 200, [AUTH]);
                    return self.reply("WS auth", json!({ "type": "auth_success" })).await;
                }
                self.reply(
                    "WS auth refused",
                    json!({ "type": "auth_failed", "error": "Invalid token" }),
                )
                .await?;
                ("Authentication failed", "invalid token")
            }
            _ => ("Expected auth message", "unexpected message type"),
        };
        server.process.journal("WS", "auth", 401, [AUTH]);
        server.log.line(
            Level::Warn,
            AUTH,
            format!("[API] WebSocket client authentication failed - {cause}"),
        );
        self.send(frames::close(CloseCode::Policy, reason)).await?;
        let mut last = first;
        while !matches!(last, Received::Close) {
            last = self.reader.next(&mut self.stream).await.map_err(|_| Broken::HungUp)?;
        }
        Err(Broken::HungUp)
    }

    async fn answer(&mut self, message: Message) -> Result<(), Broken> {
        let field =
            |name| message.payload.text(name).ok().flatten().filter(|text| !text.trim().is_empty());
        match (message.kind.as_str(), field("author"), field("message")) {
            ("ping", ..) => self.reply("WS ping", json!({ "type": "pong" })).await?,
            ("chat_send", Some(author), Some(text)) => {
                let delivery = self.server.on_game_thread(GAME_THREAD_WAIT, |game| {
                    game.cites.clear();
                    game.tell(Command::WebChat { author, text });
                    std::mem::take(&mut game.cites)
                });
                let (status, cites) =
                    delivery.await.map_or((503, Vec::new()), |cites| (200, cites));
                let cites = cites.into_iter().chain([cite!("server.ws-chat")]);
                self.server.process.journal("WS", "chat_send", status, cites);
            }
            _ => {}
        }
        Ok(())
    }
}
