//! One WebSocket, from its first message to its close.

use super::{journal, transport::Outbox};
use crate::{
    frames::{self, Broken, Reader, Received},
    json::{Malformed, Object, scalar_text},
    server::{GAME_THREAD_WAIT, Server},
};
use bytes::Bytes;
use farm::{Command, Level};
use hyper::upgrade::Upgraded;
use hyper_util::rt::TokioIo;
use runtime::{Cites, Key, Sleep, cite, journal::Entry};
use serde_json::json;
use std::time::Duration;
use tokio::{io::ReadHalf, sync::broadcast};
use tungstenite::protocol::frame::coding::CloseCode;

const AUTH: Cites = cite!("server.ws-auth");
const MESSAGES: Cites = cite!("server.ws-messages");
const CHAT: Cites = cite!("server.ws-chat");
const AUTH_WAIT: Duration = Duration::from_secs(10);
const KEEP_ALIVE: Duration = Duration::from_secs(30);
/// The real server reads this much of a frame at a time.
const READ_BYTES: usize = 4096;
const MAX_MESSAGE_LENGTH: usize = 16_384;

pub type Chat = broadcast::Receiver<Bytes>;
type Reading<'a> = ReadHalf<&'a mut TokioIo<Upgraded>>;

struct Socket<'a, 's> {
    server: &'a Server,
    stream: Reading<'s>,
    outbox: &'a Outbox,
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

    /// As the first message of a caller who must show `key`.
    fn judge(&self, key: &str) -> Key {
        match self.payload.0.get("token").and_then(scalar_text) {
            _ if self.kind != "auth" => Key::Missing,
            Some(token) if token == key => Key::Right,
            Some(_) => Key::Wrong,
            None => Key::Malformed,
        }
    }
}

pub async fn run(server: &Server, stream: Reading<'_>, outbox: &Outbox, chat: Option<Chat>) {
    let keep_alive = server.clock().sleep(KEEP_ALIVE);
    let mut socket = Socket { server, stream, outbox, reader: Reader::default(), chat, keep_alive };
    if let Err(Broken::Violation(code)) = socket.converse().await {
        socket.push(frames::close(code, ""), MESSAGES).await.ok();
    }
}

async fn next_line(chat: &mut Option<Chat>) -> Result<Bytes, Broken> {
    match chat {
        Some(chat) => chat.recv().await.map_err(|_| Broken::HungUp),
        None => std::future::pending().await,
    }
}

impl Socket<'_, '_> {
    async fn send(&mut self, frame: Bytes) -> Result<(), Broken> {
        self.outbox.send(frame).await
    }

    /// Sends what answers no message.
    async fn push(&mut self, frame: Bytes, cites: Cites) -> Result<(), Broken> {
        journal::sent(&self.server.process, &frame, cites);
        self.send(frame).await
    }

    /// The frame that answers `entry`. `request` is the name by which a build's profile knows this reply.
    fn reply(&self, entry: &mut Entry, request: &str, mut message: serde_json::Value) -> Bytes {
        let profile = &self.server.process.shared().profile;
        profile.rewrite_message(runtime::Service::Server, request, &mut message);
        let text = Bytes::from(message.to_string());
        entry.set_answer(&text);
        frames::as_written(text)
    }

    /// The next data or close frame. Meanwhile pings are answered and chat goes out.
    async fn receive(&mut self) -> Result<Received, Broken> {
        loop {
            let outgoing = tokio::select! {
                biased;
                line = next_line(&mut self.chat) => line?,
                received = self.reader.next(&mut self.stream) => {
                    // A caller that has left is let go at once, silence or not.
                    let received = received?;
                    self.server.ws_faults.audible().await;
                    match received {
                        Received::Ping(payload) => frames::pong(payload),
                        Received::Pong => continue,
                        received => return Ok(received),
                    }
                }
                () = &mut self.keep_alive => {
                    self.keep_alive = self.server.clock().sleep(KEEP_ALIVE);
                    frames::pong(Bytes::new())
                }
            };
            self.push(outgoing, CHAT).await?;
        }
    }

