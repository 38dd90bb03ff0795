//! What it takes to say that friends can play. A game that ticks is not enough.

use super::{CheckResult, Status};

const TO_PLAY: [&str; 8] = [
    "container",
    "disk-space",
    "game-files",
    "mods",
    "error-loop",
    "world-progress",
    "free-slots",
    "active-save",
];
pub(super) const TO_JOIN_BY_CODE: [&str; 4] =
    ["steam-sidecar", "steam-login", "invite-code", "lobbies"];

/// The checks that did not pass, and would have to.
pub fn unproven<Words>(checks: &[CheckResult<Words>]) -> Vec<&'static str> {
    let passed = |id: &str| checks.iter().any(|check| check.id == id && check.is(Status::Pass));
    // With --lan there is no code.
    let is_by_address = !passed("invite-code") && passed("direct-join");
    let to_join = TO_JOIN_BY_CODE.into_iter().filter(|_| !is_by_address);
    TO_PLAY.into_iter().chain(to_join).filter(|id| !passed(id)).collect()
}
