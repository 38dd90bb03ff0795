//! The seam of `sleep`: a stream that moves no byte while its gate is shut.

use crate::Clock;
use parking_lot::Mutex;
use std::{
    collections::HashMap,
    io,
    pin::Pin,
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    task::{Context, Poll, Waker, ready},
};
use tokio::{
    io::{AsyncRead, AsyncWrite, ReadBuf},
    net::TcpStream,
};

#[derive(Default)]
pub(crate) struct Gate {
    shut: AtomicBool,
    /// By stream and direction, so that a stream polled many times waits only once.
    waiting: Mutex<HashMap<(u64, Direction), Waker>>,
    next_stream: AtomicU64,
}

#[derive(PartialEq, Eq, Hash)]
enum Direction {
    Read,
    Write,
}

impl Gate {
    pub(crate) fn set_shut(&self, shut: bool) {
        self.shut.store(shut, Relaxed);
        if !shut {
            for (_, waker) in self.waiting.lock().drain() {
                waker.wake();
            }
        }
    }
}

pub struct Gated<S = TcpStream> {
    stream: S,
    id: u64,
    gate: Arc<Gate>,
    /// Set on streams between fakes, whose traffic [`Clock::settle`] waits for.
    watcher: Option<Clock>,
}

impl<S: Unpin> Gated<S> {
    pub(crate) fn new(stream: S, gate: Arc<Gate>, watcher: Option<Clock>) -> Self {
        Self { stream, id: gate.next_stream.fetch_add(1, Relaxed), gate, watcher }
    }

    pub fn get_ref(&self) -> &S {
        &self.stream
    }

    fn pass<T>(
        &mut self,
        direction: Direction,
        context: &mut Context,
        operation: impl FnOnce(Pin<&mut S>, &mut Context) -> Poll<T>,
    ) -> Poll<T> {
        if self.gate.shut.load(Relaxed) {
            self.gate.waiting.lock().insert((self.id, direction), context.waker().clone());
            return Poll::Pending;
        }
        let done = ready!(operation(Pin::new(&mut self.stream), context));
        if let Some(clock) = &self.watcher {
            clock.note_activity();
        }
        Poll::Ready(done)
    }
}

impl<S: AsyncRead + Unpin> AsyncRead for Gated<S> {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        buffer: &mut ReadBuf,
    ) -> Poll<io::Result<()>> {
        self.pass(Direction::Read, context, |stream, context| stream.poll_read(context, buffer))
    }
}

impl<S: AsyncWrite + Unpin> AsyncWrite for Gated<S> {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.pass(Direction::Write, context, |stream, context| stream.poll_write(context, bytes))
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        Pin::new(&mut self.stream).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context) -> Poll<io::Result<()>> {
        self.pass(Direction::Write, context, |stream, context| stream.poll_shutdown(context))
    }
}
