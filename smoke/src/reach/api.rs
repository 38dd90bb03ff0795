//! A service's HTTP API, reached directly or by `curl` inside a container.

mod conversation;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, LengthLimitError, Limited};
use hyper::header::{HeaderName, HeaderValue};
use hyper::{Method, Request, StatusCode};
use hyper_util::rt::TokioIo;
use tokio::io::AsyncWriteExt;
use url::Url;

use super::dial::Dial;
use super::target::bare_host;
use super::{Answer, Engine, Exchange, Failure, FailureKind, Service, curl};
use crate::budget::Budget;

/// Masking and judging come after the last request, so this also bounds the time that they take.
pub const BODY_LIMIT: usize = 512 << 10;
const SCREENSHOT_LIMIT: usize = 12 << 20;

/// The example pair of RFC 6455. A fixed key keeps recordings comparable.
const WEBSOCKET_KEY: &str = "dGhlIHNhbXBsZSBub25jZQ==";
pub const WEBSOCKET_ACCEPT: &str = "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";
const WEBSOCKET_HEADERS: [(&str, &str); 4] = [
    ("upgrade", "websocket"),
    ("connection", "Upgrade"),
    ("sec-websocket-key", WEBSOCKET_KEY),
    ("sec-websocket-version", "13"),
];
/// Close, code 1000, under a mask of zeros.
const CLOSE_FRAME: [u8; 8] = [0x88, 0x82, 0, 0, 0, 0, 0x03, 0xe8];

#[derive(Clone)]
pub struct Api {
    service: Service,
    base: Url,
    way: Way,
    key: Option<String>,
}

#[derive(Clone)]
enum Way {
    Direct(Dial),
    Inside { engine: Engine, container: String },
}

pub(super) struct Call<'a> {
    pub method: Method,
    pub path: &'a str,
    pub headers: Vec<(&'static str, &'a str)>,
    pub body: &'a str,
}

impl Call<'_> {
    pub fn is_upgrade(&self) -> bool {
        self.headers.iter().any(|(name, _)| *name == "upgrade")
    }

    pub fn body_limit(&self) -> usize {
        if self.path == "/screenshot" { SCREENSHOT_LIMIT } else { BODY_LIMIT }
    }
}

impl Api {
    pub fn at(service: Service, base: Url) -> Self {
        let host = bare_host(&base).unwrap_or_default().to_owned();
        let port = base.port_or_known_default().unwrap_or_default();
        let tls = base.scheme() == "https";
        let dial = if tls { Dial::Tls(host, port) } else { Dial::Tcp(host, port) };
        Self::through(service, base, dial)
    }

    pub(super) fn through(service: Service, base: Url, dial: Dial) -> Self {
        Self { service, base, way: Way::Direct(dial), key: None }
    }

    /// `base` is the address as `container` sees it.
    pub fn inside(service: Service, base: Url, engine: &Engine, container: &str) -> Self {
        let way = Way::Inside { engine: engine.clone(), container: container.to_owned() };
        Self { service, base, way, key: None }
    }

    pub fn on_port_inside(service: Service, port: u16, engine: &Engine, container: &str) -> Self {
        let base = Url::parse(&format!("http://127.0.0.1:{port}")).expect("any port makes a URL");
        Self::inside(service, base, engine, container)
    }

    pub fn with_key(self, key: Option<&str>) -> Self {
        Self { key: key.map(str::to_owned), ..self }
    }

    pub async fn get(&self, budget: &Budget, path: &str) -> Exchange {
        self.get_with(budget, path, Vec::new()).await
    }

    pub async fn get_with(
        &self,
        budget: &Budget,
        path: &str,
        headers: Vec<(&'static str, &str)>,
    ) -> Exchange {
        self.call(budget, Call { method: Method::GET, path, headers, body: "" }).await
    }

    /// `body` is JSON, or empty.
    pub async fn post(&self, budget: &Budget, path: &str, body: &str) -> Exchange {
        let length = body.len().to_string();
        let headers = vec![("content-type", "application/json"), ("content-length", &*length)];
        self.call(budget, Call { method: Method::POST, path, headers, body }).await
    }

    /// Shakes hands and closes. No message is sent, so nothing reaches the game's chat.
    pub async fn websocket(&self, budget: &Budget) -> Exchange {
        let headers = WEBSOCKET_HEADERS.to_vec();
        self.call(budget, Call { method: Method::GET, path: "/ws", headers, body: "" }).await
    }

    async fn call(&self, budget: &Budget, mut call: Call<'_>) -> Exchange {
        call.headers.push((observations::FAKE_HEADER, "?"));
        let started_ms = budget.elapsed_ms();
        let outcome = budget.step(self.send(&call)).await;
        Exchange {
            service: self.service,
            method: call.method.to_string(),
            path: call.path.to_owned(),
            started_ms,
            elapsed_ms: budget.elapsed_ms() - started_ms,
            outcome,
        }
    }

    async fn send(&self, call: &Call<'_>) -> Result<Answer, Failure> {
        let authorization =
            self.key.as_ref().map(|key| HeaderValue::try_from(format!("Bearer {key}")));
        let authorization = authorization
            .transpose()
            .map_err(|_| Failure::other("API_KEY holds a line break or control character"))?;
        let path = format!("{}{}", self.base.path().trim_end_matches('/'), call.path);
        match &self.way {
            Way::Direct(dial) => self.send_directly(dial, call, path, authorization).await,
            Way::Inside { engine, container } => {
                let url = self.base.origin().ascii_serialization() + &path;
                curl::send(engine, container, call, &url, authorization).await
            }
        }
    }

    async fn send_directly(
        &self,
        dial: &Dial,
        call: &Call<'_>,
        path: String,
        authorization: Option<HeaderValue>,
    ) -> Result<Answer, Failure> {
        let mut request = Request::builder().method(&call.method).uri(path);
        request = request.header("host", self.base.authority());
        for (name, value) in &call.headers {
            request = request.header(*name, *value);
        }
        if let Some(value) = authorization {
            request = request.header("authorization", value);
        }
        let request = request.body(Full::new(Bytes::from(call.body.to_owned())));
        let limit = call.body_limit();
        let response = dial.send(request.map_err(Failure::other)?, 8 * limit as u64).await?;

        let status = response.status();
        let as_text = |(name, value): (&HeaderName, &HeaderValue)| {
            (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
        };
        let headers = response.headers().iter().map(as_text).collect();
        let body = if status == StatusCode::SWITCHING_PROTOCOLS {
            let mut socket = TokioIo::new(hyper::upgrade::on(response).await?);
            socket.write_all(&CLOSE_FRAME).await?;
            Bytes::new()
        } else {
            let collected = Limited::new(response.into_body(), limit).collect().await;
            let explain = |error: Box<dyn std::error::Error + Send + Sync>| match error
                .is::<LengthLimitError>(
            ) {
                true => Failure::too_large(limit),
                false => Failure::new(FailureKind::Closed, "the answer broke off"),
            };
            collected.map_err(explain)?.to_bytes()
        };
        Ok(Answer { status: status.as_u16(), headers, body: String::from_utf8_lossy(&body).into() })
    }
}
