//! The start script, the `boot` switch and the log.

use crate::{
    rig::{Setup, request},
    socket,
};
use control::actions::Action;
use fake_server::{COMMANDS_FILE, DOWNLOAD_MARKER, GAME_DIR, INVITE_CODE_FILE, SETTINGS_FILE};
use replay::Wire;
use runtime::{Service, Volume};
use serde_json::Value;

#[test]
fn a_boot_prints_the_real_steps_and_leaves_the_real_files() {
    let rig = Setup::new().start();
    let log = rig.log();
    let steps = [
        "WARNING: VNC_PASSWORD is not set!",
        "Game already initialized, skipping.",
        "Starting SMAPI...",
        " INFO  JunimoServer] Loading services...",
        "Settings file not found at /data/settings/server-settings.json, creating defaults.",
        "Services loaded and ready!",
        "API server listening on port",
        "Setting breakpad minidump AppID = 413150",
        "Connected to Steam servers!",
        "SDR relay status: k_ESteamNetworkingAvailability_Current",
        "Steam-auth service is ready ✓",
        "Steam lobby created via HTTP: ",
        "Invite Code (Steam): S1***6",
    ];
    assert!(
        steps.map(|step| log.find(step).unwrap_or_else(|| panic!("{step}: {log}"))).is_sorted(),
        "{log}"
    );
    assert!(!log.contains("SDVD_EVENT") && log.matches(" ERROR ").count() == 1, "{log}");
    assert_eq!(rig.server.files.read(INVITE_CODE_FILE).unwrap(), "S1A2B3C4D5E6");
    assert!(rig.server.files.exists(COMMANDS_FILE) && rig.server.files.exists(SETTINGS_FILE));
    rig.advance(301_000);
    assert_eq!(rig.log().matches("Healthcheck ✓").count(), 2);
}

#[test]
fn a_long_jump_prints_only_its_last_health_checks_and_keeps_their_rhythm() {
    let rig = Setup::new().start();
    let printed = || rig.log().matches("Healthcheck ✓").count();
    rig.advance(100_000 * 301_000);
    let after_the_jump = printed();
    assert!((30..35).contains(&after_the_jump), "{after_the_jump}");
    rig.advance(300_000);
    assert_eq!(printed(), after_the_jump);
    rig.advance(1_000);
    assert_eq!(printed(), after_the_jump + 1);
}

#[test]
fn an_insecure_setup_is_refused_unless_allowed_in_lower_case() {
    let refused = Setup::new().env("ALLOW_INSECURE_SETUP", "TRUE").start();
    refused.assert_logged("Refusing to start with insecure configuration.");
    assert_eq!(refused.server.status().exit_code, 1);
    let secured = Setup::new().env("ALLOW_INSECURE_SETUP", "").env("VNC_PASSWORD", "vnc-secret");
    let without_api = secured.env("API_ENABLED", "false").start();
    without_api.assert_logged("API service is disabled (API_ENABLED=false)");
    assert!(without_api.server.status().running && Wire::connect(without_api.api()).is_err());
}

#[test]
fn the_server_waits_for_the_marker_only_in_a_game_volume_of_ours() {
    let with_game = |volume| {
        let setup = Setup::new();
        Setup { files: setup.files.clone().mount(GAME_DIR, volume), ..setup }.start()
    };
    let rig = with_game(Volume::in_memory());
    rig.advance(10_000);
    assert_eq!(rig.log().matches("Still waiting for game files at /data/game...").count(), 2);
    assert!(Wire::connect(rig.api()).is_err());
    rig.server.files.write(DOWNLOAD_MARKER, "{}").unwrap();
    rig.advance(5000);
    assert_eq!(rig.get("/status")["isReady"], true);

    let foreign = tempfile::tempdir().unwrap();
    assert_eq!(with_game(Volume::at(foreign.path())).get("/status")["isReady"], true);
}

#[test]
fn the_boot_switch_flips_between_all_its_stages() {
    for first in ["ready", "loading", "downloading"] {
        let rig = Setup::new().switch("boot", first).start();
        for stage in [first, "loading", "ready", "downloading", "loading", "downloading", "ready"] {
            rig.set("boot", stage);
            if stage == "downloading" {
                assert!(Wire::connect(rig.api()).is_err());
                continue;
            }
            let status = rig.get("/status");
            assert_eq!(status["isOnline"], stage == "ready", "{first}, then {stage}");
            assert_eq!(status["steamInviteCode"].is_string(), stage == "ready");
            assert_eq!(rig.get("/invite-code")["inviteCode"].is_string(), stage == "ready");
        }
    }
}

#[test]
fn downloading_ends_open_connections() {
    let rig = Setup::new().start();
    let wires = [rig.send(&request("GET /wait/status?day=9")), socket::open(&rig)];
    rig.set("boot", "downloading");
    for mut wire in wires {
        wire.receive(&rig.fakes);
        assert!(wire.closed);
    }
}

#[test]
fn a_reload_at_the_title_screen_loads_the_first_farm() {
    let rig = Setup::new().switch("boot", "loading").start();
    assert_eq!(rig.call("POST /reload").json()["message"], "World reloaded");
    assert_eq!(rig.get("/status")["day"], 3);
}

#[test]
fn test_mode_prints_an_event_for_each_phase_and_request() {
    let rig = Setup::new().env("SDVD_ENV", "test").start();
    rig.send("GET /status HTTP/1.1\r\nHost: localhost\r\nX-Request-Id: abc\r\n\r\n");
    let log = rig.log();
    let events = log.lines().filter_map(|line| line.strip_prefix("SDVD_EVENT "));
    let events: Vec<Value> = events.map(|line| serde_json::from_str(line).unwrap()).collect();
    let phases: Vec<_> =
        events.iter().filter_map(|event| event["data"]["phase"].as_str()).collect();
    assert_eq!(
        phases,
        [
            "mod_load_started",
            "services_started",
            "api_listener_ready",
            "save_loaded",
            "world_ready"
        ]
    );
    let served = events.last().unwrap();
    assert_eq!(
        [&served["event"], &served["requestId"], &served["data"]["path"]],
        ["http_served", "abc", "/status"]
    );
}

#[test]
fn secrets_and_escape_codes_stay_out_of_the_log_state_and_journal() {
    let rig = Setup::new()
        .env("SERVER_PASSWORD", "parsnip")
        .env("API_KEY", "key-123456")
        .env("SDVD_ENV", "test")
        .start();
    rig.join("Alice");
    rig.say("Alice", "!login parsnip");
    rig.call("GET /key-123456");
    for line in ["parsnip", "saves info key-123456", "saves info \u{1b}[2J"] {
        rig.act(Action::Console { line: line.into() }).ok();
    }
    let shown = format!("{}{}{:?}", rig.log(), rig.state(), rig.calls(Service::Server));
    assert!(
        !["parsnip", "key-123456", "\u{1b}"].iter().any(|text| shown.contains(text)),
        "{shown}"
    );
}

#[test]
fn a_console_line_returns_what_it_printed() {
    let printed = Setup::new().start().act(Action::Console { line: "invitecode".into() }).unwrap();
    assert!(
        matches!(&printed[..], [line] if line.ends_with("Invite code: S1A2B3C4D5E6")),
        "{printed:?}"
    );
}
