//! Where each strategy keeps cabins, and how a load moves them.

use observations::cite;

use crate::link::CabinView;
use crate::settings::{CabinStrategy, ExistingCabinBehavior};
use crate::{Cabin, CabinRole, Farm, FarmerId, Level, Tile, World};

/// The maps are the game's, so these stand in for them: seven places nearby, and seven apart.
const CABIN_PLACES: [Tile; 14] = [
    Tile::new(50, 14),
    Tile::new(43, 14),
    Tile::new(36, 14),
    Tile::new(50, 23),
    Tile::new(57, 23),
    Tile::new(64, 23),
    Tile::new(71, 23),
    Tile::new(8, 14),
    Tile::new(8, 28),
    Tile::new(8, 42),
    Tile::new(22, 54),
    Tile::new(50, 56),
    Tile::new(57, 44),
    Tile::new(68, 44),
];

impl World {
    pub(crate) fn stack_position(&self) -> Tile {
        CABIN_PLACES[0]
    }

    pub(super) fn free_cabin_places(&self) -> impl Iterator<Item = Tile> {
        CABIN_PLACES.into_iter().filter(|tile| self.cabins.iter().all(|cabin| cabin.tile != *tile))
    }

    /// Under `CabinStack` each player sees one cabin at the stack's place on the farm.
    pub(crate) fn cabins_seen_by(&self, id: FarmerId) -> Vec<CabinView> {
        let view =
            |cabin: &Cabin| CabinView { tile: cabin.tile, indoors: Some(cabin.indoors.clone()) };
        let mut views: Vec<CabinView> = self.cabins.iter().map(view).collect();
        if self.cabin_strategy != CabinStrategy::CabinStack {
            return views;
        }
        let own =
            self.cabins.iter().position(|cabin| cabin.is_in_stack() && cabin.owner == Some(id));
        if let Some(shown) = own.or_else(|| self.cabins.iter().position(Cabin::is_in_stack)) {
            views[shown].tile = CABIN_PLACES[0];
            views[shown].indoors.take_if(|_| own.is_none());
        }
        views
    }

    /// Hides every cabin that its player did not place, and says how many moved.
    fn stack_unplaced_cabins(&mut self) -> usize {
        let mut moved = 0;
        for cabin in &mut self.cabins {
            let placed = cabin.owner.is_some_and(|id| self.placed_cabins.contains_key(&id));
            if cabin.role() == CabinRole::Player && !cabin.is_in_stack() && !placed {
                cabin.tile = Tile::HIDDEN_STACK;
                moved += 1;
            }
        }
        moved
    }

    /// Moves every hidden cabin onto the farm, or else none of them.
    fn unstack_cabins(&mut self) -> Result<Vec<Tile>, String> {
        let mut places: Vec<Tile> = self.free_cabin_places().collect();
        let hidden: Vec<&mut Cabin> =
            self.cabins.iter_mut().filter(|cabin| cabin.is_in_stack()).collect();
        if hidden.len() > places.len() {
            return Err(format!(
                "{} hidden cabin(s) but only {} designated position(s) available on this farm map.",
                hidden.len(),
                places.len()
            ));
        }
        places.truncate(hidden.len());
        for (cabin, place) in hidden.into_iter().zip(&places) {
            cabin.tile = *place;
        }
        Ok(places)
    }
}

impl Farm {
    pub(crate) fn migrate_cabins(&mut self, to: CabinStrategy) {
        let Some(world) = self.world.as_mut().filter(|world| world.cabin_strategy != to) else {
            return;
        };
        let from = std::mem::replace(&mut world.cabin_strategy, to);
        let changed = format!("CabinStrategy changed from {from} to {to}, migrating cabins...");
        let mut lines = vec![(Level::Warn, changed)];
        if from == CabinStrategy::None {
            let line = (Level::Info, "  Migrated cabin to hidden stack".to_owned());
            lines.extend(std::iter::repeat_n(line, world.stack_unplaced_cabins()));
        } else if to == CabinStrategy::None {
            match world.unstack_cabins() {
                Ok(places) => {
                    lines.extend(places.iter().map(|Tile { x, y }| {
                        (Level::Info, format!("  Migrated cabin to ({x}, {y})"))
                    }))
                }
                Err(why) => {
                    world.cabin_strategy = from;
                    let text = format!(
                        "CabinStrategy migration {from} → {to} aborted: {why} Reverting strategy \
                         to {from}. Add cabin positions to the Paths layer or remove surplus \
                         cabins before retrying."
                    );
                    lines.push((Level::Warn, text));
                }
            }
        }
        for (level, text) in lines {
            self.log(level, cite!("cabins.strategy-change"), text);
        }
    }

    pub(crate) fn sweep_cabins_into_stack(&mut self) {
        let sweeps =
            self.settings.server.existing_cabin_behavior == ExistingCabinBehavior::MoveToStack;
        let stacked =
            self.world.as_mut().filter(|world| world.cabin_strategy != CabinStrategy::None);
        let moved = stacked.filter(|_| sweeps).map_or(0, World::stack_unplaced_cabins);
        if moved > 0 {
            let text = format!("MoveToStack: relocating {moved} visible cabin(s) to hidden stack");
            self.log(Level::Info, cite!("cabins.move-to-stack"), text);
        }
    }
}
