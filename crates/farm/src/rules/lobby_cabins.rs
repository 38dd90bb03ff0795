//! The hidden cabins that serve as lobbies.

use observations::{Cites, cite};

use super::{cabins, movement};
use crate::outcome::Level;
use crate::settings::LobbyMode;
use crate::state::Farm;
use crate::world::{Cabin, CabinRole, DEFAULT_LAYOUT, FarmerId, Layout, Place, Tile};

const CITES: Cites = cite!("lobby.cabins");
const AT_LOAD: Cites = cite!("lobby.at-load");
const DOORWAY: Tile = Tile::new(3, 11);

/// Removes the cabins of players who were waiting or editing when the game was saved, and
/// gives a protected farm its default and active layouts.
pub(crate) fn prepare(farm: &mut Farm) {
    let is_temporary =
        |cabin: &&Cabin| matches!(cabin.role(), CabinRole::IndividualLobby | CabinRole::Editing);
    let orphans: Vec<_> =
        all(farm).filter(is_temporary).map(|cabin| cabin.indoors.clone()).collect();
    for indoors in &orphans {
        cabins::destroy(farm, indoors);
    }
    if !orphans.is_empty() {
        let count = orphans.len();
        let text = format!(
            "[Lobby] Cleaned up {count} orphaned individual lobby cabin(s) from previous session"
        );
        farm.log(Level::Info, AT_LOAD, text);
    }
    let Some(world) = &mut farm.world else { return };
    world.layouts.forget_unsaved();
    if farm.config.password.is_none() {
        return;
    }
    world.layouts.add(Layout::built_in());
    let configured = &farm.settings.current().server.active_lobby_layout;
    let warning = (!world.layouts.activate(configured) && configured != DEFAULT_LAYOUT)
        .then(|| format!("[Lobby] Configured layout '{configured}' not found, using 'default'"));
    let (mode, active) = (farm.settings.current().server.lobby_mode, world.layouts.active_name());
    let summary = format!("[Lobby] Initialized (mode={mode}, activeLayout={active})");
    if let Some(warning) = warning {
        farm.log(Level::Warn, AT_LOAD, warning);
    }
    farm.log(Level::Info, AT_LOAD, summary);
}

/// Gives the cabin's interior if it was built for this player alone.
pub(crate) fn enter(farm: &mut Farm, id: FarmerId) -> Option<String> {
    let is_shared = farm.settings.current().server.lobby_mode == LobbyMode::Shared;
    let indoors = if is_shared {
        shared_lobby(farm).unwrap_or_else(|| build(farm, 0))
    } else {
        let others = all(farm).filter(|cabin| cabin.role() == CabinRole::IndividualLobby);
        build(farm, others.count() as i32 + 1)
    };
    let layout = furnishing(farm);
    furnish(farm, &indoors, &layout);
    let spawn = layout.spawn().map_or(DOORWAY, |(x, y)| Tile::new(x, y));
    movement::warp(farm, id, Place::new(&indoors, spawn));
    (!is_shared).then_some(indoors)
}

/// `offset` counts tiles to the left of the shared lobby.
pub(crate) fn build(farm: &mut Farm, offset: i32) -> String {
    let tile = Tile::new(Tile::SHARED_LOBBY.x - offset, Tile::SHARED_LOBBY.y);
    farm.log(
        Level::Info,
        CITES,
        format!("[Lobby] Created lobby cabin at ({}, {})", tile.x, tile.y),
    );
    cabins::add_empty(farm, tile)
}

/// The active layout, with the doorway blocked.
pub(crate) fn furnishing(farm: &Farm) -> Layout {
    let active = farm.world.as_ref().and_then(|world| world.layouts.active());
    active.map(|layout| layout.with_door_blocker(DOORWAY)).unwrap_or_default()
}

pub(crate) fn refurnish_shared(farm: &mut Farm) {
    if let Some(indoors) = shared_lobby(farm) {
        furnish(farm, &indoors, &furnishing(farm));
    }
}

pub(crate) fn furnish(farm: &mut Farm, indoors: &str, layout: &Layout) {
    if let Some(contents) = farm.world.as_mut().and_then(|it| it.cabins.contents_mut(indoors)) {
        contents.furniture = layout.furniture.len() as u32;
        contents.objects = layout.objects.len() as u32;
    }
}

fn shared_lobby(farm: &Farm) -> Option<String> {
    let cabin = all(farm).find(|cabin| cabin.role() == CabinRole::SharedLobby)?;
    Some(cabin.indoors.clone())
}

fn all(farm: &Farm) -> impl Iterator<Item = &Cabin> {
    farm.world.iter().flat_map(|world| world.cabins.iter())
}
