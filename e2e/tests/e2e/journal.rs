//! The journal and the chat through `fakectl`, the control API and the lone binaries.

use e2e::{Spawned, Stack, binary, http, wait_for};
use predicates::{prelude::*, str::contains};
use serde_json::json;
use std::{
    fs,
    io::{Read, Write},
    os::unix::net::UnixStream,
    process::Command,
};
use tempfile::TempDir;

fn words(line: &str) -> Vec<&str> {
    line.split(' ').collect()
}

#[test]
fn verify_and_calls_match_contents_and_refuse_wrong_matchers() {
    let stack = Stack::sample(&[]);
    let time = format!("{}/time?value=900", stack.at.server);
    http::request("POST", &time, &[("X-Panel", "a=b")], r#"{"by":{"name":"Dana"},"n":1}"#);
    stack.post("/time?value=9999", "");
    for matchers in [
        "--path /time?value=900 --succeeded",
        "--query value=9999 --status 200 --refused",
        r#"--header x-panel=a=b --body-json {"by":{"name":"Dana"}}"#,
    ] {
        stack.ctl(&words(&format!("verify --times 1 {matchers}")));
        assert_eq!(stack.ctl(&words(&format!("calls --count {matchers}"))), 1);
    }
    let differs = contains(r#"body n: expected 2, got 1"#);
    stack.try_ctl(&words(r#"verify --path /time --body-json {"n":2}"#)).code(1).stderr(differs);
    for (flags, cause) in [
        ("--query value", "--query takes NAME=VALUE"),
        ("--header a=1 --header a=2", "the same name twice"),
        ("--body-json {n:1}", "--body-json is not JSON"),
        ("--succeeded --refused", "cannot be used with"),
        ("--key bad", "expected one of"),
        ("--method GET --path time", "starts with /"),
    ] {
        stack.try_ctl(&words(&format!("verify {flags}"))).code(64).stderr(contains(cause));
    }
    let url = format!("{}/calls/verify", stack.at.control);
    let statuses = [json!(900), json!("800"), json!([900])]
        .map(|value| http::post(&url, &json!({ "query": { "value": value } }).to_string()).status);
    assert_eq!(statuses, [200, 409, 400]);

    stack.try_ctl(&words("calls --clear --path /time")).code(64);
    stack.ctl(&words("calls --clear"));
    assert_eq!(stack.ctl(&["calls"]), json!([]));
    assert_eq!(stack.get("/status")["timeOfDay"], 900);
}

#[test]
fn chat_and_bodies_stay_text_on_a_terminal() {
    let stack = Stack::sample(&[]);
    let text = "a\u{1b}[2J\u{9b}b\nBob: forged";
    stack.ctl(&words("player join Alice"));
    stack.ctl(&["player", "say", "Alice", text]);
    stack.post("/time", text);
    assert_eq!(stack.ctl(&["chat"]), json!([{ "from": "Alice", "text": text }]));
    stack.try_ctl(&["chat"]).stdout("Alice: a\\u{1b}[2J\\u{9b}b\\nBob: forged\n");
    stack.try_ctl(&words("calls --contents")).stdout(contains("b\n      > Bob: forged\n      < {"));
    for line in ["chat --json", "calls --contents", "calls --json", "verify --body-json {}"] {
        let is_inert = || contains("\u{1b}").or(contains("\u{9b}")).not();
        stack.try_ctl(&words(line)).stdout(is_inert()).stderr(is_inert());
    }
}

#[test]
fn a_docker_call_shows_its_query_and_headers_and_no_body() {
    let stack = Stack::sample(&[]);
    let addresses = http::get(&format!("{}/addresses", stack.at.control)).json();
    let socket = addresses["docker"].as_str().unwrap().trim_start_matches("unix://");
    let mut docker = UnixStream::connect(socket).unwrap();
    let body = r#"{"Cmd":["echo","a guess"]}"#;
    let head = "POST /containers/sdvd-server/exec?a=1 HTTP/1.1\r\nHost: d\r\nConnection: close";
    write!(docker, "{head}\r\nContent-Length: {}\r\n\r\n{body}", body.len()).unwrap();
    docker.read_exact(&mut [0; 12]).unwrap();
    let calls = stack.ctl(&words("verify host --query a=1 --header host=d --succeeded"));
    assert_eq!(calls[0]["request"]["body"], "[cut: 26 bytes, not kept]");
}

/// A lone fake on free ports, and the URL of its control API.
fn lone(name: &str, folder: &TempDir, variables: &[(&str, &str)]) -> (Spawned, String) {
    let stderr = folder.path().join(name);
    let mut command = Command::new(binary(name));
    command.env_clear().current_dir(folder).envs(variables.iter().copied());
    command.envs(["API_PORT", "PORT", "FAKE_GAME_PORT", "FAKE_CONTROL_PORT"].map(|it| (it, "0")));
    command.envs(["SESSION_DIR", "GAME_DIR"].map(|it| (it, folder.path().join(it))));
    command.stdout(std::process::Stdio::null()).stderr(fs::File::create(&stderr).unwrap());
    let process = Spawned::new(&mut command);
    let control = wait_for("the control API is up", || {
        let printed = fs::read_to_string(&stderr).ok()?;
        Some(printed.split_once("control API at ")?.1.split_once('\n')?.0.to_owned())
    });
    (process, control)
}

#[test]
fn the_server_shows_the_contents_of_its_peers_calls_once() {
    let folder = TempDir::new().unwrap();
    let account = [("STEAM_USERNAME", "farmer"), ("STEAM_PASSWORD", "made-up-password")];
    let (_steam, steam_control) = lone("fake-steam", &folder, &account);
    let peers = format!("steam={steam_control}");
    let variables =
        [("FAKE_PEERS", peers.as_str()), ("API_KEY", "made-up-key"), ("VNC_PASSWORD", "made-up")];
    let (_server, control) = lone("fake-server", &folder, &variables);
    let steam = http::get(&format!("{steam_control}/addresses")).json()["steam"].clone();
    let steam = steam.as_str().unwrap();
    let headers = [("X-Panel", "made-up-key and made-up-password")];
    wait_for("the sidecar listens", || {
        http::try_request("GET", &format!("{steam}/steam/app-ticket"), &headers, "").ok()
    });
    http::post(&format!("{steam}/steam/lobby/create"), &"x".repeat(70_000));

    let calls = || http::get(&format!("{control}/calls?service=steam")).json()["calls"].take();
    let copied = calls();
    let [ticket, large] = &copied.as_array().unwrap()[..] else { panic!("{copied}") };
    assert_eq!(ticket["request"]["headers"]["x-panel"], "*** and ***");
    assert!(ticket["response"]["body"].as_str().unwrap().contains(r#""app_ticket":"***""#));
    let body = large["request"]["body"].as_str().unwrap();
    assert!(body.ends_with("x… [cut: 70000 bytes]") && large["request"]["cut"] == true);
    assert_eq!((&large["refused"], calls()), (&json!(true), copied.clone()));

    // The server cannot see behind the sidecar's masks, so it must not confirm that no such call came.
    let login = format!("{steam}/login?token=made-up-token");
    http::request(
        "POST",
        &login,
        &[("Cookie", "made-up")],
        r#"{"password":"made-up","user":"Ann"}"#,
    );
    let none_of = |path: &str, flags: &[&str]| {
        let verify = ["--ctl", &control, "verify", "--times", "0", "--path", path];
        e2e::command("fakectl").args(verify).args(flags).assert()
    };
    for refused in [
        none_of("/login?token=made-up-token", &[]),
        none_of("/login", &["--header", "Cookie=made-up"]),
        none_of("/login", &["--body-json", r#"{"password":"made-up"}"#]),
    ] {
        refused.code(1).stderr(contains("1 more may have matched"));
    }
    none_of("/login", &["--body-json", r#"{"password":"made-up","user":"Ben"}"#]).success();

    http::request("DELETE", &format!("{control}/calls"), &[], "");
    assert_eq!(calls(), json!([]));
}
