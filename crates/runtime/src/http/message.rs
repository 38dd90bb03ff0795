//! Requests and replies as handlers see them.

use crate::{Cites, Key};
use bytes::Bytes;
use compact_str::CompactString;
use hyper::{
    HeaderMap, Method, StatusCode, Uri, Version,
    header::{HeaderName, HeaderValue},
    upgrade::OnUpgrade,
};
use jiff::Timestamp;
use smallvec::SmallVec;
use std::{cell::RefCell, net::SocketAddr};

pub struct Request {
    pub method: Method,
    pub version: Version,
    /// As it was sent.
    pub uri: Uri,
    /// As the dialect normalised it.
    pub path: CompactString,
    pub headers: HeaderMap,
    pub body: Bytes,
    pub peer: SocketAddr,
    /// The port on which it arrived.
    pub port: u16,
    /// Await it in a task of its own after replying 101.
    pub upgrade: Option<OnUpgrade>,
}

impl Request {
    /// The last header of that name, which is the one that `HttpListener` keeps.
    pub fn last_header(&self, name: impl hyper::header::AsHeaderName) -> Option<&HeaderValue> {
        self.headers.get_all(name).iter().next_back()
    }
}

pub struct Reply {
    pub status: StatusCode,
    /// In wire order. The dialect adds the web server's own.
    pub headers: HeaderMap,
    pub body: Bytes,
    /// Sent without a length.
    pub chunked: bool,
    /// The behaviours that shaped it, for the journal.
    pub cites: SmallVec<[Cites; 4]>,
    /// False for traffic that the real service does not have, such as a stand-in for Steam's network.
    pub journaled: bool,
    /// For the journal: what the caller showed, if its API key was asked for.
    pub key: Option<Key>,
    /// For the journal: a stub gave or changed it.
    pub stubbed: bool,
}

impl Reply {
    pub fn new(status: StatusCode) -> Self {
        Self::recycling(status, HeaderMap::with_capacity(8))
    }

    /// Empties the request's headers and takes their memory. hyper does the same in the other direction.
    pub fn recycling(status: StatusCode, mut headers: HeaderMap) -> Self {
        headers.clear();
        Self {
            status,
            headers,
            body: Bytes::new(),
            chunked: false,
            cites: SmallVec::new(),
            journaled: true,
            key: None,
            stubbed: false,
        }
    }

    /// `name` is in lower case. On the wire it gets the real service's capitals.
    #[must_use]
    pub fn header(mut self, name: HeaderName, value: HeaderValue) -> Self {
        self.headers.append(name, value);
        self
    }

    #[must_use]
    pub fn body(mut self, content_type: &'static str, body: impl Into<Bytes>) -> Self {
        self.body = body.into();
        self.header(hyper::header::CONTENT_TYPE, HeaderValue::from_static(content_type))
    }

    #[must_use]
    pub fn cite(mut self, cites: Cites) -> Self {
        self.cites.push(cites);
        self
    }
}

/// The value of `Date`, formatted once a second.
pub fn date_header(now: Timestamp) -> HeaderValue {
    thread_local!(static LAST: RefCell<(i64, HeaderValue)> = const { RefCell::new((i64::MIN, HeaderValue::from_static(""))) });
    LAST.with_borrow_mut(|(second, value)| {
        if *second != now.as_second() {
            *second = now.as_second();
            *value = httpdate::fmt_http_date(
                std::time::UNIX_EPOCH + std::time::Duration::from_secs(second.unsigned_abs()),
            )
            .try_into()
            .expect("a date is ASCII");
        }
        value.clone()
    })
}
