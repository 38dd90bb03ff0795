//! What a handler gets, and what it gives back.

use crate::{
    game::Game,
    json,
    server::{GAME_THREAD_WAIT, Server, Stalled},
};
use bytes::Bytes;
use dotnet::{ListenerRequest, parse_bool, parse_integer};
use hyper::header::{HeaderName, HeaderValue};
use runtime::{
    Cites, Key,
    http::{Request, StatusCode},
};
use serde::Serialize;
use std::{str::FromStr, sync::Arc, time::Duration};

pub const JSON: &str = "application/json";

/// `Stalled` becomes the usual 503.
pub type Answered = Result<Response, Stalled>;

pub struct ApiRequest {
    pub server: Arc<Server>,
    pub request: Request,
    /// What the farm cited while it worked for this call.
    pub cites: Vec<Cites>,
    /// `None` unless the API key was asked for.
    pub key: Option<Key>,
}

impl ApiRequest {
    /// `None` if it is missing or empty.
    pub fn text(&self, name: &str) -> Option<String> {
        self.request.query(name).filter(|value| !value.is_empty())
    }

    /// `None` if it is malformed, too.
    pub fn number<T: FromStr>(&self, name: &str) -> Option<T> {
        parse_integer(&self.text(name)?)
    }

    pub fn flag(&self, name: &str) -> Option<bool> {
        parse_bool(&self.text(name)?)
    }

    pub fn body(&self) -> Result<json::Object, json::Malformed> {
        json::Object::parse(&self.request.body_text())
    }

    pub async fn on_game_thread<T>(
        &mut self,
        work: impl FnOnce(&mut Game) -> T,
    ) -> Result<T, Stalled> {
        self.on_game_thread_within(GAME_THREAD_WAIT, work).await
    }

    pub async fn on_game_thread_within<T>(
        &mut self,
        limit: Duration,
        work: impl FnOnce(&mut Game) -> T,
    ) -> Result<T, Stalled> {
        let cites = &mut self.cites;
        let cited_work = |game: &mut Game| {
            game.cites.clear();
            let result = work(game);
            cites.append(&mut game.cites);
            result
        };
        self.server.on_game_thread(limit, cited_work).await
    }
}

pub struct Response {
    pub status: StatusCode,
    pub headers: Vec<(HeaderName, HeaderValue)>,
    /// With its type. Without one the answer is empty and chunked.
    pub body: Option<(&'static str, Bytes)>,
}

impl Response {
    pub fn empty(status: StatusCode) -> Self {
        Self { status, headers: Vec::new(), body: None }
    }

    pub fn ok(content_type: &'static str, body: Bytes) -> Self {
        Self { body: Some((content_type, body)), ..Self::empty(StatusCode::OK) }
    }

    pub fn json(value: &impl Serialize) -> Self {
        Self::ok(JSON, json::to_bytes(value))
    }

    pub fn error(status: StatusCode, error: &str) -> Self {
        Self::json(&serde_json::json!({ "error": error })).status(status)
    }

    #[must_use]
    pub fn status(self, status: StatusCode) -> Self {
        Self { status, ..self }
    }

    #[must_use]
    pub fn header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.headers.push((name, value));
        self
    }
}
