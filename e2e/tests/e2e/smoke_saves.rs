//! `smoke run` opens the save, through the fake host's Docker.

use std::{fs, path::PathBuf};

use e2e::Stack;

use crate::smoke_support::{Report, smoke};

fn check(stack: &Stack) -> Report {
    let mut command = smoke(stack.folder(), &["--target", "docker"]);
    Report::of(command.env("DOCKER_HOST", &stack.at.docker))
}

/// A farm whose files lie in a folder, where a test can do to them what happens to real ones.
struct Hosted {
    stack: Stack,
    state: tempfile::TempDir,
}

impl Hosted {
    fn new() -> Self {
        let state = tempfile::tempdir().unwrap();
        let stack = Stack::sample(&["--state-dir", state.path().to_str().unwrap()]);
        stack.ctl(&["player", "join", "Ann"]);
        Self { stack, state }
    }

    fn volume(&self) -> PathBuf {
        self.state.path().join("saves")
    }

    fn save(&self) -> PathBuf {
        let folder = fs::read_dir(self.volume().join("Saves")).unwrap().next().unwrap().unwrap();
        folder.path().join(folder.file_name())
    }

    /// A day lasts a little less.
    fn sleep(&self) {
        self.stack.advance("15m");
    }
}

#[test]
fn each_kind_of_damage_fails_and_names_the_fallback() {
    let farm = Hosted::new();
    farm.sleep();
    for (damage, cause) in
        [("cut", "cut short"), ("zero-filled", "zeros"), ("missing", "is missing")]
    {
        check(&farm.stack).exits(0).has("active-save", "pass", "whole save");
        farm.stack.ctl(&["set", "save-file", damage]);
        let report = check(&farm.stack);
        report.exits(1).fails_first("active-save", cause).has("active-save", "fail", "_old file");
        farm.stack.ctl(&["set", "save-file", "whole"]);
    }
}

#[test]
fn the_advice_for_a_file_that_was_ruined_on_the_disk_saves_the_farm() {
    let farm = Hosted::new();
    check(&farm.stack).exits(0);
    let mut bytes = fs::read(farm.save()).unwrap();
    bytes[300..400].fill(0);
    fs::write(farm.save(), bytes).unwrap();
    check(&farm.stack).fails_first("active-save", "zeros").has("active-save", "fail", "sleep once");
    farm.sleep();
    check(&farm.stack).exits(0).has("active-save", "pass", "whole save");
}

#[test]
fn deleted_saves_and_a_save_that_was_put_back_fail() {
    let farm = Hosted::new();
    let first = fs::read(farm.save()).unwrap();
    farm.sleep();
    fs::write(farm.save(), first).unwrap();
    check(&farm.stack).exits(1).fails_first("active-save", "stopped following the days");
    fs::remove_dir_all(farm.volume().join("Saves")).unwrap();
    check(&farm.stack).exits(1).fails_first("active-save", "does not exist");
    fs::remove_dir_all(farm.volume().join(".smapi")).unwrap();
    check(&farm.stack).exits(1).fails_first("active-save", "pointer to the save is gone");
}

#[test]
fn nights_that_cannot_be_written_fail() {
    let farm = Hosted::new();
    farm.stack.ctl(&["set", "save-file", "unwritable"]);
    farm.sleep();
    check(&farm.stack).exits(1).has("active-save", "fail", "Keep the server running");
}

#[test]
fn a_pointer_to_a_twin_of_the_loaded_farm_fails() {
    let state = tempfile::tempdir().unwrap();
    let stack = Stack::up(&["--state-dir", state.path().to_str().unwrap()]);
    let pointer = "saves/.smapi/mod-data/junimohost.server/junimohost.gameloader.json";
    let to_the_first = fs::read(state.path().join(pointer)).unwrap();
    stack.post("/newgame", "{}");
    check(&stack).has("active-save", "pass", "spring 1");
    fs::write(state.path().join(pointer), to_the_first).unwrap();
    check(&stack).exits(1).fails_first("active-save", "another farm");
}

#[test]
fn a_save_is_fetched_once_for_each_night() {
    let farm = Hosted::new();
    let fetches = || {
        let calls = farm.stack.ctl(&["calls"]);
        let calls = calls.as_array().unwrap().iter();
        calls
            .filter(|it| it["method"] == "GET" && it["path"].to_string().contains("/archive"))
            .count()
    };
    let fetches_of_a_run = || {
        let before = fetches();
        check(&farm.stack).has("active-save", "pass", "whole save");
        fetches() - before
    };
    let (first, of_other_files) = (fetches_of_a_run(), fetches_of_a_run());
    assert_eq!(first, of_other_files + 1);
    farm.sleep();
    assert_eq!([fetches_of_a_run(), fetches_of_a_run()], [first, of_other_files]);
}
