//! How a caller presents the API key, and what it is told without one.

use runtime::{
    Key,
    http::{Request, header},
};

pub const UNAUTHORIZED: &str =
    "Unauthorized. Provide a valid Authorization header: Bearer <api-key>";

pub fn bearer_token(request: &Request) -> Option<&[u8]> {
    let (scheme, token) =
        request.last_header(header::AUTHORIZATION)?.as_bytes().split_at_checked(7)?;
    scheme.eq_ignore_ascii_case(b"Bearer ").then(|| token.trim_ascii())
}

pub fn judge(request: &Request, key: &str) -> Key {
    match bearer_token(request) {
        Some(token) if token == key.as_bytes() => Key::Right,
        Some(_) => Key::Wrong,
        None if request.headers.contains_key(header::AUTHORIZATION) => Key::Malformed,
        None => Key::Missing,
    }
}
