//! A URL that is itself a secret, as a webhook's is. Nothing that comes out of here quotes it.

use std::str::FromStr;
use std::time::Duration;

use bytes::Bytes;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{Method, Request};
use percent_encoding::percent_decode_str;
use url::{Position, Url};

use super::dial::Dial;
use super::http::{basic_login, head_of};
use super::{Answer, Failure, FailureKind, STEP_LIMIT, USER_AGENT};

const MAX_BODY: usize = 16 << 10;
const MAX_READ: u64 = 256 << 10;
/// The status has come by then, and it is what counts.
const MAX_BODY_WAIT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub struct Endpoint {
    /// A login in it is sent as Basic authorization.
    pub url: Url,
}

impl FromStr for Endpoint {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        // `docker run --env-file` leaves a value's quotes on it.
        let text = text.trim().trim_matches(['"', '\'']);
        if text.contains(char::is_whitespace) {
            return Err("holds a space or a line break");
        }
        let url = Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https"));
        Ok(Self { url: url.ok_or("is not a URL that starts with https:// or http://")? })
    }
}

impl Endpoint {
    /// Opens a connection, and asks nothing.
    pub async fn connect(&self) -> Result<(), &'static str> {
        limited(Dial::to(&self.url).open()).await.map(drop)
    }

    pub async fn get(&self) -> Result<Answer, &'static str> {
        self.send(Method::GET, &[], String::new()).await
    }

    pub async fn post(
        &self,
        headers: &[(&str, &str)],
        body: String,
    ) -> Result<Answer, &'static str> {
        self.send(Method::POST, headers, body).await
    }

    /// Redirects are not followed. A body that is long, slow or broken is left out.
    async fn send(
        &self,
        method: Method,
        headers: &[(&str, &str)],
        body: String,
    ) -> Result<Answer, &'static str> {
        let url = &self.url;
        let mut request = Request::builder()
            .method(method)
            .uri(&url[Position::BeforePath..Position::AfterQuery])
            .header("host", &url[Position::BeforeHost..Position::AfterPort])
            .header("user-agent", USER_AGENT);
        for (name, value) in headers {
            request = request.header(*name, *value);
        }
        if !url.username().is_empty() || url.password().is_some() {
            let login = format!("{}:{}", url.username(), url.password().unwrap_or_default());
            let login: Vec<_> = percent_decode_str(&login).collect();
            request = request.header("authorization", basic_login(&login));
        }
        let request = request.body(Full::new(Bytes::from(body)));
        let request = request.map_err(|_| "the URL holds a character that HTTP forbids")?;
        let response = limited(Dial::to(url).send(request, MAX_READ)).await?;
        let mut answer = head_of(&response);
        let body = Limited::new(response.into_body(), MAX_BODY).collect();
        if let Ok(Ok(body)) = tokio::time::timeout(MAX_BODY_WAIT, body).await {
            answer.body = String::from_utf8_lossy(&body.to_bytes()).into();
        }
        Ok(answer)
    }
}

/// A failure's own words can name the host.
async fn limited<T>(work: impl Future<Output = Result<T, Failure>>) -> Result<T, &'static str> {
    let done =
        tokio::time::timeout(STEP_LIMIT, work).await.map_err(|_| "no answer came in time")?;
    done.map_err(|failure| match failure.kind {
        FailureKind::Unresolved => "the host's name does not resolve",
        FailureKind::Refused => "nothing listens at that address",
        FailureKind::Tls => "the TLS handshake failed, or the certificate is not trusted",
        FailureKind::Malformed => "the answer is not HTTP",
        FailureKind::Closed => "the connection closed without an answer",
        _ => "the connection failed",
    })
}
