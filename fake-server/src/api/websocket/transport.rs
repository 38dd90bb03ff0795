//! Between a session and its caller, where the WebSocket's faults act.

use super::journal;
use crate::{
    frames::Broken,
    ws_faults::{Incident, Way},
};
use bytes::Bytes;
use runtime::{Process, cite};
use std::io;
use tokio::{
    io::{AsyncWrite, AsyncWriteExt},
    sync::{
        broadcast::{self, error::RecvError},
        mpsc, watch,
    },
    time::Instant,
};

/// Past it the session waits, as it would for a full socket.
const MAX_FRAMES_UNDER_WAY: usize = 256;

pub struct Outbox(mpsc::Sender<(Instant, Bytes)>);
pub struct UnderWay(mpsc::Receiver<(Instant, Bytes)>);

pub fn channel() -> (Outbox, UnderWay) {
    let (sender, receiver) = mpsc::channel(MAX_FRAMES_UNDER_WAY);
    (Outbox(sender), UnderWay(receiver))
}

impl Outbox {
    pub async fn send(&self, frame: Bytes) -> Result<(), Broken> {
        self.0.send((Instant::now(), frame)).await.map_err(|_| Broken::HungUp)
    }

    /// Puts the incidents' frames between the session's own, and ends after a close.
    pub async fn interject(&self, process: &Process, mut incidents: broadcast::Receiver<Incident>) {
        loop {
            match incidents.recv().await {
                Ok(Incident::Malformed(frame)) => {
                    journal::broken(process, "malformed", 200, cite!("wire.websocket"));
                    self.send(frame).await.ok();
                }
                Ok(Incident::Close(frame)) => {
                    journal::sent(process, &frame, cite!("wire.websocket"));
                    return drop(self.send(frame).await);
                }
                Ok(Incident::Drop(_)) | Err(RecvError::Lagged(_)) => {}
                Err(RecvError::Closed) => return,
            }
        }
    }
}

/// Resolves at a drop, which waits for no frame that is under way.
pub async fn dropped(process: &Process, mut incidents: broadcast::Receiver<Incident>) {
    loop {
        match incidents.recv().await {
            Ok(Incident::Drop(cites)) => return journal::broken(process, "drop", 0, cites),
            Err(RecvError::Closed) => return,
            _ => {}
        }
    }
}

impl UnderWay {
    /// Writes each frame when it is due, and ends the stream after the last.
    pub async fn deliver(
        mut self,
        mut stream: impl AsyncWrite + Unpin,
        mut way: watch::Receiver<Way>,
    ) -> io::Result<()> {
        while let Some((sent, frame)) = self.0.recv().await {
            due(sent, &mut way).await;
            stream.write_all(&frame).await?;
        }
        due(Instant::now(), &mut way).await;
        stream.shutdown().await
    }
}

/// A flip of a switch also acts on the frames that wait.
async fn due(sent: Instant, way: &mut watch::Receiver<Way>) {
    loop {
        let Way { is_silent, delay } = *way.borrow_and_update();
        if !is_silent && delay.is_zero() {
            return;
        }
        tokio::select! {
            Ok(()) = way.changed() => {}
            () = tokio::time::sleep_until(sent + delay), if !is_silent => return,
            else => return,
        }
    }
}
