//! One HTTP call on one connection. The caller sets the timeout and the retries.

use super::MOST_BODY_BYTES;
use crate::Process;
use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{header, http::uri::PathAndQuery};
use hyper_util::rt::TokioIo;
use std::io;
use tokio::io::{AsyncRead, AsyncWrite};

pub type Answer = hyper::Response<Bytes>;

/// Calls another fake. The request's URI is absolute, and plain `http`.
pub async fn call(process: &Process, request: hyper::Request<Bytes>) -> io::Result<Answer> {
    let _call = process.clock().call_in_flight();
    let host = request
        .uri()
        .host()
        .ok_or_else(|| io::Error::other(format!("{} names no host", request.uri())))?;
    let stream = process
        .connect((host.trim_matches(['[', ']']), request.uri().port_u16().unwrap_or(80)))
        .await?;
    call_over(stream, request, MOST_BODY_BYTES).await
}

/// Makes the call over a stream that is already open, and reads at most `most_bytes` of the answer's body.
pub async fn call_over<S>(
    stream: S,
    request: hyper::Request<Bytes>,
    most_bytes: usize,
) -> io::Result<Answer>
where
    S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
{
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
    let (mut sender, connection) = hyper::client::conn::http1::handshake(TokioIo::new(stream))
        .await
        .map_err(io::Error::other)?;
    let exchange = async move {
        let response = sender.send_request(hyper::Request::from_parts(head, Full::new(body))).await;
        let (head, body) = response.map_err(io::Error::other)?.into_parts();
        let body = Limited::new(body, most_bytes).collect().await.map_err(io::Error::other)?;
        Ok(Answer::from_parts(head, body.to_bytes()))
    };
    tokio::join!(exchange, connection).0
}
