use farm::link::{Action, ToServer};
use farm::valley::{CropCare, CropEdit, TestCommand};
use farm::{Command, Date, Place, Season, Tile};

use super::{Client, Scene, date, place};

const CAULIFLOWER: &str = "474";
const PUMPKIN: &str = "490";

fn pot(at: Place) -> Action {
    Action::PlacePot { at, clear_obstacles: false }
}

fn seed(at: Place, item_id: &str) -> Action {
    Action::PlantCrop { at, item_id: item_id.into() }
}

fn farm_with_cauliflower() -> (Scene, Client) {
    let mut scene = Scene::new();
    let ann = scene.join("Ann");
    scene.send(ann, ToServer::Warp(place("Farm", 64, 21)));
    scene.act(ann, pot(place("Farm", 64, 22))).unwrap();
    scene.act(ann, seed(place("Farm", 64, 22), CAULIFLOWER)).unwrap();
    (scene, ann)
}

fn care(scene: &Scene) -> Option<CropCare> {
    scene.world().crops().next().unwrap().crop.care
}

#[test]
fn pots_and_seeds_are_refused_with_the_clients_words() {
    let (mut scene, ann) = farm_with_cauliflower();
    for (action, refusal) in [
        (pot(place("Town", 1, 1)), "Player is on 'Farm', not 'Town'"),
        (pot(place("Farm", 64, 22)), "Tile (64,22) is occupied"),
        (seed(place("Farm", 1, 2), CAULIFLOWER), "No HoeDirt or IndoorPot at (1,2)"),
        (seed(place("Farm", 64, 22), PUMPKIN), "HoeDirt.plant rejected '490'"),
        (seed(place("Farm", 64, 22), "stone"), "HoeDirt.plant rejected 'stone'"),
    ] {
        assert_eq!(scene.act(ann, action).unwrap_err(), refusal);
    }

    for (height, remains) in [(i32::MIN, true), (1, true), (2, false)] {
        let area = Action::ClearArea { at: place("Farm", 63, 21), width: i32::MAX, height };
        scene.act(ann, area).unwrap();
        assert_eq!(scene.world().has_object("Farm", Tile::new(64, 22)), remains);
    }
}

#[test]
fn a_pot_keeps_a_cabin_from_being_moved() {
    let mut scene = Scene::new();
    let ann = scene.join("Ann");
    scene.send(ann, ToServer::Warp(place("Farm", 40, 18)));
    scene.act(ann, pot(place("Farm", 42, 18))).unwrap();
    scene.send(ann, ToServer::Chat { text: "!cabin".into() });
    assert!(scene.world().cabin_of(ann.id).unwrap().is_in_stack());

    scene.act(ann, Action::ClearArea { at: place("Farm", 42, 18), width: 1, height: 1 }).unwrap();
    scene.send(ann, ToServer::Chat { text: "!cabin".into() });
    assert_eq!(scene.world().cabin_of(ann.id).unwrap().tile, Tile::new(41, 18));
}

#[test]
fn a_crop_outlives_its_season_while_its_owner_is_away() {
    let (mut scene, ann) = farm_with_cauliflower();
    assert_eq!(care(&scene), Some(CropCare { owner: ann.id, planted: Date::FIRST, extra_days: 0 }));
    scene.send(ann, ToServer::Leave);
    for _ in 0..28 {
        scene.pass_night();
    }
    scene.run(Command::Reload);
    assert_eq!(scene.world().date, date(Season::Summer, 1));
    assert_eq!(care(&scene).unwrap().extra_days, 28);
}

#[test]
fn a_crop_that_cannot_ripen_dies_with_its_season() {
    // Twelve days to ripen and one to be watered: the extra days must cover thirteen.
    for (extra_days, survives) in [(12, false), (13, true)] {
        let (mut scene, _) = farm_with_cauliflower();
        scene.test(TestCommand::SetDate(date(Season::Spring, 28)));
        let at = place("Farm", 64, 22);
        let edit = CropEdit { at, extra_days: Some(extra_days), ..CropEdit::default() };
        scene.test(TestCommand::EditCrop(edit));
        scene.pass_night();
        assert_eq!(care(&scene).is_some(), survives);

        scene.test(TestCommand::SetDate(date(Season::Summer, 13)));
        scene.pass_night();
        assert_eq!(care(&scene), None);
    }
}

#[test]
fn an_indoor_crop_ignores_the_seasons() {
    let mut scene = Scene::new();
    let ann = scene.join("Ann");
    let objects = |scene: &Scene| scene.world().cabin_of(ann.id).unwrap().contents.objects;
    let before = objects(&scene);
    scene.act(ann, pot(place("Cabin", 3, 5))).unwrap();
    scene.act(ann, seed(place("Cabin", 3, 5), PUMPKIN)).unwrap();
    scene.test(TestCommand::SetDate(date(Season::Fall, 28)));
    scene.pass_night();

    let sighting = scene.world().crops().next().unwrap();
    assert!(sighting.location == "Cabin" && sighting.is_season_immune);
    assert!(sighting.crop.care.is_some());
    assert_eq!(objects(&scene), before + 1);
}
