//! What holds the API port until the mod takes it.

use crate::{
    api_key::{UNAUTHORIZED, bearer_token},
    builds::hooks::{BootGuard, Hooks, Phase},
};
use compact_str::CompactString;
use hyper::header::HeaderValue;
use parking_lot::Mutex;
use runtime::{
    Listening, Process, cite,
    http::{BoxFuture, Dialect, Exchange, Handler, Reply, Request, Screening, StatusCode, header},
};
use serde_json::json;
use std::{future::ready, sync::Arc, time::Duration};

const REQUEST_WAIT: Duration = Duration::from_secs(5);

pub struct BootResponder;

impl Hooks for BootResponder {
    fn boot_waits(&self, process: &Process, phase: Phase) -> Option<Box<dyn BootGuard>> {
        Some(Box::new(start(process, phase)?))
    }
}

fn word(phase: Phase) -> &'static str {
    match phase {
        Phase::Downloading => "downloading",
        Phase::Starting => "starting",
    }
}

/// The port is free again once it has been dropped.
struct Responding {
    process: Process,
    responder: Arc<Responder>,
    listening: Option<Listening>,
}

/// `None` if the API is turned off.
fn start(process: &Process, phase: Phase) -> Option<Responding> {
    let env = process.env();
    let api_enabled = env.get("API_ENABLED").is_none_or(|value| value == "true");
    if !api_enabled {
        return None;
    }
    let responder = Arc::new(Responder {
        key: env.get("API_KEY").map(str::to_owned),
        phase: Mutex::new(phase),
    });
    let listening = process.serve_http(&Script, responder.clone());
    let listening = listening.inspect_err(|error| process.log(error.to_string())).ok();
    let port = env.get("API_PORT").unwrap_or("8080");
    process.log(format!("Phase responder serving /status on port {port} ({})", word(phase)));
    Some(Responding { process: process.clone(), responder, listening })
}

impl BootGuard for Responding {
    fn enter(&self, phase: Phase) {
        *self.responder.phase.lock() = phase;
    }
}

impl Drop for Responding {
    fn drop(&mut self) {
        if let Some(listening) = self.listening.take() {
            listening.close();
        }
        // After a restart, the callers are those of the next run.
        if self.process.is_running() {
            self.process.hang_up_on_http_callers();
        }
    }
}

struct Responder {
    key: Option<String>,
    phase: Mutex<Phase>,
}

impl Handler for Responder {
    fn handle(self: Arc<Self>, request: Request) -> BoxFuture<'static, Reply> {
        let phase = json!({ "isOnline": false, "phase": word(*self.phase.lock()) });
        let token = bearer_token(&request);
        let (status, body) = match &self.key {
            Some(key) if token != Some(key.as_bytes()) => {
                (StatusCode::UNAUTHORIZED, json!({ "error": UNAUTHORIZED }))
            }
            _ if request.path == "/status" => (StatusCode::OK, phase),
            _ => (StatusCode::SERVICE_UNAVAILABLE, phase),
        };
        let reply = Reply::new(status).body("application/json", body.to_string());
        Box::pin(ready(reply.cite(cite!("build-140.boot-responder"))))
    }
}

/// A shell script behind `nc`: one answer for each connection, and no headers but the framing.
struct Script;

impl Dialect for Script {
    fn idle_limit(&self, _answered: u32) -> Duration {
        REQUEST_WAIT
    }

    fn normalise_path(&self, path: &str) -> CompactString {
        path.into()
    }

    fn screen(&self, _request: &Request) -> Screening {
        Screening::Pass
    }

    fn finish(&self, _exchange: &Exchange, reply: &mut Reply) {
        reply.headers.insert(header::CONTENT_LENGTH, reply.body.len().into());
        reply.headers.insert(header::CONNECTION, HeaderValue::from_static("close"));
    }

    fn follows_the_profile(&self) -> bool {
        false
    }
}
