use farm::link::ChatKind::{Notice, Private, Public};
use farm::{Command, Config, Event, Quirks, Start};

use super::{OPEN_TO_LAN, Server, reaches_websocket};

#[test]
fn chat_reaches_players_and_the_websocket_but_commands_do_not() {
    let mut server = Server::open();
    let (ann, ben) = (server.join("Ann"), server.join("Ben"));
    for text in ["Hello world!", "!"] {
        let outcome = server.say(ann, text);
        assert_eq!(ann.reads(Public, &outcome), [text]);
        assert_eq!(ben.reads(Public, &outcome), [text]);
        let relayed = Event::Chat { player_name: "Ann".into(), text: text.into() };
        assert!(outcome.events.contains(&relayed));
    }
    assert!(!reaches_websocket(&server.say(ann, "!info")));
}

#[test]
fn web_chat_is_tidied_and_labelled() {
    let mut server = Server::open();
    let ann = server.join("Ann");
    let mut shown = |author: &str, text: &str| {
        let outcome = server.run(Command::WebChat { author: author.into(), text: text.into() });
        assert!(!reaches_websocket(&outcome));
        ann.reads(Public, &outcome)
    };
    assert_eq!(shown(" Bot\n", "a   b\u{1b}\tc "), ["(Web) Bot: a bc"]);
    assert_eq!(shown("\r", "!kick Ann"), ["(Web) Anonymous: !kick Ann"]);
    assert!(shown("Bot", " \n ").is_empty());
    let cut = format!("(Web) {}...: {}...", "é".repeat(32), "🌱".repeat(225));
    assert_eq!(shown(&"é".repeat(33), &"🌱".repeat(226)), [cut]);
}

#[test]
fn command_names_ignore_case_and_unknown_ones_get_no_reply() {
    let mut server = Server::open();
    let (ann, ben) = (server.join("Ann"), server.join("Ben"));
    let outcome = server.say(ann, "!HELP  Info");
    assert_eq!(ann.reads(Private, &outcome), ["!info: Displays server information."]);
    assert!(ben.reads(Private, &outcome).is_empty());
    for text in ["!dance", "! ", "!é", "!logié"] {
        assert!(server.ask(ann, text).is_empty(), "{text}");
    }
}

#[test]
fn a_build_without_pages_gives_a_long_reply_whole() {
    let quirks = Quirks { unpaged_chat: true, ..Quirks::default() };
    let (mut server, _) = Server::booted(Config { quirks, ..Config::default() }, Some(OPEN_TO_LAN));
    server.run(Command::Load(Start::sample()));
    let ann = server.join_as_admin("Ann");
    let reply = server.ask(ann, "!lobby help");
    assert!(reply.len() > 16 && !reply.concat().contains("(page "), "{reply:?}");
}

#[test]
fn long_replies_come_in_pages() {
    let mut server = Server::open();
    let ann = server.join_as_admin("Ann");
    let first = server.ask(ann, "!lobby help");
    assert_eq!((first.len(), first[0].as_str()), (9, "=== Lobby Commands ==="));
    assert_eq!(first[8], "(page 1/3 — !lobby help --page 2)");
    let second = server.ask(ann, "!lobby help --page 2");
    assert_eq!(second[1], "!lobby set <name> - Set active layout");
    assert_eq!(server.ask(ann, "!lobby -p 2 help PAGE:3"), second);
    assert_eq!(server.ask(ann, "!lobby page:99").last().unwrap(), "(page 3/3)");
    assert_eq!(server.ask(ann, "!lobby -p 0"), ["Unknown subcommand: -p. Use !lobby help."]);
}

#[test]
fn only_admins_run_or_see_admin_commands() {
    let mut server = Server::open();
    let (ann, ben) = (server.join_as_admin("Ann"), server.join("Ben"));
    let name = |line: String| line.split(':').next().unwrap().to_owned();
    let public: Vec<_> = server.ask(ben, "!help").into_iter().map(name).collect();
    assert_eq!(public, ["!help", "!cabin", "!invitecode", "!info", "!login"]);
    let pages = (1..=3).flat_map(|page| server.ask(ann, &format!("!help -p {page}")));
    let hidden: Vec<_> =
        pages.map(name).filter(|name| name.starts_with('!') && !public.contains(name)).collect();
    assert_eq!(hidden.len(), 12);
    let before = server.farm.hash();
    for command in hidden {
        assert_eq!(server.ask(ben, &format!("{command} Ann")), ["You are not an admin."]);
    }
    assert_eq!(server.farm.hash(), before);
}

