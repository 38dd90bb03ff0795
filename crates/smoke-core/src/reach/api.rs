//! A service's HTTP API, reached directly or by `curl` inside a container.

mod chat;
mod vnc;
mod websocket;

use std::sync::Arc;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::Full;
use hyper::body::Incoming;
use hyper::header::HeaderValue;
use hyper::{Method, Request, Response};
use tokio::sync::SemaphorePermit;
use url::Url;

use super::budget::Budget;
use super::dial::Dial;
use super::http::{head_of, read_answer};
use super::pool::Pool;
use super::request::ApiRequest;
use super::{Answer, Engine, Exchange, Failure, Proxy, Service, USER_AGENT, curl};

pub use websocket::WEBSOCKET_ACCEPT;

const MAX_IDLE: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Api {
    service: Service,
    base: Url,
    way: Way,
    key: Option<String>,
    proxy: Proxy,
}

#[derive(Clone)]
enum Way {
    Direct(Dial),
    /// Over SSH, where each new connection costs a round trip.
    Forwarded(Arc<Pool<Full<Bytes>>>),
    Inside {
        engine: Engine,
        container: String,
    },
}

impl Api {
    fn new(service: Service, way: Way, base: Url) -> Self {
        Self { service, base, way, key: None, proxy: Proxy::default() }
    }

    pub fn at(service: Service, base: Url) -> Self {
        Self::new(service, Way::Direct(Dial::to(&base)), base)
    }

    pub(super) fn forwarded(service: Service, base: Url, dial: Dial) -> Self {
        Self::new(service, Way::Forwarded(Pool::new(dial, MAX_IDLE).into()), base)
    }

    /// `base` is the address as `container` sees it.
    pub fn inside(service: Service, base: Url, engine: &Engine, container: &str) -> Self {
        let way = Way::Inside { engine: engine.clone(), container: container.to_owned() };
        Self::new(service, way, base)
    }

    pub fn on_port_inside(service: Service, port: u16, engine: &Engine, container: &str) -> Self {
        let base = Url::parse(&format!("http://127.0.0.1:{port}")).expect("any port makes a URL");
        Self::inside(service, base, engine, container)
    }

    pub fn with_key(self, key: Option<&str>) -> Self {
        Self { key: key.map(str::to_owned), ..self }
    }

    pub fn behind(self, proxy: &Proxy) -> Self {
        Self { proxy: proxy.afresh(), ..self }
    }

    /// Whether a proxy's login has taken the header that the key would go in.
    pub fn is_key_displaced(&self) -> bool {
        self.proxy.displaces_key()
    }

    pub fn key(&self) -> Option<&str> {
        self.key.as_deref()
    }

    /// Over SSH, opens connections for requests that are about to come.
    pub fn open_spares(&self, count: usize) {
        if let Way::Forwarded(pool) = &self.way {
            pool.open_spares(count);
        }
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
        self.call(budget, ApiRequest { method: Method::GET, path, headers, body: "" }).await
    }

    /// `body` is JSON, or empty.
    pub async fn post(&self, budget: &Budget, path: &str, body: &str) -> Exchange {
        let length = body.len().to_string();
        let headers = vec![("content-type", "application/json"), ("content-length", &*length)];
        self.call(budget, ApiRequest { method: Method::POST, path, headers, body }).await
    }

    async fn call(&self, budget: &Budget, mut call: ApiRequest<'_>) -> Exchange {
        call.headers.push((observations::FAKE_HEADER, "?"));
        self.timed(budget, &call, self.send(&call)).await
    }

    async fn timed(
        &self,
        budget: &Budget,
        call: &ApiRequest<'_>,
        work: impl Future<Output = Result<Answer, Failure>>,
    ) -> Exchange {
        let _turn = self.turn(budget).await;
        let started_ms = budget.elapsed_ms();
        let outcome = budget.step(work).await;
        Exchange {
            service: self.service,
            method: call.method.to_string(),
            path: call.path.to_owned(),
            started_ms,
            elapsed_ms: budget.elapsed_ms() - started_ms,
            outcome,
        }
    }

