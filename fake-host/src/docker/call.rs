//! One call to the daemon, and the forms that its answer takes.

use crate::{machine::Machine, project::Container};
use bytes::Bytes;
use futures_util::stream;
use http_body_util::{
    BodyExt, Full, LengthLimitError, Limited, StreamBody, combinators::UnsyncBoxBody,
};
use hyper::{
    Method, Request, StatusCode,
    body::{Body as _, Frame, Incoming},
    header::{self, HeaderValue},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Serialize, de::DeserializeOwned};
use std::{io, sync::Arc};
use tokio::sync::{mpsc, oneshot, watch};

const MAX_BODY_BYTES: usize = 1 << 20;
pub(super) const JSON: &str = "application/json";

pub(super) type Body = UnsyncBoxBody<Bytes, io::Error>;
pub(super) type Response = hyper::Response<Body>;
pub(super) type Answer = Result<Response, Refusal>;

pub(super) struct Refusal(pub StatusCode, pub String);

impl Refusal {
    pub fn bad_request(message: impl Into<String>) -> Self {
        Self(StatusCode::BAD_REQUEST, message.into())
    }

    pub fn not_found(message: String) -> Self {
        Self(StatusCode::NOT_FOUND, message)
    }

    pub fn conflict(message: String) -> Self {
        Self(StatusCode::CONFLICT, message)
    }

    pub fn internal(cause: impl ToString) -> Self {
        Self(StatusCode::INTERNAL_SERVER_ERROR, cause.to_string())
    }

    pub fn not_modelled(what: impl std::fmt::Display) -> Self {
        Self(StatusCode::NOT_IMPLEMENTED, format!("not modelled by fake-host: {what}"))
    }

    pub fn into_response(self) -> Response {
        #[derive(Serialize)]
        struct Complaint {
            message: String,
        }
        with_status(self.0, json(&Complaint { message: self.1 }))
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::internal(error)
    }
}

pub(super) fn with_status(status: StatusCode, mut response: Response) -> Response {
    *response.status_mut() = status;
    response
}

fn typed(content_type: &'static str, body: Body) -> Response {
    let mut response = Response::new(body);
    response.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(content_type));
    response
}

pub(super) fn bytes(content_type: &'static str, body: impl Into<Bytes>) -> Response {
    typed(content_type, Body::new(Full::new(body.into()).map_err(io::Error::other)))
}

pub(super) fn empty(status: StatusCode) -> Response {
    with_status(status, Response::default())
}

pub(super) fn json_line(value: &impl Serialize) -> Bytes {
    (serde_json::to_string(value).expect("our types have string keys") + "\n").into()
}

pub(super) fn json(value: &impl Serialize) -> Response {
    bytes(JSON, json_line(value))
}

#[derive(Clone, Copy)]
pub(super) enum Channel {
    Stdout = 1,
    Stderr = 2,
}

/// How output travels: as a terminal shows it, or in frames that name their channel.
#[derive(Clone, Copy)]
pub(super) struct Framing {
    pub tty: bool,
}

impl Framing {
    pub fn content_type(self) -> &'static str {
        if self.tty {
            "application/vnd.docker.raw-stream"
        } else {
            "application/vnd.docker.multiplexed-stream"
        }
    }

    pub fn append(self, wire: &mut Vec<u8>, channel: Channel, output: &[u8]) {
        if self.tty {
            for &byte in output {
                wire.extend((byte == b'\n').then_some(b'\r').into_iter().chain([byte]));
            }
        } else if !output.is_empty() {
            wire.extend([channel as u8, 0, 0, 0]);
            wire.extend((output.len() as u32).to_be_bytes());
            wire.extend(output);
        }
    }
}

/// Asks to be told when the caller has read the answer that hands its connection over.
pub(super) struct Handover {
    pub needs_time: bool,
    pub done: oneshot::Sender<()>,
}

/// The other end of a connection.
#[derive(Clone)]
pub(super) struct Caller {
    pub has_left: watch::Receiver<bool>,
    pub handovers: mpsc::UnboundedSender<Handover>,
}

pub(super) struct DockerRequest {
    pub machine: Arc<Machine>,
    pub request: Request<Incoming>,
    /// The version that the path began with.
    pub version: Option<String>,
    /// Decoded, and without the version.
    pub path: String,
    /// What stands for `{id}` in the route.
    pub subject: String,
    pub caller: Caller,
    is_read: bool,
}

