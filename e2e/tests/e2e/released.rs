//! Records, farm files and scenarios that version 0.1.0 wrote or read.

use e2e::{Stack, command};
use predicates::{prelude::*, str::contains};
use serde_json::Value;
use std::{fs, path::Path};

fn stored(name: &str) -> String {
    format!("{}/../crates/farm/tests/core/released/{name}", env!("CARGO_MANIFEST_DIR"))
}

fn replay(record: impl AsRef<Path>) -> assert_cmd::Command {
    let mut replay = command("fakectl");
    replay.arg("replay").arg(record.as_ref());
    replay
}

/// The record, with a command that no longer gives its hash.
fn with_other_hashes(record: impl AsRef<Path>) -> String {
    fs::read_to_string(record).unwrap().replace(r#"{"count":2}"#, r#"{"count":1}"#)
}

#[test]
fn its_scenario_on_its_farm_file_ends_in_the_same_state() {
    let farm = stored("hollow.toml");
    let flags = ["--clock", "manual", "--seed", "5", "--env", "SERVER_PASSWORD=turnip"];
    let stack = Stack::up(&[&flags[..], &["--farm", &farm]].concat());
    let scenario = stored("evening.scenario");
    command("fakectl")
        .args(["--ctl", &stack.at.control, "scenario", "play", &scenario])
        .assert()
        .success();
    let then: Value =
        serde_json::from_slice(&fs::read(stored("evening-state.json")).unwrap()).unwrap();
    let now = stack.ctl(&["state"]);
    assert_eq!(now["hash"], then["hash"]);
    // Later versions may add fields.
    for (field, value) in then["farm"].as_object().unwrap() {
        assert_eq!(&now["farm"][field], value, "{field}");
    }
}

#[test]
fn its_records_replay() {
    for name in ["first-run.jsonl", "restarted.jsonl"] {
        replay(stored(name)).assert().success().stdout(contains("steps replay the same"));
    }
}

#[test]
fn changed_rules_are_named_and_the_record_is_written_anew_beside_the_old() {
    let folder = tempfile::tempdir().unwrap();
    let [old, new, edited] = ["old", "new", "edited"].map(|name| folder.path().join(name));
    let text = with_other_hashes(stored("first-run.jsonl"));
    fs::write(&old, &text).unwrap();
    let changed = || contains("the rules changed").and(contains("All 222 steps played"));
    replay(&old).assert().code(1).stderr(changed().and(contains("--rewrite")));

    replay(&old).arg("--rewrite").arg(&old).assert().code(1).stderr(contains("it exists"));
    replay(&old).arg("--rewrite").arg(&new).assert().success().stdout(changed());
    replay(&new).assert().success().stdout(contains("222 steps replay the same"));
    assert_eq!(fs::read_to_string(&old).unwrap(), text);

    let anew = fs::read_to_string(&new).unwrap();
    fs::write(&edited, anew.replace(r#"{"count":1}"#, r#"{"count":3}"#)).unwrap();
    let was_edited = contains("it was edited").and(contains("the rules changed").not());
    let refused = folder.path().join("refused");
    replay(&edited).arg("--rewrite").arg(refused).assert().code(1).stderr(was_edited);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 3);
}
