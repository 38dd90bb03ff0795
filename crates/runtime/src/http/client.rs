//! HTTP calls. The caller sets the timeout and the retries.

use super::MAX_BODY_BYTES;
use crate::Process;
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{
    client::conn::http1::{SendRequest, handshake},
    header,
    http::uri::{Authority, PathAndQuery},
};
use hyper_util::rt::TokioIo;
use std::{io, time::Duration};
use tokio::io::{AsyncRead, AsyncWrite};

/// An older connection may have died unnoticed with the network, and a new one costs little by then.
const MAX_REUSE: Duration = Duration::from_secs(1);

pub type Answer = hyper::Response<Bytes>;

/// The connection of a process's last call. A boot makes six calls in a row.
pub(crate) struct Spare {
    to: Authority,
    since: Duration,
    sender: SendRequest<Full<Bytes>>,
}

/// Calls another fake. The request's URI is absolute, and plain `http`.
pub async fn call(process: &Process, request: hyper::Request<Bytes>) -> io::Result<Answer> {
    let _call = process.clock().call_in_flight();
    let to = request.uri().authority().cloned();
    let to = to.ok_or_else(|| io::Error::other(format!("{} names no host", request.uri())))?;
    let spare = process.spare().lock().take();
    let fresh = |spare: &Spare| spare.to == to && process.clock().now() < spare.since + MAX_REUSE;
    let mut sender = match spare.filter(fresh).map(|spare| spare.sender) {
        Some(sender) if sender.is_ready() => sender,
        _ => {
            let stream = process
                .connect((to.host().trim_matches(['[', ']']), to.port_u16().unwrap_or(80)))
                .await?;
            let (sender, connection) =
                handshake(TokioIo::new(stream)).await.map_err(io::Error::other)?;
            process.spawn(async { drop(connection.await) });
            sender
        }
    };
    let answer = exchange(&mut sender, request, MAX_BODY_BYTES).await?;
    *process.spare().lock() = Some(Spare { to, since: process.clock().now(), sender });
    Ok(answer)
}

/// Makes one call over a stream that is already open, and reads at most `most_bytes` of the answer's body.
pub async fn call_over<S>(
    stream: S,
    request: hyper::Request<Bytes>,
    most_bytes: usize,
) -> io::Result<Answer>
where
    S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
{
    let (mut sender, connection) =
        handshake(TokioIo::new(stream)).await.map_err(io::Error::other)?;
    tokio::join!(async move { exchange(&mut sender, request, most_bytes).await }, connection).0
}

async fn exchange(
    sender: &mut SendRequest<Full<Bytes>>,
    request: hyper::Request<Bytes>,
    most_bytes: usize,
) -> io::Result<Answer> {
    let (mut head, body) = request.into_parts();
    if let Some(authority) = head.uri.authority() {
        head.headers
            .entry(header::HOST)
            .or_insert(authority.as_str().try_into().map_err(io::Error::other)?);
    }
    if head.method == hyper::Method::POST || head.method == hyper::Method::PUT {
        head.headers.insert(header::CONTENT_LENGTH, body.len().into());
    }
    head.uri = head.uri.path_and_query().cloned().unwrap_or(PathAndQuery::from_static("/")).into();
    let response = sender.send_request(hyper::Request::from_parts(head, Full::new(body))).await;
    let (head, body) = response.map_err(io::Error::other)?.into_parts();
    let body = Limited::new(body, most_bytes).collect().await.map_err(io::Error::other)?;
    Ok(Answer::from_parts(head, body.to_bytes()))
}
