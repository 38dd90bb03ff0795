use farm::link::{Action, ToServer, Transport};
use farm::settings::{CabinStrategy, ExistingCabinBehavior};
use farm::*;

use crate::table::*;

fn under(strategy: CabinStrategy, starting_cabins: i32) -> Table {
    Table::with(|settings| {
        settings.server.cabin_strategy = strategy;
        settings.game.starting_cabins = starting_cabins;
    })
}

fn stand(table: &mut Table, connection: u64, x: i32, y: i32) {
    table.send(connection, ToServer::Warp(Place::new(FARM, Tile::new(x, y)))).unwrap();
}

fn hidden(table: &Table) -> Vec<bool> {
    table.world().cabins.iter().map(Cabin::is_in_stack).collect()
}

fn reload_as(table: &mut Table, strategy: CabinStrategy) {
    table.ok(settings_file(|settings| settings.server.cabin_strategy = strategy));
    table.ok(Command::Reload);
}

/// Ann's cabin stands where she put it, beside a free one, and both are saved.
fn with_placed_cabin() -> Table {
    let mut table = under(CabinStrategy::None, 1);
    table.play(1, Transport::Lan, "Ann");
    stand(&mut table, 1, 40, 18);
    table.say(1, "!cabin");
    table.advance(DAY_MS);
    table.leave("Ann");
    table
}

#[test]
fn stacked_cabins_are_hidden_and_one_is_kept_free() {
    let mut table = under(CabinStrategy::CabinStack, 6);
    assert_eq!(hidden(&table), [true]);
    table.join("Ann");
    table.join("Ben");
    assert_eq!((hidden(&table), table.farm.free_cabins()), (vec![true; 3], 1));
}

#[test]
fn without_a_stack_the_starting_cabins_stand_on_the_map() {
    assert_eq!(hidden(&under(CabinStrategy::None, 6)), [false; 6]);
    assert_eq!(hidden(&under(CabinStrategy::None, -1)), [false]);
    let crowded = under(CabinStrategy::None, i32::MAX);
    assert_eq!(hidden(&crowded), [false; 14]);
    assert_eq!(crowded.logged("No available designated cabin position"), 1);
}

#[test]
fn a_cabin_moves_beside_its_player_and_back() {
    let mut table = Table::new();
    let ann = table.play(1, Transport::Lan, "Ann");
    assert_eq!(table.view(1).cabins[0].tile, Tile::new(50, 14));
    stand(&mut table, 1, 40, 18);
    table.say(1, "!cabin");
    assert_eq!(table.world().cabins.of(ann).unwrap().tile, Tile::new(41, 18));
    let marker = &table.view(1).cabins[1];
    assert_eq!((marker.tile, &marker.indoors), (Tile::new(50, 14), &None));
    assert_eq!(table.say(1, "!cabin reset"), "Cabin reset — it's back in the shared stack.");
    assert!(table.world().cabins.placed().is_empty());
    assert!(table.say(1, "!cabin reset").starts_with("Nothing to reset"));
}

#[test]
fn a_cabin_stays_when_the_ground_is_not_free() {
    let mut table = Table::new();
    table.play(1, Transport::Lan, "Ann");
    table.play(2, Transport::Lan, "Ben");
    assert_eq!(table.say(1, "!cabin"), "Must be on Farm to move your cabin.");
    stand(&mut table, 2, 42, 18);
    let at = Place::new(FARM, Tile::new(42, 31));
    table.send(2, ToServer::Act(Action::PlacePot { at, clear_obstacles: true })).unwrap();
    for (x, y, reason) in [
        (40, 18, "another player is standing there"),
        (90, 1, "out of bounds"),
        (57, 13, "another building is in the way"),
        (40, 30, "blocked by terrain or object"),
    ] {
        stand(&mut table, 1, x, y);
        let reply = table.say(1, "!cabin");
        assert!(reply == format!("Can't move cabin: {reason}."), "{reply} at {x},{y}");
    }
    assert_eq!(hidden(&table), [true; 3]);
}

#[test]
fn the_farmhouse_stack_allows_no_move_and_no_visit() {
    let mut table = under(CabinStrategy::FarmhouseStack, 1);
    table.play(1, Transport::Lan, "Ann");
    assert!(table.say(1, "!cabin").contains("keep all cabins"));
    table.send(1, ToServer::Warp(Place::new(FARMHOUSE, Tile::new(3, 3)))).unwrap();
    assert!(table.last_chat(1).starts_with("Can't enter main building"));
    assert_eq!(table.view(1).me.place.location, table.view(1).me.home);
}

#[test]
fn a_change_of_strategy_moves_all_but_placed_cabins() {
    let mut table = with_placed_cabin();
    reload_as(&mut table, CabinStrategy::CabinStack);
    assert_eq!(hidden(&table), [false, true]);
    let mut table = Table::sample();
    reload_as(&mut table, CabinStrategy::None);
    assert_eq!(hidden(&table), [false; 4]);
}

#[test]
fn a_change_of_strategy_is_undone_when_the_map_is_too_small() {
    let file = format!("format = 1\n{}", "[[farmhand]]\n".repeat(15));
    let mut table = Table::of(Config::default(), boot(Start::parse(&file).unwrap(), |_| {}));
    reload_as(&mut table, CabinStrategy::None);
    assert_eq!(table.world().cabin_strategy, CabinStrategy::CabinStack);
    assert_eq!(hidden(&table), [true; 15]);
}

#[test]
fn move_to_stack_sweeps_cabins_that_nobody_placed() {
    let mut table = with_placed_cabin();
    reload_as(&mut table, CabinStrategy::CabinStack);
    table.ok(Command::Reload);
    assert_eq!(hidden(&table), [false, false], "the migration was never saved");
    table.ok(settings_file(|settings| {
        settings.server.existing_cabin_behavior = ExistingCabinBehavior::MoveToStack;
    }));
    table.ok(Command::Reload);
    assert_eq!(hidden(&table), [false, true]);
}
