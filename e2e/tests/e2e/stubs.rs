//! Stubs and rules of the wire, through `fakectl` and across lone binaries.

use e2e::{HeldPort, Spawned, Stack, binary, http, wait_for, wait_until};
use predicates::str::contains;
use serde_json::{Value, json};
use std::{
    fs,
    path::Path,
    process::{Command, Stdio},
};

#[test]
fn stubs_are_added_listed_and_taken_away_from_the_command_line() {
    let stack = Stack::sample(&[]);
    let patch = r#"{"tps":12,"id":-9007199254740993}"#;
    stack.ctl(&["stub", "add", "--path", "/stats", "--merge", patch, "--times", "1"]);
    let added = stack.ctl(&["stub", "add", "--method", "get", "--path", "/auth", "--body", "{}"]);
    stack.ctl(&["stub", "add", "--path", "/cabins", "--status", "429", "--header", "A: b"]);
    assert_eq!(stack.ctl(&["stub", "list"])[2]["headers"], json!({ "A": "b" }));

    let (slow, healthy) = (stack.get("/stats"), stack.get("/stats"));
    assert_eq!((&slow["tps"], &slow["id"]), (&json!(12), &json!(-9_007_199_254_740_993_i64)));
    assert!(healthy["tps"] != 12 && healthy.get("id").is_none(), "{healthy}");
    assert_eq!(stack.get("/auth"), json!({}));

    let remove = ["stub", "remove", &added["id"].to_string()];
    assert_eq!(stack.ctl(&remove)["hits"], 1);
    stack.try_ctl(&remove).code(1).stderr(contains("there is no stub"));
    let wrong = ["stub", "add", "--path", "/stats", "--merge", "{tps"];
    stack.try_ctl(&wrong).code(64).stderr(contains("merge is no JSON object"));
    stack.ctl(&["stub", "clear"]);
    assert_eq!(stack.ctl(&["stub", "list"]), json!([]));
}

/// With the URLs of its API and of its control API, once both answer.
fn lone(name: &str, folder: &Path, peers: &str) -> (Spawned, String, String) {
    let (api, said) = (HeldPort::free(), folder.join(name));
    let port = api.number.to_string();
    let mut command = Command::new(binary(name));
    command.env_clear().current_dir(folder).env("ALLOW_INSECURE_SETUP", "true");
    command.envs(["SESSION_DIR", "GAME_DIR"].map(|name| (name, folder.join(name))));
    command.envs([("API_PORT", &*port), ("PORT", &port), ("FAKE_PEERS", peers)]);
    command.envs([("FAKE_GAME_PORT", "0"), ("FAKE_CONTROL_PORT", "0")]).stdout(Stdio::null());
    drop(api);
    let child = Spawned::new(command.stderr(fs::File::create(&said).unwrap()));
    let control = wait_for("it prints its control API", || {
        let text = fs::read_to_string(&said).ok()?;
        Some(text.split_once("control API at ")?.1.split_once('\n')?.0.to_owned())
    });
    let api = format!("http://127.0.0.1:{port}");
    wait_until("it answers", || http::try_request("GET", &api, &[], "").is_ok());
    (child, api, control)
}

#[test]
fn the_servers_control_api_keeps_stubs_and_rules_for_its_peers() {
    let folder = tempfile::tempdir().unwrap();
    let (_sidecar, steam, of_steam) = lone("fake-steam", folder.path(), "");
    let (_server, server, control) =
        lone("fake-server", folder.path(), &format!("steam={of_steam}"));
    let ctl = |method, path: &str, body: Value| {
        let answer = http::request(method, &format!("{control}{path}"), &[], &body.to_string());
        assert_eq!(answer.status, 200, "{}", answer.json());
        answer.json()
    };
    let status = |url: &str| http::get(&format!("{url}/health")).status;
    let stub = |status, times: Option<u8>| {
        let stub =
            json!({ "service": "steam", "path": "/health", "status": status, "times": times });
        ctl("POST", "/stubs", stub)
    };
    stub(418, None);
    stub(429, Some(1));
    assert_eq!([status(&server), status(&steam), status(&steam)], [200, 429, 418]);
    let listed = ctl("GET", "/stubs", Value::Null);
    assert_eq!(listed["stubs"].as_array().unwrap().len(), 1);
    assert_eq!(listed["stubs"][0]["hits"], 1);
    ctl("DELETE", "/stubs", Value::Null);
    assert_eq!(status(&steam), 200);

    ctl("POST", "/scenario", json!({ "text": "0s stub add --only steam --path /* --status 410" }));
    wait_until("the scenario's stub is there", || status(&steam) == 410);
    ctl("POST", "/reset", Value::Null);
    assert_eq!(status(&steam), 200);

    let rule = |value| ctl("PUT", "/switches/http-status", json!({ "value": value }));
    rule("502 route=/health count=2");
    assert_eq!(status(&steam), 502);
    rule("503 route=/health count=1");
    assert_eq!([(); 3].map(|()| status(&steam)), [503, 502, 200]);
    assert_eq!(ctl("GET", "/state", Value::Null)["switches"]["http-status"], "off");
    assert_eq!(status(&server), 200);
}
