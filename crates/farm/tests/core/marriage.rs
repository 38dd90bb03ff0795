use farm::link::{Action, ToServer};
use farm::test_command::{TestAnswer, TestCommand};
use farm::{Command, HOST_PARKING_TILE, Place, Season};

use crate::client::date;
use crate::table::Table;

fn engagement(npc: &str) -> Action {
    Action::EngageToNpc { npc: npc.into(), days_until_wedding: 1 }
}

#[test]
fn two_weddings_happen_on_one_morning() {
    let mut table = Table::new();
    let couples = [(table.new_client("Ann"), "Abigail"), (table.new_client("Ben"), "Penny")];
    for (client, villager) in couples {
        table.act(client, engagement(villager)).unwrap();
    }
    assert_eq!(table.world().villagers.location("Penny"), Some("Trailer"));

    table.pass_night();
    for (client, villager) in couples {
        let weddings = &table.seen_by(client).weddings;
        assert_eq!(weddings.iter().map(|it| &it.spouse).collect::<Vec<_>>(), ["Abigail", "Penny"]);
        assert_eq!(table.world().villagers.location(villager), Some("Farm"));
        table.tell(client, ToServer::Leave);
    }
    assert_eq!(table.world().host.place, Place::new("Farm", HOST_PARKING_TILE));

    table.pass_night();
    for (client, villager) in couples {
        let cabin = &table.world().cabins.of(client.id).unwrap().indoors;
        assert_eq!(table.world().villagers.location(villager), Some(cabin.as_str()));
    }
}

#[test]
fn a_wedding_waits_for_its_farmhand_and_an_ordinary_day() {
    let mut table = Table::new();
    table.test(TestCommand::SetDate(date(Season::Spring, 11)));
    let ann = table.new_client("Ann");
    assert_eq!(table.act(ann, engagement("")).unwrap_err(), "Missing npc name");
    table.act(ann, engagement("Leah")).unwrap();
    table.tell(ann, ToServer::Leave);
    table.pass_night();
    table.join("Ann");
    table.pass_night();
    assert_eq!(table.world().villagers.location("Leah"), Some("LeahHouse"));
    table.pass_night();
    assert_eq!(table.world().villagers.location("Leah"), Some("Farm"));
}

fn check_that_it_heals(cure: impl FnOnce(&mut Table)) {
    let mut table = Table::new();
    let answer = table.test(TestCommand::StampLobbyHome { villager: "Abigail".into() });
    let TestAnswer::LobbyHome { farmhand, lobby, original_home } = answer else { panic!() };
    let homes = |table: &Table| {
        let farmhand = table.farm.farmer(farmhand).unwrap();
        let villager = table.world().villagers.location("Abigail").unwrap();
        [&*farmhand.home, &farmhand.last_sleep_location, villager].map(String::from)
    };
    assert_eq!(homes(&table), [&*lobby; 3]);
    cure(&mut table);
    assert_eq!(homes(&table), [&*original_home; 3]);
    assert!(table.has_logged("via owned_cabin") && table.has_logged("Re-homed NPC 'Abigail'"));
}

#[test]
fn a_lobby_home_heals_in_the_morning() {
    check_that_it_heals(Table::pass_night);
}

#[test]
fn a_lobby_home_heals_on_load() {
    check_that_it_heals(|table| {
        table.test(TestCommand::ForceSave);
        table.ok(Command::Reload);
    });
}
