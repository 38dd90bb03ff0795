//! One connection to the daemon, over its socket or over SSH.

use super::{
    call::{Body, Caller, DockerRequest, Handover, Response},
    link::Link,
    routes,
    system::{API_VERSION, SERVER_HEADER},
};
use crate::machine::Machine;
use futures_util::{StreamExt, stream};
use http_body_util::{BodyExt, StreamBody};
use hyper::{
    body::{Body as _, Frame},
    header::{self, HeaderValue},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use runtime::{
    http::date_header,
    journal::{Entry, Input},
};
use std::{
    io,
    pin::pin,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};
use tokio::{
    io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, copy, duplex, split},
    sync::{mpsc, watch},
    time::timeout,
};

const BUFFER_BYTES: usize = 64 << 10;
/// How long a caller that was answered in mid-upload may pause before it is hung up on.
const LONGEST_PAUSE: Duration = Duration::from_secs(5);

/// Returns when the connection has ended, also if an exec took it over.
pub(crate) async fn serve(
    machine: &Arc<Machine>,
    input: impl AsyncRead,
    output: impl AsyncWrite,
    link: Link,
) {
    // A caller that has closed its side still gets its answer, but an endless one must end. hyper can do only
    // one of the two, so the bytes pass through here, where the end of the input is seen.
    let (near, far) = duplex(BUFFER_BYTES);
    let (answers, mut requests) = split(far);
    let ((input_ended, has_left), (handovers, handed)) =
        (watch::channel(false), mpsc::unbounded_channel());
    let (caller, in_mid_upload) = (Caller { has_left, handovers }, AtomicBool::new(false));
    let (mut input, mut output) = (pin!(input), pin!(output));
    let receive = async {
        copy(&mut input, &mut requests).await.ok();
        requests.shutdown().await.ok();
        input_ended.send_replace(true);
    };
    let answer = service_fn(|request| {
        answer(DockerRequest::new(machine, request, caller.clone()), &in_mid_upload)
    });
    let talk = async {
        let mut builder = http1::Builder::new();
        builder.half_close(true).title_case_headers(true).auto_date_header(false);
        builder.serve_connection(TokioIo::new(near), answer).with_upgrades().await.ok();
    };
    let receive_and_talk = async {
        tokio::join!(receive, talk);
        std::future::pending().await
    };
    tokio::select! {
        _ = send(answers, &mut output, link, handed) => {}
        () = receive_and_talk => {}
        () = machine.daemon.went_down.notified() => in_mid_upload.store(false, Relaxed),
    }
    if in_mid_upload.load(Relaxed) {
        // Many clients send all before they read, and would see only a broken pipe.
        let mut dropped = vec![0; BUFFER_BYTES];
        while let Ok(Ok(1..)) = timeout(LONGEST_PAUSE, input.read(&mut dropped)).await {}
    }
    output.shutdown().await.ok();
}

/// Passes the answers on, until there are no more or the caller has gone.
async fn send(
    mut answers: impl AsyncRead + Unpin,
    mut output: impl AsyncWrite + Unpin,
    link: Link,
    mut handovers: mpsc::UnboundedReceiver<Handover>,
) -> io::Result<()> {
    let mut piece = Vec::with_capacity(BUFFER_BYTES);
    loop {
        tokio::select! {
            // A handover comes after its answer, which is thus sent first.
            biased;
            length = answers.read_buf(&mut piece) => {
                if length? == 0 {
                    return Ok(());
                }
                output.write_all(&piece).await?;
                output.flush().await?;
                piece.clear();
            }
            Some(Handover { needs_time, done }) = handovers.recv() => {
                link.until_read(needs_time).await;
                done.send(()).ok();
            }
        }
    }
}

async fn answer(mut call: DockerRequest, in_mid_upload: &AtomicBool) -> io::Result<Response> {
    let machine = call.machine.clone();
    let asked_if_fake = call.request.headers().contains_key(observations::FAKE_HEADER);
    let mut entry = entry_of(&call);
    let (mut response, cites) = routes::answer(&mut call).await;
    let headers = response.headers_mut();
    headers.insert("api-version", HeaderValue::from_static(API_VERSION));
    headers.insert("docker-experimental", HeaderValue::from_static("false"));
    headers.insert("ostype", HeaderValue::from_static("linux"));
    headers.insert(header::SERVER, HeaderValue::from_static(SERVER_HEADER));
    headers.insert(header::DATE, date_header(machine.now()));
    if call.is_in_mid_upload() {
        in_mid_upload.store(true, Relaxed);
        headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }
    if asked_if_fake {
        machine.process.shared().admit_being_fake(headers);
    }
    let is_dropped =
        machine.daemon.dropped_calls.lock().as_ref().is_some_and(|part| call.path.contains(part));
    let shared = machine.process.shared();
    entry.status = if is_dropped { 0 } else { response.status().as_u16() };
    entry.took = shared.clock.now().saturating_sub(entry.at);
    entry.cites.extend(machine.with_flipped(cites));
    if !response.body().is_end_stream() {
        entry.note_unkept_answer(response.body().size_hint().lower() as usize);
    }
    shared.journal.push(entry);
    if is_dropped { cut_short(response) } else { Ok(response) }
}

/// Bodies stay out of the journal: a command, a variable or a file may hold any secret.
fn entry_of(call: &DockerRequest) -> Entry {
    let DockerRequest { machine, request, path, .. } = call;
    let (method, headers) = (request.method().as_str(), Some(request.headers()));
    let query = request.uri().query().unwrap_or_default();
    let mut entry = machine.process.entry(Input { method, path, query, headers, body: &[] });
    if !request.body().is_end_stream() {
        entry.note_unread_body(request.body().size_hint().lower() as usize);
    }
    entry
}

/// Sends the head and half of the body's first piece, or nothing if there is no body.
fn cut_short(mut response: Response) -> io::Result<Response> {
    let dropped = || io::Error::from(io::ErrorKind::ConnectionAborted);
    if response.body().is_end_stream() {
        return Err(dropped());
    }
    if let Some(length) = response.body().size_hint().exact() {
        response.headers_mut().insert(header::CONTENT_LENGTH, length.into());
    }
    Ok(response.map(|body| {
        let first = body.into_data_stream().take(1);
        let half =
            first.map(|piece| piece.map(|piece| Frame::data(piece.slice(..piece.len() / 2))));
        let end = stream::once(async move {
            // hyper flushes only while the body keeps it waiting.
            tokio::task::yield_now().await;
            Err(dropped())
        });
        Body::new(StreamBody::new(half.chain(end)))
    }))
}
