//! A process's HTTP calls to other fakes. The caller sets the timeout and the retries.

use crate::{
    Process,
    http::{Answer, MAX_BODY_BYTES, exchange},
};
use bytes::Bytes;
use http_body_util::Full;
use hyper::{
    client::conn::http1::{SendRequest, handshake},
    http::uri::Authority,
};
use hyper_util::rt::TokioIo;
use std::{io, time::Duration};

/// An older connection may have died unnoticed with the network, and a new one costs little by then.
const MAX_REUSE: Duration = Duration::from_secs(1);

/// The connection of a process's last call. A boot makes six calls in a row.
pub(crate) struct Spare {
    to: Authority,
    since: Duration,
    sender: SendRequest<Full<Bytes>>,
}

impl Process {
    /// Calls another fake. The request's URI is absolute, and plain `http`.
    pub async fn call_http(&self, request: hyper::Request<Bytes>) -> io::Result<Answer> {
        let _call = self.clock().call_in_flight();
        let to = request.uri().authority().cloned();
        let to = to.ok_or_else(|| io::Error::other(format!("{} names no host", request.uri())))?;
        let spare = self.spare().lock().take();
        let fresh = |spare: &Spare| spare.to == to && self.clock().now() < spare.since + MAX_REUSE;
        let mut sender = match spare.filter(fresh).map(|spare| spare.sender) {
            Some(sender) if sender.is_ready() => sender,
            _ => {
                let stream = self
                    .connect((to.host().trim_matches(['[', ']']), to.port_u16().unwrap_or(80)))
                    .await?;
                let (sender, connection) =
                    handshake(TokioIo::new(stream)).await.map_err(io::Error::other)?;
                self.spawn(async { drop(connection.await) });
                sender
            }
        };
        let answer = exchange(&mut sender, request, MAX_BODY_BYTES).await?;
        *self.spare().lock() = Some(Spare { to, since: self.clock().now(), sender });
        Ok(answer)
    }
}
