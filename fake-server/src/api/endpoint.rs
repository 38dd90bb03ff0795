//! How a route is answered, and the shape of its answer.

use super::call::{Answered, ApiRequest, Response};
use crate::schema::Schema;
use runtime::http::BoxFuture;
use serde_json::Value;

type Later = for<'a> fn(&'a mut ApiRequest) -> BoxFuture<'a, Answered>;
type NamedSchema = (&'static str, fn() -> Value);

#[derive(Clone, Copy)]
pub enum Run {
    Now(fn(&mut ApiRequest) -> Response),
    Later(Later),
}

pub struct Endpoint {
    pub run: Run,
    /// The answer's name and schema. A route without them is left out of the OpenAPI document.
    pub returns: Option<NamedSchema>,
}

impl Endpoint {
    pub const fn now(answer: fn(&mut ApiRequest) -> Response) -> Self {
        Self { run: Run::Now(answer), returns: None }
    }

    pub const fn later(answer: Later) -> Self {
        Self { run: Run::Later(answer), returns: None }
    }

    pub const fn returns<T: Schema>(self) -> Self {
        self.returns_as::<T>(T::NAME)
    }

    /// For a shape that the real API has under several names.
    pub const fn returns_as<T: Schema>(self, name: &'static str) -> Self {
        Self { returns: Some((name, T::schema)), ..self }
    }
}
