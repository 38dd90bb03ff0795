//! Calls a control API.

use super::{SETTLED_HEADER, views::Failure};
use bytes::Bytes;
use hyper::{Method, StatusCode, Uri, header};
use runtime::{Error, http::call_over};
use serde::{Serialize, de::DeserializeOwned};
use std::{
    io,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};
use tokio::{net::TcpStream, time::timeout};

const MAX_ANSWER_BYTES: usize = 256 << 20;
const USUAL_PATIENCE: Duration = Duration::from_secs(10);

#[derive(Debug, thiserror::Error)]
pub enum ClientError {
    #[error("no stack answers at {url} ({cause})")]
    NoStack { url: String, cause: String },
    #[error(transparent)]
    Answered(#[from] Error),
}

#[derive(Clone, Debug)]
pub struct Client {
    host: String,
    port: u16,
    patience: Duration,
    unsettled: Arc<AtomicBool>,
}

impl Client {
    /// `url` is `http://HOST:PORT`, or just `HOST:PORT`.
    pub fn new(url: &str) -> Result<Self, Error> {
        let uri = url
            .parse::<Uri>()
            .ok()
            .filter(|uri| uri.scheme_str().is_none_or(|scheme| scheme == "http"));
        let address = uri.and_then(|uri| Some((uri.host()?.to_owned(), uri.port_u16()?)));
        let (host, port) = address.ok_or_else(|| {
            Error::Usage(format!("{url:?} is not a control URL such as http://127.0.0.1:9999"))
        })?;
        Ok(Self { host, port, patience: USUAL_PATIENCE, unsettled: Arc::default() })
    }

    /// Whether the stack has answered a command of this client, or of a clone, before it had come to rest.
    pub fn was_left_unsettled(&self) -> bool {
        self.unsettled.load(Relaxed)
    }

    /// For a call that is expected to take long.
    #[must_use]
    pub fn waiting(&self, longer: Duration) -> Self {
        Self { patience: self.patience.saturating_add(longer), ..self.clone() }
    }

    pub(super) fn within(self, patience: Duration) -> Self {
        Self { patience, ..self }
    }

    pub fn url(&self) -> String {
        format!("http://{}:{}", self.host, self.port)
    }

    pub async fn connect(&self) -> io::Result<TcpStream> {
        TcpStream::connect((self.host.trim_matches(['[', ']']), self.port)).await
    }

    /// Pass `&()` for no query.
    pub async fn get<T: DeserializeOwned>(
        &self,
        path: &str,
        query: &impl Serialize,
    ) -> Result<T, ClientError> {
        let query = serde_urlencoded::to_string(query).expect("queries are flat");
        self.call(Method::GET, &format!("{path}?{query}"), Bytes::new()).await
    }

    pub async fn post<T: DeserializeOwned>(
        &self,
        path: &str,
        body: &impl Serialize,
    ) -> Result<T, ClientError> {
        self.call(
            Method::POST,
            path,
            serde_json::to_vec(body).expect("views have string keys").into(),
        )
        .await
    }

    pub async fn set(
        &self,
        name: &str,
        body: &super::views::SetSwitch,
    ) -> Result<super::views::Switched, ClientError> {
        let path = format!(
            "/switches/{}",
            percent_encoding::utf8_percent_encode(name, percent_encoding::NON_ALPHANUMERIC)
        );
        self.call(
            Method::PUT,
            &path,
            serde_json::to_vec(body).expect("views have string keys").into(),
        )
        .await
    }

    pub async fn remove_stub(&self, id: u64) -> Result<runtime::ActiveStub, ClientError> {
        self.call(Method::DELETE, &format!("/stubs/{id}"), Bytes::new()).await
    }

    pub async fn clear_stubs(&self) -> Result<super::views::Stubs, ClientError> {
        self.call(Method::DELETE, "/stubs", Bytes::new()).await
    }

    pub async fn call<T: DeserializeOwned>(
        &self,
        method: Method,
        target: &str,
        body: Bytes,
    ) -> Result<T, ClientError> {
        let no_stack = |cause: &dyn std::fmt::Display| ClientError::NoStack {
            url: self.url(),
            cause: cause.to_string(),
        };
        let request = hyper::Request::builder().method(method).uri(self.url() + target);
        let request = request
            .header(header::CONTENT_TYPE, "application/json")
            .body(body)
            .map_err(|error| Error::Usage(error.to_string()))?;
        let exchange = async { call_over(self.connect().await?, request, MAX_ANSWER_BYTES).await };
        let answer = timeout(self.patience, exchange)
            .await
            .map_err(|_| no_stack(&"it timed out"))?
            .map_err(|error| no_stack(&error))?;
        self.unsettled.fetch_or(answer.headers().contains_key(SETTLED_HEADER), Relaxed);
        let stranger =
            || no_stack(&format!("what answered with {} is not a control API", answer.status()));
        let cause = || {
            serde_json::from_slice(answer.body())
                .map(|Failure { error }| error)
                .map_err(|_| stranger())
        };
        match answer.status() {
            StatusCode::OK => serde_json::from_slice(answer.body()).map_err(|_| stranger()),
            StatusCode::BAD_REQUEST => Err(Error::Usage(cause()?).into()),
            StatusCode::CONFLICT | StatusCode::FORBIDDEN | StatusCode::PAYLOAD_TOO_LARGE => {
                Err(Error::Refused(cause()?).into())
            }
            StatusCode::NOT_FOUND if target.starts_with("/stubs/") => {
                Err(Error::Refused(cause()?).into())
            }
            _ => Err(stranger()),
        }
    }
}
