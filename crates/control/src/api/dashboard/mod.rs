//! The dashboard's files, embedded so that it works offline.

use super::{Response, document};
use hyper::header::{CONTENT_SECURITY_POLICY, HeaderValue};

const SCRIPT: &str = "text/javascript; charset=utf-8";
const POLICY: &str =
    "default-src 'self'; img-src data:; frame-ancestors 'none'; form-action 'none'";

pub(super) fn page() -> Response {
    let mut page = document("text/html; charset=utf-8", include_str!("index.html"));
    page.headers_mut().insert(CONTENT_SECURITY_POLICY, HeaderValue::from_static(POLICY));
    page
}

pub(super) fn file(name: &str) -> Option<Response> {
    Some(match name {
        "style.css" => document("text/css; charset=utf-8", include_str!("style.css")),
        "addresses.js" => document(SCRIPT, include_str!("addresses.js")),
        "call.js" => document(SCRIPT, include_str!("call.js")),
        "farm.js" => document(SCRIPT, include_str!("farm.js")),
        "journal.js" => document(SCRIPT, include_str!("journal.js")),
        "main.js" => document(SCRIPT, include_str!("main.js")),
        "page.js" => document(SCRIPT, include_str!("page.js")),
        "scenarios.js" => document(SCRIPT, include_str!("scenarios.js")),
        "stubs.js" => document(SCRIPT, include_str!("stubs.js")),
        "switches.js" => document(SCRIPT, include_str!("switches.js")),
        "timeline.js" => document(SCRIPT, include_str!("timeline.js")),
        "views.js" => document(SCRIPT, include_str!("views.js")),
        _ => return None,
    })
}
