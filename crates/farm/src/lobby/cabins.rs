//! The hidden cabins that serve as lobbies.

use observations::{Cites, cite};

use super::layout::{DEFAULT, Layout};
use crate::settings::LobbyMode;
use crate::{Cabin, CabinRole, Farm, FarmerId, Level, Place, Tile};

const CITES: Cites = cite!("lobby.cabins");
const AT_LOAD: Cites = cite!("lobby.at-load");
const DOORWAY: Tile = Tile::new(3, 11);

impl Farm {
    /// Removes the cabins of players who were waiting or editing when the game was saved, and
    /// gives a protected farm its default and active layouts.
    pub(crate) fn prepare_lobby(&mut self) {
        let is_temporary = |cabin: &&Cabin| {
            matches!(cabin.role(), CabinRole::IndividualLobby | CabinRole::Editing)
        };
        let orphans: Vec<_> =
            self.cabins().filter(is_temporary).map(|cabin| cabin.indoors.clone()).collect();
        for indoors in &orphans {
            self.destroy_cabin(indoors);
        }
        if !orphans.is_empty() {
            let count = orphans.len();
            let text = format!(
                "[Lobby] Cleaned up {count} orphaned individual lobby cabin(s) from previous session"
            );
            self.log(Level::Info, AT_LOAD, text);
        }
        let Some(world) = &mut self.world else { return };
        world.layouts.forget_unsaved();
        if self.config.password.is_none() {
            return;
        }
        world.layouts.add(Layout::built_in());
        let configured = &self.settings.server.active_lobby_layout;
        let warning = (!world.layouts.activate(configured) && configured != DEFAULT).then(|| {
            format!("[Lobby] Configured layout '{configured}' not found, using 'default'")
        });
        let (mode, active) = (self.settings.server.lobby_mode, world.layouts.active_name());
        let summary = format!("[Lobby] Initialized (mode={mode}, activeLayout={active})");
        if let Some(warning) = warning {
            self.log(Level::Warn, AT_LOAD, warning);
        }
        self.log(Level::Info, AT_LOAD, summary);
    }

    /// Gives the cabin's interior if it was built for this player alone.
    pub(super) fn enter_lobby_cabin(&mut self, id: FarmerId) -> Option<String> {
        let is_shared = self.settings.server.lobby_mode == LobbyMode::Shared;
        let indoors = if is_shared {
            self.shared_lobby().unwrap_or_else(|| self.build_lobby_cabin(0))
        } else {
            let others = self.cabins().filter(|cabin| cabin.role() == CabinRole::IndividualLobby);
            self.build_lobby_cabin(others.count() as i32 + 1)
        };
        let layout = self.lobby_furnishing();
        self.furnish(&indoors, &layout);
        let spawn = layout.spawn().map_or(DOORWAY, |(x, y)| Tile::new(x, y));
        self.warp(id, Place::new(&indoors, spawn));
        (!is_shared).then_some(indoors)
    }

    /// `offset` counts tiles to the left of the shared lobby.
    pub(super) fn build_lobby_cabin(&mut self, offset: i32) -> String {
        let tile = Tile::new(Tile::SHARED_LOBBY.x - offset, Tile::SHARED_LOBBY.y);
        self.log(
            Level::Info,
            CITES,
            format!("[Lobby] Created lobby cabin at ({}, {})", tile.x, tile.y),
        );
        self.add_cabin(tile)
    }

    /// The active layout, with the doorway blocked.
    pub(super) fn lobby_furnishing(&self) -> Layout {
        let active = self.world.as_ref().and_then(|world| world.layouts.active());
        active.map(|layout| layout.with_door_blocker(DOORWAY)).unwrap_or_default()
    }

    pub(super) fn refurnish_shared_lobby(&mut self) {
        if let Some(indoors) = self.shared_lobby() {
            self.furnish(&indoors, &self.lobby_furnishing());
        }
    }

    pub(super) fn furnish(&mut self, indoors: &str, layout: &Layout) {
        let mut cabins = self.world.iter_mut().flat_map(|world| &mut world.cabins);
        if let Some(cabin) = cabins.find(|cabin| cabin.indoors == indoors) {
            cabin.contents.furniture = layout.furniture.len() as u32;
            cabin.contents.objects = layout.objects.len() as u32;
        }
    }

    fn shared_lobby(&self) -> Option<String> {
        let cabin = self.cabins().find(|cabin| cabin.role() == CabinRole::SharedLobby)?;
        Some(cabin.indoors.clone())
    }

    fn cabins(&self) -> impl Iterator<Item = &Cabin> {
        self.world.iter().flat_map(|world| &world.cabins)
    }
}
