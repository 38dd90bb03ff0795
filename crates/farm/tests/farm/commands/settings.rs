use farm::Level;
use farm::settings::{CabinStrategy, FarmMap, FarmType, LobbyMode, Settings};

use super::{Server, logged, written_settings};

const PATH: &str = "/data/settings/server-settings.json";

#[test]
fn a_missing_file_is_created_with_the_defaults() {
    let (_, boot) = Server::at_title("", None);
    let notice = format!("Settings file not found at {PATH}, creating defaults.");
    assert_eq!(logged(Level::Info, &boot)[0], notice);
    let text = written_settings(&boot).unwrap();
    let start = "{\n  \"Game\": {\n    \"FarmName\": \"Junimo\",\n    \"FarmType\": 0,\n    \
                 \"ProfitMargin\": 1.0,\n    \"StartingCabins\": 1,\n";
    assert!(text.starts_with(start), "{text}");
    assert!(text.contains("\"MaxPlayers\": 10,\n    \"CabinStrategy\": \"CabinStack\","));
    assert_eq!(Settings::parse(text).unwrap().settings, Settings::default());
    assert_eq!(Settings::parse("{}").unwrap().settings, Settings::default());
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let typed = "\u{feff}// my farm\r\n{ game: { 'farmname': 2027, \"PROFITMARGIN\": \"0.5\",\r\n\
                 randomSeed: 18446744073709551615, BuyJoja: 'True', Extra: [], },\r\n\
                 /* more */ \"server\": { maxPlayers: \"4\", separateWallets: 1,\r\n\
                 cabinStrategy: 'none', lobbyMode: 1, adminSteamIds: [76561198000000002,] } }\r\n";
    let mut expected = Settings::default();
    expected.game.farm_name = Some("2027".into());
    expected.game.profit_margin = 0.5;
    expected.game.random_seed = Some(u64::MAX);
    expected.game.buy_joja = true;
    expected.server.max_players = 4;
    expected.server.separate_wallets = true;
    expected.server.cabin_strategy = CabinStrategy::None;
    expected.server.lobby_mode = LobbyMode::Individual;
    expected.server.admin_steam_ids = vec!["76561198000000002".into()];
    for text in [typed, &expected.to_file_text()] {
        let (server, boot) = Server::at_title("", Some(text));
        assert_eq!(*server.farm.settings(), expected);
        assert!(logged(Level::Warn, &boot).is_empty() && written_settings(&boot).is_none());
    }
}

#[test]
fn an_unknown_choice_warns_and_takes_the_default() {
    let text = r#"{"server": {"cabinStrategy": "Pile", "LobbyMode": [], "MaxPlayers": 3}}"#;
    let (server, boot) = Server::at_title("", Some(text));
    let warnings = [
        format!(
            "Invalid server.cabinStrategy in {PATH}: 'Pile' is not recognized; using 'CabinStack'."
        ),
        format!(
            "Invalid server.LobbyMode in {PATH}: 'an array' is not recognized; using 'Shared'."
        ),
    ];
    assert_eq!(logged(Level::Warn, &boot), warnings);
    assert_eq!(server.farm.settings().server.max_players, 3);
}

#[test]
fn an_unparsable_file_logs_an_error_and_gives_the_defaults() {
    for (text, cause) in [
        ("{\"Game\": {\"FarmName\": \"Mine\"\n\"PetName\": \"Rex\"}}", "on line "),
        (
            r#"{"Game": {"FarmName": "Mine"}, "Server": {"MaxPlayers": "many"}}"#,
            "Server.MaxPlayers",
        ),
        (r#"{"Server": {"MaxPlayers": 3000000000}}"#, "Server.MaxPlayers"),
        (&"[".repeat(100_000), "nesting"),
    ] {
        let (server, boot) = Server::at_title("", Some(text));
        let errors = logged(Level::Error, &boot);
        assert!(errors[0].contains(PATH) && errors[0].contains(cause), "{errors:?}");
        assert_eq!(*server.farm.settings(), Settings::default());
        assert_eq!(written_settings(&boot), Some(&*Settings::default().to_file_text()));
    }
    assert!(logged(Level::Error, &Server::at_title("", Some(" ")).1).is_empty());
}

#[test]
fn the_broadcast_period_is_clamped() {
    let (server, boot) = Server::at_title("", Some("{Server: {NetworkBroadcastPeriod: 99}}"));
    assert_eq!(server.farm.settings().server.broadcast_period(), 60);
    let warning = "NetworkBroadcastPeriod=99 out of range [1,60]; clamped to 60.";
    assert_eq!(logged(Level::Warn, &boot), [warning]);
}

#[test]
fn farm_types_resolve_by_index_name_or_id() {
    let key =
        |text| FarmType::from_text(text).resolve(&["My.Farm"]).as_ref().map(FarmMap::key).ok();
    for (text, expected) in [
        ("3", "Hilltop"),
        ("four corners", "FourCorners"),
        ("7", "MeadowlandsFarm"),
        ("MeadowlandsFarm", "MeadowlandsFarm"),
        ("My.Farm", "My.Farm"),
        ("MODDED", "My.Farm"),
    ] {
        assert_eq!(key(text).as_deref(), Some(expected));
    }
    for text in ["8", "-1", "my.farm", "Meadowlands"] {
        assert_eq!(key(text), None, "{text}");
    }
}
