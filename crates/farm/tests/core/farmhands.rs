use farm::link::{FromServer, ToServer, Transport};
use farm::*;

use crate::table::*;

fn names(table: &mut Table, connection: u64, transport: Transport) -> Vec<String> {
    table.list(connection, transport).into_iter().map(|slot| slot.name).collect()
}

fn console(table: &mut Table, line: &str) {
    table.ok(Command::Console { line: line.into() });
}

#[test]
fn a_client_joins_makes_a_character_and_leaves() {
    let mut table = Table::new();
    table.play(1, Transport::Lan, "Ann");
    let ben = table.play(2, Transport::Lan, "Ben");
    assert_eq!(table.inbox(2).next(), Some(&FromServer::Done { refusal: None }));
    let online: Vec<&str> = table.view(1).online.iter().map(|(_, name)| name.as_str()).collect();
    assert_eq!(online, ["Server", "Ann", "Ben"]);
    assert_eq!(table.view(2).me.place.location, table.world().cabins.of(ben).unwrap().indoors);
    table.ok(Command::LinkClosed { connection: 2 });
    assert_eq!(table.view(1).online.len(), 2);
    assert!(table.last_chat(1).ends_with("has left."));
}

#[test]
fn each_transport_needs_its_door_open() {
    let mut table = Table::with(|settings| settings.server.allow_ip_connections = false);
    assert!(table.send(1, hello(Transport::Lan)).is_err());
    assert!(matches!(table.inbox(1).next(), Some(FromServer::Disconnected { .. })));
    let by_code =
        |transport, code: &str| ToServer::Hello { transport, invite_code: Some(code.into()) };
    assert!(table.send(2, by_code(STRANGER, "SWRONG")).is_err());
    table.send(3, by_code(Transport::Galaxy { id: 7 }, "G1A2B3C4D5E6")).unwrap();
    assert_eq!(table.logged("Client connected via Galaxy P2P (platform id 7)"), 1);
}

#[test]
fn a_caller_waits_while_the_game_saves() {
    let mut table = Table::new();
    table.ok(Command::Saving { held: true });
    table.send(1, hello(Transport::Lan)).unwrap();
    assert_eq!(table.inbox(1).last(), Some(&FromServer::WaitingForHost));
    table.ok(Command::Saving { held: false });
    assert!(matches!(table.inbox(1).next(), Some(FromServer::Farmhands { .. })));
}

#[test]
fn the_list_holds_only_what_the_caller_may_play() {
    let mut table = Table::sample();
    let ann = table.join("Ann");
    table.leave("Ann");
    assert_eq!(names(&mut table, 1, ALICE_ON_STEAM), ["Alice", ""]);
    assert_eq!(names(&mut table, 2, STRANGER), [""]);
    assert_eq!(names(&mut table, 3, Transport::Lan), ["Ann", ""]);
    for (connection, farmhand) in [(2, ALICE), (3, ALICE), (2, ann)] {
        assert!(table.send(connection, ToServer::Select { farmhand }).is_err());
    }
    assert_eq!(table.logged("[Ownership] Rejected farmhand"), 3);
    table.send(1, ToServer::Select { farmhand: ALICE }).unwrap();
    assert_eq!(names(&mut table, 4, ALICE_ON_STEAM), [""]);
}

#[test]
fn without_enforcement_anybody_may_play_any_farmhand() {
    let edit =
        |settings: &mut settings::Settings| settings.server.enforce_farmhand_ownership = false;
    let mut table = Table::of(Config::default(), boot(Start::sample(), edit));
    assert_eq!(names(&mut table, 1, STRANGER), ["Alice", "Bob Smith", "Zoë", ""]);
}

#[test]
fn a_released_farmhand_goes_to_the_first_taker_for_good() {
    let mut table = Table::sample();
    console(&mut table, "farmhand release Alice");
    assert_eq!(names(&mut table, 1, STRANGER), ["Alice", ""]);
    table.send(1, ToServer::Select { farmhand: ALICE }).unwrap();
    let again = table.restarted();
    assert_eq!(again.farm.farmer(ALICE).unwrap().owner(), STRANGER.identity().as_ref());
}

