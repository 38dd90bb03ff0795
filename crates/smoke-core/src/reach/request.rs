//! What is asked of an API, whichever way it is sent.

use hyper::Method;

/// Judging and masking come after the last request, so this also bounds the time that they take.
pub const BODY_LIMIT: usize = 512 << 10;
const SCREENSHOT_LIMIT: usize = 12 << 20;

pub(super) struct ApiRequest<'a> {
    pub method: Method,
    pub path: &'a str,
    pub headers: Vec<(&'static str, &'a str)>,
    pub body: &'a str,
}

impl ApiRequest<'_> {
    pub fn is_upgrade(&self) -> bool {
        self.headers.iter().any(|(name, _)| *name == "upgrade")
    }

    pub fn body_limit(&self) -> usize {
        if self.path == "/screenshot" { SCREENSHOT_LIMIT } else { BODY_LIMIT }
    }
}
