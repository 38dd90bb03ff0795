//! The test client's HTTP API.

mod actions;
mod call;
mod chat;
mod diagnostics;
mod explorer;
mod menus;
mod routes;
mod screenshots;
mod status;
mod steam_lobby;
mod waits;

pub use routes::docs;

use crate::{client::Client, log::log};
use call::{ClientRequest, json_with};
use dotnet::{
    ListenerRequest, REQUEST_ID,
    system_text_json::{Escaping, compact},
};
use header::HeaderValue;
use runtime::{
    cite,
    http::{BoxFuture, Handler, HeaderMap, Method, Reply, Request, StatusCode, header},
};
use serde::Serialize;
use serde_json::json;
use std::sync::Arc;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Served<'a> {
    ts: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    request_id: Option<&'a str>,
    service: &'static str,
    event: &'static str,
    data: serde_json::Value,
}

impl Handler for Client {
    fn dress_stub(&self, request: &Request, mut reply: Reply) -> Reply {
        reply.headers.extend(request.echoed_id().map(|id| (REQUEST_ID, id)));
        reply.header(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"))
    }

    fn handle(self: Arc<Self>, request: Request) -> BoxFuture<'static, Reply> {
        Box::pin(async move {
            let began = self.process.clock().now();
            let method = request.method.clone();
            let path = request.path.trim_start_matches('/').to_owned();
            let request_id = request.echoed_id();
            let was_refused = matches!(method, Method::POST | Method::PUT)
                && !request.headers.contains_key(header::CONTENT_LENGTH)
                && !request.headers.contains_key(header::TRANSFER_ENCODING);

            let mut reply = self.dispatch(request, &path).await;

            if was_refused {
                self.errors.lock().note_unobserved();
            }
            if !path.eq_ignore_ascii_case("chat/history") {
                let clock = self.process.clock();
                let served = Served {
                    ts: format!("{:.7}", clock.wall()),
                    request_id: request_id.as_ref().and_then(|id| id.to_str().ok()),
                    service: "test-client",
                    event: "http_served",
                    data: json!({
                        "method": method.as_str(),
                        "path": format!("/{path}"),
                        "status": reply.status.as_u16(),
                        "durationMs": (clock.now() - began).as_millis(),
                    }),
                };
                let line = format!("SDVD_EVENT {}", compact(&served, Escaping::Default));
                self.process.log(self.process.shared().secrets.mask(&line));
            }
            if let Some(id) = request_id {
                let later =
                    std::mem::replace(&mut reply.headers, HeaderMap::from_iter([(REQUEST_ID, id)]));
                reply.headers.extend(later);
                reply = reply.cite(cite!("client.request-id"));
            }
            reply.header(header::ACCESS_CONTROL_ALLOW_ORIGIN, HeaderValue::from_static("*"))
        })
    }
}

impl Client {
    async fn dispatch(self: &Arc<Self>, request: Request, path: &str) -> Reply {
        let method = request.method.clone();
        let Some(route) = routes::find(self.process.env(), method.as_str(), path) else {
            let body = json!({ "error": "Not found", "path": path });
            return json_with(StatusCode::NOT_FOUND, &body).cite(cite!("client.not-found"));
        };
        let answer = (route.answer)(ClientRequest { client: self.clone(), request }).await;
        let mut reply = answer.unwrap_or_else(|error| {
            // An error about a body can quote it, and a chat line may hold a password.
            let logged = if path == "chat/send" { "the message was not sent" } else { &error };
            log(&self.process, "ERROR", &format!("Error handling {method} /{path}: {logged}"));
            json_with(StatusCode::INTERNAL_SERVER_ERROR, &json!({ "error": error }))
                .cite(cite!("client.exception-is-500"))
        });
        if self.thread.is_stalled() {
            reply = reply.cite(cite!("client.stalled"));
        }
        reply.cite(route.cites)
    }
}
