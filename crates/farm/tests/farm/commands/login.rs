use std::io::Cursor;

use farm::link::ChatKind::{Private, Public};
use farm::link::{Action, ToServer};
use farm::record::{Recorder, replay};
use farm::{CabinRole, Command, Config, Farm, Level, Password, Place, Start, Tile};

use super::{PASSWORD, Server, logged, reaches_websocket};

const REMINDER: &str = "Type !login YOUR_PASSWORD to play";

fn counts(server: &Server) -> (usize, usize) {
    let status = server.farm.auth_status();
    (status.pending_count, status.authenticated_count)
}

fn lobby_tiles(server: &Server) -> Vec<Tile> {
    let lobbies = server.world().cabins.iter().filter(|cabin| cabin.owner.is_none());
    lobbies.map(|cabin| cabin.tile).collect()
}

#[test]
fn a_player_waits_in_the_lobby_until_logged_in() {
    let mut server = Server::protected();
    assert_eq!(lobby_tiles(&server), []);
    let (ann, ben) = (server.join("Ann"), server.join("Ben"));
    assert_eq!(lobby_tiles(&server), [Tile::new(-21, -21)]);
    assert_eq!(server.role_of_location(ann), CabinRole::SharedLobby);
    assert_eq!((server.place(ann), counts(&server)), (server.place(ben), (2, 0)));

    assert_eq!(server.ask(ann, "!login"), ["Usage: !login <password>"]);
    assert_eq!(server.ask(ann, "!LOGIN  blue   parsnip "), ["Welcome! You may now play."]);
    assert_eq!(server.place(ann).location, server.world().cabins.of(ann.id).unwrap().indoors);
    assert_eq!(server.ask(ann, "!login again"), ["You are already authenticated."]);
    assert_eq!(counts(&server), (1, 1));
    assert!(server.wait(ann, 130_000).is_empty());

    server.link(ann, ToServer::Leave);
    server.run(Command::PlayerJoin { name: "Ann".into() });
    assert_eq!(server.role_of_location(ann), CabinRole::SharedLobby);
}

#[test]
fn the_boot_log_says_whether_there_is_a_password() {
    let last_line = |password| logged(Level::Info, &Server::at_title(password, None).1).pop();
    assert_eq!(last_line("").unwrap(), "[Auth] Password protection is DISABLED");
    let enabled = "[Auth] Password protection ENABLED (maxAttempts=3, timeout=120s)";
    assert_eq!(last_line(PASSWORD).unwrap(), enabled);
}

#[test]
fn without_a_password_nobody_waits() {
    let mut server = Server::open();
    let ann = server.join("Ann");
    assert!(server.wait(ann, 130_000).is_empty());
    assert_eq!(server.role_of_location(ann), CabinRole::Player);
    assert_eq!(server.ask(ann, "!login x"), ["Password protection is not enabled on this server."]);
    assert_eq!(server.farm.auth_status(), farm::AuthStatus::default());
}

#[test]
fn a_waiting_player_can_only_log_in_or_ask_for_help() {
    let mut server = Server::protected();
    let (ann, ben) = (server.join("Ann"), server.join_as_admin("Ben"));
    let before = server.farm.hash();
    for text in ["hello everyone", "!info", "!cabin"] {
        let outcome = server.say(ann, text);
        assert_eq!(ann.reads(Private, &outcome), ["Please authenticate first: !login <password>"]);
        assert!(ben.reads(Public, &outcome).is_empty() && !reaches_websocket(&outcome));
    }
    assert_eq!(server.ask(ann, "!help")[0], "!help: Displays available commands.");
    let at = Place::new("Farm", Tile::new(60, 20));
    assert!(server.link(ann, ToServer::Warp(at.clone())).result.is_err());
    let pot = Action::PlacePot { at, clear_obstacles: true };
    assert!(server.link(ann, ToServer::Act(pot)).result.is_err());
    server.link(ann, ToServer::Sleep);
    assert_eq!(server.farm.hash(), before);
}

#[test]
fn a_waiting_player_sits_out_the_night() {
    let mut server = Server::protected();
    let (ann, ben) = (server.join("Ann"), server.join_as_admin("Ben"));
    let date = server.world().date;
    server.link(ben, ToServer::Sleep);
    server.wait(ann, 1_000);
    assert_eq!(server.world().date, date.next());
    server.link(ben, ToServer::Leave);
    server.pass_out();
    assert_eq!(server.role_of_location(ann), CabinRole::SharedLobby);
    server.say(ann, &format!("!login {PASSWORD}"));
    assert_eq!(server.role_of_location(ann), CabinRole::Player);
}

#[test]
fn prompts_start_once_the_character_is_made() {
    let mut server = Server::protected();
    let ann = server.arrive();
    assert!(server.wait(ann, 200_000).is_empty());
    server.name(ann, "Ann");
    assert!(server.wait(ann, 1_999).is_empty());
    let greeting = server.wait(ann, 1);
    assert_eq!(greeting[0], "[aqua]Welcome! This server is password protected.");
    assert_eq!(greeting[3..], [REMINDER]);
    assert!(server.wait(ann, 29_999).is_empty());
    assert_eq!(server.wait(ann, 30_001), [REMINDER, REMINDER]);
}

