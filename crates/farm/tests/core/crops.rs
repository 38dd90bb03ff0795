use farm::link::{Action, ToServer};
use farm::test_command::{CropEdit, TestCommand};
use farm::{Command, CropCare, Date, Place, Season, Tile};

use crate::client::{Client, date, place};
use crate::table::Table;

const CAULIFLOWER: &str = "474";
const PUMPKIN: &str = "490";

fn pot(at: Place) -> Action {
    Action::PlacePot { at, clear_obstacles: false }
}

fn seed(at: Place, item_id: &str) -> Action {
    Action::PlantCrop { at, item_id: item_id.into() }
}

fn farm_with_cauliflower() -> (Table, Client) {
    let mut table = Table::new();
    let ann = table.new_client("Ann");
    table.tell(ann, ToServer::Warp(place("Farm", 64, 21)));
    table.act(ann, pot(place("Farm", 64, 22))).unwrap();
    table.act(ann, seed(place("Farm", 64, 22), CAULIFLOWER)).unwrap();
    (table, ann)
}

fn care(table: &Table) -> Option<CropCare> {
    table.world().crops().next().unwrap().crop.care
}

#[test]
fn pots_and_seeds_are_refused_with_the_clients_words() {
    let (mut table, ann) = farm_with_cauliflower();
    for (action, refusal) in [
        (pot(place("Town", 1, 1)), "Player is on 'Farm', not 'Town'"),
        (pot(place("Farm", 64, 22)), "Tile (64,22) is occupied"),
        (seed(place("Farm", 1, 2), CAULIFLOWER), "No HoeDirt or IndoorPot at (1,2)"),
        (seed(place("Farm", 64, 22), PUMPKIN), "HoeDirt.plant rejected '490'"),
        (seed(place("Farm", 64, 22), "stone"), "HoeDirt.plant rejected 'stone'"),
    ] {
        assert_eq!(table.act(ann, action).unwrap_err(), refusal);
    }

    for (height, remains) in [(i32::MIN, true), (1, true), (2, false)] {
        let area = Action::ClearArea { at: place("Farm", 63, 21), width: i32::MAX, height };
        table.act(ann, area).unwrap();
        assert_eq!(table.world().objects.is_taken("Farm", Tile::new(64, 22)), remains);
    }
}

#[test]
fn a_pot_keeps_a_cabin_from_being_moved() {
    let mut table = Table::new();
    let ann = table.new_client("Ann");
    table.tell(ann, ToServer::Warp(place("Farm", 40, 18)));
    table.act(ann, pot(place("Farm", 42, 18))).unwrap();
    table.tell(ann, ToServer::Chat { text: "!cabin".into() });
    assert!(table.world().cabins.of(ann.id).unwrap().is_in_stack());

    table.act(ann, Action::ClearArea { at: place("Farm", 42, 18), width: 1, height: 1 }).unwrap();
    table.tell(ann, ToServer::Chat { text: "!cabin".into() });
    assert_eq!(table.world().cabins.of(ann.id).unwrap().tile, Tile::new(41, 18));
}

#[test]
fn a_crop_outlives_its_season_while_its_owner_is_away() {
    let (mut table, ann) = farm_with_cauliflower();
    assert_eq!(care(&table), Some(CropCare { owner: ann.id, planted: Date::FIRST, extra_days: 0 }));
    table.tell(ann, ToServer::Leave);
    for _ in 0..28 {
        table.pass_night();
    }
    table.ok(Command::Reload);
    assert_eq!(table.world().date, date(Season::Summer, 1));
    assert_eq!(care(&table).unwrap().extra_days, 28);
}

#[test]
fn a_crop_that_cannot_ripen_dies_with_its_season() {
    // Twelve days to ripen and one to be watered: the extra days must cover thirteen.
    for (extra_days, survives) in [(12, false), (13, true)] {
        let (mut table, _) = farm_with_cauliflower();
        table.test(TestCommand::SetDate(date(Season::Spring, 28)));
        let at = place("Farm", 64, 22);
        let edit = CropEdit { at, extra_days: Some(extra_days), ..CropEdit::default() };
        table.test(TestCommand::EditCrop(edit));
        table.pass_night();
        assert_eq!(care(&table).is_some(), survives);

        table.test(TestCommand::SetDate(date(Season::Summer, 13)));
        table.pass_night();
        assert_eq!(care(&table), None);
    }
}

#[test]
fn an_indoor_crop_ignores_the_seasons() {
    let mut table = Table::new();
    let ann = table.new_client("Ann");
    let objects = |table: &Table| table.world().cabins.of(ann.id).unwrap().contents.objects;
    let before = objects(&table);
    table.act(ann, pot(place("Cabin", 3, 5))).unwrap();
    table.act(ann, seed(place("Cabin", 3, 5), PUMPKIN)).unwrap();
    table.test(TestCommand::SetDate(date(Season::Fall, 28)));
    table.pass_night();

    let sighting = table.world().crops().next().unwrap();
    assert!(sighting.location == "Cabin" && sighting.is_season_immune);
    assert!(sighting.crop.care.is_some());
    assert_eq!(objects(&table), before + 1);
}
