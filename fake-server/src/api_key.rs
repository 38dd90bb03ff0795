//! How a caller presents the API key, and what it is told without one.

use runtime::http::{Request, header};

pub const UNAUTHORIZED: &str =
    "Unauthorized. Provide a valid Authorization header: Bearer <api-key>";

pub fn bearer_token(request: &Request) -> Option<&[u8]> {
    let (scheme, token) =
        request.last_header(header::AUTHORIZATION)?.as_bytes().split_at_checked(7)?;
    scheme.eq_ignore_ascii_case(b"Bearer ").then(|| token.trim_ascii())
}