impl DockerRequest {
    pub fn new(machine: &Arc<Machine>, request: Request<Incoming>, caller: Caller) -> Self {
        let whole = percent_encoding::percent_decode_str(request.uri().path()).decode_utf8_lossy();
        let versioned = whole.strip_prefix("/v").and_then(|rest| {
            let (version, path) = rest.split_at(rest.find('/')?);
            let is_number = version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            is_number.then(|| (Some(version.to_owned()), path.to_owned()))
        });
        let (version, path) = versioned.unwrap_or_else(|| (None, whole.into_owned()));
        let (machine, subject) = (machine.clone(), String::new());
        Self { machine, request, version, path, subject, caller, is_read: false }
    }

    pub fn method(&self) -> &Method {
        self.request.method()
    }

    /// An empty parameter counts as absent.
    pub fn query(&self, name: &str) -> Option<String> {
        let mut pairs = form_urlencoded::parse(self.request.uri().query()?.as_bytes());
        let (_, value) = pairs.find(|(key, _)| key == name)?;
        (!value.is_empty()).then(|| value.into_owned())
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        let value = self.query(name)?.trim().to_ascii_lowercase();
        Some(!["0", "no", "false", "none"].contains(&value.as_str()))
    }

    pub fn is_set(&self, name: &str) -> bool {
        self.flag(name).unwrap_or(false)
    }

    /// Seconds since 1970, with or without a fraction. Zero counts as absent.
    pub fn time(&self, name: &str) -> Result<Option<Timestamp>, Refusal> {
        let Some(text) = self.query(name) else { return Ok(None) };
        let time = format!("{text}s").parse::<SignedDuration>().and_then(Timestamp::from_duration);
        let time = time.map_err(|_| {
            Refusal::bad_request(format!("invalid value for {name:?}: {text:?} is not a Unix time"))
        })?;
        Ok(Some(time).filter(|time| !time.is_zero()))
    }

    /// `None` if the body is larger.
    pub async fn bytes(&mut self, at_most: usize) -> Result<Option<Bytes>, Refusal> {
        if self.request.body().size_hint().lower() > at_most as u64 {
            return Ok(None);
        }
        match Limited::new(self.request.body_mut(), at_most).collect().await {
            Ok(body) => {
                self.is_read = true;
                Ok(Some(body.to_bytes()))
            }
            Err(error) if error.is::<LengthLimitError>() => Ok(None),
            Err(error) => Err(Refusal::bad_request(format!("cannot read the body: {error}"))),
        }
    }

    pub async fn body<T: DeserializeOwned>(&mut self) -> Result<T, Refusal> {
        let body = self.bytes(MAX_BODY_BYTES).await?;
        let body = body.ok_or_else(|| Refusal::bad_request("the body is larger than 1 MiB"))?;
        serde_json::from_slice(&body)
            .map_err(|error| Refusal::bad_request(format!("invalid JSON: {error}")))
    }

    /// The caller may still be sending its body.
    pub fn is_in_mid_upload(&self) -> bool {
        !self.is_read && !self.request.body().is_end_stream()
    }

    /// By name, or by the start of its id.
    pub fn container_called(&self, wanted: &str) -> Result<Arc<Container>, Refusal> {
        let wanted = wanted.trim_start_matches('/');
        let mut by_id =
            self.machine.containers().into_iter().filter(|it| it.id.starts_with(wanted));
        let only = by_id.next().filter(|_| !wanted.is_empty() && by_id.next().is_none());
        let found = self.machine.named(wanted).or(only);
        found.ok_or_else(|| Refusal::not_found(format!("No such container: {wanted}")))
    }

    /// The one that the path names.
    pub fn container(&self) -> Result<Arc<Container>, Refusal> {
        self.container_called(&self.subject)
    }

    /// An answer that goes on for as long as `produce` runs and the caller stays.
    pub fn stream<F>(
        &self,
        content_type: &'static str,
        produce: impl FnOnce(Arc<Machine>, mpsc::Sender<Bytes>) -> F,
    ) -> Response
    where
        F: Future<Output = Option<()>> + Send + 'static,
    {
        let (sender, mut pieces) = mpsc::channel(4);
        let (work, mut caller_left) =
            (produce(self.machine.clone(), sender), self.caller.has_left.clone());
        self.machine.process.spawn(async move {
            tokio::select! {
                biased;
                _ = work => {}
                _ = caller_left.wait_for(|left| *left) => {}
            }
        });
        let frames = stream::poll_fn(move |context| {
            pieces.poll_recv(context).map(|piece| piece.map(|piece| Ok(Frame::data(piece))))
        });
        typed(content_type, Body::new(StreamBody::new(frames)))
    }
}
