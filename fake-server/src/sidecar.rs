//! The mod's client of the steam-auth sidecar, with its timeouts and retries.

use crate::server::Server;
use bytes::Bytes;
use hyper::{Method, Request, StatusCode, header};
use observations::FAKE_HEADER;
use runtime::{Process, http};
use serde::{Deserialize, de::DeserializeOwned};
use serde_json::{Value, json};
use std::{net::SocketAddr, time::Duration};

const GET_TIMEOUT: Duration = Duration::from_secs(30);
const POST_TIMEOUT: Duration = Duration::from_secs(60);
const RETRY_DELAYS: [Duration; 3] =
    [Duration::from_secs(1), Duration::from_secs(2), Duration::from_secs(4)];
const TRANSIENT_STATUSES: [u16; 4] = [500, 502, 503, 504];
/// Steam's answer about a lobby that it does not know.
pub const LOST: &str = "NoMatch";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Health {
    pub status: String,
    pub logged_in: bool,
    pub accounts: Vec<Account>,
}

#[derive(Deserialize)]
pub struct Account {
    pub index: i32,
    pub logged_in: bool,
    /// Only in later builds.
    pub token_days_remaining: Option<f64>,
}

pub struct Sidecar {
    process: Process,
    url: String,
    account: i32,
    /// Whether an answer has admitted to coming from a fake.
    is_fake: bool,
}

impl Sidecar {
    /// `None` without `STEAM_AUTH_URL`.
    pub fn of(Server { process, environment, .. }: &Server) -> Option<Self> {
        let url = environment.steam_auth_url.as_ref()?.trim_end_matches('/').to_owned();
        Some(Self {
            process: process.clone(),
            url,
            account: environment.steam_account,
            is_fake: false,
        })
    }

    /// An error is the text of the mod's exception.
    pub async fn get<T: DeserializeOwned>(&mut self, path: &str) -> Result<T, String> {
        self.call(Method::GET, path, Bytes::new(), GET_TIMEOUT).await
    }

    pub async fn post<T: DeserializeOwned>(
        &mut self,
        path: &str,
        body: Value,
    ) -> Result<T, String> {
        self.call(Method::POST, path, body.to_string().into(), POST_TIMEOUT).await
    }

    /// Stands in for Steam's and GOG's networks, which lead a client from a code to its host.
    pub async fn register_invite(&self, code: &str, game: SocketAddr) {
        if self.is_fake {
            let path = format!("/_fake/invites/{}", code.chars().skip(1).collect::<String>());
            let host = Some(game.ip()).filter(|host| !host.is_unspecified());
            let published = json!({ "host": host, "port": game.port() });
            self.attempt(Method::PUT, &path, published.to_string().into(), GET_TIMEOUT).await;
        }
    }

    async fn call<T: DeserializeOwned>(
        &mut self,
        method: Method,
        path: &str,
        body: Bytes,
        timeout: Duration,
    ) -> Result<T, String> {
        let path = format!("{path}?account={}", self.account);
        let mut delays = RETRY_DELAYS.into_iter();
        loop {
            let answer = self.attempt(method.clone(), &path, body.clone(), timeout).await;
            if let Some(answer) = answer.filter(is_final) {
                self.is_fake = answer.headers().contains_key(FAKE_HEADER);
                return read(answer.status(), answer.body());
            }
            let delay =
                delays.next().ok_or("Steam auth service request failed after 4 attempts")?;
            self.process.clock().sleep(delay).await;
        }
    }

    async fn attempt(
        &self,
        method: Method,
        path: &str,
        body: Bytes,
        timeout: Duration,
    ) -> Option<http::Answer> {
        let mut request = Request::builder()
            .method(method)
            .uri(format!("{}{path}", self.url))
            .header(FAKE_HEADER, "?");
        if !body.is_empty() {
            request = request.header(header::CONTENT_TYPE, "application/json; charset=utf-8");
        }
        // Without TLS, an `https` address is as good as unreachable.
        let request =
            request.body(body).ok().filter(|request| request.uri().scheme_str() == Some("http"))?;
        let call = self.process.call_http(request);
        self.process.clock().timeout(timeout, call).await.ok()?.ok()
    }
}

fn is_final(answer: &http::Answer) -> bool {
    !TRANSIENT_STATUSES.contains(&answer.status().as_u16())
        || String::from_utf8_lossy(answer.body()).contains(LOST)
}

fn read<T: DeserializeOwned>(status: StatusCode, body: &[u8]) -> Result<T, String> {
    if !status.is_success() {
        let name = status.canonical_reason().unwrap_or(status.as_str()).replace(' ', "");
        let body = String::from_utf8_lossy(&body[..body.len().min(500)]);
        return Err(format!("Steam auth service returned error {name}: {body}"));
    }
    // Not serde's own message, which quotes the value, and that may be a token.
    serde_json::from_slice(body).map_err(|_| "The answer is not the expected JSON".to_owned())
}
