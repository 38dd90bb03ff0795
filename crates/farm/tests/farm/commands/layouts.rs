use std::io::Write;

use base64::Engine;
use farm::link::ToServer;
use farm::{CabinRole, Command, Level, Tile};

use super::{Client, Server, logged};

fn with_admin() -> (Server, Client) {
    let mut server = Server::protected();
    let admin = server.join_as_admin("Ann");
    (server, admin)
}

fn listed(server: &mut Server, admin: Client) -> Vec<String> {
    server.ask(admin, "!lobby list").split_off(1)
}

fn has_editing_cabin(server: &Server) -> bool {
    server.world().cabins.iter().any(|cabin| cabin.role() == CabinRole::Editing)
}

fn export_string(json: &str) -> String {
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    gzip.write_all(json.as_bytes()).unwrap();
    format!("SDVL0{}", base64::prelude::BASE64_STANDARD.encode(gzip.finish().unwrap()))
}

#[track_caller]
fn assert_first_replies(server: &mut Server, admin: Client, cases: &[(&str, &str)]) {
    for (args, reply) in cases {
        assert_eq!(server.ask(admin, &format!("!lobby {args}"))[0], *reply);
    }
}

#[test]
fn layouts_are_copied_renamed_activated_and_deleted() {
    let (mut server, ann) = with_admin();
    let steps = [
        ("copy default my copy", "Copied 'default' to 'my-copy'."),
        ("SET my copy", "Active layout set to 'my-copy'."),
        ("rename my-copy hall", "Renamed 'my-copy' to 'hall'."),
        ("delete hall", "Cannot delete 'hall'."),
    ];
    assert_first_replies(&mut server, ann, &steps);
    let both = ["  - default (24 items)", "  - hall [ACTIVE] (24 items)"];
    assert_eq!(listed(&mut server, ann), both);
    let info = server.ask(ann, "!lobby info hall");
    assert_eq!(
        [&info[1], &info[3], &info[7]],
        ["Status: ACTIVE", "Furniture: 24", "Spawn: (5, 7)"]
    );
    server.say(ann, "!lobby set default");
    assert_eq!(server.ask(ann, "!lobby delete hall"), ["Deleted layout 'hall'."]);
    assert_eq!(listed(&mut server, ann), ["  - default [ACTIVE] (24 items)"]);
}

#[test]
fn bad_lobby_commands_say_what_is_wrong() {
    let (mut server, ann) = with_admin();
    server.say(ann, "!lobby create draft");
    let before = server.farm.hash();
    let too_long = format!("copy default {}", "x".repeat(33));
    let letters = "Layout name can only contain letters, numbers, dash (-), and underscore (_)";
    let cases = [
        ("create", "Usage: !lobby create <name>"),
        ("create test@layout!", letters),
        (&too_long, "Layout name too long (max 32 characters)"),
        ("create other", "You are already editing layout 'draft'."),
        ("edit default", "You are already editing layout 'draft'."),
        ("rename draft other", "Cannot rename 'draft' - it is currently being edited."),
        ("delete draft", "Cannot delete 'draft' - it is currently being edited."),
        ("rename default other", "Cannot rename the default layout."),
        ("rename missing other", "Cannot rename 'missing'."),
        ("delete default", "Cannot delete the default layout."),
        ("copy default draft", "Cannot copy 'default' to 'draft'."),
        ("set missing", "Layout 'missing' not found."),
        ("export missing", "Layout 'missing' not found."),
        ("Frobnicate", "Unknown subcommand: frobnicate. Use !lobby help."),
    ];
    assert_first_replies(&mut server, ann, &cases);
    assert_eq!(server.farm.hash(), before);
}