    /// The time that a request spends behind our others says nothing about the server, and so is not counted.
    async fn turn(&self, budget: &Budget) -> Option<SemaphorePermit<'_>> {
        let Way::Inside { engine, .. } = &self.way else { return None };
        let turn = async { engine.turns.acquire().await.map_err(Failure::other) };
        budget.within(Duration::MAX, turn).await.ok()
    }

    async fn send(&self, call: &ApiRequest<'_>) -> Result<Answer, Failure> {
        if let Way::Inside { engine, container } = &self.way {
            let url = self.base.origin().ascii_serialization() + &self.path(call);
            return curl::send(engine, container, call, &url, self.authorization()?).await;
        }
        read_answer(self.request(call).await?, call.body_limit()).await
    }

    fn path(&self, call: &ApiRequest<'_>) -> String {
        format!("{}{}", self.base.path().trim_end_matches('/'), call.path)
    }

    fn authorization(&self) -> Result<Option<HeaderValue>, Failure> {
        let value = self.key.as_ref().map(|key| HeaderValue::try_from(format!("Bearer {key}")));
        value
            .transpose()
            .map_err(|_| Failure::other("API_KEY holds a line break or control character"))
    }

    async fn request(&self, call: &ApiRequest<'_>) -> Result<Response<Incoming>, Failure> {
        let response = self.request_once(call).await?;
        if self.key.is_some() && self.proxy.takes_challenge(&response) {
            return self.request_once(call).await;
        }
        Ok(response)
    }

    async fn request_once(&self, call: &ApiRequest<'_>) -> Result<Response<Incoming>, Failure> {
        let mut request = Request::builder().method(&call.method).uri(self.path(call));
        request = request.header("host", host_header(&self.base)).header("user-agent", USER_AGENT);
        for (name, value) in &call.headers {
            request = request.header(*name, *value);
        }
        if let Some(value) = self.authorization()? {
            request = request.header("authorization", value);
        }
        let request = request.body(Full::new(Bytes::from(call.body.to_owned())));
        let (mut request, limit) = (request.map_err(Failure::other)?, 8 * call.body_limit() as u64);
        self.proxy.add_to(request.headers_mut());
        match &self.way {
            Way::Direct(dial) => dial.send(request, limit).await,
            Way::Forwarded(pool) => pool.send(request, limit).await,
            Way::Inside { .. } => Err(Failure::other("the API's port is not published")),
        }
    }
}

/// The server's listener answers 400 to a `Host` that is an IPv6 address. Over TLS a proxy reads it first.
fn host_header(base: &Url) -> String {
    match (base.scheme(), base.host(), base.port_or_known_default()) {
        ("http", Some(url::Host::Ipv6(_)), Some(port)) => format!("localhost:{port}"),
        _ => base.authority().to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reach::pool::most_connections;
    use tokio::sync::{Semaphore, watch};

    #[tokio::test]
    async fn a_requests_time_starts_only_once_an_ssh_session_is_free() {
        let dial = Dial::Command { words: vec!["false".into()], first_input: String::new() };
        let sessions = Semaphore::new(most_connections(&dial));
        let engine = Engine::new(dial, 0, &[]).unwrap();
        let api = Api::on_port_inside(Service::Server, 8080, &engine, "server");
        let budget = Budget::new(Duration::from_secs(60), watch::channel(false).1);
        let call = ApiRequest { method: Method::GET, path: "/", headers: Vec::new(), body: "" };
        let in_a_session = async || {
            let _session = sessions.try_acquire().map_err(Failure::other)?;
            tokio::task::yield_now().await;
            Ok(Answer { status: 200, headers: Vec::new(), body: String::new() })
        };
        let requests = (0..20).map(|_| api.timed(&budget, &call, in_a_session()));
        let exchanges = futures_util::future::join_all(requests).await;
        assert!(exchanges.iter().all(|exchange| exchange.outcome.is_ok()));
    }

    #[test]
    fn no_ipv6_address_reaches_the_servers_listener_as_its_host() {
        let hosts = ["http://[::1]:8080", "https://[::1]", "http://my_server:8080"]
            .map(|url| host_header(&url.parse().unwrap()));
        assert_eq!(hosts, ["localhost:8080", "[::1]", "my_server:8080"]);
    }
}