#[test]
fn a_free_slot_is_kept_for_its_caller_for_thirty_seconds() {
    let mut table = Table::new();
    let first = table.list(1, Transport::Lan)[0].id;
    assert_ne!(table.list(2, Transport::Lan)[0].id, first);
    table.advance(30_001);
    assert_eq!(table.list(3, Transport::Lan)[0].id, first);
    table.send(3, ToServer::Select { farmhand: first }).unwrap();
    assert!(table.send(1, ToServer::Select { farmhand: first }).is_err());
}

#[test]
fn an_abandoned_claim_is_freed_on_leaving_and_on_load() {
    let mut table = Table::new();
    let id = table.pick_free_slot(1, STRANGER);
    let is_claimed = |table: &Table| {
        let slot = table.farm.farmer(id).unwrap();
        (!slot.user_id.is_empty(), slot.owner().is_some())
    };
    table.advance(DAY_MS);
    assert_eq!(is_claimed(&table), (true, true));
    assert_eq!(is_claimed(&table.restarted()), (false, false));
    table.send(1, ToServer::Leave).unwrap();
    assert_eq!(is_claimed(&table), (false, false));
}

#[test]
fn the_player_limit_refuses_one_more() {
    let mut table = Table::with(|settings| settings.server.max_players = 1);
    table.join("Ann");
    assert!(table.refused(Command::PlayerJoin { name: "Ben".into() }).contains("full"));
    let farmhand = table.list(1, Transport::Lan)[0].id;
    assert!(table.send(1, ToServer::Select { farmhand }).unwrap_err().contains("full"));
}

#[test]
fn a_scripted_player_takes_the_farmhand_of_that_name() {
    let mut table = Table::sample();
    assert_eq!(table.join("alice"), ALICE);
    assert_eq!(table.farm.player(ALICE).unwrap().transport, ALICE_ON_STEAM);
    assert_eq!(table.join("Ann"), 5_000_000_000_000_000_005);
    assert_eq!(table.refused(Command::PlayerJoin { name: "Ann".into() }), "Ann is already online");
    assert!(table.refused(Command::PlayerJoin { name: " ".into() }).contains("printable"));
    let refusal = table.refused(Command::PlayerLeave { name: "Ben".into() });
    assert_eq!(refusal, "Player 'Ben' is not online (online: Alice, Ann)");
}

#[test]
fn only_an_offline_farmhand_can_be_deleted() {
    let mut table = Table::sample();
    let delete = || Command::DeleteFarmhand(Who::Name("ALICE".into()));
    table.join("Alice");
    assert_eq!(table.refused(delete()), "Cannot delete farmhand 'ALICE' - currently online");
    table.leave("Alice");
    assert_eq!(table.ok(delete()), Answer::Farmer { id: ALICE, name: "Alice".into() });
    assert_eq!((table.world().farmhands.len(), table.world().cabins.len()), (3, 3));
    assert_eq!(table.refused(delete()), "Farmhand 'ALICE' not found");
}

#[test]
fn admins_come_from_the_api_or_the_settings() {
    let mut table = Table::with(|settings| {
        settings.server.admin_steam_ids = vec![STRANGER.identity().unwrap().id];
    });
    let (listed, other) = (table.play(1, STRANGER, "Ann"), table.join("Ben"));
    assert!(table.farm.is_admin(listed) && !table.farm.is_admin(other));
    table.ok(Command::GrantAdmin(Who::Id(other)));
    assert!(table.farm.is_admin(other));
    assert_eq!(table.refused(Command::GrantAdmin(Who::Id(1))), "Player id=1 not found");
}

#[test]
fn a_banned_player_is_dropped_and_kept_out() {
    let mut table = Table::new();
    let admin = table.play(1, Transport::Lan, "Ann");
    table.ok(Command::GrantAdmin(Who::Id(admin)));
    table.play(2, STRANGER, "Ben");
    table.say(1, "!ban Ben");
    assert!(matches!(table.inbox(2).next(), Some(FromServer::Disconnected { .. })));
    assert_eq!(table.send(3, hello(STRANGER)).unwrap_err(), "This player is banned");
}
