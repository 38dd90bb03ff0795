//! The daemon's socket, and who may use it.

use crate::machine::Machine;
use parking_lot::Mutex;
use runtime::{
    Error,
    descriptors::{Headroom, next_caller},
};
use std::{fs, path::PathBuf, sync::Arc};
use tokio::{net::UnixListener, sync::Notify};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Access {
    Open,
    /// The SSH user is not in the `docker` group.
    Denied,
    Down,
}

impl Access {
    /// What the Docker CLI on the host says.
    pub fn complaint(self) -> Option<&'static str> {
        match self {
            Self::Open => None,
            Self::Denied => Some(
                "failed to open the raw stream connection: \
                 dial unix /var/run/docker.sock: connect: permission denied\n",
            ),
            Self::Down => Some(
                "failed to open the raw stream connection: \
                 dial unix /var/run/docker.sock: connect: no such file or directory\n",
            ),
        }
    }
}

pub(crate) struct Daemon {
    socket: PathBuf,
    access: Mutex<Access>,
    /// A call whose path holds this text loses its connection halfway through the answer.
    pub dropped_calls: Mutex<Option<String>>,
    pub(super) went_down: Notify,
}

impl Daemon {
    pub fn new(socket: PathBuf) -> Self {
        Self {
            socket,
            access: Mutex::new(Access::Down),
            dropped_calls: Mutex::default(),
            went_down: Notify::new(),
        }
    }

    pub fn access(&self) -> Access {
        *self.access.lock()
    }
}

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
        let (input, output) = tokio::io::split(machine.process.gated(stream));
        let served = machine.clone();
        machine.process.spawn(async move { super::serve(&served, input, output).await });
    }
}
