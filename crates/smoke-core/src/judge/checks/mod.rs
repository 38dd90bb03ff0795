//! The list. A check stands after whatever could cause it to fail.

mod access;
mod active_save;
mod backup;
mod boot;
mod containers;
mod direct_join;
mod exposure;
mod files;
mod game_loop;
mod joining;
mod last_words;
mod lobbies;
mod log;
mod machine;
mod reach;
mod same_farm;
mod saves;
mod shapes;
mod skipped_mods;
mod slots;
mod steam;
mod stuck;
mod versions;
mod waiting;
mod world;

pub use same_farm::gone;

use super::{Check, Judged};
use crate::gather::Facts;

const fn check(
    id: &'static str,
    needs: &'static [&'static str],
    judge: fn(&Facts) -> Judged,
) -> Check {
    Check { id, needs, judge }
}

pub const CHECKS: &[Check] = &[
    check("reach", &[], reach::reach),
    check("docker", &["reach"], reach::docker),
    check("deployment", &["docker"], reach::deployment),
    check("disk-space", &["deployment"], machine::disk_space),
    check("container", &["deployment"], containers::container),
    check("restarts", &["container"], containers::restarts),
    check("steam-sidecar", &["container"], steam::sidecar),
    check("steam-login", &["steam-sidecar"], steam::login),
    // Before the boot, which a damaged save stops, and before any check that advises a restart.
    check("active-save", &["deployment"], active_save::active_save),
    check("boot", &["restarts"], boot::boot),
    check("game-files", &["boot"], files::game_files),
    check("mods", &["boot"], files::mods),
    check("error-loop", &["game-files", "mods"], log::error_loop),
    check("api", &["boot"], access::api),
    check("api-key", &["api"], access::key),
    check("identity", &["api-key"], versions::identity),
    check("world-loaded", &["api-key"], boot::world_loaded),
    check("game-loop", &["world-loaded"], game_loop::game_loop),
    check("world-progress", &["game-loop", "error-loop"], world::progress),
    check("invite-code", &["world-loaded", "steam-login", "mods"], joining::invite_code),
    check("lobbies", &["invite-code"], lobbies::lobbies),
    check("direct-join", &["container", "boot"], direct_join::direct_join),
    check("free-slots", &["world-loaded"], slots::free_slots),
    check("farmhand-owners", &["world-loaded"], slots::owners),
    check("same-farm", &["world-loaded"], same_farm::same_farm),
    check("saves-volume", &["deployment"], saves::volume),
    check("backup", &["deployment"], backup::backup),
    check("versions", &["deployment"], versions::agree),
    check("api-port", &["api"], containers::api_port),
    check("log-errors", &["container"], log::errors),
    check("clock-skew", &["deployment"], machine::clock_skew),
    check("route-shapes", &["game-loop"], shapes::routes),
    check("websocket", &["api-key"], shapes::websocket),
    check("exposure", &["container"], exposure::exposure),
];
