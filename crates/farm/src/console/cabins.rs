//! `cabins` and `cabins add`.

use super::invocation::{Console, ConsoleResult};
use crate::outcome::Level;
use crate::rules::cabins::build;
use crate::settings::CabinStrategy;
use crate::world::{Cabin, CabinRole, Cabins, Tile, World};

pub(super) fn run(console: &mut Console, args: &[&str]) -> ConsoleResult {
    let Some(world) = &console.farm.world else {
        return console.refuse(Level::Warn, "No game loaded yet.");
    };
    if args.first().is_some_and(|word| word.eq_ignore_ascii_case("add")) {
        return add(console);
    }
    for line in status(world) {
        console.info(line);
    }
    Ok(())
}

fn add(console: &mut Console) -> ConsoleResult {
    if build(console.farm).is_none() {
        return console.refuse(Level::Error, "Failed to create cabin.");
    }
    let world = console.farm.loaded()?;
    let (total, available) = (world.cabins.len(), ownerless(world));
    console.info(format!("Cabin created. Total: {total} | Available: {available}"));
    Ok(())
}

fn status(world: &World) -> Vec<String> {
    let mut lines = vec![format!("Cabin Status (Strategy: {})", world.cabin_strategy)];
    for (cabin, number) in world.cabins.iter().zip(1..) {
        let owner = match cabin.owner.and_then(|id| world.farmer(id)) {
            Some(owner) => format!("{} (ID: {})", owner.name, owner.id),
            None => "Unassigned (available)".into(),
        };
        lines.push(format!("  #{number:<3} {:<30} {owner}", position(cabin)));
    }
    if world.cabin_strategy != CabinStrategy::None {
        let Tile { x, y } = Cabins::STACK_POSITION;
        lines.extend([String::new(), format!("  Stack position: ({x}, {y})")]);
    }
    let (total, available) = (world.cabins.len(), ownerless(world));
    let assigned = total - available;
    lines.push(String::new());
    lines.push(format!("  Total: {total} | Assigned: {assigned} | Available: {available}"));
    lines
}

/// Unlike `GET /cabins`, the console counts a free slot's cabin as assigned.
fn ownerless(world: &World) -> usize {
    world.cabins.iter().filter(|cabin| cabin.owner.is_none()).count()
}

fn position(cabin: &Cabin) -> String {
    let Tile { x, y } = cabin.tile;
    match cabin.role() {
        CabinRole::SharedLobby => "SharedLobby".into(),
        CabinRole::IndividualLobby => format!("IndividualLobby ({x},{y})"),
        CabinRole::Editing => "Editing (temp)".into(),
        CabinRole::Player if cabin.is_in_stack() => "Hidden (player stack)".into(),
        CabinRole::Player => format!("Visible ({x},{y})"),
    }
}
