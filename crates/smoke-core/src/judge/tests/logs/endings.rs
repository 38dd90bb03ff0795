//! Containers that end, and boots that do not.

use super::*;

const SHUTDOWN: &str = "\
[supervisor  ] service 'app' exited (with status 134).
[supervisor  ] service 'app' exited, shutting down...
[supervisor  ] stopping service 'xvnc'...
[xvnc        ] XIO: fatal IO error 11 on X server
[supervisor  ] service 'xvnc' exited (with status 0).";

fn looping(blocks: &[(i64, &str)]) -> Facts {
    silent(blocks, |it| (it.state, it.restart_count, it.exit_code) = ("restarting".into(), 7, 134))
}

#[test]
fn a_crash_is_named_by_its_cause_and_not_by_the_shutdown() {
    for (last, words) in [
        (
            "Unhandled exception. System.TypeInitializationException: The type initializer threw.\n ---> System.OutOfMemoryException: Insufficient memory\n   at A.B()\n/startapp.sh: line 287: 91 Aborted (core dumped)",
            "Insufficient memory",
        ),
        (
            "[10:00:00 ERROR JunimoServer] System.Exception: Node.js process timed out\nUnhandled exception. System.IO.IOException: in use\n   at System.Console.ReadLine()",
            "Node.js process timed out, and then: Unhandled",
        ),
        ("Stack overflow.\n   at A.B()\n   at A.B()", "Stack overflow"),
        ("chown: changing ownership of '/data/game': Operation not permitted", "not permitted"),
        ("/startapp.sh: line 174: SMAPI_VERSION: unbound variable", "SMAPI_VERSION: unbound"),
        (
            "[10:00:00 ERROR JunimoServer]    LobbyService (A.LobbyService) FAILED: System.MissingMethodException: Method not found: Foo\n[10:00:00 ERROR JunimoServer] Service initialization failed — exiting to avoid partial-enforcement state",
            "Method not found: Foo",
        ),
        (
            "[10:00:00 ERROR game] The game failed to launch: Microsoft.Xna.Framework.Graphics.NoSuitableGraphicsDeviceException: Failed to create graphics device!\n[10:00:00 INFO  SMAPI] Game has ended. Press any key to exit.",
            "graphics device",
        ),
    ] {
        assert_fails_first(&looping(&[(9, BOOT), (5, last), (4, SHUTDOWN)]), "container", words);
    }
}

#[test]
fn a_warning_that_the_game_outlived_is_not_blamed_for_its_end() {
    let warning = "[10:00:00 WARN  JunimoServer] Warning: IP clients carry no platform identity - farmhands they create stay in the shared LAN pool and can't be ownership-locked.";
    let later = "[10:00:01 INFO  JunimoServer] Healthcheck ✓\n".repeat(4);
    for (last, words) in [("Out of memory.", "it says: Out of memory."), ("Killed", "is: Killed")] {
        let blocks = [(9, BOOT), (8, UP), (7, warning), (6, &later), (5, last), (4, SHUTDOWN)];
        assert_fails_first(&looping(&blocks), "container", words);
    }
}

#[test]
fn an_init_script_or_a_service_is_named_with_its_own_error() {
    for (lines, words) in [
        (
            "[cont-init   ] 85-take-config-ownership.sh: executing...\n[cont-init   ] 85-take-config-ownership.sh: chown: /config: Read-only file system\n[cont-init   ] 85-take-config-ownership.sh: terminated with error 1.",
            "85-take-config-ownership.sh: chown: /config: Read-only",
        ),
        (
            "[cont-init   ] 10-a.sh: could not guess\n[cont-init   ] 10-b.sh: executing...\n[cont-init   ] 10-b.sh: the password is too short\n[cont-init   ] 10-b.sh: terminated with error 1.",
            "too short",
        ),
        (
            "[nginx       ] nginx: [emerg] socket() [::]:5800 failed (97: Address family not supported)\n[supervisor  ] service 'nginx' failed to be started: terminated before being ready.\n[supervisor  ] stopping service 'xvnc'...",
            "Address family not supported",
        ),
    ] {
        let facts = looping(&[(3, "[init        ] container is starting..."), (3, lines)]);
        assert_fails_first(&facts, "container", words);
    }
}

#[test]
fn dockers_own_error_is_named_without_its_wrappers() {
    for (error, words) in [
        (
            "driver failed programming external connectivity on endpoint s (b05d): Error starting userland proxy: listen udp4 0.0.0.0:24642: bind: address already in use",
            "is taken; it says: Error starting userland proxy: listen udp4 0.0.0.0:24642",
        ),
        (
            "failed to create task for container: OCI runtime create failed: unable to start container process: error during container init: error mounting \"/srv/settings\": not a directory",
            "the server: error mounting",
        ),
    ] {
        let change =
            |it: &mut Container| (it.state, it.error) = ("created".into(), Some(error.into()));
        assert_fails_first(&silent(&[(9, "")], change), "container", words);
    }
}

#[test]
fn a_loop_is_blamed_on_the_run_that_ended_last() {
    let old =
        "[init        ] container is starting...\nRefusing to start with insecure configuration.";
    let crash = "Unhandled exception. System.IO.IOException: Disk quota exceeded";
    let blocks = [(9000, old), (30, BOOT), (20, crash), (20, SHUTDOWN), (10, BOOT)];
    let facts = silent(&blocks, |it| (it.started_at, it.restart_count) = (Some(ago(10)), 5));
    assert_fails_first(&facts, "restarts", "Disk quota exceeded");
}

