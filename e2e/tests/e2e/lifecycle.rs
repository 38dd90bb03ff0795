//! Starting, inspecting and stopping a stack.

use e2e::{Addresses, Spawned, Stack, binary, command, http, json_of, wait_until};
use nix::sys::signal::Signal;
use predicates::str::contains;
use serde_json::json;
use std::{fs, net::TcpStream, process::Command};

fn is_listening(url: &str) -> bool {
    TcpStream::connect(url.trim_start_matches("http://")).is_ok()
}

#[test]
fn a_client_joins_over_lan_and_shows_on_the_server() {
    let stack = Stack::up(&["--clients", "2"]);
    let client = |path: &str, body: serde_json::Value| {
        let answer =
            http::post(&format!("{}{path}", stack.at.clients[1]), &body.to_string()).json();
        assert_eq!(answer["success"], true, "{path}: {answer}");
    };
    let wait = |what: &str| {
        assert_eq!(
            http::get(&format!("{}/wait/{what}", stack.at.clients[1])).json()["success"],
            true
        )
    };
    client("/connect/lan", json!({"address": stack.at.game}));
    wait("farmhands");
    client("/farmhands/select", json!({"slotIndex": 0}));
    wait("character");
    client("/character/customize", json!({"name": "Robin", "favoriteThing": "Wood"}));
    client("/character/confirm", json!({}));
    wait("world-ready");
    assert_eq!(stack.get("/wait/status?playerCount=1")["playerCount"], 1);
    wait_until("the name shows", || stack.get("/players")["players"][0]["name"] == "Robin");
}

#[test]
fn the_journal_names_behaviours_and_holds_no_secret() {
    let stack = Stack::sample(&["--env", "API_KEY=key-hunter2"]);
    assert_eq!(http::get(&format!("{}/status?x=key-hunter2", stack.at.server)).status, 401);
    let calls = stack.ctl(&["calls", "server"]);
    assert_eq!((&calls[0]["path"], &calls[0]["status"]), (&json!("/status"), &json!(401)));
    assert!(!calls[0]["behaviours"].as_array().unwrap().is_empty());
    let told = [
        stack.ctl(&["calls"]),
        stack.ctl(&["state"]),
        stack.ctl(&["logs"]),
        stack.ctl(&["logs", "steam"]),
    ];
    assert!(!json!(told).to_string().contains("hunter2"));
    assert!(!stack.logs().contains("hunter2"));
}

#[test]
fn why_and_faults_show_evidence() {
    let stack = Stack::sample(&[]);
    stack.try_ctl(&["why", "get", "/status"]).success().stdout(contains("git-b0c7598_1.6.15"));
    for switch in stack.ctl(&["faults"]).as_array().unwrap() {
        assert_eq!(switch["current"], switch["default"]);
        assert!(!switch["evidence"].as_array().unwrap().is_empty(), "{switch}");
    }
}

#[test]
fn a_fake_admits_what_it_is_only_when_asked() {
    let stack = Stack::sample(&[]);
    for service in [&stack.at.server, &stack.at.steam, &stack.at.clients[0]] {
        let url = format!("{service}/health");
        assert!(!http::get(&url).headers.contains_key("x-fake-junimo"));
        assert!(
            http::request("GET", &url, &[("X-Fake-Junimo", "?")], "")
                .headers
                .contains_key("x-fake-junimo")
        );
    }
}

#[test]
fn exec_passes_addresses_in_and_the_status_out() {
    let script = r#""$0" player join Alice && echo "$JUNIMO_API_URL" && test -n "$STEAM_AUTH_URL$JUNIMO_CLIENT_URL" && exit 7"#;
    let run = command("fakectl")
        .args(["exec", "--", "sh", "-c", script])
        .arg(binary("fakectl"))
        .assert()
        .code(7);
    assert!(String::from_utf8_lossy(&run.get_output().stdout).contains("http://127.0.0.1:"));
    command("fakectl")
        .args(["exec", "--", "no-such-program"])
        .assert()
        .code(127)
        .stderr(contains("no-such-program"));
}

#[test]
fn exec_hands_a_signal_to_its_command() {
    let folder = tempfile::tempdir().unwrap();
    let script = "trap 'exit 9' TERM; touch started; while :; do sleep 0.02; done";
    let mut exec = Spawned::new(
        Command::new(binary("fakectl"))
            .args(["exec", "--", "sh", "-c", script])
            .current_dir(&folder),
    );
    wait_until("the command runs", || folder.path().join("started").exists());
    exec.signal(Signal::SIGTERM);
    assert_eq!(exec.wait().code(), Some(9));
}

