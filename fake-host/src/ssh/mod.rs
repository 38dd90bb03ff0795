//! The SSH server: its port and its connections.

mod session;

use crate::machine::Machine;
use runtime::{Error, Gated, PortRole};
use session::Caller;
use std::sync::Arc;

pub(crate) use session::routes;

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
        let (caller, config) = (Caller::new(machine.clone()), sshd.config.lock().clone());
        russh::server::start_stream(config, stream, caller).await?.1.await
    };
    tokio::select! {
        _ = talk => {}
        () = sshd.cut.notified() => {}
    }
}
