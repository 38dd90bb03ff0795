//! Keeps connections open between requests. Over SSH each new one costs a round trip.

use std::io;
use std::pin::Pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::task::{Context, Poll, ready};
use std::time::{Duration, Instant};

use hyper::body::{Body, Incoming};
use hyper::client::conn::http1::SendRequest;
use hyper::{Request, Response};
use tokio::io::{AsyncRead, ReadBuf};
use tokio::sync::{Mutex, OwnedSemaphorePermit, Semaphore, mpsc};

use super::Failure;
use super::dial::{Dial, handshake};

/// A command takes a session, of which sshd allows a connection ten. Some may still be closing.
const MAX_COMMANDS: usize = 7;

pub(super) fn most_connections(dial: &Dial) -> usize {
    if matches!(dial, Dial::Command { .. }) { MAX_COMMANDS } else { Semaphore::MAX_PERMITS }
}

pub struct Pool<B> {
    dial: Dial,
    /// An older connection is not used again, as the other side may be closing it.
    max_idle: Duration,
    idle: Mutex<mpsc::UnboundedReceiver<(Connection<B>, Instant)>>,
    give_back: mpsc::UnboundedSender<(Connection<B>, Instant)>,
    slots: Arc<Semaphore>,
}

struct Connection<B> {
    sender: SendRequest<B>,
    bytes_left: Arc<AtomicU64>,
}

impl<B> Pool<B>
where
    B: Body + Send + Unpin + 'static,
    B::Data: Send,
    B::Error: Into<Box<dyn std::error::Error + Send + Sync>>,
{
    pub fn new(dial: Dial, max_idle: Duration) -> Self {
        let slots = most_connections(&dial);
        let (give_back, idle) = mpsc::unbounded_channel();
        Self { dial, max_idle, idle: idle.into(), give_back, slots: Semaphore::new(slots).into() }
    }

    pub fn open_spares(self: &Arc<Self>, count: usize) {
        for pool in std::iter::repeat_n(self.clone(), count) {
            tokio::spawn(async move {
                let slot = pool.slots.clone().try_acquire_owned().ok()?;
                pool.keep(pool.open(slot).await.ok()?);
                Some(())
            });
        }
    }

    /// The answer ends after `read_limit` bytes, whatever the other side goes on sending.
    pub async fn send(
        &self,
        request: Request<B>,
        read_limit: u64,
    ) -> Result<Response<Incoming>, Failure> {
        let mut connection = self.take().await?;
        connection.bytes_left.store(read_limit, Relaxed);
        let response = connection.sender.send_request(request).await?;
        self.keep(connection);
        Ok(response)
    }

    fn keep(&self, mut connection: Connection<B>) {
        let give_back = self.give_back.clone();
        tokio::spawn(async move {
            if connection.sender.ready().await.is_ok() {
                let _ = give_back.send((connection, Instant::now()));
            }
        });
    }

    async fn take(&self) -> Result<Connection<B>, Failure> {
        // One whose answer has just been read is on its way back.
        tokio::task::yield_now().await;
        let slot = loop {
            tokio::select! {
                biased;
                Some((idle, since)) = async { self.idle.lock().await.recv().await } => {
                    if idle.sender.is_ready() && since.elapsed() < self.max_idle {
                        return Ok(idle);
                    }
                }
                slot = self.slots.clone().acquire_owned() => break slot.map_err(Failure::other)?,
            }
        };
        self.open(slot).await
    }

    async fn open(&self, slot: OwnedSemaphorePermit) -> Result<Connection<B>, Failure> {
        let (reader, writer) = tokio::io::split(self.dial.open().await?);
        let bytes_left = Arc::new(AtomicU64::new(u64::MAX));
        let reader = Metered { reader, bytes_left: bytes_left.clone(), _slot: slot };
        Ok(Connection { sender: handshake(reader, writer).await?, bytes_left })
    }
}

struct Metered<R> {
    reader: R,
    bytes_left: Arc<AtomicU64>,
    _slot: OwnedSemaphorePermit,
}

impl<R: AsyncRead + Unpin> AsyncRead for Metered<R> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let (left, before) = (self.bytes_left.load(Relaxed), buffer.filled().len());
        if left == 0 {
            return Poll::Ready(Err(io::Error::other("the answer is too long")));
        }
        ready!(Pin::new(&mut self.reader).poll_read(context, buffer))?;
        let read = buffer.filled().len() - before;
        self.bytes_left.store(left.saturating_sub(read as u64), Relaxed);
        Poll::Ready(Ok(()))
    }
}
