//! The server's end of the game link: JSON lines over TCP, in place of the game's own protocol.

use crate::{game::Link, server::Server};
use farm::{
    Command, ConnectionId,
    link::{FromServer, ToServer},
};
use runtime::{Cites, Gated, cite};
use std::{io, sync::Arc};
use tokio::{
    io::{AsyncBufReadExt, AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufReader},
    sync::{mpsc, oneshot},
};

const CITES: Cites = cite!("server.game-link");
const MAX_LINE_LENGTH: u64 = 64 << 10;
/// A client that falls further behind is hung up on.
const MAX_UNSENT_MESSAGES: usize = 4096;

pub async fn serve(server: Arc<Server>, stream: Gated) {
    let (outbox, unsent) = mpsc::channel(MAX_UNSENT_MESSAGES);
    let (_open, dropped) = oneshot::channel();
    let Some(connection) = server.game().links.add(Link { outbox, _open }) else { return };
    let (reader, writer) = tokio::io::split(stream);
    tokio::select! {
        biased;
        _ = write_all(writer, unsent) => {}
        _ = read_all(&server, connection, reader) => {}
        _ = dropped => {}
    }
    server.game().links.remove(connection);
    server.ticking().await;
    server.game().tell(Command::LinkClosed { connection });
}

async fn write_all(
    mut writer: impl AsyncWrite + Unpin,
    mut unsent: mpsc::Receiver<FromServer>,
) -> io::Result<()> {
    let mut messages = Vec::new();
    while unsent.recv_many(&mut messages, 64).await > 0 {
        let mut lines = Vec::new();
        for message in messages.drain(..) {
            serde_json::to_writer(&mut lines, &message)?;
            lines.push(b'\n');
            if matches!(message, FromServer::Disconnected { .. }) {
                return writer.write_all(&lines).await;
            }
        }
        writer.write_all(&lines).await?;
    }
    Ok(())
}

async fn read_all(
    server: &Server,
    connection: ConnectionId,
    reader: impl AsyncRead + Unpin,
) -> io::Result<()> {
    let (mut reader, mut line) = (BufReader::new(reader), Vec::new());
    while (&mut reader).take(MAX_LINE_LENGTH).read_until(b'\n', &mut line).await? > 0 {
        let Ok(message) = serde_json::from_slice::<ToServer>(&line) else {
            let reason =
                "This port speaks Fake Junimo's game link, in lines of at most 64 KiB.".into();
            server.process.journal("LINK", "malformed", 400, [CITES]);
            server.game().links.send(connection, FromServer::Disconnected { reason });
            return std::future::pending().await;
        };
        line.clear();
        server.ticking().await;
        {
            let mut game = server.game();
            game.catch_up();
            game.cites.clear();
            let name = name_of(&message);
            let refused = game.apply(Command::Link { connection, message }).is_err();
            let cites = game.cites.drain(..).chain([CITES]);
            server.process.journal("LINK", name, if refused { 409 } else { 200 }, cites);
        }
        // Lets the answers out before the next of many lines fills the outbox.
        tokio::task::yield_now().await;
    }
    Ok(())
}

fn name_of(message: &ToServer) -> &'static str {
    match message {
        ToServer::Hello { .. } => "hello",
        ToServer::Select { .. } => "select",
        ToServer::Customize { .. } => "customize",
        ToServer::Chat { .. } => "chat",
        ToServer::Warp(_) => "warp",
        ToServer::Sleep => "sleep",
        ToServer::Act(_) => "act",
        ToServer::Leave => "leave",
    }
}
