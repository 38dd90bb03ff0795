//! The manners of GitHub's REST API: its headers, pages and rate limits.

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, de::DeserializeOwned};
use std::time::{Duration, SystemTime, UNIX_EPOCH};
use ureq::{
    config::RedirectAuthHeaders,
    http::{Method, Request, Response, StatusCode},
    tls::TlsConfig,
};

const TIMEOUT: Duration = Duration::from_secs(30);
const MAX_TRIES: u32 = 4;
/// GitHub asks for this when a limit names no time.
const SECONDARY_LIMIT_WAIT: Duration = Duration::from_secs(60);
const OUTAGE_WAIT: Duration = Duration::from_secs(1);
/// A longer one would outlast the job.
const MAX_WAIT: Duration = Duration::from_secs(5 * 60);
const MAX_PAGES: usize = 100;
const MAX_ANSWER_BYTES: u64 = 64 << 20;

pub struct Rest {
    agent: ureq::Agent,
    /// Ends with a slash.
    root: String,
    token: String,
}

#[derive(Deserialize)]
struct Refusal {
    message: String,
}

impl Rest {
    pub fn new(root: &str, token: &str) -> Self {
        #[expect(deprecated, reason = "the provider that rustls prefers needs cmake to build")]
        let crypto = rustls::crypto::ring::default_provider();
        let tls = TlsConfig::builder().unversioned_rustls_crypto_provider(crypto.into());
        let config = ureq::Agent::config_builder()
            .tls_config(tls.build())
            .http_status_as_error(false)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_global(Some(TIMEOUT))
            .user_agent(concat!("smoke-pr/", env!("CARGO_PKG_VERSION")));
        let root = format!("{}/", root.trim_end_matches('/'));
        Self { agent: config.build().into(), root, token: token.into() }
    }

    /// `None` for a 404.
    pub fn get<T: DeserializeOwned>(&self, path: &str) -> Result<Option<T>> {
        let answer = self.call(Method::GET, &format!("{}{path}", self.root), "")?;
        if answer.status() == StatusCode::NOT_FOUND {
            return Ok(None);
        }
        parse(&answer).with_context(|| format!("GET {path}")).map(Some)
    }

    /// Reads a list page by page, until an item is wanted.
    pub fn find<T: DeserializeOwned>(
        &self,
        path: &str,
        is_wanted: impl Fn(&T) -> bool,
    ) -> Result<Option<T>> {
        let mut url = format!("{}{path}?per_page=100", self.root);
        for _ in 0..MAX_PAGES {
            let answer = self.call(Method::GET, &url, "")?;
            let page: Vec<T> = parse(&answer).with_context(|| format!("GET {path}"))?;
            if let Some(item) = page.into_iter().find(&is_wanted) {
                return Ok(Some(item));
            }
            let Some(next) = next_page(&answer) else { return Ok(None) };
            ensure!(next.starts_with(&self.root), "the next page of {path} is on another host");
            url = next.into();
        }
        bail!("{path} has more than {MAX_PAGES} pages")
    }

    pub fn send(&self, method: Method, path: &str, body: &serde_json::Value) -> Result<()> {
        let url = format!("{}{path}", self.root);
        let answer = self.call(method.clone(), &url, &body.to_string())?;
        parse::<serde::de::IgnoredAny>(&answer)
            .with_context(|| format!("{method} {path}"))
            .map(drop)
    }

    fn call(&self, method: Method, url: &str, body: &str) -> Result<Response<String>> {
        let mut tries = 0;
        loop {
            let request = Request::builder()
                .method(&method)
                .uri(url)
                .header("accept", "application/vnd.github+json")
                .header("authorization", format!("Bearer {}", self.token))
                .header("x-github-api-version", "2022-11-28");
            let answer = match body {
                "" => self.agent.run(request.body(())?),
                _ => self.agent.run(request.header("content-type", "application/json").body(body)?),
            };
            let (head, mut text) = answer.context("GitHub was not reached")?.into_parts();
            let text = text.with_config().limit(MAX_ANSWER_BYTES).read_to_string()?;
            let answer = Response::from_parts(head, text);
            let wait = wait_before_retry(&method, &answer, 2u32.pow(tries));
            tries += 1;
            let Some(wait) = wait.filter(|_| tries < MAX_TRIES) else { return Ok(answer) };
            let seconds = wait.as_secs();
            ensure!(wait <= MAX_WAIT, "GitHub's rate limit lasts for another {seconds} s");
            println!("GitHub answered {}; trying again in {seconds} s", answer.status());
            std::thread::sleep(wait);
        }
    }
}

fn header<'a>(answer: &'a Response<String>, name: &str) -> Option<&'a str> {
    answer.headers().get(name)?.to_str().ok()
}

fn wait_before_retry(method: &Method, answer: &Response<String>, factor: u32) -> Option<Duration> {
    let seconds = |name| header(answer, name)?.parse().ok().map(Duration::from_secs);
    let status = answer.status();
    // A POST that met an outage may have been carried out.
    if status.is_server_error() && method != Method::POST {
        return Some(OUTAGE_WAIT * factor);
    }
    if ![StatusCode::FORBIDDEN, StatusCode::TOO_MANY_REQUESTS].contains(&status) {
        return None;
    }
    if let Some(wait) = seconds("retry-after") {
        return Some(wait);
    }
    if header(answer, "x-ratelimit-remaining") == Some("0") {
        let reset = UNIX_EPOCH.checked_add(seconds("x-ratelimit-reset")?)?;
        return Some(reset.duration_since(SystemTime::now()).unwrap_or(OUTAGE_WAIT));
    }
    let is_limit = status == StatusCode::TOO_MANY_REQUESTS || answer.body().contains("rate limit");
    is_limit.then(|| SECONDARY_LIMIT_WAIT * factor)
}

fn next_page(answer: &Response<String>) -> Option<&str> {
    let link = header(answer, "link")?.split('<').find(|link| link.contains(r#"rel="next""#))?;
    Some(link.split_once('>')?.0)
}

fn parse<T: DeserializeOwned>(answer: &Response<String>) -> Result<T> {
    if !answer.status().is_success() {
        let refusal = serde_json::from_str::<Refusal>(answer.body());
        let message = refusal.map(|it| it.message).unwrap_or_default();
        bail!("GitHub answered {}: {message}", answer.status());
    }
    Ok(serde_json::from_str(answer.body())?)
}

#[test]
fn a_limit_that_names_no_time_is_waited_out_for_longer_each_time() {
    let wait = |status, body: &str, factor| {
        let answer = Response::builder().status(status).body(body.to_owned()).unwrap();
        wait_before_retry(&Method::POST, &answer, factor).map(|wait| wait.as_secs())
    };
    assert_eq!(wait(403, "You have exceeded a secondary rate limit.", 1), Some(60));
    assert_eq!(wait(429, "", 4), Some(240));
    assert_eq!(wait(403, "Resource not accessible by integration", 1), None);
    assert_eq!(wait(502, "", 1), None);
}

#[test]
fn an_https_root_is_greeted_with_a_tls_handshake() {
    use std::io::Read;
    let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("https://{}/", listener.local_addr().unwrap());
    let (sender, first_bytes) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        let mut start = [0; 2];
        listener.accept().unwrap().0.read_exact(&mut start).unwrap();
        sender.send(start).unwrap();
    });
    let direct = Rest::new(&url, "token").agent.get(&url).config().proxy(None).build();
    direct.call().unwrap_err();
    assert_eq!(first_bytes.recv_timeout(TIMEOUT), Ok([0x16, 3]));
}
