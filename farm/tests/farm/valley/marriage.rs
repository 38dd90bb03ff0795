use farm::link::{Action, ToServer};
use farm::valley::{HOST_PARKING_TILE, TestAnswer, TestCommand};
use farm::{Command, Place, Season};

use super::{Scene, date};

fn engagement(npc: &str) -> Action {
    Action::EngageToNpc { npc: npc.into(), days_until_wedding: 1 }
}

#[test]
fn two_weddings_happen_on_one_morning() {
    let mut scene = Scene::new();
    let couples = [(scene.join("Ann"), "Abigail"), (scene.join("Ben"), "Penny")];
    for (client, villager) in couples {
        scene.act(client, engagement(villager)).unwrap();
    }
    assert_eq!(scene.world().villager_location("Penny"), Some("Trailer"));

    scene.pass_night();
    for (client, villager) in couples {
        let weddings = &scene.view(client).valley.weddings;
        assert_eq!(weddings.iter().map(|it| &it.spouse).collect::<Vec<_>>(), ["Abigail", "Penny"]);
        assert_eq!(scene.world().villager_location(villager), Some("Farm"));
        scene.send(client, ToServer::Leave);
    }
    assert_eq!(scene.world().host.place, Place::new("Farm", HOST_PARKING_TILE));

    scene.pass_night();
    for (client, villager) in couples {
        let cabin = &scene.world().cabin_of(client.id).unwrap().indoors;
        assert_eq!(scene.world().villager_location(villager), Some(cabin.as_str()));
    }
}

#[test]
fn a_wedding_waits_for_its_farmhand_and_an_ordinary_day() {
    let mut scene = Scene::new();
    scene.test(TestCommand::SetDate(date(Season::Spring, 11)));
    let ann = scene.join("Ann");
    assert_eq!(scene.act(ann, engagement("")).unwrap_err(), "Missing npc name");
    scene.act(ann, engagement("Leah")).unwrap();
    scene.send(ann, ToServer::Leave);
    scene.pass_night();
    scene.join("Ann");
    scene.pass_night();
    assert_eq!(scene.world().villager_location("Leah"), Some("LeahHouse"));
    scene.pass_night();
    assert_eq!(scene.world().villager_location("Leah"), Some("Farm"));
}

fn check_that_it_heals(cure: impl FnOnce(&mut Scene)) {
    let mut scene = Scene::new();
    let answer = scene.test(TestCommand::StampLobbyHome { villager: "Abigail".into() });
    let TestAnswer::LobbyHome { farmhand, lobby, original_home } = answer else { panic!() };
    let homes = |scene: &Scene| {
        let farmhand = scene.farm.farmer(farmhand).unwrap();
        let villager = scene.world().villager_location("Abigail").unwrap();
        [&*farmhand.home, &farmhand.last_sleep_location, villager].map(String::from)
    };
    assert_eq!(homes(&scene), [&*lobby; 3]);
    cure(&mut scene);
    assert_eq!(homes(&scene), [&*original_home; 3]);
    assert!(scene.has_logged("via owned_cabin") && scene.has_logged("Re-homed NPC 'Abigail'"));
}

#[test]
fn a_lobby_home_heals_in_the_morning() {
    check_that_it_heals(Scene::pass_night);
}

#[test]
fn a_lobby_home_heals_on_load() {
    check_that_it_heals(|scene| {
        scene.test(TestCommand::ForceSave);
        scene.run(Command::Reload);
    });
}
