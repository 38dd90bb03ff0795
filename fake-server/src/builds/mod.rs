//! Builds that behave differently from the default. Each has one module here, and the rest of the server knows none.

mod hooks;
mod preview_127;
mod preview_140;

pub use hooks::{BootGuard, Phase};

use crate::server::Server;
use hooks::{Build, Hooks};
use runtime::{Cites, Process};
use serde_json::Value;

const BUILDS: &[Build] = &[preview_127::BUILD, preview_140::BUILD];

/// The hooks of the features that this deployment's profile names.
pub fn active(process: &Process) -> impl Iterator<Item = &'static dyn Hooks> {
    let features = BUILDS.iter().flat_map(|build| build.features);
    features.filter(|(feature, _)| process.shared().profile.has(*feature)).map(|(_, hooks)| *hooks)
}

pub fn field(server: &Server, name: &str) -> Option<(Value, Cites)> {
    BUILDS.iter().find_map(|build| (build.field)(server, name))
}
