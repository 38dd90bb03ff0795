use farm::{Command, Event, Invite, Level, Outcome, Ownership, Platform, Refusal};

use super::{Server, logged, written_settings};

const BOB: i64 = -3_000_000_000_000_000_003;

impl Server {
    fn console(&mut self, line: &str) -> Outcome {
        self.run(Command::Console { line: line.into() })
    }

    fn output(&mut self, line: &str) -> Vec<String> {
        logged(Level::Info, &self.console(line))
    }

    /// The one line with which the console refuses, having changed nothing.
    #[track_caller]
    fn complaint(&mut self, level: Level, line: &str) -> String {
        let before = self.farm.hash();
        let outcome = self.farm.apply(Command::Console { line: line.into() });
        assert_eq!(self.farm.hash(), before);
        let text = outcome.result.as_ref().unwrap_err().to_string();
        assert_eq!(logged(level, &outcome), [text.as_str()]);
        text
    }
}

#[test]
fn smapi_answers_help_and_unknown_commands() {
    let mut server = Server::open();
    assert!(server.output("HELP")[0].contains("JunimoServer:\n  cabins\n  farmhand\n"));
    let about = "info: Displays server information.\n(Added by JunimoServer.)";
    assert_eq!(server.output("help info\r"), [about]);
    assert!(server.complaint(Level::Error, "help me").starts_with("There's no command"));
    let unknown = "Unknown command 'dance'; type 'help' for a list of available commands.";
    assert_eq!(server.complaint(Level::Error, "Dance now"), unknown);
    assert!(server.console("  ").events.is_empty());
    let cheat = server.farm.apply(Command::Console { line: "world_settime 900".into() });
    assert!(matches!(cheat.result, Err(Refusal::NotModelled(_))));
}

#[test]
fn the_catalogue_lists_commands_subcommands_and_flags() {
    let catalogue = farm::console::catalogue();
    let settings = "settings\tours\nsettings show\nsettings newgame\t--confirm\n\
                    settings validate\nsettings verbose\n";
    let import = "saves import\t--swap-host-to --reload --force-reload\n";
    for lines in [settings, import, "host-visibility\tours\n", "help\tsmapi\n"] {
        assert!(catalogue.contains(lines), "{catalogue}");
    }
    assert_eq!(catalogue.lines().count(), 21);
    for line in catalogue.lines() {
        assert!(farm::console::is_registered(line.split([' ', '\t']).next().unwrap()));
    }
}

#[test]
fn info_describes_the_server() {
    let mut server = Server::open();
    server.run(Command::Advance { ms: 3_720_000 });
    let ann = server.join("Ann");
    server.run(Command::SetTime { time: 2410 });
    let expected = [
        "--- Server Info ---",
        "  Name: Junimo Farm",
        "  Version: 1.4.1",
        "  Uptime: 1h 2m",
        "  In-Game: Spring 3, Year 1 - 12:10 AM",
        "  Players: 1/10",
        "  Status: Ready",
        "  Rendering: Off",
        "  Invite Code: N/A",
    ];
    assert_eq!(server.output("info"), expected);
    let in_chat = server.ask(ann, "!info");
    assert_eq!(
        in_chat[5..],
        ["Players: 1/10", "Ping: 0ms", "Status: Ready", "(page 1/2 — !info --page 2)"]
    );
}

#[test]
fn the_invite_code_is_shown_once_there_is_one() {
    let mut server = Server::open();
    let ann = server.join("Ann");
    assert_eq!(logged(Level::Warn, &server.console("invitecode")), ["No invite code available."]);
    assert_eq!(server.ask(ann, "!invitecode"), ["No invite code available."]);
    server.run(Command::Invite(Invite { code: Some("SABC".into()), steam_lobby_published: true }));
    assert_eq!(server.output("invitecode"), ["Invite code: SABC"]);
    assert_eq!(server.ask(ann, "!invitecode"), ["Invite code: SABC"]);
}

#[test]
fn commands_that_need_a_world_say_so() {
    let (mut server, _) = Server::at_title("", None);
    assert_eq!(server.complaint(Level::Error, "info"), "Server is not running.");
    assert_eq!(server.complaint(Level::Error, "invitecode"), "Server is not running.");
    assert_eq!(server.complaint(Level::Warn, "cabins add"), "No game loaded yet.");
    assert!(server.complaint(Level::Warn, "farmhand release Ann").starts_with("No world loaded"));
    assert_eq!(server.output("settings validate").last().unwrap(), "  3/4 checks passed.");
}

