//! One HTTP connection to a fake: limits, dialect, handler, journal.

use super::reply_body::ReplyBody;
use crate::{
    Clock, Container, Gated, PortRole, Shared, cite,
    http::{
        Dialect, Exchange, Handler, MAX_BODY_BYTES, MAX_HEADER_BYTES, Reply, Request, Screening,
        header_case, linger,
    },
    journal::{Entry, Input},
    wire::{Ending, RequestFault},
};
use bytes::Bytes;
use futures_util::{StreamExt, stream::FuturesUnordered};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::{
    StatusCode, Version,
    body::{Body, Incoming},
    header,
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use observations::FAKE_HEADER;
use parking_lot::Mutex;
use std::{
    io,
    net::SocketAddr,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};
use tokio::net::TcpStream;

/// For each fake. A caller past it is hung up on.
const MAX_CONNECTIONS: usize = 16_384;

#[derive(Default)]
struct Progress {
    answered: u32,
    /// `None` while a handler runs.
    idle_since: Option<Duration>,
}

struct Connection {
    container: Arc<Container>,
    clock: Clock,
    dialect: &'static dyn Dialect,
    peer: SocketAddr,
    port: u16,
    progress: Mutex<Progress>,
    ends_by_reset: AtomicBool,
    left_a_body_unread: AtomicBool,
}

pub(crate) fn take_connection(
    container: &Arc<Container>,
    clock: &Clock,
    dialect: &'static dyn Dialect,
    stream: TcpStream,
    peer: SocketAddr,
) {
    let connections = container.connections.lock().clone();
    if connections.len() >= MAX_CONNECTIONS {
        return;
    }
    let stream = TokioIo::new(Gated::new(stream, container.gate.clone(), None));
    let progress = Mutex::new(Progress { answered: 0, idle_since: Some(clock.now()) });
    let connection = Connection {
        container: container.clone(),
        clock: clock.clone(),
        dialect,
        peer,
        port: container.address(PortRole::Api).map_or(0, |address| address.port()),
        progress,
        ends_by_reset: false.into(),
        left_a_body_unread: false.into(),
    };
    connections.spawn(async move {
        let mut serving = http1::Builder::new()
            // Without it, hyper cancels the handler of a caller that has left.
            .half_close(true)
            .title_case_headers(true)
            .auto_date_header(false)
            .max_header_size(MAX_HEADER_BYTES)
            .serve_connection(stream, service_fn(|request| connection.answer(request)))
            .with_upgrades();
        // In this set it has a waker of its own, and so is not polled at each request.
        let mut idle = FuturesUnordered::from_iter([connection.idled_out()]);
        let head_too_large = tokio::select! {
            biased;
            served = &mut serving => served.is_err_and(|error| error.is_parse_too_large()),
            _ = idle.next() => false,
        };
        drop(idle);
        let Some(stream) = serving.into_parts().map(|parts| parts.io.into_inner()) else { return };
        if connection.ends_by_reset.load(Relaxed) {
            socket2::SockRef::from(stream.get_ref()).set_linger(Some(Duration::ZERO)).ok();
        } else if head_too_large || connection.left_a_body_unread.load(Relaxed) {
            Box::pin(linger(stream)).await;
        }
    });
}

impl Connection {
    /// One timer for the connection's life, rather than one for each request.
    async fn idled_out(&self) {
        loop {
            let now = self.clock.now();
            let Progress { answered, idle_since } = *self.progress.lock();
            let deadline = idle_since.unwrap_or(now) + self.dialect.idle_limit(answered);
            if deadline <= now {
                return;
            }
            self.clock.sleep_until(deadline.min(now + self.dialect.idle_limit(answered + 1))).await;
        }
    }

    async fn answer(
        &self,
        request: hyper::Request<Incoming>,
    ) -> io::Result<hyper::Response<ReplyBody>> {
        let shared = &self.container.shared;
        let (mut head, body) = request.into_parts();
        let announced = body.size_hint().lower() as usize;
        let body = read_body(body).await?;
        let is_too_large = body.is_none();
        let at = shared.clock.now();
        self.progress.lock().idle_since = None;
        let request = Request {
            path: self.dialect.normalise_path(head.uri.path()),
            upgrade: head.extensions.remove(),
            method: head.method,
            version: head.version,
            uri: head.uri,
            headers: head.headers,
            body: body.unwrap_or_default(),
            peer: self.peer,
            port: self.port,
        };
        let mut entry = Entry::new(self.container.service(), at, input_of(&request));
        let profiled = (shared.profile.has_changes() && self.dialect.follows_the_profile())
            .then(|| format!("{} {}", request.method, request.path));
        let patchable = shared.stubs.any().then(|| (request.method.clone(), request.path.clone()));
        // A look at a few names is cheaper than hashing one.
        let asked_if_fake = request.headers.keys().any(|name| name.as_str() == FAKE_HEADER);
        let (version, is_head) = (request.version, request.method == hyper::Method::HEAD);
        let keep_alive = !is_too_large && wants_keep_alive(&request);

        let fault = self.container.fault_for(&request.path);
        let mut reply = match &fault {
            _ if is_too_large => {
                self.left_a_body_unread.store(true, Relaxed);
                entry.note_unread_body(announced.max(MAX_BODY_BYTES + 1));
                too_large()
            }
            None => self.dispatch(request).await?,
            Some(fault) => match Box::pin(self.dispatch_with_fault(request, fault)).await {
                Ok(reply) => reply,
                Err(hung_up) => {
                    entry.cites = fault.cites.as_slice().into();
                    entry.took = shared.clock.now() - at;
                    shared.journal.push(entry);
                    return Err(hung_up);
                }
            },
        };

        // A reply that `bandwidth` draws out is not idleness.
        let rate = fault.as_ref().and_then(|fault| fault.bytes_per_second);
        let sending = rate.map_or(0, |rate| (reply.body.len() as u64).div_ceil(rate));
        let ended = self.clock.moment();
        let number = {
            let mut progress = self.progress.lock();
            *progress = Progress {
                answered: progress.answered.saturating_add(1),
                idle_since: Some(self.clock.at(ended) + Duration::from_secs(sending)),
            };
            progress.answered
        };
        self.dialect.finish(
            &Exchange { version, is_head, keep_alive, number, now: self.clock.wall_at(ended) },
            &mut reply,
        );
        if let Some(request) = profiled.filter(|_| !reply.stubbed) {
            let handler = self.container.handler.lock().clone();
            let computed = |name: &str| handler.as_ref()?.computed_field(name);
            shared.profile.rewrite(self.container.service(), &request, &mut reply, &computed);
        }
        if let Some((method, path)) = patchable.filter(|_| !reply.stubbed) {
            shared.stubs.patch(self.container.service(), method.as_str(), &path, &mut reply);
        }
        if asked_if_fake {
            shared.admit_being_fake(&mut reply.headers);
        }
        let Reply { status, headers, body, chunked, cites, journaled, key, stubbed } = reply;
        if journaled {
            (entry.status, entry.took) = (status.as_u16(), shared.clock.at(ended) - at);
            (entry.key, entry.stubbed) = (key, stubbed);
            // The answer is the test's own, and no evidence speaks for it.
            if !stubbed {
                entry.cites = cites;
            }
            entry.set_answer(&body);
            shared.journal.push(entry);
        }
        let mut response = hyper::Response::new(ReplyBody::new(body, chunked, fault.as_deref()));
        if header_case::is_needed(status, &headers) {
            *response.extensions_mut() = Box::pin(header_case::extensions()).await;
        }
        (*response.status_mut(), *response.headers_mut()) = (status, headers);
        Ok(response)
    }

    async fn dispatch_with_fault(
        &self,
        request: Request,
        fault: &RequestFault,
    ) -> io::Result<Reply> {
        if !fault.delay.is_zero() {
            tokio::time::sleep(fault.delay).await;
        }
        let reply = match fault.ending {
            Some(ending @ (Ending::Reset | Ending::Empty)) => {
                self.ends_by_reset.store(ending == Ending::Reset, Relaxed);
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            Some(Ending::Status(status)) => {
                Reply::new(status).body("text/html", format!("<h1>{status}</h1>"))
            }
            Some(Ending::Cut(_)) | None => self.dispatch(request).await?,
        };
        Ok(fault.cites.iter().copied().fold(reply, Reply::cite))
    }

    fn stub_for(&self, request: &Request, handler: &dyn Handler) -> Option<Reply> {
        let stubs = Some(&self.container.shared.stubs).filter(|stubs| stubs.any())?;
        let dress = |reply| handler.dress_stub(request, reply);
        stubs.replacement(self.container.service(), request.method.as_str(), &request.path, dress)
    }

    async fn dispatch(&self, request: Request) -> io::Result<Reply> {
        let handler =
            self.container.handler.lock().clone().ok_or(io::ErrorKind::ConnectionAborted)?;
        Ok(match self.dialect.screen(&request) {
            Screening::Pass => match self.stub_for(&request, &*handler) {
                Some(reply) => reply,
                None => handler.handle(request).await,
            },
            Screening::Refuse(reply) => reply,
            Screening::HangUp(cites) => {
                let Shared { clock, journal, .. } = &*self.container.shared;
                let mut entry =
                    Entry::new(self.container.service(), clock.now(), input_of(&request));
                entry.cites.push(cites);
                journal.push(entry);
                return Err(io::ErrorKind::ConnectionAborted.into());
            }
            Screening::RefuseButRun(reply) => {
                let work = handler.handle(request);
                self.container.connections.lock().clone().spawn(async move { drop(work.await) });
                // Lets instant work finish first, so that the caller's next request sees it.
                tokio::task::yield_now().await;
                reply
            }
        })
    }
}

fn input_of(request: &Request) -> Input<'_> {
    Input {
        method: request.method.as_str(),
        path: &request.path,
        query: request.uri.query().unwrap_or_default(),
        headers: Some(&request.headers),
        body: &request.body,
    }
}

fn too_large() -> Reply {
    let text = format!("A fake takes a body of at most {} MiB.\n", MAX_BODY_BYTES >> 20);
    Reply::new(StatusCode::PAYLOAD_TOO_LARGE).body("text/plain", text).cite(cite!("kit.body-limit"))
}

/// `None` if it is over the limit.
async fn read_body(body: Incoming) -> io::Result<Option<Bytes>> {
    if body.is_end_stream() {
        return Ok(Some(Bytes::new()));
    }
    if body.size_hint().lower() > MAX_BODY_BYTES as u64 {
        return Ok(None);
    }
    match Box::pin(Limited::new(body, MAX_BODY_BYTES).collect()).await {
        Ok(body) => Ok(Some(body.to_bytes())),
        Err(error) if error.is::<LengthLimitError>() => Ok(None),
        Err(error) => Err(io::Error::other(error)),
    }
}

fn wants_keep_alive(request: &Request) -> bool {
    let says = |token: &str| {
        let value = request.last_header(header::CONNECTION).and_then(|value| value.to_str().ok());
        value.is_some_and(|value| {
            value.split(',').any(|part| part.trim().eq_ignore_ascii_case(token))
        })
    };
    if request.version == Version::HTTP_10 { says("keep-alive") } else { !says("close") }
}
