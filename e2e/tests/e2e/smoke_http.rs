//! `smoke run` over `http://`, against the fakes.

use crate::smoke_support::{Report, over_http, relay, reply, serve, smoke, while_time_passes};
use e2e::{Spawned, Stack, tool, wait_for};
use std::{fs, process::Command};

#[test]
fn a_healthy_stack_passes_and_is_only_read() {
    let stack = Stack::sample(&[]);
    stack.ctl(&["player", "join", "Alice"]);
    let report = over_http(&stack, &[]);
    report.is_clean().has("game-loop", "pass", "").has("websocket", "pass", "");
    report.has("disk-space", "skip", "needs a docker or ssh");
    let target = &report.summary["targets"][0];
    assert!(target["fake"] == true && target["build_id"] == "1.4.1_1.6.15", "{target}");
    assert!(report.folder.to_str().unwrap().ends_with("Z-1.4.1_1.6.15"));

    let calls = stack.ctl(&["calls", "server"]);
    let calls = calls.as_array().unwrap();
    assert!(calls.len() > 10 && calls.iter().all(|call| call["method"] != "POST"), "{calls:?}");
}

#[test]
fn a_first_boot_passes() {
    over_http(&Stack::up(&[]), &[]).is_clean();
}

#[test]
fn without_steam_the_invite_code_fails_unless_none_is_expected() {
    let stack = Stack::sample(&["--set", "steam=off"]);
    over_http(&stack, &[]).exits(1).fails_first("invite-code", "Steam");
    over_http(&stack, &["--lan"]).exits(0).has("invite-code", "skip", "join by address");
}

#[test]
fn a_frozen_game_fails_the_game_loop_and_skips_what_needs_it() {
    let stack = Stack::sample(&[]);
    stack.ctl(&["freeze", "on"]);
    stack.advance("6s");
    let report = while_time_passes(&stack, &["--target", &stack.at.server]);
    report.exits(1).fails_first("game-loop", "frozen").has("world-progress", "skip", "frozen");
    report.has("farmhand-owners", "skip", "was not asked");
}

#[test]
fn a_sleeping_host_and_a_closed_port_are_not_reached() {
    let stack = Stack::sample(&["--set", "boot=downloading"]);
    over_http(&stack, &[]).exits(2).fails_first("reach", "waiting for its game files");
    stack.ctl(&["boot", "ready"]);
    stack.ctl(&["sleep", "on"]);
    let report = over_http(&stack, &["--timeout", "100ms"]);
    report.exits(2).fails_first("reach", "asleep");
    assert!(report.with("pass").is_empty() && report.summary["aborted"] == true);
}

#[test]
fn a_host_that_drops_after_its_first_answer_is_not_passed() {
    let stack = Stack::sample(&[]);
    let server = stack.at.server.clone();
    let proxy = serve(move |head, stream| {
        if head.starts_with("GET /status") {
            relay(&server, head, stream);
        }
    });
    let report = Report::of(&mut smoke(stack.folder(), &["--target", &proxy]));
    report.exits(2).fails_first("reach", "host_disconnected");
}

#[test]
fn a_save_that_is_loading_is_a_warning_and_no_pass() {
    let report = over_http(&Stack::sample(&["--set", "boot=loading"]), &[]);
    report.exits(2).has("world-loaded", "warn", "loading").has("invite-code", "skip", "loading");
}

#[test]
fn a_missing_key_and_a_wrong_one_are_told_apart_and_an_env_file_gives_the_right_one() {
    let stack = Stack::sample(&["--env", "API_KEY=right key"]);
    over_http(&stack, &[]).exits(1).fails_first("api-key", "none was given");
    let mut wrong = smoke(stack.folder(), &["--target", &stack.at.server]);
    Report::of(wrong.env("API_KEY", "wrong")).exits(1).fails_first("api-key", "rejects");

    let as_saved = "\u{feff}# mine\r\n\r\nexport API_KEY = \"right key\" # keep it\r\n";
    std::fs::write(stack.folder().join(".env"), as_saved).unwrap();
    over_http(&stack, &["--env-file", ".env"]).is_clean();
}

#[test]
fn a_proxy_with_a_path_prefix_is_followed() {
    let stack = Stack::sample(&[]);
    let server = stack.at.server.clone();
    let proxy = serve(move |head, stream| {
        if head.contains(" /farm/") {
            relay(&server, &head.replacen(" /farm/", " /", 1), stream)
        } else {
            reply(stream, 404, "<h1>Not Found</h1>")
        }
    });
    let run = |url: &str| Report::of(&mut smoke(stack.folder(), &["--target", url]));
    run(&format!("{proxy}/farm/")).is_clean();
    run(&proxy).exits(1).fails_first("api", "path prefix");
}

#[test]
fn a_lost_farm_keeps_failing_until_it_is_accepted() {
    let stack = Stack::up(&["--farm", "sample"]);
    over_http(&stack, &[]).is_clean().has("same-farm", "skip", "no earlier");
    over_http(&stack, &[]).is_clean().has("same-farm", "pass", "");
    assert_eq!(stack.post("/newgame", r#"{"farmName":"Other"}"#)["success"], true);
    for _ in 0..2 {
        over_http(&stack, &[]).exits(1).fails_first("same-farm", "another farm");
    }
    over_http(&stack, &["--new-baseline"]).exits(0);
    over_http(&stack, &[]).exits(0).has("same-farm", "pass", "");
}

#[test]
fn a_deleted_farmhand_is_missed() {
    let stack = Stack::up(&["--farm", "sample"]);
    over_http(&stack, &[]).exits(0);
    e2e::http::request("DELETE", &format!("{}/farmhands?name=Alice", stack.at.server), &[], "");
    over_http(&stack, &[]).exits(1).fails_first("same-farm", "farmhands gone");
}

#[test]
fn https_needs_a_certificate_that_is_trusted() {
    let Some(openssl) = tool("openssl") else { return };
    let folder = tempfile::tempdir().unwrap();
    let openssl = |words: &str| {
        let mut command = Command::new(&openssl);
        command.current_dir(&folder).args(words.split_whitespace());
        command
    };
    let certify = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -subj /CN=test \
                   -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:false \
                   -keyout key -out cert";
    assert!(openssl(certify).output().unwrap().status.success());
    fs::write(folder.path().join("status"), r#"{"isOnline":false,"phase":"starting"}"#).unwrap();
    let printed = folder.path().join("printed");
    let mut server = openssl("s_server -WWW -accept 127.0.0.1:0 -key key -cert cert");
    let _server = Spawned::new(
        server.stdout(fs::File::create(&printed).unwrap()).stderr(std::process::Stdio::null()),
    );
    let url = wait_for("openssl listens", || {
        let text = fs::read_to_string(&printed).ok()?;
        Some(format!("https://{}", text.split_once("ACCEPT ")?.1.split_once('\n')?.0))
    });

    let mut command = smoke(folder.path(), &["--target", &url]);
    Report::of(&mut command).exits(2).fails_first("reach", "TLS");
    Report::of(command.env("SSL_CERT_FILE", "cert")).exits(2).has("boot", "warn", "starting");
}
