//! How a test route fails, and how that reaches the wire.

use crate::{
    api::{
        call::{Answered, ApiRequest, Response},
        diagnostics::CANCELED,
    },
    json::Malformed,
    server::Stalled,
};
use farm::Refusal;
use runtime::{cite, http::StatusCode};
use serde::Serialize;
use serde_json::json;

pub type Tried<T> = Result<T, Failure>;

pub enum Failure {
    /// A 200 with the route's usual fields at their defaults, and this `error`.
    Refused(String),
    /// The game thread did not answer, and the real route lets that become a 503.
    Blocked(Stalled),
    NotModelled(String),
}

pub fn refused<T>(error: impl Into<String>) -> Tried<T> {
    Err(Failure::Refused(error.into()))
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::NotModelled(reason) => Self::NotModelled(reason),
            other => Self::Refused(other.to_string()),
        }
    }
}

/// Most of the real routes catch the timeout.
impl From<Stalled> for Failure {
    fn from(_: Stalled) -> Self {
        Self::Refused(CANCELED.to_owned())
    }
}

impl From<Malformed> for Failure {
    fn from(_: Malformed) -> Self {
        let error = "Failed to parse body: it is not a JSON object, or a field has the wrong type.";
        Self::Refused(error.to_owned())
    }
}

pub fn respond<T: Default + Serialize>(call: &mut ApiRequest, tried: Tried<T>) -> Answered {
    match tried {
        Ok(answer) => Ok(Response::json(&answer)),
        Err(Failure::Refused(error)) => {
            call.cites.push(cite!("test-routes.arguments"));
            let mut answer = json!(T::default());
            answer["error"] = error.into();
            Ok(Response::json(&answer))
        }
        Err(Failure::Blocked(stalled)) => Err(stalled),
        Err(Failure::NotModelled(reason)) => {
            Ok(Response::error(StatusCode::NOT_IMPLEMENTED, &reason))
        }
    }
}
