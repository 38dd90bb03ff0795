//! Mistakes get a message that names the cause, and the right exit status.

use e2e::{Stack, command, http};
use predicates::{prelude::*, str::contains};
use std::fs;

fn up(flags: &[&str]) -> assert_cmd::assert::Assert {
    command("fakectl").args(["up", "--ports", "auto"]).args(flags).assert()
}

#[test]
fn a_taken_port_is_named() {
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let port = taken.local_addr().unwrap().port();
    for detach in [&[][..], &["--detach"]] {
        let run = command("fakectl")
            .args(["up", "--env", &format!("API_PORT={port}")])
            .args(detach)
            .assert();
        run.code(1).stderr(contains(format!("port {port}")).and(contains("--ports auto")));
    }
}

#[test]
fn unknown_names_list_the_valid_ones() {
    up(&["--build", "nope"]).code(64).stderr(contains("git-b0c7598_1.6.15"));
    up(&["--set", "nope=on"]).code(64).stderr(contains("disk-full"));
    let stack = Stack::sample(&[]);
    stack.try_ctl(&["set", "nope", "on"]).code(64).stderr(contains("freeze"));
    stack.try_ctl(&["boot", "sideways"]).code(64).stderr(contains("loading"));
    stack
        .try_ctl(&["set", "boot", "loading", "--only", "steam"])
        .code(64)
        .stderr(contains("acts on server"));
    stack.try_ctl(&["calls", "nope"]).code(64).stderr(contains("client"));
    stack.try_ctl(&["clock", "advance", "soon"]).code(64).stderr(contains("10m"));
    stack.try_ctl(&["why", "GET", "/statuss"]).code(1).stderr(contains("GET /status (server)"));
    stack.try_ctl(&["player", "leave", "Nobody"]).code(1).stderr(contains("Nobody"));
}

#[test]
fn malformed_files_give_file_line_and_cause() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("mine");
    fs::write(&file, "\n\nhunter2 [\n").unwrap();
    up(&["--farm", file.to_str().unwrap()]).code(1).stderr(contains("mine: line 3"));
    up(&["--env-file", file.to_str().unwrap()])
        .code(1)
        .stderr(contains("mine: line 3").and(contains("hunter2").not()));
    up(&["--record", file.to_str().unwrap()]).code(1);
    assert_eq!(fs::read_to_string(file).unwrap(), "\n\nhunter2 [\n");
}

#[test]
fn an_env_file_that_counts_on_the_environment_starts_no_open_server() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join(".env");
    fs::write(&file, "API_KEY=${MY_KEY}\nSERVER_PASSWORD\nSERVER_FPS=${MY_FPS:-5}\n").unwrap();
    let exec = |flags: &[&str]| {
        command("fakectl")
            .envs([("MY_KEY", "made-up"), ("SERVER_PASSWORD", "made-up"), ("MY_FPS", "7")])
            .args(["exec", "--env-file", file.to_str().unwrap()])
            .args(flags)
            .args(["--", "true"])
            .assert()
            .stderr(contains("made-up").not())
    };
    exec(&[]).failure().stderr(contains(".env: API_KEY refers to your environment"));
    exec(&["--env", "API_KEY=k"]).failure().stderr(contains("SERVER_PASSWORD refers"));
    exec(&["--env", "API_KEY=k", "--env", "SERVER_PASSWORD="]).success();
}

#[test]
fn an_insecure_set_up_is_refused_as_by_the_real_server() {
    up(&["--env", "ALLOW_INSECURE_SETUP="])
        .code(1)
        .stderr(contains("Refusing to start with insecure configuration"));
}

#[test]
fn without_a_stack_fakectl_says_how_to_start_one() {
    let stack = Stack::sample(&["--set", "boot=downloading"]);
    for not_a_stack in [&stack.at.server, &stack.at.steam] {
        command("fakectl")
            .args(["state", "--ctl", not_a_stack])
            .assert()
            .code(2)
            .stderr(contains("fakectl up"));
    }
}

#[test]
fn a_web_page_cannot_flip_a_switch() {
    let stack = Stack::sample(&[]);
    let flip = |headers| {
        http::request(
            "PUT",
            &format!("{}/switches/freeze", stack.at.control),
            headers,
            r#"{"value":"on"}"#,
        )
        .status
    };
    assert_eq!(flip(&[("Origin", "http://example.test")]), 403);
    assert_eq!(flip(&[("Host", "example.test")]), 403);
    assert_eq!(stack.ctl(&["state"])["switches"]["freeze"], "off");
    assert_eq!(flip(&[]), 200);
}
