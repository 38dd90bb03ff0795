//! Who may use Docker's daemon.

use parking_lot::Mutex;
use std::path::PathBuf;
use tokio::sync::Notify;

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
    pub socket: PathBuf,
    pub access: Mutex<Access>,
    /// A call whose path holds this text loses its connection halfway through the answer.
    pub dropped_calls: Mutex<Option<String>>,
    pub went_down: Notify,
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
