//! The points at which a build's code can make the server behave differently.

use crate::server::Server;
use farm::Config;
use observations::Feature;
use runtime::{Cites, Process};
use serde_json::Value;
use std::sync::Arc;

/// The code that came with one build. A later build's profile may name the same features and fields.
pub struct Build {
    pub features: &'static [(Feature, &'static dyn Hooks)],
    /// The value of a field that a profile adds without one. `None` if it has none now.
    pub field: fn(&Server, &str) -> Option<(Value, Cites)>,
}

/// What one feature does. Each default is the default build's behaviour.
pub trait Hooks: Sync {
    /// Before the farm is made.
    fn configure(&self, _config: &mut Config) {}

    /// Whether the mod writes this file as it starts.
    fn writes(&self, _path: &str) -> bool {
        true
    }

    /// The start script has to wait, and the mod has not opened the API yet.
    fn boot_waits(&self, _process: &Process, _phase: Phase) -> Option<Box<dyn BootGuard>> {
        None
    }

    /// The mod has asked the sidecar for the first time whether it is ready.
    fn sidecar_asked(&self, _server: &Arc<Server>) {}
}

/// What the start script waits for.
#[derive(Clone, Copy)]
pub enum Phase {
    Downloading,
    Starting,
}

/// Dropped when the start script stops waiting.
pub trait BootGuard: Send + Sync {
    fn enter(&self, phase: Phase);
}
