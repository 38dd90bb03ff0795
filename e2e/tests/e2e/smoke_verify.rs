//! `smoke verify` on files that no fake wrote.

use std::{fs, path::Path, process::Command};

use e2e::binary;
use serde_json::{Value, json};

const SAVE: &str = "\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?><SaveGame>\
    <player><name>Host</name><farmName>Hügel</farmName></player><farmhands>\
    <Farmer><name>Ann\u{9b}2J</name></Farmer><Farmer><name /></Farmer></farmhands>\
    <currentSeason>fall</currentSeason><dayOfMonth>17</dayOfMonth><year>2</year>\
    <uniqueIDForThisGame>7</uniqueIDForThisGame><gameVersion>1.6.15</gameVersion></SaveGame>";

/// The exit status, and all that was printed.
fn verify(path: &Path, flags: &[&str]) -> (i32, String, String) {
    let done = Command::new(binary("smoke")).arg("verify").arg(path).args(flags).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (done.status.code().unwrap(), text(done.stdout), text(done.stderr))
}

fn as_json(path: &Path) -> (i32, Value) {
    let (status, printed, _) = verify(path, &["--json"]);
    (status, serde_json::from_str(&printed).unwrap())
}

#[test]
fn a_whole_save_is_described_and_a_damaged_one_exits_1() {
    let saves = tempfile::tempdir().unwrap();
    let (folder, file) = (saves.path().join("Hügel_7"), saves.path().join("Hügel_7/Hügel_7"));
    fs::create_dir(&folder).unwrap();
    fs::write(&file, SAVE).unwrap();
    let whole = json!({"saves": [{
        "name": "Hügel_7", "ok": true, "farm_name": "Hügel", "year": 2, "season": "fall", "day": 17,
        "farmhands": ["Ann\u{9b}2J"], "game_version": "1.6.15", "notes": [],
    }]});
    for path in [saves.path(), &folder, &file] {
        assert_eq!(as_json(path), (0, whole.clone()));
    }
    let (_, printed, _) = verify(&file, &[]);
    assert!(printed.contains("fall 17, year 2") && printed.contains("Ann\u{fffd}2J"), "{printed}");

    fs::write(folder.join("Hügel_7_old"), SAVE.replace("17", "16")).unwrap();
    fs::write(&file, &SAVE.as_bytes()[..100]).unwrap();
    let (status, damaged) = as_json(saves.path());
    assert_eq!((status, &damaged["saves"][0]["ok"]), (1, &json!(false)));
    assert_eq!(
        damaged["saves"][0]["notes"],
        json!([
            "Hügel_7 is cut short after 100 bytes",
            "the game would load Hügel_7_old, of fall 16, year 2"
        ])
    );
}

#[test]
fn a_path_without_a_save_exits_1_with_the_cause() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("cut.zip"), "PK\x03\x04").unwrap();
    for (name, cause) in
        [("", "holds no save"), ("gone", "No such file"), ("cut.zip", "damaged zip")]
    {
        let path = folder.path().join(name);
        let (status, _, said) = verify(&path, &[]);
        assert!(status == 1 && said.contains(cause), "{said}");
        let (status, printed) = as_json(&path);
        assert!(status == 1 && printed["error"].to_string().contains(cause), "{printed}");
    }
}
