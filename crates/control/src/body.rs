//! The JSON body of a request to the control API.

use serde::de::{DeserializeOwned, Error};

/// serde alone would also fill a struct from an array.
pub(crate) fn parse<T: DeserializeOwned>(body: &[u8]) -> serde_json::Result<T> {
    if body.trim_ascii_start().starts_with(b"[") {
        return Err(Error::custom("it is an array, and must be an object"));
    }
    serde_json::from_slice(body)
}

/// An empty body, or `null`, gives the default.
pub(crate) fn parse_or_default<T: DeserializeOwned + Default>(
    body: &[u8],
) -> serde_json::Result<T> {
    if body.trim_ascii().is_empty() {
        return Ok(T::default());
    }
    parse(body).map(Option::unwrap_or_default)
}