    async fn converse(&mut self) -> Result<(), Broken> {
        if let Some(key) = &self.server.environment.api_key {
            self.authenticate(key).await?;
        }
        // The limit counts UTF-16 units, and only empties the buffer: what follows starts a new message.
        let (mut text, mut length) = (String::new(), 0);
        while let Received::Data { is_text, is_last, payload } = self.receive().await? {
            let process = &self.server.process;
            if !is_text {
                journal::done(
                    process,
                    journal::heard(process, "binary", &payload),
                    400,
                    [MESSAGES],
                );
                continue;
            }
            for piece in payload.chunks(READ_BYTES).map(String::from_utf8_lossy) {
                length += piece.encode_utf16().count();
                text += &piece;
                if length > MAX_MESSAGE_LENGTH {
                    let warning = "[API] WebSocket message too large, discarding";
                    self.server.log.line(Level::Warn, MESSAGES, warning);
                    let mut entry = journal::heard(process, "oversized", &[]);
                    entry.note_unread_body(text.len());
                    journal::done(process, entry, 413, [MESSAGES]);
                    (text, length) = Default::default();
                }
            }
            if is_last {
                self.answer(&text).await?;
                (text, length) = Default::default();
            }
        }
        self.send(frames::close(CloseCode::Normal, "Closing")).await
    }

    async fn authenticate(&mut self, key: &str) -> Result<(), Broken> {
        let server = self.server;
        let Ok(first) = server.clock().timeout(AUTH_WAIT, self.receive()).await else {
            server.log.line(Level::Warn, AUTH, "[API] WebSocket client authentication timeout");
            let mut entry = journal::heard(&server.process, "auth", &[]);
            entry.key = Some(Key::Missing);
            journal::done(&server.process, entry, 408, [AUTH]);
            return Err(Broken::HungUp);
        };
        let first = first?;
        let process = &server.process;
        let (mut entry, shown) = match &first {
            Received::Data { payload, .. } => {
                (journal::heard(process, "auth", payload), Key::Malformed)
            }
            _ => (journal::heard(process, "auth", &[]), Key::Missing),
        };
        entry.key = Some(shown);
        let (reason, cause) = match &first {
            Received::Data { is_text: true, is_last: true, payload }
                if payload.len() <= READ_BYTES =>
            {
                let Ok(message) = Message::parse(&String::from_utf8_lossy(payload)) else {
                    journal::done(process, entry, 401, [AUTH]);
                    return Err(Broken::HungUp);
                };
                if *entry.key.insert(message.judge(key)) == Key::Right {
                    self.chat = Some(server.signals.chat.subscribe());
                    let reply =
                        self.reply(&mut entry, "WS auth", json!({ "type": "auth_success" }));
                    journal::done(process, entry, 200, [AUTH]);
                    return self.send(reply).await;
                }
                let refusal = json!({ "type": "auth_failed", "error": "Invalid token" });
                let reply = self.reply(&mut entry, "WS auth refused", refusal);
                journal::done(process, entry, 401, [AUTH]);
                self.send(reply).await?;
                ("Authentication failed", "invalid token")
            }
            _ => {
                journal::done(process, entry, 401, [AUTH]);
                ("Expected auth message", "unexpected message type")
            }
        };
        server.log.line(
            Level::Warn,
            AUTH,
            format!("[API] WebSocket client authentication failed - {cause}"),
        );
        self.push(frames::close(CloseCode::Policy, reason), AUTH).await?;
        let mut last = first;
        while !matches!(last, Received::Close) {
            last = self.reader.next(&mut self.stream).await.map_err(|_| Broken::HungUp)?;
        }
        Err(Broken::HungUp)
    }

    async fn answer(&mut self, text: &str) -> Result<(), Broken> {
        let process = &self.server.process;
        let message = Message::parse(text).unwrap_or_default();
        let mut entry = journal::heard(process, &message.kind, text.as_bytes());
        let field =
            |name| message.payload.text(name).ok().flatten().filter(|text| !text.trim().is_empty());
        match (message.kind.as_str(), field("author"), field("message")) {
            ("ping", ..) => {
                let reply = self.reply(&mut entry, "WS ping", json!({ "type": "pong" }));
                journal::done(process, entry, 200, [MESSAGES]);
                self.send(reply).await?;
            }
            ("chat_send", Some(author), Some(text)) => {
                let delivery = self.server.on_game_thread(GAME_THREAD_WAIT, |game| {
                    game.cites.clear();
                    game.tell(Command::WebChat { author, text });
                    std::mem::take(&mut game.cites)
                });
                let (status, cites) =
                    delivery.await.map_or((503, Vec::new()), |cites| (200, cites));
                journal::done(process, entry, status, cites.into_iter().chain([CHAT]));
            }
            // The server drops it without a word.
            _ => journal::done(process, entry, 400, [MESSAGES]),
        }
        Ok(())
    }
}