#[test]
fn a_game_without_the_servers_mod_fails_at_once() {
    for (lines, words) in [
        (
            "[10:00:00 ERROR SMAPI]    Skipped mods\n[10:00:00 ERROR SMAPI]       - JunimoServer 1.5.0-preview.127 because it needs SMAPI 4.6.0 or later.",
            "needs SMAPI 4.6.0",
        ),
        (
            "[10:00:00 ERROR JunimoServer] Mod crashed on entry and might not work correctly. Technical details:\nHarmonyLib.HarmonyException: Patching exception in method null",
            "Patching exception",
        ),
        (
            "[10:00:00 INFO  SMAPI] Loaded 2 mods:\n[10:00:00 DEBUG SMAPI] Mods loaded and ready!",
            "without the server's mod",
        ),
    ] {
        assert_fails_first(&silent(&[(30, BOOT), (9, lines)], |_| ()), "boot", words);
    }
}

#[test]
fn a_game_that_is_too_old_is_downloaded_anew_and_one_that_is_too_new_gets_a_new_smapi() {
    for (why, fix) in [
        ("the oldest supported version is 1.6.14.", "steam-auth download"),
        ("this version of SMAPI is only compatible up to Stardew Valley 1.6.7.", "installed anew"),
    ] {
        let line = format!("Oops! You're running Stardew Valley 1.6.8, but {why}");
        assert_says(&silent(&[(30, BOOT), (9, &line)], |_| ()), "boot", Status::Fail, fix);
    }
}

#[test]
fn a_boot_that_may_still_end_is_waited_for() {
    let other_mod = "[10:00:00 ERROR SMAPI]       - Tractor 4.0 because it's no longer compatible.";
    let next = "[10:59:50 TRACE SMAPI]    Tractor (from Mods/Tractor)...";
    let killed = [(900, BOOT), (700, BOOT), (500, BOOT), (300, BOOT), (100, BOOT)];
    for (facts, words) in [
        (silent(&[(300, BOOT), (200, other_mod)], |_| ()), "still booting"),
        (silent(&[(3000, BOOT), (10, next)], |_| ()), "still booting"),
        (silent(&[(100, "{\"msg\":\"hello\"}")], |_| ()), "may still be booting"),
        (silent(&killed, |it| it.started_at = Some(ago(100))), "4 boots before this one"),
    ] {
        assert_says(&facts, "boot", Status::Warn, words);
        assert!(!said(&facts, "boot").fix.contains("restart"));
        assert_eq!(verdict(&facts, "api").status, Status::Skip);
    }
    assert_fails_first(&silent(&[(3000, BOOT)], |_| ()), "boot", "stuck: loading the mods");
}

#[test]
fn a_missing_world_is_waited_for_during_a_reload_and_else_explained() {
    let offline = |line: (i64, &str)| {
        let mut facts = running(&[line]);
        facts.exchanges.push(status(json!({"isOnline": false})));
        facts
    };
    let reload = "[10:59:00 INFO  JunimoServer] Reloading current world from API request";
    assert_says(&offline((20, reload)), "world-loaded", Status::Warn, "Wait");
    assert_says(&offline((2000, reload)), "world-loaded", Status::Fail, "33 min after its loading");
    let failed = "[10:59:00 ERROR JunimoServer] Load Failed: Root element is missing. ";
    assert_says(&offline((20, failed)), "world-loaded", Status::Fail, "Root element is missing");
}

#[test]
fn a_young_sidecar_is_waited_for_only_while_it_may_be_logging_in() {
    let unreached = |kind, state: &str, line: &str| {
        let mut facts = running(&[]);
        let log = Log::parse(format!("{} {line}\n", ago(50)).as_bytes());
        let sidecar = Container {
            state: state.into(),
            started_at: Some(ago(60)),
            log,
            ..Container::default()
        };
        facts.deployment.as_mut().unwrap().sidecar = Some(sidecar);
        let outcome = Err(Failure::new(kind, "curl failed"));
        facts
            .exchanges
            .push(Exchange { outcome, ..exchange(Service::Steam, "/health", 0, json!(0)) });
        facts
    };
    let (connecting, done) =
        ("[SteamAuth:A0] Connected to Steam +1.0s", "[SteamAuth:A0] Logged in as [U:1:1] +1.0s");
    let accounts = "[SteamService] ERROR: STEAM_ACCOUNTS[1] missing 'user' +0.0s";
    let json = "Unhandled exception. System.Text.Json.JsonException: 'x' is invalid";
    for (kind, state, line, status, words) in [
        (FailureKind::Refused, "running", connecting, Status::Warn, "still logging in"),
        (FailureKind::Refused, "running", done, Status::Fail, "cannot reach"),
        (FailureKind::Unresolved, "running", connecting, Status::Fail, "cannot reach"),
        (FailureKind::TimedOut, "paused", done, Status::Fail, "unpause steam-auth"),
        (FailureKind::Unresolved, "restarting", accounts, Status::Fail, "missing 'user'"),
        (FailureKind::Unresolved, "restarting", json, Status::Fail, "'x' is invalid"),
        (FailureKind::Other, "running", done, Status::Skip, "curl failed"),
    ] {
        assert_says(&unreached(kind, state, line), "steam-sidecar", status, words);
    }
}
