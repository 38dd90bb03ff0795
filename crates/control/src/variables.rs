//! The variables that configure a fake, as opposed to those of the real service.

use runtime::{Env, Error};
use std::str::FromStr;

/// One of our own variables. Unlike the real services', a malformed one is an error.
pub fn variable<T: FromStr<Err: std::fmt::Display>>(
    env: &Env,
    name: &str,
    default: T,
) -> Result<T, Error> {
    let parse = |text: &str| {
        text.trim().parse().map_err(|error| Error::Usage(format!("{name}={text}: {error}")))
    };
    env.get(name).map_or(Ok(default), parse)
}
