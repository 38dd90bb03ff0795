//! HTTP as an ordinary client speaks it.

use crate::PATIENCE;
use serde_json::Value;
use std::{
    io::{Read, Write},
    net::TcpStream,
};
use ureq::http;

#[derive(Debug)]
pub struct Answer {
    pub status: u16,
    pub headers: http::HeaderMap,
    pub body: String,
}

impl Answer {
    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_else(|error| panic!("{error} in {self:?}"))
    }
}

pub fn try_request(
    method: &str,
    url: &str,
    headers: &[(&str, &str)],
    body: &str,
) -> Result<Answer, ureq::Error> {
    let config = ureq::Agent::config_builder()
        .http_status_as_error(false)
        .proxy(None)
        .timeout_global(Some(PATIENCE));
    let request = http::Request::builder().method(method).uri(url);
    let request =
        headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
    let agent = config.build().new_agent();
    let (head, mut body) = match method {
        "POST" | "PUT" => agent.run(request.header("Content-Type", "application/json").body(body)?),
        _ => agent.run(request.body(())?),
    }?
    .into_parts();
    Ok(Answer { status: head.status.as_u16(), headers: head.headers, body: body.read_to_string()? })
}

#[track_caller]
pub fn request(method: &str, url: &str, headers: &[(&str, &str)], body: &str) -> Answer {
    try_request(method, url, headers, body)
        .unwrap_or_else(|error| panic!("{method} {url}: {error}"))
}

#[track_caller]
pub fn get(url: &str) -> Answer {
    request("GET", url, &[], "")
}

#[track_caller]
pub fn post(url: &str, body: &str) -> Answer {
    request("POST", url, &[], body)
}

/// A request that has been sent, so that a test can do something before it reads the answer.
pub struct Pending(TcpStream);

impl Pending {
    /// `line` is like `GET /status`.
    pub fn send(base_url: &str, line: &str) -> Self {
        let address = base_url.trim_start_matches("http://");
        let mut stream = TcpStream::connect(address).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        let request = format!(
            "{line} HTTP/1.1\r\nHost: {address}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n"
        );
        stream.write_all(request.as_bytes()).unwrap();
        Self(stream)
    }

    pub fn is_answered(&self) -> bool {
        self.0.set_nonblocking(true).unwrap();
        let waiting = self
            .0
            .peek(&mut [0])
            .is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock);
        self.0.set_nonblocking(false).unwrap();
        !waiting
    }

    /// The answer as it was on the wire.
    pub fn finish(mut self) -> std::io::Result<String> {
        let mut answer = String::new();
        self.0.read_to_string(&mut answer).map(|_| answer)
    }
}
