//! What every subcommand needs: a runtime, an error, and word of Ctrl-C.

use std::io::{self, Write};

use futures_util::future::select_all;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

/// What ends a command before it has a verdict.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{0}")]
    Usage(String),
    #[error("{0}")]
    Failed(String),
}

/// Writes a command's result. A reader that has left, as `head` does, is no failure.
pub fn print(text: &str) -> Result<(), Error> {
    let mut out = anstream::stdout().lock();
    match out.write_all(text.as_bytes()).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::Failed(format!("cannot write to standard output: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn block_on<T>(work: impl Future<Output = T>) -> Result<T, Error> {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build();
    let runtime = runtime.map_err(|error| Error::Failed(error.to_string()))?;
    let done = runtime.block_on(work);
    // A name lookup that hangs must not hold up the exit.
    runtime.shutdown_background();
    Ok(done)
}

/// Turns true on Ctrl-C, a kill or a closed terminal. The run then winds down and undoes its changes.
pub fn interruption() -> io::Result<watch::Receiver<bool>> {
    interruption_by(&[SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()])
}

pub fn interruption_by(kinds: &[SignalKind]) -> io::Result<watch::Receiver<bool>> {
    let mut signals = kinds.iter().copied().map(signal).collect::<Result<Vec<_>, _>>()?;
    let (sender, receiver) = watch::channel(false);
    tokio::spawn(async move {
        select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
        sender.send_replace(true);
    });
    Ok(receiver)
}
