//! The parts of HTTP that the API, a proxy and a webhook share.

use base64::prelude::{BASE64_STANDARD, Engine as _};
use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::Response;
use hyper::body::Incoming;
use hyper::header::{HeaderName, HeaderValue};

use super::{Answer, Failure, FailureKind};

/// The value of `Authorization` for `user:password`.
pub fn basic_login(login: &[u8]) -> String {
    format!("Basic {}", BASE64_STANDARD.encode(login))
}

pub fn head_of(response: &Response<Incoming>) -> Answer {
    let as_text = |(name, value): (&HeaderName, &HeaderValue)| {
        (name.to_string(), String::from_utf8_lossy(value.as_bytes()).into_owned())
    };
    let headers = response.headers().iter().map(as_text).collect();
    Answer { status: response.status().as_u16(), headers, body: String::new() }
}

pub async fn read_answer(response: Response<Incoming>, limit: usize) -> Result<Answer, Failure> {
    let head = head_of(&response);
    let body = Limited::new(response.into_body(), limit).collect().await.map_err(|error| {
        if error.is::<LengthLimitError>() {
            Failure::too_large(limit)
        } else {
            Failure::new(FailureKind::Closed, "the answer broke off")
        }
    })?;
    let body = String::from_utf8_lossy(&body.to_bytes()).into_owned();
    // A byte that is not UTF-8 has become three.
    if body.len() > limit { Err(Failure::too_large(limit)) } else { Ok(Answer { body, ..head }) }
}
