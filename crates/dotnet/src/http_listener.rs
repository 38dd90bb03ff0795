//! The manners of .NET 6's `HttpListener` on Linux, which the game server and the test client both use.

use compact_str::CompactString;
use hyper::{
    Method, StatusCode, Version,
    header::{self, HeaderName, HeaderValue},
};
use runtime::{
    cite,
    http::{Dialect, Exchange, Reply, Request, Screening, date_header},
};
use std::{fmt::Write, time::Duration};

const FIRST_REQUEST_WAIT: Duration = Duration::from_secs(90);
const NEXT_REQUEST_WAIT: Duration = Duration::from_secs(15);
const LAST_ANSWER: u32 = 101;
const CLOSING_STATUSES: [u16; 7] = [400, 408, 411, 413, 414, 500, 503];

pub struct HttpListener;

fn page(status: StatusCode, title: &str) -> Reply {
    Reply::new(status).body("text/html", format!("<h1>{title}</h1>"))
}

fn is_unreserved(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"-._~".contains(&byte)
}

/// As `System.Uri` does: harmless escapes are undone, and what may not stand in a path is escaped.
fn canonical_escapes(path: &str) -> String {
    let mut canonical = String::new();
    let mut bytes = path.bytes().enumerate();
    while let Some((at, byte)) = bytes.next() {
        let digits = path
            .get(at + 1..at + 3)
            .filter(|digits| byte == b'%' && digits.bytes().all(|digit| digit.is_ascii_hexdigit()));
        match digits.and_then(|digits| Some((digits, u8::from_str_radix(digits, 16).ok()?))) {
            Some((_, escaped)) if is_unreserved(escaped) => canonical.push(escaped.into()),
            Some((digits, _)) => canonical.extend(["%", digits]),
            None if byte == b'\\' => canonical.push('/'),
            None if byte.is_ascii_graphic() && !b"%\"<>^`{|}".contains(&byte) => {
                canonical.push(byte.into())
            }
            // The listener takes a raw byte for a Latin-1 character, which is then escaped as UTF-8.
            None => {
                for byte in char::from(byte).encode_utf8(&mut [0; 2]).bytes() {
                    write!(canonical, "%{byte:02X}").expect("a String takes any text");
                }
            }
        }
        if digits.is_some() {
            bytes.nth(1);
        }
    }
    canonical
}

/// Resolves `.` and `..` as RFC 3986 does.
pub fn without_dot_segments(path: &str) -> CompactString {
    let mut kept = Vec::new();
    let mut segments = path.split('/').skip(1).peekable();
    while let Some(segment) = segments.next() {
        if segment == ".." {
            kept.pop();
        }
        match segment {
            "." | ".." if segments.peek().is_some() => {}
            "." | ".." => kept.push(""),
            name => kept.push(name),
        }
    }
    compact_str::format_compact!("/{}", kept.join("/"))
}

impl Dialect for HttpListener {
    fn idle_limit(&self, answered: u32) -> Duration {
        if answered == 0 { FIRST_REQUEST_WAIT } else { NEXT_REQUEST_WAIT }
    }

    fn normalise_path(&self, path: &str) -> CompactString {
        if path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"/-_".contains(&byte)) {
            return path.into();
        }
        without_dot_segments(&canonical_escapes(path))
    }

    fn screen(&self, request: &Request) -> Screening {
        if request.version == Version::HTTP_11
            && request.last_header(header::HOST).is_none_or(HeaderValue::is_empty)
        {
            let reply = page(StatusCode::BAD_REQUEST, "Bad Request (Invalid host name)");
            return Screening::Refuse(reply.cite(cite!("listener.host-required")));
        }
        let has_length = || {
            request.headers.contains_key(header::CONTENT_LENGTH)
                || request.headers.contains_key(header::TRANSFER_ENCODING)
        };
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
            add(header::CONTENT_LENGTH, reply.body.len().into());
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
