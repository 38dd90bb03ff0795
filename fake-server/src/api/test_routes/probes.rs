//! The test routes that measure the game's engine. Only their argument checks can be faked.

use super::{
    failure::{Failure, Tried, refused},
    shapes::{PacingProbeSpawnResponse, PacingProbeStateResponse},
};
use crate::api::call::ApiRequest;

const PROBE_KINDS: [&str; 4] = ["projectile", "debris", "monster", "knockback"];

fn not_modelled<T>(what: &str) -> Tried<T> {
    Err(Failure::NotModelled(format!(
        "Fake Junimo has no game engine, so it does not model {what}."
    )))
}

fn is_probe_kind(kind: &str) -> bool {
    PROBE_KINDS.contains(&kind.trim().to_lowercase().as_str())
}

pub async fn sprites<T>(_: &mut ApiRequest) -> Tried<T> {
    not_modelled("villagers' sprites")
}

pub async fn pacing_probe_spawn(call: &mut ApiRequest) -> Tried<PacingProbeSpawnResponse> {
    let kind = call.body()?.text("kind")?.unwrap_or_default();
    if !is_probe_kind(&kind) {
        return refused(format!(
            "Unknown probe kind '{kind}' (expected {}).",
            PROBE_KINDS.join("/")
        ));
    }
    call.server.game().farm.loaded()?;
    not_modelled("physics")
}

pub async fn pacing_probe_state(call: &mut ApiRequest) -> Tried<PacingProbeStateResponse> {
    let kind = call.text("kind").unwrap_or_default();
    if !is_probe_kind(&kind) {
        return refused(format!("Unknown probe kind '{kind}'."));
    }
    not_modelled("physics")
}
