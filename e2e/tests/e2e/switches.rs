//! Each basic switch: on, off, and flipped while a request is under way.

use e2e::{
    Stack,
    http::{self, Pending},
    wait_until,
};

fn logged_in(stack: &Stack) -> bool {
    http::get(&format!("{}/health", stack.at.steam)).json()["logged_in"] == true
}

fn play_through_a_night(stack: &Stack) {
    let day = stack.get("/status")["day"].clone();
    stack.post("/time?value=2550", "");
    stack.advance("30s");
    assert_ne!(stack.get("/status")["day"], day);
}

#[test]
fn steam_off_logs_the_sidecar_out_and_on_lets_it_back() {
    let stack = Stack::sample(&[]);
    assert!(logged_in(&stack));
    assert_eq!(stack.get("/status")["steamInviteCode"], "S1A2B3C4D5E6");
    stack.ctl(&["steam", "off"]);
    assert!(!logged_in(&stack));

    let ready = Pending::send(&stack.at.steam, "GET /steam/ready");
    stack.ctl(&["steam", "on"]);
    stack.advance("5m");
    assert!(ready.finish().unwrap().starts_with("HTTP/1.1 200"));
    assert!(logged_in(&stack));
    assert_eq!(stack.get("/status")["steamInviteCode"], "S1A2B3C4D5E6");
}

#[test]
fn a_stack_that_starts_without_steam_has_no_invite_code() {
    let stack = Stack::sample(&["--set", "steam=off"]);
    stack.advance("1m");
    let status = stack.get("/status");
    assert_eq!(status["isOnline"], true);
    assert!(status.get("steamInviteCode").is_none(), "{status}");
}

#[test]
fn sleep_holds_new_and_open_connections_until_waking() {
    let stack = Stack::sample(&[]);
    let open = Pending::send(&stack.at.server, "GET /wait/status?playerCount=1");
    stack.ctl(&["sleep", "on"]);
    let new = [&stack.at.server, &stack.at.steam, &stack.at.clients[0]]
        .map(|url| Pending::send(url, "GET /health"));
    stack.ctl(&["player", "join", "Alice"]);
    stack.advance("1h");
    assert!(!open.is_answered() && !new.iter().any(Pending::is_answered));

    stack.ctl(&["sleep", "off"]);
    for request in new.into_iter().chain([open]) {
        assert!(request.finish().unwrap().starts_with("HTTP/1.1 200"));
    }
    assert_eq!(stack.get("/status")["timeOfDay"], 600);
}

#[test]
fn a_switch_can_be_limited_to_one_service_and_a_while() {
    let stack = Stack::sample(&[]);
    stack.ctl(&["set", "sleep", "on", "--only", "steam", "--for", "30s"]);
    let held = Pending::send(&stack.at.steam, "GET /health");
    assert_eq!(stack.get("/health")["status"], "ok");
    stack.advance("29s");
    assert!(!held.is_answered());
    stack.advance("1s");
    assert!(held.finish().unwrap().starts_with("HTTP/1.1 200"));
    assert_eq!(stack.ctl(&["state"])["switches"]["sleep"], "off");
}

#[test]
fn freeze_degrades_health_and_thaws() {
    let stack = Stack::sample(&[]);
    stack.ctl(&["freeze", "on"]);
    let refused = Pending::send(&stack.at.server, "POST /time?value=900");
    stack.advance("6s");
    assert!(refused.finish().unwrap().starts_with("HTTP/1.1 503"));
    assert_eq!(stack.get("/health")["status"], "degraded");
    assert_eq!(stack.get("/status")["isReady"], true);

    let queued = Pending::send(&stack.at.server, "POST /time?value=1200");
    wait_until("the command is queued", || stack.get("/health")["pendingActions"] == 2);
    stack.ctl(&["freeze", "off"]);
    assert!(queued.finish().unwrap().starts_with("HTTP/1.1 200"));
    assert_eq!(stack.get("/health")["status"], "ok");
    assert_eq!(stack.get("/status")["timeOfDay"], 1200);
}

#[test]
fn boot_stages_close_the_port_and_withhold_the_save() {
    let stack = Stack::sample(&["--set", "boot=downloading"]);
    assert!(http::try_request("GET", &format!("{}/health", stack.at.server), &[], "").is_err());
    stack.ctl(&["boot", "loading"]);
    assert_eq!(stack.get("/status")["isOnline"], false);

    let waiting = Pending::send(&stack.at.server, "GET /wait/status?isReady=true");
    stack.ctl(&["boot", "ready"]);
    assert!(waiting.finish().unwrap().contains(r#""isOnline":true"#));
    stack.ctl(&["boot", "downloading"]);
    assert!(http::try_request("GET", &format!("{}/health", stack.at.server), &[], "").is_err());
}

#[test]
fn disk_full_loses_the_night_but_not_the_last_save() {
    let state = tempfile::tempdir().unwrap();
    let flags = ["--state-dir", state.path().to_str().unwrap()];
    let saved_day_after = |disk_full: &str| {
        let stack = Stack::sample(&flags);
        stack.ctl(&["player", "join", "Alice"]);
        let morning = Pending::send(&stack.at.server, "GET /wait/status?day=4");
        stack.ctl(&["disk-full", disk_full]);
        play_through_a_night(&stack);
        assert!(morning.finish().unwrap().starts_with("HTTP/1.1 "));
        stack.ctl(&["down"]);
        let restarted = Stack::sample(&flags);
        let day = restarted.get("/status")["day"].clone();
        restarted.ctl(&["down"]);
        day
    };
    assert_eq!(saved_day_after("on"), 3);
    assert_eq!(saved_day_after("off"), 4);
}

#[test]
fn reset_undoes_switches_and_play_on_the_same_ports() {
    let stack = Stack::sample(&[]);
    let (state, status) = (stack.ctl(&["state"]), stack.get("/players"));
    stack.ctl(&["player", "join", "Newcomer"]);
    play_through_a_night(&stack);
    for switch in ["freeze", "disk-full", "sleep"] {
        stack.ctl(&[switch, "on"]);
    }
    stack.ctl(&["reset"]);
    assert_eq!(stack.ctl(&["state"]), state);
    assert_eq!(stack.get("/players"), status);
}
