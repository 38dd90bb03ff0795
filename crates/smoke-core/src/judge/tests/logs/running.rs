//! Faults in the log of a server that answers, and their cures.

use super::*;

fn of_the_mod(level: &str, words: &str) -> String {
    format!("[10:30:00 {level:<5} JunimoServer] {words}")
}

#[test]
fn a_lobbys_fault_is_waited_for_then_fails_until_its_cure() {
    for (level, fault, words, cure) in [
        (
            "WARN",
            "Steam lobby lost (NoMatch), attempting to recreate...",
            "no longer knows",
            "Steam lobby recreated: 2",
        ),
        (
            "WARN",
            "Galaxy auth lost (GameServer mode), invocation #2",
            "Galaxy",
            "Galaxy re-login logged on; re-stamping lobby",
        ),
        (
            "INFO",
            "Galaxy lobby not connected on reconnect (connected=False); re-establishing Galaxy auth",
            "Galaxy",
            "Galaxy server added successfully, invite codes should now work.",
        ),
        (
            "WARN",
            "Failed to connect to Steam servers: k_EResultTimeout",
            "reconnects by itself",
            "Connected to Steam servers!",
        ),
    ] {
        let (fault, cure) = (of_the_mod(level, fault), of_the_mod("INFO", cure));
        assert_says(&running(&[(10, &fault)]), "lobbies", Status::Warn, "Wait");
        assert_says(&running(&[(900, &fault)]), "lobbies", Status::Fail, words);
        assert_says(&running(&[(900, &fault), (800, &cure)]), "lobbies", Status::Pass, "");
        assert_says(&running(&[(900, &cure), (800, &fault)]), "lobbies", Status::Fail, words);
    }
}

#[test]
fn an_outage_is_over_only_when_both_lobbies_are_back() {
    let outage = of_the_mod("WARN", "Disconnected from Steam servers: k_EResultNoConnection");
    let steps = [
        ("Connected to Steam servers!", Status::Fail, "no new lobby"),
        ("Creating Steam lobby via steam-auth service, GameServer ID: 9", Status::Warn, "Wait"),
        ("Steam lobby created via HTTP: 2", Status::Warn, "Galaxy's did is unknown"),
        ("Galaxy lobby still connected on reconnect; skipping re-login", Status::Pass, "both"),
    ];
    let mut since = String::new();
    for (line, status, words) in steps {
        since += &(of_the_mod("INFO", line) + "\n");
        assert_says(&running(&[(900, &outage), (10, &since)]), "lobbies", status, words);
    }
}

#[test]
fn a_cured_error_and_one_of_an_earlier_start_or_day_do_not_count() {
    let failed =
        of_the_mod("ERROR", "Failed to recreate Steam lobby: request failed after 4 attempts");
    assert_says(&running(&[(10, &failed)]), "lobbies", Status::Fail, "4 attempts");
    let made = of_the_mod("INFO", "Steam lobby created via HTTP: 3");
    for id in ON_THE_LOG {
        assert_says(&running(&[(900, &failed), (800, &made)]), id, Status::Pass, "");
    }
    let odd = "[10:00:00 ERROR Tractor] The garage is gone";
    assert_says(&running(&[(900, odd)]), "log-errors", Status::Warn, "Tractor: The garage is gone");
    for started in [3600, 200_000] {
        let mut facts = running(&[]);
        let server = &mut facts.deployment.as_mut().unwrap().server;
        (server.log, server.started_at) = (log(&[(100_000, odd), (3600, UP)]), Some(ago(started)));
        assert_says(&facts, "log-errors", Status::Pass, "");
    }
}

#[test]
fn a_flood_fails_while_it_lasts_whatever_came_before() {
    let error = "[10:30:00 ERROR game] An error occurred in the base update loop: System.IndexOutOfRangeException: 7\n   at Barn.Feed()\n";
    let burst = error.repeat(40);
    assert_says(
        &running(&[(3000, error), (1, &burst)]),
        "error-loop",
        Status::Fail,
        "40 times a second",
    );
    assert_says(&running(&[(600, &burst)]), "error-loop", Status::Warn, "has stopped");

    let names = ["Abigail", "Sam", "Leah", "Penny"].repeat(4);
    let mixed = |level| {
        names.iter().map(move |name| of_the_mod(level, &format!("No path for {name}\n")).repeat(2))
    };
    for (level, status) in [("ERROR", Status::Fail), ("INFO", Status::Pass)] {
        let lines: Vec<_> = mixed(level).collect();
        let blocks: Vec<_> = (0..16).rev().zip(lines.iter().map(String::as_str)).collect();
        assert_eq!(said(&running(&blocks), "error-loop").status, status);
    }
    let dropped = of_the_mod("WARN", "Failed to send message: k_EResultLimitExceeded\n").repeat(9);
    let blocks: Vec<_> = (0..15).rev().map(|seconds| (seconds, dropped.as_str())).collect();
    assert_says(&running(&blocks), "error-loop", Status::Warn, "k_EResultLimitExceeded");
}

