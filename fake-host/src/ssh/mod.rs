//! The SSH server: its port and its connections.

mod session;

use crate::{keys::Keys, machine::Machine};
use parking_lot::Mutex;
use runtime::{Error, Gated, Listening, PortRole};
use russh::{MethodKind, SshId, server::Config};
use session::Caller;
use std::{sync::Arc, time::Duration};
use tokio::sync::Notify;

pub(crate) use session::routes;

pub(crate) struct Sshd {
    pub forbids_forwarding: std::sync::atomic::AtomicBool,
    config: Arc<Config>,
    keys: Arc<Keys>,
    listening: Mutex<Option<Listening>>,
    /// A connection is cut when it asks for more channels than this.
    channel_allowance: Mutex<Option<u32>>,
    cut: Notify,
}

impl Sshd {
    pub fn new(keys: Arc<Keys>) -> Self {
        let mut config = Config::default();
        config.server_id = SshId::Standard("SSH-2.0-fake-junimo".into());
        config.methods = [MethodKind::PublicKey].as_slice().into();
        config.keys = vec![keys.host.clone()];
        config.auth_rejection_time = Duration::ZERO;
        // A master connection may idle for hours, and the host may sleep.
        config.inactivity_timeout = None;
        Self {
            config: Arc::new(config),
            keys,
            listening: Mutex::default(),
            channel_allowance: Mutex::default(),
            forbids_forwarding: false.into(),
            cut: Notify::new(),
        }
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

pub(crate) fn open(machine: &Arc<Machine>) -> Result<(), Error> {
    let mut listening = machine.sshd.listening.lock();
    if listening.is_none() {
        let served = machine.clone();
        let serve = move |stream, _| serve(served.clone(), stream);
        *listening = Some(machine.process.listen(PortRole::Ssh, serve)?);
    }
    Ok(())
}

async fn serve(machine: Arc<Machine>, stream: Gated) {
    let sshd = &machine.sshd;
    if *sshd.channel_allowance.lock() == Some(0) {
        return;
    }
    let talk = async {
        let caller = Caller::new(machine.clone());
        russh::server::start_stream(sshd.config.clone(), stream, caller).await?.1.await
    };
    tokio::select! {
        _ = talk => {}
        () = sshd.cut.notified() => {}
    }
}