#[test]
fn admins_grant_and_take_the_role() {
    let mut server = Server::open();
    let ann = server.join_as_admin("Ann");
    assert_eq!(server.ask(ann, "!admin Alice"), ["Assigned Admin to: Alice"]);
    let mut listed = server.ask(ann, "!listadmins");
    listed.sort();
    assert_eq!(listed, ["Admins:", "Alice | ", "Ann | 127.0.0.1"]);
    assert_eq!(server.ask(ann, "!unadmin Alice"), ["Took away admin from: Alice"]);
    assert_eq!(server.world().admins.len(), 1);
    assert_eq!(server.ask(ann, "!admin alice"), ["Player not found: alice"]);
    assert_eq!(server.ask(ann, "!unadmin Server"), ["You can't unadmin the server host."]);
    let usage = "Invalid use of command. Correct format is !admin name";
    assert_eq!(server.ask(ann, "!admin Bob Smith"), [usage]);
}

#[test]
fn a_kicked_player_is_disconnected() {
    let mut server = Server::open();
    let (ann, ben) = (server.join_as_admin("Ann"), server.join("Ben"));
    assert_eq!(server.ask(ann, "!kick Server"), ["You can't kick the server host."]);
    assert_eq!(server.ask(ann, "!kick Ben"), ["Kicked: Ben"]);
    assert!(!server.is_online(ben));
    server.run(Command::PlayerJoin { name: "Ben".into() });
}

#[test]
fn a_ban_is_listed_and_lifted() {
    let mut server = Server::open();
    let ann = server.join_as_admin("Ann");
    let alice_joins = Command::PlayerJoin { name: "Alice".into() };
    server.run(alice_joins.clone());
    assert_eq!(server.ask(ann, "!ban Server"), ["You can't ban the server host."]);
    assert_eq!(server.ask(ann, "!ban Alice"), ["Banned: Alice"]);
    assert!(server.farm.apply(alice_joins.clone()).result.is_err());
    assert_eq!(server.ask(ann, "!listbans"), ["Banned users:", "76561198000000002 | Alice "]);
    assert_eq!(server.ask(ann, "!unban Ben"), ["Player not found: Ben"]);
    assert_eq!(server.ask(ann, "!unban Alice"), ["Unbanned: 76561198000000002 | Alice"]);
    assert_eq!(server.ask(ann, "!listbans"), ["There are 0 banned users."]);
    server.run(alice_joins);
}

#[test]
fn wallets_change_overnight() {
    let mut server = Server::open();
    let (ann, ben) = (server.join_as_admin("Ann"), server.join("Ben"));
    assert_eq!(server.ask(ann, "!changewallet shared"), ["Wallets are already shared."]);
    for mode in ["separate", "shared"] {
        let notices = ben.reads(Notice, &server.say(ann, &format!("!changewallet {mode}")));
        assert!(notices[0].starts_with("Ann "));
    }
    server.pass_out();
    assert!(!server.world().separate_wallets);

    server.say(ann, "!changewallet SEPARATE");
    let again = server.ask(ann, "!changewallet separate");
    assert_eq!(again, ["Wallets are already scheduled to be separated tonight."]);
    assert!(!server.world().separate_wallets);
    server.pass_out();
    server.pass_out();
    assert!(server.world().separate_wallets);
}

#[test]
fn joja_needs_its_exact_word() {
    let mut server = Server::open();
    let (ann, ben) = (server.join_as_admin("Ann"), server.join("Ben"));
    assert!(server.ask(ann, "!joja irreversibly_enable_joja_run")[0].starts_with("Invalid use"));
    assert!(!server.farm.host().is_joja_run());
    let outcome = server.say(ann, "!joja IRREVERSIBLY_ENABLE_JOJA_RUN");
    assert_eq!(ben.reads(Public, &outcome)[1], "Joja run permanently enabled!");
    assert!(server.farm.host().is_joja_run());
}
