use farm::link::Transport;
use farm::settings::FarmType;
use farm::*;

use crate::table::*;

fn map_of(farm_type: &str, fixture_farm_mod: bool) -> String {
    let config = Config { fixture_farm_mod, ..Config::default() };
    let mut table = Table::of(config, boot(Start::New, |_| {}));
    let farm_type = Some(FarmType::from_text(farm_type));
    table.ok(Command::NewGame(NewGame { farm_type, ..NewGame::default() }));
    table.world().map.key()
}

#[test]
fn a_first_boot_makes_and_saves_a_farm() {
    let table = Table::with(|settings| settings.game.farm_name = Some("Kale / Corn".into()));
    let name = &table.world().save_name;
    assert!(name.starts_with("KaleCorn_"), "{name}");
    assert_eq!(table.farm.saves().active(), Some(name.as_str()));
    assert_eq!(table.farm.saves().worlds()[name].cabins.len(), 1);
    assert_eq!(table.logged(&format!("Save set to load: {name}")), 1);
    assert_eq!(table.logged("Host automation: Enabled"), 1);
    assert_eq!(table.logged("IP connections enabled"), 1);
    assert_eq!(table.world().host.cave_choice, 2);
    assert!(table.world().host.events_seen.contains("739330"));
}

#[test]
fn a_restart_loses_the_unsaved_day() {
    let mut table = Table::new();
    table.join("Ann");
    table.advance(DAY_MS + STEP_MS);
    table.join("Ben");
    let again = table.restarted();
    assert_eq!(again.logged("Loading Save: Junimo_"), 1);
    assert_eq!((again.world().date.day, again.world().time_of_day), (2, 600));
    let names: Vec<&str> = again.world().farmhands.iter().map(|hand| hand.name.as_str()).collect();
    assert_eq!(names, ["Ann", ""]);
}

#[test]
fn a_failed_save_leaves_the_one_before() {
    let mut table = Table::new();
    let name = table.world().save_name.clone();
    let kept = table.farm.saves().worlds().get(&name).cloned();
    table.join("Ann");
    table.advance(DAY_MS);
    table.ok(Command::SaveFailed { name, cause: "No space left on device".into(), kept });
    assert_eq!(table.logged("No space left on device"), 1);
    assert_eq!(table.world().date.day, 2);
    assert_eq!(table.restarted().world().date.day, 1);
}

#[test]
fn new_game_and_reload_wait_for_an_empty_server() {
    let mut table = Table::new();
    table.join("Ann");
    let tail = "while 1 client(s) are connected. Disconnect all players first.";
    assert_eq!(table.refused(Command::Reload), format!("Cannot reload {tail}"));
    let refusal = table.refused(Command::NewGame(NewGame::default()));
    assert_eq!(refusal, format!("Cannot create new game {tail}"));
}

#[test]
fn reload_returns_to_the_save_under_the_edited_settings() {
    let mut table = Table::new();
    let request =
        NewGame { farm_name: Some("Next".into()), max_players: Some(3), ..NewGame::default() };
    table.ok(Command::NewGame(request));
    assert_eq!((table.world().max_players, table.farm.saves().worlds().len()), (3, 2));
    assert_eq!(table.farm.settings().game.farm_name(), "Junimo");
    table.join("Ann");
    table.leave("Ann");
    table.list(1, Transport::Lan);
    table.ok(settings_file(|settings| settings.server.max_players = 5));
    table.ok(Command::Reload);
    assert_eq!((table.world().farm_name.as_str(), table.world().max_players), ("Next", 5));
    assert_eq!(table.world().farmhands.len(), 1);
    assert!(table.farm.roster().callers().is_empty());
}

#[test]
fn farm_types_resolve_or_fall_back_to_standard() {
    assert_eq!(map_of("four corners", false), "FourCorners");
    assert_eq!(map_of("7", false), "MeadowlandsFarm");
    for unknown in ["9", "modded", "JunimoTest.SecondFarm"] {
        assert_eq!(map_of(unknown, false), "Standard");
    }
    for modded in ["modded", "JunimoTest.SecondFarm"] {
        assert_eq!(map_of(modded, true), "JunimoTest.SecondFarm");
    }
}

#[test]
fn the_banner_is_printed_once_with_masked_codes() {
    let mut table = Table::new();
    for _ in 0..2 {
        table.ok(Command::Banner { steam_id: Some(90_000_000_000_000_001) });
    }
    assert_eq!(table.logged("Invite Code (Steam): S1***6"), 1);
    assert_eq!(table.logged(INVITE), 0);
}

#[test]
fn the_health_check_is_logged_as_time_passes() {
    let mut table = Table::new();
    table.advance(300_000);
    assert_eq!(table.logged("Healthcheck ✓"), 1);
    table.advance(1_000);
    assert_eq!(table.logged("Healthcheck ✓"), 2);
}

#[test]
fn the_login_timeout_can_be_set_only_under_a_password() {
    let command = Command::SetAuthTimeout { seconds: 5 };
    assert_eq!(Table::new().refused(command.clone()), "Password protection is not enabled");
    let config = Config { password: Password::new("turnip"), ..Config::default() };
    let mut table = Table::of(config, boot(Start::New, |_| {}));
    table.ok(command);
    assert_eq!(table.farm.config().auth_timeout_seconds, 5);
}