#[test]
fn a_crashed_night_counts_only_in_that_night() {
    let crash = "[10:30:00 ERROR game] Error on new day: \nSystem.Collections.Generic.KeyNotFoundException: The given key '4' was not present";
    let at_night = |crashed, night_ms: u32| {
        let mut facts = running(&[(crashed, crash)]);
        let answer = facts.exchanges[0].outcome.as_mut().unwrap();
        answer.headers.push(("x-snapshot-age-ms".into(), night_ms.to_string()));
        facts
    };
    assert_says(&at_night(290, 300_000), "error-loop", Status::Fail, "change of day crashed");
    assert_says(&at_night(1800, 9000), "error-loop", Status::Pass, "");
}

#[test]
fn a_damaged_file_fails_until_the_game_is_downloaded_again() {
    let error = "[10:30:00 ERROR game] Couldn't create the 'Town' location.\nMicrosoft.Xna.Framework.Content.ContentLoadException: Decompression failed.";
    assert_says(&running(&[(900, error)]), "game-files", Status::Fail, "'Town'");
    assert_says(&running(&[(3000, error)]), "game-files", Status::Warn, "downloaded again");
    let of_a_mod = "[10:30:00 ERROR SMAPI] Failed loading mod: System.BadImageFormatException: The file '/data/Mods/A/A.dll' is invalid.";
    assert_says(&running(&[(900, of_a_mod)]), "game-files", Status::Pass, "");
}

#[test]
fn a_mod_that_is_skipped_or_crashes_is_named_with_the_reason() {
    for (lines, words) in [
        (
            "[SMAPI]    Skipped mods\n[SMAPI]       - Ridgeside 2.5 because it requires mods which aren't installed (SpaceCore).",
            "Ridgeside 2.5 because it requires mods which aren't installed (SpaceCore)",
        ),
        (
            "[10:00:00 ERROR SMAPI]       - A 1.0 because x.\n[10:00:00 ERROR SMAPI]       - B because it's an empty folder.",
            "2 mods",
        ),
        (
            "[10:00:00 ERROR SMAPI]       - A 1.0 because it needs SMAPI 4.6 or later.",
            "StardewModdingAPI",
        ),
        (
            "[10:00:00 ERROR Tractor Mod] Mod crashed on entry and might not work correctly. Technical details:\nSystem.NullReferenceException: x",
            "Tractor Mod: Mod crashed",
        ),
    ] {
        assert_says(&running(&[(3500, lines)]), "mods", Status::Warn, words);
    }
}

#[test]
fn settings_that_were_overwritten_and_an_old_smapi_are_pointed_out() {
    let error = of_the_mod(
        "ERROR",
        "Failed to read settings file (/data/settings/server-settings.json): Unexpected character",
    );
    assert_says(&running(&[(3500, &error)]), "log-errors", Status::Warn, "overwritten");
    let mut facts = running(&[]);
    facts.deployment.as_mut().unwrap().server.env.insert("SMAPI_VERSION".into(), "4.6.0".into());
    assert_says(&facts, "versions", Status::Warn, "4.6.0 and 4.5.2");
}

#[test]
fn a_panels_sidecar_is_compared_only_by_the_version_in_its_tag() {
    for (image, status) in [
        ("mirror.example/panel/steam-cn:1.5.0-preview.140-panel.1", Status::Pass),
        ("panel/steam-cn:latest", Status::Pass),
        ("panel/steam-cn:1.5.0-preview.121-panel.1", Status::Warn),
    ] {
        let mut facts = running(&[]);
        facts.exchanges.push(super::status(json!({"serverVersion": "1.5.0-preview.140"})));
        let deployment = facts.deployment.as_mut().unwrap();
        deployment.server.image = "mirror.example:5000/sdvd/server:1.5.0-preview.140".into();
        deployment.sidecar = Some(Container { image: image.into(), ..Container::default() });
        assert_says(&facts, "versions", status, "");
    }
}
