//! How a load moves cabins to suit the strategy.

use observations::cite;

use crate::outcome::Level;
use crate::settings::{CabinStrategy, ExistingCabinBehavior};
use crate::state::Farm;
use crate::world::Tile;

pub(crate) fn migrate(farm: &mut Farm, to: CabinStrategy) {
    let Some(world) = farm.world.as_mut().filter(|world| world.cabin_strategy != to) else {
        return;
    };
    let from = std::mem::replace(&mut world.cabin_strategy, to);
    let changed = format!("CabinStrategy changed from {from} to {to}, migrating cabins...");
    let mut lines = vec![(Level::Warn, changed)];
    if from == CabinStrategy::None {
        let line = (Level::Info, "  Migrated cabin to hidden stack".to_owned());
        lines.extend(std::iter::repeat_n(line, world.cabins.stack_unplaced()));
    } else if to == CabinStrategy::None {
        match world.cabins.unstack() {
            Ok(places) => lines.extend(
                places
                    .iter()
                    .map(|Tile { x, y }| (Level::Info, format!("  Migrated cabin to ({x}, {y})"))),
            ),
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
        farm.log(level, cite!("cabins.strategy-change"), text);
    }
}

pub(crate) fn sweep_into_stack(farm: &mut Farm) {
    let sweeps = farm.settings.current().server.existing_cabin_behavior
        == ExistingCabinBehavior::MoveToStack;
    let stacked = farm.world.as_mut().filter(|world| world.cabin_strategy != CabinStrategy::None);
    let moved = stacked.filter(|_| sweeps).map_or(0, |world| world.cabins.stack_unplaced());
    if moved > 0 {
        let text = format!("MoveToStack: relocating {moved} visible cabin(s) to hidden stack");
        farm.log(Level::Info, cite!("cabins.move-to-stack"), text);
    }
}
