//! The manners of .NET 6's `HttpListener` on Linux, which the game server and the test client both use.

mod encoding;
mod host;
mod path;
mod request;

pub use path::without_dot_segments;
pub use request::{ListenerRequest, REQUEST_ID};

use compact_str::CompactString;
use hyper::{
    Method, StatusCode, Version,
    header::{self, HeaderName, HeaderValue},
};
use runtime::{
    cite,
    http::{Dialect, Exchange, Reply, Request, Screening, date_header, length_header},
};
use std::time::Duration;

const FIRST_REQUEST_WAIT: Duration = Duration::from_secs(90);
const NEXT_REQUEST_WAIT: Duration = Duration::from_secs(15);
const LAST_ANSWER: u32 = 101;
const CLOSING_STATUSES: [u16; 8] = [400, 408, 411, 413, 414, 500, 501, 503];

pub struct HttpListener;

fn page(status: StatusCode, title: &str) -> Reply {
    Reply::new(status).body("text/html", format!("<h1>{title}</h1>"))
}

impl Dialect for HttpListener {
    fn idle_limit(&self, answered: u32) -> Duration {
        if answered == 0 { FIRST_REQUEST_WAIT } else { NEXT_REQUEST_WAIT }
    }

    fn normalise_path(&self, path: &str) -> CompactString {
        path::normalise(path)
    }

    fn screen(&self, request: &Request) -> Screening {
        if request.version == Version::HTTP_11
            && request.last_header(header::HOST).is_none_or(HeaderValue::is_empty)
        {
            let reply = page(StatusCode::BAD_REQUEST, "Bad Request (Invalid host name)");
            return Screening::Refuse(reply.cite(cite!("listener.host-required")));
        }
        if let Some(url) = host::invalid_url(request) {
            let reply = page(StatusCode::BAD_REQUEST, &format!("Bad Request (Invalid url: {url})"));
            return Screening::Refuse(reply.cite(cite!("listener.host-invalid")));
        }
        if path::ends_within_an_escape(request.uri.path()) {
            return Screening::HangUp(cite!("listener.cut-escape"));
        }
        let coding = request.last_header(header::TRANSFER_ENCODING);
        if coding.is_some_and(|coding| !coding.as_bytes().eq_ignore_ascii_case(b"chunked")) {
            let reply = page(StatusCode::NOT_IMPLEMENTED, "Not Implemented");
            return Screening::RefuseButRun(reply.cite(cite!("listener.only-chunked")));
        }
        let has_length =
            || coding.is_some() || request.headers.contains_key(header::CONTENT_LENGTH);
        if matches!(request.method, Method::POST | Method::PUT) && !has_length() {
            let reply = page(StatusCode::LENGTH_REQUIRED, "Length Required");
            return Screening::RefuseButRun(reply.cite(cite!("server.post-without-length")));
        }
        Screening::Pass
    }

    fn finish(&self, exchange: &Exchange, reply: &mut Reply) {
        if reply.status == StatusCode::SWITCHING_PROTOCOLS {
            return;
        }
        let old = exchange.version == Version::HTTP_10;
        let unframed = old && reply.chunked;
        let close = !exchange.keep_alive
            || unframed
            || exchange.number >= LAST_ANSWER
            || CLOSING_STATUSES.contains(&reply.status.as_u16());
        if close {
            reply.cites.push(cite!("listener.closes-connections"));
        }
        let mut add = |name, value| drop(reply.headers.insert(name, value));
        add(header::SERVER, const { HeaderValue::from_static("Microsoft-NetCore/2.0") });
        add(header::DATE, date_header(exchange.now));
        if !reply.chunked {
            add(header::CONTENT_LENGTH, length_header(reply.body.len()));
        }
        if close {
            add(header::CONNECTION, HeaderValue::from_static("close"));
        }
        if reply.chunked && !old {
            add(header::TRANSFER_ENCODING, HeaderValue::from_static("chunked"));
        }
        if old && !unframed {
            add(HeaderName::from_static("keep-alive"), HeaderValue::from_static("true"));
            if !close {
                add(header::CONNECTION, HeaderValue::from_static("keep-alive"));
            }
        }
    }
}
