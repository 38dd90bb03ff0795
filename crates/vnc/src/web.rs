//! The nginx in front of the VNC server: noVNC's files, and the upgrade at `/websockify`.

use crate::{display::Display, link::Link, session};
use bytes::Bytes;
use http_body_util::Full;
use hyper::{
    Method, Request, StatusCode,
    body::Incoming,
    header::{self, HeaderValue},
    server::conn::http1,
    service::service_fn,
};
use hyper_util::rt::TokioIo;
use runtime::{Gated, cite, http::MAX_HEADER_BYTES};
use std::{
    convert::Infallible,
    fs,
    future::ready,
    path::{Component, Path},
    sync::Arc,
};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

type Response = hyper::Response<Full<Bytes>>;

/// Where Debian's package puts it.
const NOVNC_FOLDER: &str = "/usr/share/novnc";
/// The real page connects by itself.
const CONNECTING_HEAD: &str =
    r#"<head><script>location.hash ||= "autoconnect=1&resize=scale"</script>"#;
const WITHOUT_NOVNC: &str = "<!DOCTYPE html><meta charset=utf-8><title>noVNC is missing</title>
<p>This page needs noVNC. Install Debian's package <code>novnc</code>, or set <code>FAKE_NOVNC</code> to a folder that holds it.
<p>A viewer of your own can connect to the WebSocket at <code>/websockify</code>.";

pub async fn serve(display: Arc<Display>, stream: Gated) {
    let service = service_fn(|request| {
        let mut response = answer(&display, request);
        response.headers_mut().insert(header::SERVER, HeaderValue::from_static("nginx"));
        ready(Ok::<_, Infallible>(response))
    });
    let serving = http1::Builder::new()
        .title_case_headers(true)
        .max_header_size(MAX_HEADER_BYTES)
        .serve_connection(TokioIo::new(stream), service);
    serving.with_upgrades().await.ok();
}

fn answer(display: &Arc<Display>, request: Request<Incoming>) -> Response {
    let path = request.uri().path();
    if path.ends_with("/websockify") {
        return upgrade(display, request).unwrap_or_else(|| refusal(StatusCode::BAD_REQUEST));
    }
    if !matches!(*request.method(), Method::GET | Method::HEAD) {
        return refusal(StatusCode::METHOD_NOT_ALLOWED);
    }
    let folder = Path::new(display.process.env().get("FAKE_NOVNC").unwrap_or(NOVNC_FOLDER));
    if matches!(path, "/" | "/index.html") {
        let page = fs::read_to_string(folder.join("vnc.html"));
        let page =
            page.map_or(WITHOUT_NOVNC.into(), |it| it.replacen("<head>", CONNECTING_HEAD, 1));
        return file("text/html", page.into());
    }
    let name = Path::new(path.trim_start_matches('/'));
    if !name.components().all(|part| matches!(part, Component::Normal(_))) {
        return refusal(StatusCode::BAD_REQUEST);
    }
    match fs::read(folder.join(name)) {
        Ok(contents) => file(content_type(name), contents),
        Err(_) => refusal(StatusCode::NOT_FOUND),
    }
}

fn upgrade(display: &Arc<Display>, request: Request<Incoming>) -> Option<Response> {
    let proof = derive_accept_key(request.headers().get(header::SEC_WEBSOCKET_KEY)?.as_bytes());
    let mut response = hyper::Response::builder()
        .status(StatusCode::SWITCHING_PROTOCOLS)
        .header(header::CONNECTION, "upgrade")
        .header(header::SEC_WEBSOCKET_ACCEPT, proof)
        .header(header::UPGRADE, "websocket");
    let journal = |status| {
        display.process.journal("GET", "/websockify", status, [cite!("vnc.websockify")]);
    };
    match request.headers().get(header::SEC_WEBSOCKET_PROTOCOL).map(HeaderValue::to_str) {
        // The real one refuses this too, but it is what Debian's noVNC sends.
        None => {}
        Some(Ok(offer)) if offer.contains("binary") => {
            response = response.header(header::SEC_WEBSOCKET_PROTOCOL, "binary");
        }
        Some(_) => {
            journal(StatusCode::BAD_REQUEST.as_u16());
            return None;
        }
    }
    journal(StatusCode::SWITCHING_PROTOCOLS.as_u16());
    let viewed = display.clone();
    display.process.spawn(async move {
        if let Ok(stream) = hyper::upgrade::on(request).await {
            session::run(&viewed, Link::over(stream).await).await;
        }
    });
    response.body(Full::default()).ok()
}

/// Browsers insist on these, and tell the other kinds by their contents.
fn content_type(name: &Path) -> &'static str {
    match name.extension().and_then(|ending| ending.to_str()) {
        Some("html") => "text/html",
        Some("css") => "text/css",
        Some("js") => "application/javascript",
        Some("json") => "application/json",
        Some("svg") => "image/svg+xml",
        _ => "application/octet-stream",
    }
}

fn file(content_type: &'static str, contents: Vec<u8>) -> Response {
    let mut response = Response::new(contents.into());
    response.headers_mut().extend([
        (header::CONTENT_TYPE, HeaderValue::from_static(content_type)),
        (header::CACHE_CONTROL, HeaderValue::from_static("no-cache")),
    ]);
    response
}

fn refusal(status: StatusCode) -> Response {
    let mut response =
        file("text/html", format!("<title>{status}</title><h1>{status}</h1>").into());
    *response.status_mut() = status;
    response
}