#[test]
fn an_edit_is_saved_or_cancelled() {
    let (mut server, ann) = with_admin();
    let home = server.place(ann);
    assert_eq!(server.ask(ann, "!lobby save")[0], "You are not editing any layout.");
    let created = server.ask(ann, "!lobby create hall");
    assert_eq!(created[0], "Created layout 'hall'!");
    assert_eq!(created[1], "Editing mode: Permanent daylight, immune to exhaustion/sleep.");
    server.pass_out();
    assert_eq!(server.role_of_location(ann), CabinRole::Editing);
    let steps = [
        ("spawn", "Spawn point set to your current position!"),
        ("save", "Saved layout 'hall' successfully!"),
        ("edit default", "Editing layout 'default'"),
        ("reset", "Cabin reset! All furniture and decorations cleared."),
        ("cancel", "Cancelled. Changes to 'default' were discarded."),
        ("create spare", "Created layout 'spare'!"),
        ("cancel", "Cancelled. New layout 'spare' was discarded."),
        ("set hall", "Active layout set to 'hall'."),
    ];
    assert_first_replies(&mut server, ann, &steps);
    assert_eq!(server.place(ann), home);
    assert!(!has_editing_cabin(&server));
    let both = ["  - default (24 items)", "  - hall [ACTIVE] (25 items)"];
    assert_eq!(listed(&mut server, ann), both);
    let ben = server.join("Ben");
    assert_eq!(server.place(ben).tile, Tile::new(5, 6));

    for step in ["edit hall", "reset", "save"] {
        server.say(ann, &format!("!lobby {step}"));
    }
    assert_eq!(listed(&mut server, ann)[1], "  - hall [ACTIVE] (0 items)");
}

#[test]
fn an_editor_who_leaves_loses_the_unsaved_layout() {
    let mut server = Server::open();
    let (ann, ben) = (server.join_as_admin("Ann"), server.join_as_admin("Ben"));
    server.say(ann, "!lobby create hall");
    server.link(ann, ToServer::Leave);
    assert!(!has_editing_cabin(&server));
    assert_eq!(listed(&mut server, ben), ["(no layouts)"]);
}

#[test]
fn loading_clears_an_interrupted_edit_and_applies_the_configured_layout() {
    let (mut server, ann) = with_admin();
    server.say(ann, "!lobby copy default hall");
    server.say(ann, "!lobby create draft");
    server.pass_out();
    server.link(ann, ToServer::Leave);
    let reload_with = |server: &mut Server, layout: &str| {
        let text =
            format!("{{Server: {{AllowIpConnections: true, ActiveLobbyLayout: '{layout}'}}}}");
        server.run(Command::SettingsFile { text: Some(text) });
        logged(Level::Warn, &server.run(Command::Reload))
    };
    let warning = "[Lobby] Configured layout 'draft' not found, using 'default'".to_owned();
    assert!(reload_with(&mut server, "draft").contains(&warning));
    reload_with(&mut server, "hall");
    assert!(!has_editing_cabin(&server));
    let ben = server.join_as_admin("Ben");
    let both = ["  - default (24 items)", "  - hall [ACTIVE] (24 items)"];
    assert_eq!(listed(&mut server, ben), both);
}

#[test]
fn an_exported_layout_can_be_imported() {
    let (mut server, ann) = with_admin();
    let exported = logged(Level::Info, &server.say(ann, "!lobby export default")).pop().unwrap();
    assert!(exported.starts_with("SDVL0H4sI"));
    let (start, end) = exported.split_at(40);
    server.say(ann, &format!("!lobby import twin {start} {end}"));
    let twin = server.ask(ann, "!lobby info twin");
    assert_eq!(twin[2..], server.ask(ann, "!lobby info default")[2..]);

    let json = r#"{"Name":"x","Objects":[{"ItemId":"(BC)8","TileX":1,"TileY":2}],"SpawnX":null}"#;
    let replies = server.ask(ann, &format!("!lobby import shed {}", export_string(json)));
    assert_eq!(replies[1], "Imported layout 'shed' with 0 furniture and 1 objects");
}

#[test]
fn a_bad_import_names_its_fault() {
    let (mut server, ann) = with_admin();
    let before = server.farm.hash();
    for (name, text, fault) in [
        ("default", export_string("{}"), "Layout 'default' already exists"),
        ("hall", "hello".into(), "Invalid format - not a lobby layout string"),
        ("hall", "SDVL".into(), "Unsupported layout version: ?"),
        ("hall", "SDVL1AAAA".into(), "Unsupported layout version: 1"),
        ("hall", "SDVL0***".into(), "Invalid base64 encoding"),
        ("hall", "SDVL0AAAA".into(), "Invalid compressed data"),
        ("hall", export_string("null"), "Failed to parse layout data"),
        ("hall", export_string("{"), "Invalid JSON: "),
        ("hall", export_string(&" ".repeat(512 * 1024 + 1)), "Layout data too large"),
    ] {
        let replies = server.ask(ann, &format!("!lobby import {name} {text}"));
        assert!(replies[0].starts_with(&format!("Import failed: {fault}")), "{replies:?}");
    }
    assert_eq!(server.farm.hash(), before);
}
