//! `tracing` to stderr, through a thread of its own: a pipe that nobody reads must not stall the fakes.

use std::{
    io::{self, Write},
    sync::{Arc, mpsc},
    time::Duration,
};
use tracing::level_filters::LevelFilter;

const MAX_WAITING_LINES: usize = 4096;
const MAX_FLUSH: Duration = Duration::from_millis(200);

enum Message {
    Line(Vec<u8>),
    Flush(mpsc::Sender<()>),
}

struct Queue(mpsc::SyncSender<Message>);

impl Write for &Queue {
    fn write(&mut self, line: &[u8]) -> io::Result<usize> {
        self.0.try_send(Message::Line(line.to_vec())).ok();
        Ok(line.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Flushes when dropped.
pub struct Logging(Arc<Queue>);

impl Logging {
    /// `FAKE_LOG` (`off`, `warn`, `info`, `debug`) overrides the level.
    pub fn to_stderr(level: LevelFilter) -> Self {
        let level =
            std::env::var("FAKE_LOG").ok().and_then(|name| name.parse().ok()).unwrap_or(level);
        let (sender, messages) = mpsc::sync_channel(MAX_WAITING_LINES);
        std::thread::spawn(move || {
            for message in messages {
                match message {
                    Message::Line(line) => io::stderr().write_all(&line).ok(),
                    Message::Flush(done) => done.send(()).ok(),
                };
            }
        });
        let queue = Arc::new(Queue(sender));
        let format = tracing_subscriber::fmt().without_time().with_level(false).with_target(false);
        format.with_max_level(level).with_writer(queue.clone()).try_init().ok();
        Self(queue)
    }

    pub fn flush(&self) {
        let (done, flushed) = mpsc::channel();
        self.0.0.try_send(Message::Flush(done)).ok();
        flushed.recv_timeout(MAX_FLUSH).ok();
    }
}

impl Drop for Logging {
    fn drop(&mut self) {
        self.flush();
    }
}
