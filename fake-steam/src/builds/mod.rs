//! Builds that behave differently from the default. Each has one module here, and the rest of the sidecar knows none.

mod hooks;
mod preview_140;

use hooks::{Features, Hooks};
use runtime::Process;

const BUILDS: &[Features] = &[preview_140::FEATURES];

/// The hooks of the features that this deployment's profile names.
pub fn active(process: &Process) -> impl Iterator<Item = &'static dyn Hooks> {
    let features = BUILDS.iter().copied().flatten();
    features.filter(|(feature, _)| process.shared().profile.has(*feature)).map(|(_, hooks)| *hooks)
}
