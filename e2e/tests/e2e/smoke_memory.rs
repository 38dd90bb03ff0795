//! What `smoke` remembers of a farm, and where.

use crate::smoke_support::{Report, over_http, smoke};
use e2e::Stack;
use std::{fs, path::Path, process::Command};

/// From `folder`, with the memory in `state`.
fn in_docker(stack: &Stack, folder: &Path, state: &Path) -> Command {
    let mut command = smoke(folder, &["--target", "docker"]);
    command.env("DOCKER_HOST", &stack.at.docker).env("SMOKE_STATE_DIR", state);
    command
}

fn folders<const N: usize>() -> [tempfile::TempDir; N] {
    [(); N].map(|()| tempfile::tempdir().unwrap())
}

#[test]
fn a_lost_farm_fails_from_another_folder_and_by_another_name_for_the_host() {
    let (stack, [state, elsewhere]) = (Stack::sample(&[]), folders());
    Report::of(&mut in_docker(&stack, stack.folder(), state.path())).exits(0).has(
        "same-farm",
        "skip",
        "this first run starts the memory",
    );
    stack.ctl(&["set", "lost-save", "new-farm"]);

    let link = elsewhere.path().join("alias.sock");
    std::os::unix::fs::symlink(stack.at.docker.trim_start_matches("unix://"), &link).unwrap();
    let mut command = in_docker(&stack, elsewhere.path(), state.path());
    command.env("DOCKER_HOST", format!("unix://{}", link.display()));
    for _ in 0..2 {
        Report::of(&mut command).exits(1).has("same-farm", "fail", "");
    }
}

#[test]
fn the_memory_is_under_the_xdg_state_folder_unless_it_is_named() {
    let (stack, [home]) = (Stack::sample(&[]), folders());
    let mut command = smoke(stack.folder(), &["--target", &stack.at.server]);
    command.env_remove("SMOKE_STATE_DIR").env("HOME", home.path());
    Report::of(&mut command).exits(0);
    assert!(home.path().join(".local/state/fake-junimo/smoke/hosts").is_dir());
    Report::of(command.env("XDG_STATE_HOME", home.path().join("xdg"))).has(
        "same-farm",
        "skip",
        "first run",
    );
    assert!(home.path().join("xdg/fake-junimo/smoke/hosts").is_dir());
}

#[test]
fn two_fakes_are_not_taken_for_each_other() {
    let [state] = folders();
    for stack in [Stack::sample(&[]), Stack::up(&[])] {
        Report::of(&mut in_docker(&stack, stack.folder(), state.path())).exits(0).has(
            "same-farm",
            "skip",
            "first run",
        );
    }
}

#[test]
fn a_baseline_of_format_1_is_carried_over_once_and_left_as_it_was() {
    let stored = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored/baselines-1");
    let ([state, here, elsewhere], stack) = (folders(), Stack::sample(&[]));
    let baselines = here.path().join("smoke-results/baselines");
    fs::create_dir_all(&baselines).unwrap();
    let names: Vec<_> = fs::read_dir(&stored).unwrap().map(|it| it.unwrap().file_name()).collect();
    for name in &names {
        fs::copy(stored.join(name), baselines.join(name)).unwrap();
    }
    let run = |stack, folder: &tempfile::TempDir| {
        Report::of(&mut in_docker(stack, folder.path(), state.path()))
    };

    stack.ctl(&["set", "lost-save", "new-farm"]);
    run(&stack, &here).exits(1).has("same-farm", "fail", "farmhands: 3");
    run(&stack, &elsewhere).exits(1).has("same-farm", "fail", "");
    let unrelated = Stack::up(&[]);
    run(&unrelated, &here).exits(0).has("same-farm", "skip", "first run");
    for name in &names {
        assert_eq!(fs::read(baselines.join(name)).unwrap(), fs::read(stored.join(name)).unwrap());
    }

    let (intact, [fresh]) = (Stack::sample(&[]), folders());
    Report::of(&mut in_docker(&intact, here.path(), fresh.path())).exits(0).has(
        "same-farm",
        "pass",
        "",
    );
}

#[test]
fn the_verdict_is_printed_and_counts_when_nothing_can_be_written() {
    let stack = Stack::sample(&[]);
    fs::write(stack.folder().join("smoke-results"), "in the way").unwrap();
    let mut command = smoke(stack.folder(), &["--target", &stack.at.server]);
    command.env("SMOKE_STATE_DIR", "smoke-results/state");
    let said = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(
        said.contains("cannot be remembered") && said.contains("no report was written"),
        "{said}"
    );
    Report::of(&mut command).exits(0).has("same-farm", "skip", "not remembered").has(
        "game-loop",
        "pass",
        "",
    );
}

#[cfg(target_os = "linux")]
#[test]
fn a_named_results_folder_that_cannot_be_written_fails_after_the_verdict() {
    let stack = Stack::sample(&[]);
    fs::create_dir(stack.folder().join("full")).unwrap();
    std::os::unix::fs::symlink("/dev/full", stack.folder().join("full/flakiness.jsonl")).unwrap();
    over_http(&stack, &["--out", "full"]).exits(1).has("game-loop", "pass", "");
}

#[test]
fn exec_keeps_smoke_out_of_the_users_state_folder() {
    let shown = |command: &mut assert_cmd::Command| {
        command.args([
            "exec",
            "--",
            "sh",
            "-c",
            "test -d \"$SMOKE_STATE_DIR\"; echo $? $SMOKE_STATE_DIR",
        ]);
        String::from_utf8(command.output().unwrap().stdout).unwrap()
    };
    let temporary = shown(e2e::command("fakectl").env_remove("SMOKE_STATE_DIR"));
    assert!(!Path::new(temporary.strip_prefix("0 ").unwrap().trim()).exists(), "{temporary}");
    assert_eq!(shown(e2e::command("fakectl").env("SMOKE_STATE_DIR", "mine")), "1 mine\n");
}
