//! Servers that are not our fakes: other words, other layouts, and no long poll.

use super::*;

fn watched(changes: Value, state: Value, seconds: u64) -> Facts {
    let mut facts = over_http(changes.clone());
    answer(&mut facts, "/diagnostics/state", state);
    facts.exchanges.push(Exchange { started_ms: seconds * 1000, ..status(changes) });
    facts
}

#[test]
fn samples_alone_show_a_stuck_scene_and_a_held_clock() {
    let check = json!({"netReady": [{"id": "MOVIE", "numberReady": 2, "numberRequired": 3}]});
    let scene = watched(json!({"isReady": false, "playerCount": 2}), check, 15);
    let warning = verdict(&scene, "world-progress");
    assert!(warning.status == Status::Warn && warning.message.contains("2 of 3"), "{warning:?}");

    let playing = json!({"isPaused": false, "playerCount": 1});
    let menu = watched(playing.clone(), json!({"activeClickableMenu": "LetterViewerMenu"}), 15);
    assert_fails_first(&menu, "world-progress", "LetterViewerMenu");
    assert_fails_first(&watched(playing, json!({}), 130), "world-progress", "has stood");
}

#[test]
fn exceptions_are_grouped_with_or_without_smapis_heads() {
    let bare = ["System.IO.IOException: Pipe 17 is broken", "at Chat.Relay()"];
    let headed = [
        "[10:00:00 WARN  Tractor] System.FormatException: 4",
        "[10:00:00 WARN  Tractor] at Plough()",
    ];
    for [error, frame] in [bare, headed] {
        let mut facts = over_docker(&[error, frame].repeat(30), |_| ());
        let over = verdict(&facts, "error-loop");
        assert_eq!(over.status, Status::Warn, "it ended an hour ago");
        assert!(
            over.evidence[0].reveal().starts_with("30 × ")
                && frame.ends_with(&over.evidence[1].reveal()),
            "{over:?}"
        );
        facts.machine =
            Some(Machine { time: "2027-01-01T10:00:01Z".parse().ok(), ..Machine::default() });
        assert_fails_first(&facts, "error-loop", "floods the log");
    }
}

#[test]
fn the_audio_errors_own_missing_file_is_noise_too() {
    let log = [
        "[10:00:00 ERROR game] Game.Initialize() caught exception initializing XACT.",
        "System.IO.FileNotFoundException: Could not find file '/data/game/Content/XACT/Wave Bank.xwb'.",
        "at System.IO.File.OpenRead(String path)",
    ];
    let facts = over_docker(&log, |_| ());
    assert!(judge(&facts).iter().all(|result| !result.is(Status::Fail)));
    assert_eq!(verdict(&facts, "log-errors").status, Status::Pass);
}

#[test]
fn a_stale_snapshot_of_a_ticking_game_warns() {
    let mut facts = over_http(json!({}));
    let answer = facts.exchanges[0].outcome.as_mut().unwrap();
    answer.headers.push(("x-snapshot-age-ms".into(), "90000".into()));
    assert!(verdict(&facts, "game-loop").message.contains("90 s old"));
}
