//! `tracing` to stderr, through a thread of its own: a pipe that nobody reads must not stall the fakes.

use std::{
    io::{self, Write},
    sync::{Arc, mpsc},
    thread::{self, Thread},
    time::Duration,
};
use tracing::level_filters::LevelFilter;

const MAX_WAITING_LINES: usize = 4096;
const MAX_FLUSH: Duration = Duration::from_millis(200);
/// Lines that follow each other this closely share one write, and one waking of the thread.
const BATCH: Duration = Duration::from_millis(5);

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

fn print(messages: &mpsc::Receiver<Message>) {
    let mut stderr = io::BufWriter::new(io::stderr());
    for first in messages {
        for message in std::iter::once(first).chain(messages.try_iter()) {
            match message {
                Message::Line(line) => _ = stderr.write_all(&line),
                Message::Flush(done) => {
                    stderr.flush().ok();
                    done.send(()).ok();
                }
            }
        }
        stderr.flush().ok();
        thread::park_timeout(BATCH);
    }
}

/// Flushes when dropped.
pub struct Logging {
    queue: Arc<Queue>,
    printer: Thread,
}

impl Logging {
    /// `FAKE_LOG` (`off`, `warn`, `info`, `debug`) overrides the level.
    pub fn to_stderr(level: LevelFilter) -> Self {
        let level =
            std::env::var("FAKE_LOG").ok().and_then(|name| name.parse().ok()).unwrap_or(level);
        let (sender, messages) = mpsc::sync_channel(MAX_WAITING_LINES);
        let printer = thread::spawn(move || print(&messages)).thread().clone();
        let queue = Arc::new(Queue(sender));
        let format = tracing_subscriber::fmt().without_time().with_level(false).with_target(false);
        format.with_max_level(level).with_writer(queue.clone()).try_init().ok();
        Self { queue, printer }
    }

    pub fn flush(&self) {
        let (done, flushed) = mpsc::channel();
        self.queue.0.try_send(Message::Flush(done)).ok();
        self.printer.unpark();
        flushed.recv_timeout(MAX_FLUSH).ok();
    }
}

impl Drop for Logging {
    fn drop(&mut self) {
        self.flush();
    }
}
