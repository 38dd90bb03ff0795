//! `/ws`: the upgrade.

mod journal;
mod session;
mod transport;

use crate::{
    api::call::{ApiRequest, Response},
    server::Server,
    ws_faults::Incident,
};
use base64::{Engine, engine::general_purpose::STANDARD};
use hyper::{
    header::{self, HeaderName, HeaderValue},
    upgrade::Upgraded,
};
use hyper_util::rt::TokioIo;
use runtime::http::{Request, StatusCode, linger};
use tokio::sync::broadcast;
use tungstenite::handshake::derive_accept_key;

pub fn is_upgrade(request: &Request) -> bool {
    let lists = |name: HeaderName, token: &str| {
        let value = request.last_header(name).and_then(|value| value.to_str().ok());
        value.is_some_and(|value| {
            value.split(',').any(|part| part.trim().eq_ignore_ascii_case(token))
        })
    };
    lists(header::CONNECTION, "upgrade") && lists(header::UPGRADE, "websocket")
}

pub fn accept(call: &mut ApiRequest) -> Response {
    let request = &mut call.request;
    let upgrade = request.upgrade.take();
    let is_current =
        request.last_header(header::SEC_WEBSOCKET_VERSION).is_some_and(|version| version == "13");
    let key = request.last_header(header::SEC_WEBSOCKET_KEY);
    let key = key.filter(|key| is_current && STANDARD.decode(key).is_ok_and(|key| key.len() == 16));
    let proof = key.and_then(|key| HeaderValue::try_from(derive_accept_key(key.as_bytes())).ok());
    let (Some(upgrade), Some(proof)) = (upgrade, proof) else {
        // The real handler swallows the listener's refusal, and the untouched response goes out.
        return Response::empty(StatusCode::OK);
    };
    let server = call.server.clone();
    // Subscribed now, so that nothing said right after the 101 is missed.
    let chat = server.environment.api_key.is_none().then(|| server.signals.chat.subscribe());
    let incidents = [(); 2].map(|()| server.ws_faults.incidents.subscribe());
    call.server.process.spawn(async move {
        if let Ok(stream) = upgrade.await {
            serve(&server, TokioIo::new(stream), chat, incidents).await;
        }
    });
    let mut response = Response::empty(StatusCode::SWITCHING_PROTOCOLS);
    if request.last_header(header::SEC_WEBSOCKET_PROTOCOL).is_some_and(|offer| !offer.is_empty()) {
        response = response.header(header::SEC_WEBSOCKET_PROTOCOL, HeaderValue::from_static(""));
    }
    response
        .header(header::CONNECTION, HeaderValue::from_static("Upgrade"))
        .header(header::UPGRADE, HeaderValue::from_static("websocket"))
        .header(header::SEC_WEBSOCKET_ACCEPT, proof)
}

async fn serve(
    server: &Server,
    mut stream: TokioIo<Upgraded>,
    chat: Option<session::Chat>,
    [drops, frames]: [broadcast::Receiver<Incident>; 2],
) {
    let (reading, writing) = tokio::io::split(&mut stream);
    let (outbox, under_way) = transport::channel();
    let converse = async move {
        tokio::select! {
            biased;
            () = outbox.interject(&server.process, frames) => true,
            () = session::run(server, reading, &outbox, chat) => false,
        }
    };
    let deliver = under_way.deliver(writing, server.ws_faults.way.subscribe());
    let was_closed = tokio::select! {
        biased;
        () = server.signals.api_closed.notified() => false,
        () = transport::dropped(&server.process, drops) => false,
        (was_closed, _) = async { tokio::join!(converse, deliver) } => was_closed,
    };
    // The caller's own close frame must not meet a reset.
    if was_closed {
        Box::pin(linger(stream)).await;
    }
}
