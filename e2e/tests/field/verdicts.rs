//! Faults that no public report tells, in the format of the cases.

use crate::play::assert_as_expected as play;
use serde_json::{Value, json};

const NO_RESTART: &str = r#"docker[^"\n<]*\brestart\b"#;

fn on_manual_clock(mut case: Value) -> Value {
    case["fakectl"] = json!(["--farm", "sample", "--clock", "manual"]);
    case
}

/// A freeze keeps this route waiting for seconds.
fn with_blocked_diagnostics(mut rules: Value) -> Value {
    rules["/diagnostics/state"] = json!({"body": {"failedFields": ["gameThreadTimeout"]}});
    json!({ "server": rules })
}

#[test]
fn a_freeze_behind_a_proxy_that_shows_only_status_gives_no_pass() {
    for (frozen_for, exit) in [("0s", 2), ("40s", 2), ("1h", 1)] {
        play(on_manual_clock(json!({
            "target": "http",
            "then": [["freeze", "on"], ["clock", "advance", frozen_for]],
            "http": {"server": {"/status": {"merge": {}}, "*": {"status": 404}}},
            "expected": {"exit": exit, "alarm": "/health cannot be read"},
        })));
    }
}

#[test]
fn a_freeze_behind_a_cache_gives_no_pass() {
    play(json!({
        "target": "http",
        "then": [["freeze", "on"], ["wait", "40"]],
        "http": with_blocked_diagnostics(json!({"*": "cached"})),
        "expected": {"exit": 2, "alarm": "cached", "nowhere": NO_RESTART},
    }));
}

#[test]
fn a_cached_status_is_not_taken_for_the_world() {
    play(json!({
        "target": "http",
        "then": [["wait", "600"]],
        "http": {"server": {"/status": "cached"}},
        "expected": {"exit": 2, "alarm": "10 min old, as if they were cached"},
    }));
}

#[test]
fn a_proxy_that_drops_the_echo_does_not_hide_a_healthy_game() {
    play(json!({
        "target": "http",
        "http": {"server": {"/health": {"merge": {}, "headers": {"X-Request-Id": null}}}},
        "expected": {"exit": 0, "alarm": "no alarm"},
    }));
}

#[test]
fn a_health_without_ticks_gives_no_verdict() {
    for patch in [json!({"status": "degraded"}), json!({"tickCount": 0})] {
        play(json!({
            "http": {"server": {"/health": {"merge": patch}}},
            "expected": {"exit": 2, "alarm": "not seen to tick", "nowhere": "is ticking"},
        }));
    }
}

#[test]
fn a_process_that_was_sent_sigstop_hangs() {
    play(json!({
        "containers": {"server": {"started_ago": 3600, "inspect": {"NetworkSettings": {"Ports": {"8080/tcp": [{"HostIp": "127.0.0.1", "HostPort": "1"}]}}}}},
        "http": {"server": {"*": "silent"}},
        "expected": {"exit": 1, "alarm": "hangs.*docker compose restart", "nowhere": "whether the mod loaded"},
    }));
}

#[test]
fn without_an_api_there_is_no_verdict() {
    play(json!({
        "containers": {"server": {"started_ago": 3600, "env": {"API_ENABLED": "false"}}},
        "http": {"server": {"*": "silent"}},
        "expected": {"exit": 2, "alarm": "API is turned off"},
    }));
}

#[test]
fn a_paused_container_is_to_be_unpaused() {
    for service in ["server", "steam-auth"] {
        play(json!({
            "containers": {service: {"inspect": {"State": {"Status": "paused", "Paused": true}}}},
            "http": {service: {"*": "silent"}},
            "expected": {"exit": 1, "alarm": "paused.*unpause", "nowhere": "compose restart"},
        }));
    }
}

#[test]
fn a_stopped_server_on_podman_is_stopped() {
    let state = json!({"Status": "stopped", "Running": false, "Health": {"Status": "stopped"}});
    play(json!({
        "containers": {"server": {"inspect": {"State": state}}},
        "expected": {"exit": 1, "alarm": "is stopped"},
    }));
}

#[test]
fn a_port_without_a_password_warns_if_the_world_can_reach_it() {
    for (address, alarm) in [
        ("0.0.0.0", "VNC on port 5800 has no password"),
        ("::", "VNC_PASSWORD"),
        ("203.0.113.7", "VNC_PASSWORD"),
        ("127.0.0.1", "no alarm"),
        ("100.100.1.2", "no alarm"),
    ] {
        let ports = json!({"5800/tcp": [{"HostIp": address, "HostPort": "5800"}]});
        let server =
            json!({"env": {"VNC_PASSWORD": ""}, "inspect": {"NetworkSettings": {"Ports": ports}}});
        play(json!({"containers": {"server": server}, "expected": {"exit": 0, "alarm": alarm}}));
    }
}

#[test]
fn an_api_without_a_key_warns_if_the_world_can_reach_it() {
    let stack = e2e::Stack::sample(&[]);
    let mut smoke = stack.smoke();
    smoke.env("DOCKER_HOST", &stack.at.docker).env("SMOKE_STATE_DIR", stack.folder().join("state"));
    let said = predicates::str::contains("has no key and VNC on port");
    smoke.args(["run", "--target", "docker"]).assert().success().stdout(said);
}