#[test]
fn ctrl_c_stops_the_stack_and_removes_its_keys() {
    let mut stack = Stack::sample(&[]);
    assert!(stack.at.ssh_key.exists());
    stack.process().signal(Signal::SIGINT);
    assert!(stack.process().wait().success());
    assert!(!stack.at.ssh_key.exists());
}

#[test]
fn a_detached_stack_runs_until_down() {
    struct Down(Addresses);
    impl Drop for Down {
        fn drop(&mut self) {
            command("fakectl").args(["down", "--ctl", &self.0.control]).ok().ok();
        }
    }
    let up =
        command("fakectl").args(["up", "--detach", "--json", "--ports", "auto"]).assert().success();
    let stack = Down(serde_json::from_value(json_of(&up)).unwrap());
    assert!(is_listening(&stack.0.server));
    command("fakectl").args(["down", "--ctl", &stack.0.control]).assert().success();
    assert!(!stack.0.ssh_key.exists());
}

#[test]
fn a_panicking_test_leaves_no_process() {
    let stack = Stack::sample(&[]);
    let keys = stack.at.ssh_key.clone();
    let unwound = std::panic::catch_unwind(std::panic::AssertUnwindSafe(move || {
        let _held = stack;
        std::panic::resume_unwind(Box::new(()));
    }));
    assert!(unwound.is_err() && (!keys.exists() || std::env::var_os("KEEP").is_some()));
}

#[test]
fn the_same_seed_and_commands_give_the_same_hash_and_replay() {
    let folder = tempfile::tempdir().unwrap();
    let record = folder.path().join("run.record");
    let play = |seed: &str| {
        let stack = Stack::up(&[
            "--clock",
            "manual",
            "--seed",
            seed,
            "--record",
            record.to_str().unwrap(),
            "--env",
            "SERVER_PASSWORD=hunter2",
        ]);
        stack.ctl(&["bots", "3"]);
        stack.ctl(&["player", "join", "Alice"]);
        stack.ctl(&["player", "say", "Alice", "!login hunter2"]);
        stack.advance("15m");
        let hash = stack.ctl(&["state"])["hash"].clone();
        stack.ctl(&["down"]);
        hash
    };
    let other = play("2");
    let hash = play("1");
    assert_eq!(play("1"), hash);
    assert_ne!(other, hash);
    command("fakectl").arg("replay").arg(&record).assert().success();

    let text = fs::read_to_string(&record).unwrap();
    assert!(!text.contains("hunter2"));
    fs::write(&record, &text[..text.len() - 20]).unwrap();
    command("fakectl")
        .arg("replay")
        .arg(&record)
        .assert()
        .code(1)
        .stderr(contains("run.record"))
        .stderr(contains("line"));
}

#[test]
fn a_record_keeps_what_came_before_a_restart_until_a_reset() {
    let stack = Stack::sample(&["--record", "record"]);
    let text = |name| fs::read_to_string(stack.folder().join(name)).unwrap();
    stack.ctl(&["player", "join", "Ann"]);
    stack.ctl(&["player", "say", "Ann", "before the crash"]);
    stack.ctl(&["set", "boot-crash", "smapi-install"]);
    stack.advance("10m");
    stack.ctl(&["set", "boot-crash", "off"]);
    stack.ctl(&["player", "join", "Ben"]);

    let replayed = stack.ctl(&["replay", "record", "--rewrite", "copy"]);
    assert_eq!(replayed["hash"], stack.ctl(&["state"])["hash"]);
    assert!(text("record").contains("before the crash"));
    assert_eq!(text("record").matches("fake_junimo").count(), 2);
    assert_eq!(text("copy"), text("record"));

    let hash = stack.ctl(&["reset"])["hash"].take();
    assert_eq!(stack.ctl(&["replay", "record"])["hash"], hash);
    assert!(!text("record").contains("before the crash"));
}

#[test]
fn a_save_survives_kill_9_and_the_unsaved_day_does_not() {
    let state = tempfile::tempdir().unwrap();
    let flags = ["--state-dir", state.path().to_str().unwrap()];
    let mut stack = Stack::sample(&flags);
    command("fakectl")
        .args(["up", "--ports", "auto"])
        .args(flags)
        .assert()
        .code(1)
        .stderr(contains("another running stack"));
    stack.ctl(&["player", "join", "Alice"]);
    stack.advance("20m");
    assert_eq!(stack.get("/status")["day"], 4);
    stack.process().signal(Signal::SIGKILL);
    stack.process().wait();
    fs::remove_dir_all(stack.at.ssh_key.parent().unwrap()).unwrap();

    let status = Stack::up(&flags).get("/status");
    assert_eq!((&status["day"], &status["timeOfDay"]), (&json!(4), &json!(600)));
}
