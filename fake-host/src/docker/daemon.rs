//! The daemon's socket.

use super::{connection::serve, link::Link};
use crate::machine::{Access, Machine};
use runtime::{
    Error,
    descriptors::{Headroom, next_caller},
};
use std::{fs, os::fd::AsRawFd, sync::Arc};
use tokio::net::UnixListener;

pub(crate) fn set_access(machine: &Arc<Machine>, access: Access) -> Result<(), Error> {
    let daemon = &machine.daemon;
    let was_down = std::mem::replace(&mut *daemon.access.lock(), access) == Access::Down;
    if was_down == (access == Access::Down) {
        return Ok(());
    }
    // After a reset, the earlier run's socket is still there.
    fs::remove_file(&daemon.socket).ok();
    if access == Access::Down {
        daemon.went_down.notify_waiters();
        return Ok(());
    }
    let listener = UnixListener::bind(&daemon.socket).map_err(|error| {
        let socket = daemon.socket.display();
        Error::Refused(format!("cannot open the Docker socket {socket}: {error}; its path must be short, and TMPDIR chooses its folder"))
    })?;
    let served = machine.clone();
    machine.process.spawn(async move {
        tokio::select! {
            () = served.daemon.went_down.notified() => {}
            () = accept_all(&served, listener) => {}
        }
    });
    Ok(())
}

async fn accept_all(machine: &Arc<Machine>, listener: UnixListener) {
    loop {
        let (stream, _) = next_caller(|| listener.accept(), Headroom::OF_A_FAKE).await;
        let link = Link::Socket(stream.as_raw_fd());
        let (input, output) = tokio::io::split(machine.process.gated(stream));
        let served = machine.clone();
        machine.process.spawn(async move { serve(&served, input, output, link).await });
    }
}
