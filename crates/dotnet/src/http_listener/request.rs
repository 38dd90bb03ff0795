//! A request's text as a handler of `HttpListener` gets it. The listener takes each raw byte of a head for one
//! Latin-1 character.

use super::encoding::Encoding;
use hyper::header::{self, HeaderName, HeaderValue};
use runtime::http::Request;

pub const REQUEST_ID: HeaderName = HeaderName::from_static("x-request-id");

pub trait ListenerRequest {
    /// The name ignores case, repeats are joined with commas, and a name without `=` is no parameter.
    fn query(&self, name: &str) -> Option<String>;
    /// By the charset of `Content-Type`, or a byte order mark.
    fn body_text(&self) -> String;
    /// `X-Request-Id` as it goes back, which is in UTF-8.
    fn echoed_id(&self) -> Option<HeaderValue>;
}

/// It holds for the query too.
fn encoding(request: &Request) -> Encoding {
    let content_type = request.last_header(header::CONTENT_TYPE);
    let named = content_type.filter(|_| !request.body.is_empty()).and_then(|it| it.to_str().ok());
    named.map(Encoding::of_content_type).unwrap_or_default()
}

impl ListenerRequest for Request {
    fn query(&self, name: &str) -> Option<String> {
        let pairs = self.uri.query()?.split('&').filter_map(|pair| pair.split_once('='));
        let encoding = encoding(self);
        let decode = |text: &str| {
            let escaped = Encoding::Latin1.decode(text.as_bytes()).replace('+', " ");
            encoding.decode(&percent_encoding::percent_decode_str(&escaped).collect::<Vec<_>>())
        };
        let named = pairs.filter(|(key, _)| decode(key).eq_ignore_ascii_case(name));
        named.map(|(_, value)| decode(value)).reduce(|joined, value| joined + "," + &value)
    }

    fn body_text(&self) -> String {
        encoding(self).read(&self.body)
    }

    fn echoed_id(&self) -> Option<HeaderValue> {
        let id = self.last_header(REQUEST_ID).filter(|id| !id.is_empty())?;
        HeaderValue::from_bytes(Encoding::Latin1.decode(id.as_bytes()).as_bytes()).ok()
    }
}