#[test]
fn settings_are_shown_and_changed() {
    let mut server = Server::open();
    assert_eq!(server.output("settings")[2], "  settings newgame    -- Create a new game");
    let shown = server.output("settings SHOW");
    assert_eq!(
        shown[3..5],
        ["  FarmType             = 0 - Standard", "  ProfitMargin         = 1"]
    );
    assert_eq!(shown[19], "  CabinStrategy        = CabinStack, matches persisted");

    let outcome = server.console("settings verbose on");
    assert_eq!(logged(Level::Info, &outcome), ["VerboseLogging set to True (saved to config)"]);
    assert!(written_settings(&outcome).unwrap().contains("\"VerboseLogging\": true"));
    server.run(Command::Reload);
    assert_eq!(server.output("settings verbose")[0], "VerboseLogging = True");
    let invalid = server.complaint(Level::Warn, "settings verbose loud");
    assert_eq!(invalid, "Invalid value: loud. Use 'on' or 'off'.");
    assert!(
        server.complaint(Level::Warn, "settings edit").starts_with("Unknown subcommand: edit.")
    );

    assert_eq!(server.output("settings newgame")[1], "  Farm Name:        Junimo");
    assert!(server.farm.saves().active().is_some());
    let confirmed = server.console("settings newgame --confirm");
    assert!(confirmed.events.contains(&Event::ActiveSave { name: None }));
}

#[test]
fn validation_fails_values_out_of_range() {
    assert_eq!(Server::open().output("settings validate").last().unwrap(), "  5/5 checks passed.");
    let mut server = Server::start("", "{Game: {FarmType: 9}, Server: {MaxPlayers: 101}}");
    let outcome = server.console("settings validate");
    assert_eq!(logged(Level::Error, &outcome), ["  [FAIL] MaxPlayers=101 out of range [1..100]"]);
    assert!(logged(Level::Warn, &outcome)[0].starts_with("  [WARN] FarmType=9 is not a built-in"));
    assert_eq!(logged(Level::Info, &outcome).last().unwrap(), "  4/5 checks passed.");
}

#[test]
fn cabins_are_listed_and_added() {
    let mut server = Server::protected();
    server.run(Command::PlayerJoin { name: "Alice".into() });
    let lines = server.output("cabins");
    assert_eq!(lines[0], "Cabin Status (Strategy: CabinStack)");
    assert_eq!(lines[1], "  #1   Hidden (player stack)          Alice (ID: 2000000000000000002)");
    assert_eq!(lines[5], "  #5   SharedLobby                    Unassigned (available)");
    assert_eq!(lines.last().unwrap(), "  Total: 5 | Assigned: 4 | Available: 1");
    let added = server.output("cabins add");
    assert_eq!(added.last().unwrap(), "Cabin created. Total: 6 | Available: 1");
    assert_eq!(server.farm.free_cabins(), 2);
}

#[test]
fn rendering_is_shown_and_set() {
    let (mut server, _) = Server::at_title("", None);
    assert_eq!(server.output("rendering status"), ["Rendering is disabled (fps 0)"]);
    assert_eq!(server.output("rendering 15"), ["Server rendering enabled at 15 fps (was 0)"]);
    assert!(
        server.complaint(Level::Warn, "rendering -1").starts_with("Invalid argument '-1'. Usage")
    );
    assert!(
        server.complaint(Level::Warn, "rendering").starts_with("Usage: rendering <fps>|status")
    );
    assert_eq!(server.output("rendering status"), ["Rendering is at 15 fps"]);
}

#[test]
fn farmhands_are_released_and_rebound() {
    let mut server = Server::open();
    let released = server.output("farmhand release \"bob smith\"").pop().unwrap();
    assert!(
        released.contains("ownership cleared, stamp cleared") && released.ends_with("Persisted.")
    );
    server.run(Command::Reload);
    let bob = server.farm.farmer(BOB).unwrap();
    assert_eq!((&bob.ownership, bob.user_id.as_str()), (&Ownership::Released, ""));

    server.join("Ann");
    let rebound = format!(
        "Rebound farmhand 'B***h' (uid={BOB}) to a galaxy identity. \
         Live now; hits disk at the next day-save."
    );
    assert_eq!(server.output(&format!("farmhand rebind {BOB} 42")), [rebound]);
    assert_eq!(server.farm.farmer(BOB).unwrap().owner().unwrap().platform, Platform::Galaxy);

    server.join("ANN");
    for (line, start) in [
        ("farmhand release ann", "Multiple farmhands are named 'ann'"),
        ("farmhand release Bob Smith", "No farmhand matches 'Bob'"),
        ("farmhand rebind Alice steam", "'steam' is not a valid platform id"),
        ("farmhand rebind Alice", "Usage: farmhand rebind <name|uid> <platformId>"),
        ("farmhand sack Alice", "Unknown farmhand subcommand: sack."),
    ] {
        assert!(server.complaint(Level::Warn, line).starts_with(start), "{line}");
    }
}

#[test]
fn the_host_toggles_flip() {
    let mut server = Server::open();
    assert_eq!(server.output("host-auto"), ["Host automation: Disabled"]);
    assert!(!server.farm.clock().is_paused());
    assert_eq!(server.output("host-auto"), ["Host automation: Enabled"]);
    assert!(server.farm.clock().is_paused());
    assert_eq!(server.output("host-visibility"), ["Host farmhand is now visible!"]);
    assert_eq!(server.output("host-visibility"), ["Host farmhand is now invisible!"]);
}
