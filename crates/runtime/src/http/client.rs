//! HTTP calls. The caller sets the timeout and the retries.

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{
    client::conn::http1::{SendRequest, handshake},
    header,
    http::uri::PathAndQuery,
};
use hyper_util::rt::TokioIo;
use std::io;
use tokio::io::{AsyncRead, AsyncWrite};

pub type Answer = hyper::Response<Bytes>;

/// Makes one call over a stream that is already open, and reads at most `max_bytes` of the answer's body.
pub async fn call_over<S>(
    stream: S,
    request: hyper::Request<Bytes>,
    max_bytes: usize,
) -> io::Result<Answer>
where
    S: AsyncRead + AsyncWrite + Unpin + Send + 'static,
{
    let (mut sender, connection) =
        handshake(TokioIo::new(stream)).await.map_err(io::Error::other)?;
    tokio::join!(async move { exchange(&mut sender, request, max_bytes).await }, connection).0
}

pub(crate) async fn exchange(
    sender: &mut SendRequest<Full<Bytes>>,
    request: hyper::Request<Bytes>,
    max_bytes: usize,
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
    let body = Limited::new(body, max_bytes).collect().await.map_err(io::Error::other)?;
    Ok(Answer::from_parts(head, body.to_bytes()))
}
