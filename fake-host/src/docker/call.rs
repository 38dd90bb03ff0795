//! One call to the daemon, and the forms that its answer takes.

use crate::{machine::Machine, project::Container};
use bytes::Bytes;
use futures_util::stream;
use http_body_util::{BodyExt, Full, Limited, StreamBody, combinators::UnsyncBoxBody};
use hyper::{
    Method, Request, StatusCode,
    body::{Frame, Incoming},
    header::{self, HeaderValue},
};
use jiff::{SignedDuration, Timestamp};
use serde::{Serialize, de::DeserializeOwned};
use std::{io, sync::Arc};
use tokio::sync::{mpsc, watch};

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

pub(super) struct DockerRequest {
    pub machine: Arc<Machine>,
    pub request: Request<Incoming>,
    /// The version that the path began with.
    pub version: Option<String>,
    /// Decoded, and without the version.
    pub path: String,
    /// What stands for `{id}` in the route.
    pub subject: String,
    pub caller_left: watch::Receiver<bool>,
}

impl DockerRequest {
    pub fn new(
        machine: &Arc<Machine>,
        request: Request<Incoming>,
        caller_left: watch::Receiver<bool>,
    ) -> Self {
        let whole = percent_encoding::percent_decode_str(request.uri().path()).decode_utf8_lossy();
        let versioned = whole.strip_prefix("/v").and_then(|rest| {
            let (version, path) = rest.split_at(rest.find('/')?);
            let is_number = version.bytes().all(|byte| byte.is_ascii_digit() || byte == b'.');
            is_number.then(|| (Some(version.to_owned()), path.to_owned()))
        });
        let (version, path) = versioned.unwrap_or_else(|| (None, whole.into_owned()));
        let (machine, subject) = (machine.clone(), String::new());
        Self { machine, request, version, path, subject, caller_left }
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

    pub async fn body<T: DeserializeOwned>(&mut self) -> Result<T, Refusal> {
        let body = Limited::new(self.request.body_mut(), MAX_BODY_BYTES).collect().await;
        let body = body.map_err(|error| {
            Refusal::bad_request(format!("cannot read a body of at most 1 MiB: {error}"))
        })?;
        serde_json::from_slice(&body.to_bytes())
            .map_err(|error| Refusal::bad_request(format!("invalid JSON: {error}")))
    }

    /// The place among the machine's containers of the container that the path names, by name or by the start of its id.
    pub fn container_index(&self) -> Result<usize, Refusal> {
        let (containers, wanted) = (&self.machine.containers, self.subject.trim_start_matches('/'));
        let named = containers.iter().position(|container| container.name == wanted);
        let mut by_id = (0..containers.len()).filter(|&at| containers[at].id.starts_with(wanted));
        let only = by_id.next().filter(|_| !wanted.is_empty() && by_id.next().is_none());
        named
            .or(only)
            .ok_or_else(|| Refusal(StatusCode::NOT_FOUND, format!("No such container: {wanted}")))
    }

    pub fn container(&self) -> Result<&Container, Refusal> {
        Ok(&self.machine.containers[self.container_index()?])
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
            (produce(self.machine.clone(), sender), self.caller_left.clone());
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
