//! The builds that the fakes can follow.

use crate::DEFAULT_BUILD;

pub fn known() -> Vec<&'static str> {
    vec![DEFAULT_BUILD]
}

/// The error lists the valid ids.
pub fn check(id: &str) -> Result<(), String> {
    match known().contains(&id) {
        true => Ok(()),
        false => Err(format!("unknown build {id:?}; the builds are {}", known().join(", "))),
    }
}
