//! The log as `docker logs` shows it.

use crate::rig::{Rig, Setup};

fn shown(rig: &Rig) -> Vec<String> {
    rig.server.log.since(0).iter().filter_map(control::image::terminal::tagged).collect()
}

fn count(rig: &Rig, text: &str) -> usize {
    rig.log().matches(text).count()
}

#[test]
fn the_supervisor_tags_each_line_and_has_the_first_and_the_last_word() {
    let rig = Setup::new().start();
    let lines = shown(&rig);
    assert_eq!(lines[0], "[init        ] container is starting...");
    assert!(lines.iter().all(|line| line.starts_with('[') && line[13..].starts_with("] ")));
    assert!(lines.iter().any(|line| line == "[app         ] Starting SMAPI..."));
    let error = lines.iter().find(|line| line.contains("XACT")).unwrap();
    assert!(error.starts_with("[app         ] \x1b[39;49m\x1b[91m["), "{error:?}");
    assert!(lines.iter().any(|line| line.contains("\x1b[90m[") && line.contains(" TRACE ")));

    rig.set("boot-crash", "game");
    let lines = shown(&rig);
    assert!(lines.iter().any(|line| line == "[supervisor  ] SIGTERM received, shutting down..."));
    let last_words = [
        "[app         ] Process terminated.",
        "[supervisor  ] service 'app' exited (with status 1).",
        "[supervisor  ] service 'app' exited, shutting down...",
    ];
    assert_eq!(lines[lines.len() - 3..], last_words);
    let own = rig.fakes.deployment().log(runtime::Service::Server);
    assert_eq!(own.last().unwrap(), "Process terminated.");
    assert!(!own.concat().contains(['\x1b']) && !own.concat().contains("[supervisor"));
}

#[test]
fn a_fault_that_is_turned_off_leaves_its_lines_and_adds_no_more() {
    for (switch, value, line) in [
        ("error-flood", "on", "LoopingCueManager.Update(GameLocation"),
        ("mod-error", "skipped", "ERROR SMAPI]       - ExampleMod 1.0.0 because"),
        ("world-stuck", "clock-error", "performTenMinuteClockUpdate"),
        ("boot-crash", "game", "Process terminated."),
        ("boot-hang", "crash-prompt", "Press any key"),
    ] {
        let rig = Setup::new().start();
        rig.set(switch, value);
        let printed = count(&rig, line);
        rig.set(switch, "off");
        rig.advance(10_000);
        assert!(printed > 0 && count(&rig, line) == printed, "{switch}:\n{}", rig.log());
    }
}

#[test]
fn a_player_in_the_password_lobby_causes_four_trace_lines_a_second() {
    const LINE: &str = "TRACE JunimoServer] [Lobby] Ready-check: 1 required, 1 excluded";
    let rig = Setup::new()
        .env("SERVER_PASSWORD", "made-up-word")
        .env("AUTH_TIMEOUT_SECONDS", "0")
        .start();
    rig.join("Alice");
    rig.advance(60_000);
    assert_eq!(count(&rig, LINE), 240);
    let before = rig.server.log.end();
    rig.advance(6 * 3_600_000);
    let lines = rig.server.log.since(before);
    let traced = lines.iter().filter(|line| line.text.contains(LINE)).count();
    assert!((2_400..5_000).contains(&traced), "{traced}");
    assert!(lines.is_sorted_by_key(|line| line.at));
    rig.say("Alice", "!login made-up-word");
    let before = count(&rig, LINE);
    rig.advance(5_000);
    assert_eq!(count(&rig, LINE), before);
}
