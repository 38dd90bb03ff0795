//! The HTTP API: from a request to its route, and from a handler's answer to the wire.

mod call;
mod diagnostics;
mod endpoint;
mod loading;
mod openapi;
mod reads;
mod routes;
mod test_routes;
mod waits;
mod websocket;
mod writes;

pub use routes::route_docs;

use crate::{
    api_key::{self, UNAUTHORIZED},
    builds,
    log::whole_ms,
    server::Server,
};
use call::{ApiRequest, Response};
use dotnet::{ListenerRequest, REQUEST_ID};
use endpoint::{Endpoint, Run};
use hyper::header::{HeaderName, HeaderValue};
use runtime::{
    Cites, Key, cite,
    http::{BoxFuture, Handler, Method, Reply, Request, Route, StatusCode, header},
};
use serde_json::json;
use std::{future::ready, sync::Arc, time::Duration};

const SNAPSHOT_AGE: HeaderName = HeaderName::from_static("x-snapshot-age-ms");
const JSON_TYPE: HeaderValue = HeaderValue::from_static(call::JSON);
const ANY_ORIGIN: HeaderValue = HeaderValue::from_static("*");
const PUBLIC_PATHS: [&str; 6] =
    ["/health", "/wait/health", "/stats", "/docs", openapi::PATH, "/diagnostics/state"];
const BLOCKED: &str = "Game thread is blocked (likely a day transition or save sync) and cannot process \
                       requests right now. Retry after a few seconds.";

/// What is fixed when a request arrives, however long its answer takes.
struct Arrival {
    at: Duration,
    /// `None` before the first snapshot.
    snapshot_age: Option<HeaderValue>,
}

impl Handler for Server {
    fn computed_field(&self, name: &str) -> Option<(serde_json::Value, Cites)> {
        builds::field(self, name)
    }

    fn dress_stub(&self, request: &Request, mut reply: Reply) -> Reply {
        let of_the_body = std::mem::take(&mut reply.headers);
        let snapshot_age = self.game().snapshot_age(self.clock().now());
        add_first_headers(&mut reply, request.echoed_id(), snapshot_age);
        reply.headers.extend(of_the_body);
        reply.header(header::ACCESS_CONTROL_ALLOW_ORIGIN, ANY_ORIGIN)
    }

    fn handle(self: Arc<Self>, request: Request) -> BoxFuture<'static, Reply> {
        let at = self.clock().now();
        let arrival = Arrival { at, snapshot_age: self.game().snapshot_age(at) };
        let mut call = ApiRequest { server: self, request, cites: Vec::new(), key: None };
        let (response, cites) = match find_route(&mut call) {
            Err(refusal) => *refusal,
            Ok(route) => match route.answer.run {
                Run::Now(answer) => (answer(&mut call), route.cites),
                Run::Later(answer) => {
                    return Box::pin(async move {
                        let response =
                            answer(&mut call).await.unwrap_or_else(|_| blocked(&mut call));
                        reply(&mut call, arrival, response, route.cites)
                    });
                }
            },
        };
        Box::pin(ready(reply(&mut call, arrival, response, cites)))
    }
}

/// The order of the checks is the real one, and shows in the answers.
fn find_route(call: &mut ApiRequest) -> Result<&'static Route<Endpoint>, Box<(Response, Cites)>> {
    let ApiRequest { server, request, key: shown, .. } = call;
    let path = request.path.as_str();
    let (profile, method) = (&server.process.shared().profile, request.method.as_str());
    let is_gone = profile.is_gone(runtime::Service::Server, method, path);
    let is_public = profile.is_public(runtime::Service::Server, method, path);
    if path == routes::WEBSOCKET.path && websocket::is_upgrade(request) && !is_gone {
        return Ok(&routes::WEBSOCKET);
    }
    if let Some(key) = &server.environment.api_key
        && !is_public.unwrap_or_else(|| PUBLIC_PATHS.contains(&path))
        && *shown.insert(api_key::judge(request, key)) != Key::Right
    {
        let challenge = HeaderValue::from_static("Bearer");
        let response = Response::error(StatusCode::UNAUTHORIZED, UNAUTHORIZED);
        return Err((
            response.header(header::WWW_AUTHENTICATE, challenge),
            cite!("server.api-key"),
        )
            .into());
    }
    let is_test_path = path.starts_with("/test/");
    let table = match (is_test_path, server.environment.test_mode) {
        _ if is_gone => &[],
        (false, _) => routes::ROUTES,
        (true, true) => test_routes::ROUTES,
        (true, false) => &[],
    };
    table.iter().find(|route| route.path == path && route.method == method).ok_or_else(|| {
        let not_found = || {
            Response::json(&json!({ "error": "Not found", "path": path }))
                .status(StatusCode::NOT_FOUND)
        };
        Box::new(match request.method {
            _ if is_test_path => (not_found(), cite!("server.test-gate")),
            Method::GET | Method::POST | Method::DELETE => {
                (not_found(), cite!("server.unknown-route"))
            }
            _ => (
                Response::error(StatusCode::METHOD_NOT_ALLOWED, "Method not allowed"),
                cite!("server.unknown-route"),
            ),
        })
    })
}

fn blocked(call: &mut ApiRequest) -> Response {
    call.cites.push(cite!("server.game-thread-timeout"));
    Response::json(&json!({ "error": BLOCKED, "retry": true }))
        .status(StatusCode::SERVICE_UNAVAILABLE)
}

fn add_first_headers(reply: &mut Reply, id: Option<HeaderValue>, age: Option<HeaderValue>) {
    if let Some(id) = id {
        reply.headers.append(REQUEST_ID, id);
    }
    if let Some(age) = age {
        reply.headers.append(SNAPSHOT_AGE, age);
    } else {
        reply.cites.push(cite!("server.before-first-tick"));
    }
}

/// It fills the reply in place, since each step of `Reply`'s builder would copy it.
fn reply(call: &mut ApiRequest, arrival: Arrival, response: Response, cites: Cites) -> Reply {
    let ApiRequest { server, request, cites: on_the_way, key } = call;
    let request_id = request.echoed_id();
    let mut reply = Reply::recycling(response.status, std::mem::take(&mut request.headers));
    reply.cites.push(cites);
    reply.cites.push(cite!("server.wire-format"));
    reply.cites.extend_from_slice(on_the_way);
    reply.key = *key;
    add_first_headers(&mut reply, request_id.clone(), arrival.snapshot_age);
    for (name, value) in response.headers {
        reply.headers.append(name, value);
    }
    match response.body {
        None => reply.chunked = response.status != StatusCode::SWITCHING_PROTOCOLS,
        Some((content_type, body)) => {
            reply.body = body;
            let is_json = content_type == call::JSON;
            let value = if is_json { JSON_TYPE } else { HeaderValue::from_static(content_type) };
            reply.headers.append(header::CONTENT_TYPE, value);
            if is_json {
                reply.headers.append(header::ACCESS_CONTROL_ALLOW_ORIGIN, ANY_ORIGIN);
            }
        }
    }
    if server.environment.test_mode {
        let served = json!({
            "method": request.method.as_str(),
            "path": request.path.as_str(),
            "status": response.status.as_u16(),
            "durationMs": whole_ms(server.clock().now() - arrival.at),
        });
        server.log.event_of_request(
            request_id.as_ref().and_then(|id| id.to_str().ok()),
            "http_served",
            served,
        );
    }
    reply
}
