//! The sidecar's HTTP API.

mod handlers;
mod invites;
mod kestrel;
mod request;

pub use kestrel::Kestrel;

use crate::{sidecar::Sidecar, steam::invites::Invites};
use dotnet::system_text_json::{Escaping, compact};
use handlers::Endpoint;
use request::SidecarRequest;
use runtime::{
    cite,
    http::{
        BoxFuture, Handler, Reply, Request, Route, RouteDoc, StatusCode,
        header::{ALLOW, HeaderName, HeaderValue},
    },
};
use serde::Serialize;
use std::sync::Arc;

const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

const LOBBY_UPDATE: runtime::Cites = cite!(
    "steam.lobby-update",
    "steam.lobby-any-id",
    "steam.account-parameter",
    "steam.login-on-demand",
    "steam.request-bodies"
);

static ROUTES: [Route<Endpoint>; 8] = [
    Route::new(
        "GET",
        "/health",
        "Which accounts are logged in. Always 200, and never logs in.",
        cite!("steam.health", "steam.background-reconnect"),
        Endpoint::Health,
    ),
    Route::new(
        "GET",
        "/steam/ready",
        "Logs in if need be, and fetches a ticket to prove it.",
        cite!(
            "steam.ready",
            "steam.account-parameter",
            "steam.login-on-demand",
            "steam.login-retries",
            "steam.ticket-cache"
        ),
        Endpoint::Ready,
    ),
    Route::new(
        "GET",
        "/steam/app-ticket",
        "An encrypted app ticket, cached for ten minutes.",
        cite!(
            "steam.app-ticket",
            "steam.account-parameter",
            "steam.login-on-demand",
            "steam.login-retries",
            "steam.ticket-cache"
        ),
        Endpoint::AppTicket,
    ),
    Route::new(
        "GET",
        "/steam/refresh-token",
        "The saved session's token, valid or not.",
        cite!("steam.refresh-token", "steam.account-parameter", "steam.session-file"),
        Endpoint::RefreshToken,
    ),
    Route::new(
        "POST",
        "/steam/lobby/create",
        "Creates a public lobby, which replaces the account's last.",
        cite!(
            "steam.lobby-create",
            "steam.account-parameter",
            "steam.login-on-demand",
            "steam.request-bodies"
        ),
        Endpoint::CreateLobby,
    ),
    Route::new(
        "POST",
        "/steam/lobby/set-data",
        "Sets a lobby's metadata, and makes it public.",
        LOBBY_UPDATE,
        Endpoint::SetLobbyData,
    ),
    Route::new(
        "POST",
        "/steam/lobby/set-privacy",
        "Sets who may see a lobby.",
        LOBBY_UPDATE,
        Endpoint::SetLobbyPrivacy,
    ),
    Route::new(
        "GET",
        "/steam/lobby/status",
        "The account's last lobby, and whether it is logged in.",
        cite!("steam.lobby-status", "steam.account-parameter"),
        Endpoint::LobbyStatus,
    ),
];

pub fn routes() -> Vec<RouteDoc> {
    ROUTES.iter().map(Route::doc).collect()
}

pub struct Api {
    pub sidecar: Arc<Sidecar>,
    pub invites: Arc<Invites>,
}

impl Handler for Api {
    fn handle(self: Arc<Self>, request: Request) -> BoxFuture<'static, Reply> {
        Box::pin(async move {
            if let Some(reply) = self.answer_for_steam(&request) {
                return reply;
            }
            let sent_id = request.headers.get(REQUEST_ID).filter(|id| !id.is_empty());
            // Kestrel throws at a header that it cannot send back.
            let Ok(id) = sent_id.map(HeaderValue::to_str).transpose() else {
                return Reply::new(StatusCode::INTERNAL_SERVER_ERROR)
                    .cite(cite!("steam.request-id"));
            };
            let reply =
                route(&SidecarRequest { sidecar: &self.sidecar, request: &request, id }).await;
            let unhandled =
                reply.status == StatusCode::INTERNAL_SERVER_ERROR && reply.body.is_empty();
            match sent_id.filter(|_| !unhandled) {
                Some(id) => reply.header(REQUEST_ID, id.clone()).cite(cite!("steam.request-id")),
                None => reply,
            }
        })
    }
}

async fn route(call: &SidecarRequest<'_>) -> Reply {
    let Request { path, method, .. } = call.request;
    let path = path.strip_suffix('/').unwrap_or(path);
    match ROUTES.iter().find(|route| route.path.eq_ignore_ascii_case(path)) {
        Some(route) if route.method.eq_ignore_ascii_case(method.as_str()) => {
            route.answer.answer(call).await.cite(route.cites)
        }
        Some(route) => Reply::new(StatusCode::METHOD_NOT_ALLOWED)
            .header(ALLOW, HeaderValue::from_static(route.method))
            .cite(cite!("steam.routing")),
        None => Reply::new(StatusCode::NOT_FOUND).cite(cite!("steam.routing")),
    }
}

fn json(status: StatusCode, body: impl Serialize) -> Reply {
    let reply = Reply::new(status)
        .body("application/json; charset=utf-8", compact(&body, Escaping::Relaxed));
    Reply { chunked: true, ..reply }
}

fn error(status: StatusCode, message: &str) -> Reply {
    json(status, serde_json::json!({ "error": message }))
}
