//! `/ws`: the upgrade.

mod journal;
mod session;

use crate::api::call::{ApiRequest, Response};
use base64::{Engine, engine::general_purpose::STANDARD};
use hyper::header::{self, HeaderName, HeaderValue};
use hyper_util::rt::TokioIo;
use runtime::http::{Request, StatusCode};
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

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
    call.server.process.spawn(async move {
        if let Ok(stream) = upgrade.await {
            tokio::select! {
                () = session::run(&server, TokioIo::new(stream), chat) => {}
                () = server.signals.api_closed.notified() => {}
            }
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
