//! The manners of ASP.NET Core's web server.

use compact_str::CompactString;
use dotnet::without_dot_segments;
use percent_encoding::percent_decode_str;
use runtime::{
    cite,
    http::{
        Dialect, Exchange, Method, Reply, Request, Screening, StatusCode, Version, date_header,
        header::{self, HeaderValue},
    },
};
use std::time::Duration;

const KEEP_ALIVE: Duration = Duration::from_secs(130);
const MAX_REQUEST_LINE_LENGTH: usize = 8192;

pub struct Kestrel;

impl Dialect for Kestrel {
    fn idle_limit(&self, _answered: u32) -> Duration {
        KEEP_ALIVE
    }

    fn normalise_path(&self, path: &str) -> CompactString {
        if !path.starts_with('/') {
            return path.into();
        }
        // An escaped slash stays escaped, so that it separates nothing.
        let decode = |segment| percent_decode_str(segment).decode_utf8_lossy().replace('/', "%2F");
        without_dot_segments(&path.split('/').map(decode).collect::<Vec<_>>().join("/"))
    }

    fn screen(&self, request: &Request) -> Screening {
        let (headers, old) = (&request.headers, request.version == Version::HTTP_10);
        let hosts = headers.get_all(header::HOST).iter().count();
        let target = request.uri.path_and_query().map_or(0, |target| target.as_str().len());
        let unframed = old
            && matches!(request.method, Method::POST | Method::PUT)
            && !headers.contains_key(header::CONTENT_LENGTH);
        let malformed = hosts > 1
            || (hosts == 0 && !old)
            || unframed
            || request.path.contains('\0')
            || headers.values().any(|value| str::from_utf8(value.as_bytes()).is_err());
        let status = if request.method.as_str().len() + target + "  HTTP/1.1\r\n".len()
            > MAX_REQUEST_LINE_LENGTH
        {
            StatusCode::URI_TOO_LONG
        } else if request.path == "*" && request.method != Method::OPTIONS {
            StatusCode::METHOD_NOT_ALLOWED
        } else if malformed {
            StatusCode::BAD_REQUEST
        } else {
            return Screening::Pass;
        };
        let reply =
            Reply::new(status).header(header::CONNECTION, HeaderValue::from_static("close"));
        Screening::Refuse(reply.cite(cite!("steam.kestrel")))
    }

    fn finish(&self, exchange: &Exchange, reply: &mut Reply) {
        let old = exchange.version == Version::HTTP_10;
        let own = std::mem::take(&mut reply.headers);
        let close =
            !exchange.keep_alive || (old && reply.chunked) || own.contains_key(header::CONNECTION);
        let text = HeaderValue::from_static;
        // Kestrel writes the headers that it knows in a fixed order, and the others after them.
        let known = [
            (
                header::CONTENT_LENGTH,
                (!reply.chunked && !exchange.is_head).then(|| reply.body.len().into()),
            ),
            (header::CONNECTION, close.then(|| text("close")).or(old.then(|| text("keep-alive")))),
            (header::CONTENT_TYPE, own.get(header::CONTENT_TYPE).cloned()),
            (header::DATE, Some(date_header(exchange.now))),
            (header::SERVER, Some(text("Kestrel"))),
            (header::ALLOW, own.get(header::ALLOW).cloned()),
            (header::TRANSFER_ENCODING, (reply.chunked && !old).then(|| text("chunked"))),
        ];
        reply.headers.extend(known.into_iter().filter_map(|(name, value)| Some((name, value?))));
        for (name, value) in &own {
            reply.headers.entry(name).or_insert_with(|| value.clone());
        }
        // hyper moves `Content-Length: 0` to the end, unless the body hides its length.
        reply.chunked |= reply.body.is_empty() && !exchange.is_head;
    }
}
