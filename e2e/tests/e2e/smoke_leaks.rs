//! What must show nowhere: under `--out`, on stdout or on stderr.

use crate::smoke_support::{Report, reply, serve, smoke};
use e2e::Stack;
use serde_json::json;
use std::{
    fs,
    os::unix::fs::PermissionsExt,
    path::{Path, PathBuf},
    process::Command,
};

fn files_under(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_under(&path) } else { vec![path] }).collect()
}

/// Runs `command`, and gives all that it printed and wrote, file names included.
fn everything_shown(command: &mut Command) -> String {
    let printed = command.output().unwrap();
    let files = files_under(&command.get_current_dir().unwrap().join("smoke-results"));
    assert!(files.len() > 9, "files were withheld: {printed:?}");
    let texts = files.iter().map(|it| format!("{it:?} {}", fs::read_to_string(it).unwrap()));
    texts.chain(String::from_utf8([printed.stdout, printed.stderr].concat())).collect()
}

#[track_caller]
fn assert_hides(shown: &str, values: &[&str]) {
    for value in values {
        let line = shown.lines().find(|line| line.contains(value));
        assert_eq!(line, None, "{value} shows");
    }
}

fn in_docker(stack: &Stack) -> Command {
    let mut command = smoke(stack.folder(), &["--target", "docker"]);
    command.env("DOCKER_HOST", &stack.at.docker);
    command
}

#[test]
fn nothing_shows_a_key_code_name_or_id() {
    let private = ["API_KEY=secretkey", "SERVER_PASSWORD=hunter2", "STEAM_USERNAME=quimby"];
    let stack = Stack::sample(&private.map(|it| ["--env", it]).concat());
    stack.ctl(&["player", "join", "<i>\"Xav&ier\\"]);
    stack.ctl(&["player", "join", "Alice"]);
    stack.ctl(&["player", "say", "Alice", "!login hunter2"]);
    let shown = everything_shown(&mut in_docker(&stack));
    assert!(shown.contains("steamInviteCode") && shown.contains("username"));
    assert_hides(&shown, &["secretkey", "hunter2", "quimby", "Xav", "Alice", "Bob Smith", "Zoë"]);
    assert_hides(&shown, &["Zo\\u00", "1A2B3C4D5E6", "2000000000000000002", "76561198"]);

    let baselines = stack.folder().join("smoke-state");
    for path in [files_under(&baselines), vec![baselines]].concat() {
        assert_eq!(path.metadata().unwrap().permissions().mode() & 0o077, 0, "{path:?}");
    }
}

#[test]
fn an_error_in_the_log_loses_a_name_that_the_api_does_not_list() {
    let line = "say:[06:00:00 ERROR JunimoServer] Cannot find home 'x' for 'O'Grady', sorry";
    let shown = everything_shown(&mut in_docker(&Stack::sample(&[
        "--set",
        &format!("restart-loop={line}"),
    ])));
    assert!(shown.contains("Cannot find home"), "{shown}");
    assert_hides(&shown, &["Grady"]);
}

#[test]
fn a_crashed_servers_log_loses_the_names_that_only_its_save_lists() {
    let stack = Stack::sample(&[]);
    let line = "say:[06:00:00 ERROR Some Mod] No gift for Bob Smith today";
    stack.ctl(&["set", "restart-loop", line]);
    // The second run has the save from the state folder.
    for _ in 0..2 {
        let shown = everything_shown(&mut in_docker(&stack));
        assert!(shown.contains("No gift for [name-"), "{shown}");
        assert_hides(&shown, &["Bob Smith"]);
    }
}

#[test]
fn a_key_that_the_server_repeats_shows_nowhere_whatever_its_shape() {
    let url = serve(|head, stream| {
        let sent = head.lines().find_map(|line| line.strip_prefix("Authorization: ")).unwrap();
        let status = json!({"isOnline": true, "isReady": true, "dayTransitionComplete": true, "isPaused": true,
 "serverVersion": sent, "gameVersion": "1",
                            "season": sent, "farmName": sent, sent: 1});
        reply(stream, 200, &status.to_string());
    });
    for (key, part) in [
        ("secretkey", "secretkey"),
        ("zqx", "zqx"),
        ("<zq\"x y&", "zq"),
        ("server", "Bearer server"),
    ] {
        let folder = tempfile::tempdir().unwrap();
        let mut command = smoke(folder.path(), &["--target", &url]);
        assert_hides(&everything_shown(command.env("API_KEY", key)), &[part]);
    }
}

#[test]
fn ordinary_words_as_key_password_and_name_change_no_verdict() {
    let verdicts = |[key, password, name]: [&str; 3]| {
        let [key, password] = [format!("API_KEY={key}"), format!("SERVER_PASSWORD={password}")];
        let stack = Stack::sample(&["--env", &key, "--env", &password]);
        stack.ctl(&["player", "join", name]);
        let report = Report::of(&mut in_docker(&stack));
        assert_eq!(report.exits(0).summary["withheld"], json!([]));
        report.checks().map(|it| it["status"].clone()).collect::<Vec<_>>()
    };
    let usual = verdicts(["k3y-0f-the-4pi", "open-s3same", "Wendeline"]);
    assert_eq!(verdicts(["server", "pass", "ERROR"]), usual);
    assert_eq!(verdicts(["1", "status", "\":\"pass"]), usual);
}

#[test]
fn no_file_shows_the_path_of_the_results_folder() {
    let stack = Stack::sample(&[]);
    let out = stack.folder().join("quimby/results");
    let mut smoke = stack.smoke();
    smoke.env("DOCKER_HOST", &stack.at.docker).env("SMOKE_STATE_DIR", stack.folder().join("state"));
    smoke.args(["run", "--target", "docker", "--out"]).arg(&out).assert().success();
    let files = files_under(&out);
    assert!(files.len() > 9, "{files:?}");
    for file in files {
        assert_hides(&fs::read_to_string(file).unwrap(), &["quimby"]);
    }
}
