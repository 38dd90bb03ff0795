//! The points at which a build's code can make the sidecar behave differently.

use crate::{account::Account, context::Context};
use observations::Feature;
use runtime::Cites;
use serde_json::Value;
use std::sync::Arc;

/// The features that came with one build. A later build's profile may name them too.
pub type Features = &'static [(Feature, &'static dyn Hooks)];

/// What one feature does. Each default is the default build's behaviour.
pub trait Hooks: Sync {
    /// Adds to the entries that `/health` lists, one for each account. Gives what that rests on.
    fn health(&self, _: &Context, _: &[Arc<Account>], _entries: &mut [Value]) -> Option<Cites> {
        None
    }
}
