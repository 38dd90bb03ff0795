//! How the SSH server is set up.

use crate::keys::Keys;
use parking_lot::Mutex;
use runtime::Listening;
use russh::{MethodKind, SshId, keys::PrivateKey, server::Config};
use std::{
    sync::{Arc, atomic::AtomicBool},
    time::Duration,
};
use tokio::sync::Notify;

pub(crate) struct Sshd {
    pub forbids_forwarding: AtomicBool,
    pub refuses_the_key: AtomicBool,
    /// For new connections.
    pub config: Mutex<Arc<Config>>,
    pub keys: Arc<Keys>,
    pub listening: Mutex<Option<Listening>>,
    /// A connection is cut when it asks for more channels than this.
    pub channel_allowance: Mutex<Option<u32>>,
    pub cut: Notify,
}

fn config(host_key: PrivateKey) -> Arc<Config> {
    let mut config = Config::default();
    config.server_id = SshId::Standard("SSH-2.0-fake-junimo".into());
    config.methods = [MethodKind::PublicKey].as_slice().into();
    config.keys = vec![host_key];
    config.auth_rejection_time = Duration::ZERO;
    // A master connection may idle for hours, and the host may sleep.
    config.inactivity_timeout = None;
    Arc::new(config)
}

impl Sshd {
    pub fn new(keys: Arc<Keys>) -> Self {
        Self {
            config: config(keys.host.clone()).into(),
            keys,
            listening: Mutex::default(),
            channel_allowance: Mutex::default(),
            forbids_forwarding: false.into(),
            refuses_the_key: false.into(),
            cut: Notify::new(),
        }
    }

    /// `None` is the key in the stack's `known_hosts`.
    pub fn present(&self, host_key: Option<PrivateKey>) {
        *self.config.lock() = config(host_key.unwrap_or_else(|| self.keys.host.clone()));
    }

    /// Refuses new connections. Open ones stay.
    pub fn close(&self) {
        if let Some(listening) = self.listening.lock().take() {
            listening.close();
        }
    }

    /// With an allowance of none at all, open connections are cut at once and new ones as they come.
    pub fn allow_channels(&self, allowance: Option<u32>) {
        *self.channel_allowance.lock() = allowance;
        if allowance == Some(0) {
            self.cut.notify_waiters();
        }
    }
}
