//! Saves, the settings file and records.

use crate::rig::{Rig, Setup};
use control::actions::Action;
use fake_server::SETTINGS_FILE;
use runtime::Volume;
use std::{
    fs,
    path::{Path, PathBuf},
};

fn on_disk(folder: &Path) -> Setup {
    Setup::new().saves(Volume::claim(folder).unwrap())
}

fn only_save(folder: &Path) -> PathBuf {
    let save = fs::read_dir(folder.join("Saves")).unwrap().next().unwrap().unwrap();
    save.path().join(save.file_name())
}

fn day_and_time(rig: &Rig) -> (u64, u64) {
    let status = rig.get("/status");
    (status["day"].as_u64().unwrap(), status["timeOfDay"].as_u64().unwrap())
}

#[test]
fn a_restart_keeps_the_night_and_loses_the_day() {
    let folder = tempfile::tempdir().unwrap();
    let rig = on_disk(folder.path()).start();
    rig.end_the_day();
    rig.call("POST /time?value=1500");
    drop(rig);
    let mut again = on_disk(folder.path());
    again.options.start = farm::Start::New;
    assert_eq!(day_and_time(&again.start()), (4, 600));
}

#[test]
fn a_full_disk_is_logged_and_spares_the_last_save() {
    let folder = tempfile::tempdir().unwrap();
    let rig = on_disk(folder.path()).start();
    let before = fs::read(only_save(folder.path())).unwrap();
    rig.set("disk-full", "on");
    rig.end_the_day();
    rig.assert_logged("No space left on device");
    assert_eq!(
        (day_and_time(&rig), fs::read(only_save(folder.path())).unwrap()),
        ((4, 600), before)
    );
    rig.call("POST /newgame");
    rig.restart();
    assert_eq!(day_and_time(&rig), (3, 600));
}

#[test]
fn a_farm_made_on_a_full_disk_is_found_once_it_could_be_saved() {
    let rig = Setup::new().switch("disk-full", "on").start();
    rig.set("disk-full", "off");
    rig.end_the_day();
    rig.restart();
    assert_eq!(day_and_time(&rig), (4, 600));
}

#[test]
fn real_saves_in_a_foreign_volume_are_left_alone() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir_all(folder.path().join("Saves/Real_1")).unwrap();
    fs::write(folder.path().join("Saves/Real_1/Real_1"), "<SaveGame/>").unwrap();
    let rig = Setup::new().saves(Volume::at(folder.path())).start();
    rig.end_the_day();
    rig.restart();
    assert_eq!(day_and_time(&rig), (4, 600));
    rig.assert_logged("changes stay in memory");
    let entries = |path: &str| fs::read_dir(folder.path().join(path)).unwrap().count();
    assert_eq!((entries(""), entries("Saves")), (1, 1));
    assert_eq!(fs::read_to_string(only_save(folder.path())).unwrap(), "<SaveGame/>");
}

#[test]
fn a_whole_save_in_a_foreign_volume_is_hosted_from_memory() {
    let folder = tempfile::tempdir().unwrap();
    drop(on_disk(folder.path()).start());
    fs::remove_file(folder.path().join(runtime::OWNERSHIP_MARKER)).unwrap();
    let before = fs::read(only_save(folder.path())).unwrap();
    let mut setup = Setup::new().saves(Volume::at(folder.path()));
    setup.options.start = farm::Start::New;
    let rig = setup.start();
    rig.end_the_day();
    rig.set("save-file", "cut");
    assert_eq!(day_and_time(&rig), (4, 600));
    assert_eq!(fs::read(only_save(folder.path())).unwrap(), before);
}

#[test]
fn a_reload_reads_the_settings_file_again() {
    let rig = Setup::new().start();
    rig.server.files.write(SETTINGS_FILE, "\u{feff}{\"server\":{\"maxPlayers\":3}}\r\n").unwrap();
    assert_eq!(rig.get("/settings")["server"]["maxPlayers"], 10);
    rig.call("POST /reload");
    assert_eq!(
        [&rig.get("/settings")["server"]["maxPlayers"], &rig.get("/status")["maxPlayers"]],
        [3, 3]
    );
}

fn recording_to(file: &Path) -> Setup {
    let mut setup = Setup::new().env("SERVER_PASSWORD", "parsnip");
    setup.options.record = Some(file.into());
    setup
}

#[test]
fn a_record_replays_to_the_same_hash_after_a_restart_and_a_reset() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let rig = recording_to(file.path()).start();
    let play_and_replay = || {
        rig.join("Alice");
        rig.say("Alice", "!login parsnip");
        rig.act(Action::Bots { count: 2 }).unwrap();
        rig.advance(60_000);
        let hash = rig.state()["hash"].clone();
        let record = fs::read_to_string(file.path()).unwrap();
        assert_eq!(farm::record::replay(record.as_bytes(), false).unwrap().hash, hash);
        assert!(!record.contains("parsnip"));
        hash
    };
    let first = play_and_replay();
    rig.restart();
    play_and_replay();
    let _outlives_the_reset = rig.send(&crate::rig::request("GET /wait/status?day=9"));
    rig.fakes.run(|fakes| async move { fakes.reset().await }).unwrap();
    assert_eq!(play_and_replay(), first);
}

#[test]
fn a_file_that_is_not_a_record_is_not_overwritten() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "{\"my\":\"notes\"}\n").unwrap();
    let error = recording_to(file.path()).try_start().err().unwrap().to_string();
    assert!(error.contains("is not a record"), "{error}");
    assert_eq!(fs::read_to_string(&file).unwrap(), "{\"my\":\"notes\"}\n");
}