#[test]
fn the_last_wrong_attempt_kicks() {
    let mut server = Server::protected();
    let ann = server.join("Ann");
    assert_eq!(server.ask(ann, "!login Blue Parsnip"), ["Wrong password. 2 tries left."]);
    // The text that records hold in the password's place must not open the door.
    assert_eq!(server.ask(ann, "!login <password>"), ["Wrong password. 1 tries left."]);
    assert_eq!(server.role_of_location(ann), CabinRole::SharedLobby);
    assert!(server.ask(ann, "!login blue").is_empty());
    assert!(!server.is_online(ann));
    assert_eq!(server.role_of_location(ann), CabinRole::Player);
}

#[test]
fn a_waiting_player_times_out() {
    let mut server = Server::protected();
    let ann = server.join("Ann");
    server.wait(ann, 119_999);
    assert_eq!(server.wait(ann, 1), ["Authentication timeout. Disconnecting..."]);
    assert!(!server.is_online(ann));

    server.run(Command::SetAuthTimeout { seconds: 0 });
    let ben = server.join("Ben");
    server.wait(ben, 500_000);
    assert!(server.is_online(ben));
    let outcome = server.run(Command::SetAuthTimeout { seconds: 5 });
    let warning = format!("[Auth] Player {} timed out after 5s - kicking", ben.id);
    assert_eq!(logged(Level::Warn, &outcome), [warning]);
    assert!(!server.is_online(ben));
}

#[test]
fn authstatus_shows_who_is_pending() {
    let mut server = Server::protected();
    let ann = server.join_as_admin("Ann");
    server.run(Command::PlayerJoin { name: "Alice".into() });
    let lines = server.ask(ann, "!authstatus");
    assert_eq!(lines[1..], ["[OK] Ann (127.0.0.1)", "[PENDING] Alice (76561198000000002)"]);
}

#[test]
fn individual_lobbies_come_and_go_with_their_players() {
    let settings = r#"{"Server": {"AllowIpConnections": true, "LobbyMode": "Individual"}}"#;
    let mut server = Server::start(PASSWORD, settings);
    let (ann, ben) = (server.join("Ann"), server.join("Ben"));
    assert_eq!(lobby_tiles(&server), [Tile::new(-22, -21), Tile::new(-23, -21)]);
    assert_ne!(server.place(ann).location, server.place(ben).location);
    server.say(ann, &format!("!login {PASSWORD}"));
    assert_eq!(lobby_tiles(&server), [Tile::new(-23, -21)]);
    server.link(ben, ToServer::Leave);
    assert_eq!(lobby_tiles(&server), []);
}

#[test]
fn the_password_reaches_no_event_state_or_record() {
    let config = Config { password: Password::new(PASSWORD), test_mode: true, ..Config::default() };
    let mut record = Cursor::new(Vec::new());
    let mut recorder = Recorder::start(&mut record, &config).unwrap();
    let mut farm = Farm::new(config);
    let setup = [
        Command::Boot { saves: Vec::new(), active_save: None },
        Command::Load(Start::sample()),
        Command::PlayerJoin { name: "Alice".into() },
    ];
    let chat = [
        "blue parsnip",
        "!login blue parsnips",
        "!login <password>",
        "!loginblue parsnip",
        " !login blue parsnip",
        "!login blue parsnip -p 2",
        "!logn blue parsnip",
        "!help blue parsnip",
        "!admin blue parsnip",
        "It is 'blue parsnip'.",
    ];
    let says = chat.map(|text| Command::PlayerSay { name: "Alice".into(), text: text.into() });
    let from_web = [PASSWORD, "!admin blue parsnip"]
        .map(|text| Command::WebChat { author: "Bot".into(), text: text.into() });
    let mut seen = String::new();
    for command in setup.into_iter().chain(says).chain(from_web) {
        let outcome = farm.apply(command.clone());
        recorder.step(&command, &farm).unwrap();
        seen += &format!("{outcome:?} {farm:?} {}", serde_json::to_string(&farm).unwrap());
    }
    assert_eq!(farm.auth_status().authenticated_count, 1);
    let record = String::from_utf8(record.into_inner()).unwrap();
    assert!(!seen.contains("parsnip") && !record.contains("parsnip"));
    assert_eq!(replay(record.as_bytes(), false).unwrap().hash, farm.hash());
}

#[test]
fn a_password_that_is_a_common_word_breaks_no_command() {
    let mut server = Server::start("list", super::OPEN_TO_LAN);
    let ann = server.join_as_admin("Ann");
    server.say(ann, "!login list");
    assert_eq!(server.ask(ann, "!lobby list")[0], "=== Lobby Layouts ===");
    assert_eq!(ann.reads(Public, &server.say(ann, "listen")), ["listen"]);
}
