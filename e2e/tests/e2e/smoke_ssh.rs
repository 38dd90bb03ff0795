//! `smoke run` over `ssh://` and `docker`, against the fake host.

use crate::smoke_support::{Report, over_ssh, smoke, ssh_flags, while_time_passes};
use e2e::{PATIENCE, Stack, far_away::counting_trips, tool};
use serde_json::json;
use std::{fs, process::Command, time::Duration};

fn with_ssh(flags: &[&str]) -> Option<Stack> {
    tool("ssh").map(|_| Stack::sample(flags))
}

fn in_docker(stack: &Stack, flags: &[&str]) -> Report {
    let mut command = smoke(stack.folder(), &[&["--target", "docker"], flags].concat());
    Report::of(command.env("DOCKER_HOST", &stack.at.docker))
}

#[test]
fn a_healthy_host_passes_and_its_journals_show_only_reads() {
    let Some(stack) = with_ssh(&["--env", "API_KEY=from-the-container"]) else { return };
    let before = stack.ctl(&["calls"]).as_array().unwrap().len();
    let report = over_ssh(&stack, &[]);
    report.is_clean().has("api-key", "pass", "accepted");
    let skipped: Vec<_> = report.with("skip").iter().map(|check| &check["id"]).collect();
    assert_eq!(skipped, ["same-farm", "backup"], "{:#}", report.summary);
    assert_eq!(report.summary["targets"][0]["build_id"], "git-b0c7598_1.6.15");

    let calls = stack.ctl(&["calls"]);
    let calls = &calls.as_array().unwrap()[before..];
    assert!(calls.iter().any(|call| call["service"] == "steam"));
    assert_eq!(calls.iter().filter(|call| call["path"] == "login").count(), 1);
    for call in calls {
        let [service, method, path] =
            ["service", "method", "path"].map(|it| call[it].as_str().unwrap());
        let only_reads = match service {
            "steam" => method == "GET" && ["/health", "/steam/lobby/status"].contains(&path),
            "host" if method == "EXEC" => ["curl", "df", "ls"].contains(&path),
            "host" if method == "POST" => path.contains("/exec"),
            "host" => ["SSH", "GET", "HEAD"].contains(&method),
            // The key and a ping, which is all that is said on the WebSocket.
            _ if method == "WS" => path == "auth" || path == "ping",
            _ => method == "GET" && !path.starts_with("/test"),
        };
        assert!(only_reads, "{call}");
    }
}

/// The round trips of a clean run, if `round_trip` is long enough to count them, and otherwise more.
fn trips_of_a_run(stack: &Stack, round_trip: Duration) -> u32 {
    let (login, port) = stack.at.ssh.rsplit_once(':').unwrap();
    let (far_port, counts) = counting_trips(port.parse().unwrap(), round_trip);
    let known = fs::read_to_string(&stack.at.known_hosts).unwrap();
    fs::write(stack.folder().join("far"), known.replace(&format!("]:{port}"), "]:*")).unwrap();
    let (target, mut flags) = (format!("{login}:{far_port}"), ssh_flags(stack));
    (flags[1], flags[5]) = (&target, "far");
    Report::of(&mut smoke(stack.folder(), &flags)).is_clean();
    counts.recv_timeout(PATIENCE).expect("ssh has ended")
}

#[test]
fn a_run_takes_few_round_trips_beyond_the_login() {
    /// TCP, two for the keys, and four to ask for the service and to show the user's key.
    const LOGIN: u32 = 7;
    let Some(stack) = with_ssh(&["--env", "API_KEY=from-the-container"]) else { return };
    for (api_port, most) in [("8080", LOGIN + 6), ("unpublished", LOGIN + 9)] {
        stack.ctl(&["set", "api-port", api_port]);
        // A busy machine only adds to the count, and adds less on a slower link.
        let mut counts = Vec::new();
        let is_met = [40, 120, 360, 720, 720].into_iter().any(|ms| {
            counts.push(trips_of_a_run(&stack, Duration::from_millis(ms)));
            counts.last() <= Some(&most)
        });
        assert!(is_met, "api-port {api_port}: {counts:?}");
    }
}

#[test]
fn a_host_that_is_cut_off_at_any_channel_is_not_blamed_for_anything_else() {
    let Some(stack) = with_ssh(&["--env", "API_KEY=from-the-container"]) else { return };
    // Docker's channels come first, then one for `/health`, one for the WebSocket, and the reads'.
    for channels in [20, 23, 24, 25, 30] {
        stack.ctl(&["set", "ssh-cut", &format!("after:{channels}")]);
        over_ssh(&stack, &[]).exits(2).fails_first("reach", "host_disconnected");
    }
}

#[test]
fn the_local_docker_passes_and_an_unknown_deployment_does_not() {
    let stack = Stack::sample(&[]);
    in_docker(&stack, &[]).is_clean().has("steam-login", "pass", "");
    in_docker(&stack, &["--deployment", "other"])
        .exits(1)
        .fails_first("deployment", "no JunimoServer");
}

#[test]
fn each_machine_that_docker_host_names_has_a_baseline_of_its_own() {
    let Some(stack) = with_ssh(&[]) else { return };
    let other = Stack::up(&[]);
    for host in [&stack, &other] {
        let mut flags = ssh_flags(host);
        flags[1] = "docker";
        let report = Report::of(smoke(stack.folder(), &flags).env("DOCKER_HOST", &host.at.ssh));
        report.is_clean().has("same-farm", "skip", "no earlier");
    }
}

#[test]
fn each_switch_is_named_by_the_first_failing_check() {
    let Some(stack) = with_ssh(&[]) else { return };
    for (switch, code, id, words) in [
        (["steam", "off"], 1, "steam-login", "not logged in to Steam"),
        (["disk-full", "on"], 1, "disk-space", "disk is full"),
        (["boot", "downloading"], 1, "boot", "waiting for the game's files"),
        (["sshd", "off"], 2, "reach", "refuses SSH"),
        (["docker", "denied"], 2, "docker", "no right to the Docker socket"),
        (["docker", "off"], 2, "docker", "Docker is not running"),
        (["oom", "on"], 1, "container", "out of memory"),
        (["restart-loop", "on"], 1, "container", "crash loop"),
        (["architecture", "arm64"], 1, "container", "ARM"),
        (["saves-volume", "none"], 1, "saves-volume", "no volume"),
    ] {
        stack.ctl(&["set", switch[0], switch[1]]);
        over_ssh(&stack, &[]).exits(code).fails_first(id, words);
        stack.ctl(&["reset"]);
    }
    stack.ctl(&["sleep", "on"]);
    over_ssh(&stack, &["--timeout", "100ms"]).exits(2).fails_first("reach", "asleep");
}

#[test]
fn an_api_without_a_working_published_port_is_reached_from_inside() {
    let stack = Stack::sample(&["--env", "API_KEY=by-standard-input"]);
    stack.ctl(&["set", "api-port", "unpublished"]);
    let report = in_docker(&stack, &["--write"]);
    report.is_clean().has("api-port", "pass", "no port").has("write-rendering", "pass", "");
}

#[test]
fn an_api_behind_the_wrong_mapping_is_reached_from_inside() {
    let stack = Stack::sample(&["--set", "api-port=9090"]);
    in_docker(&stack, &[]).exits(0).has("game-loop", "pass", "").has("api-port", "warn", "9090");
}

#[test]
fn a_host_that_forbids_forwarding_is_checked_through_dial_stdio() {
    let flags = ["--env", "API_KEY=by-standard-input", "--set", "ssh-forwarding=off"];
    let Some(stack) = with_ssh(&flags) else { return };
    over_ssh(&stack, &[]).is_clean().has("api-key", "pass", "").has("api-port", "skip", "");
    let calls = stack.ctl(&["calls", "host"]);
    let count = |path| calls.as_array().unwrap().iter().filter(|it| it["path"] == path).count();
    assert!(count("login") == 1 && count("dial-stdio") > 1, "{calls}");
}

#[test]
fn a_freeze_is_named_over_ssh() {
    let Some(stack) = with_ssh(&[]) else { return };
    stack.ctl(&["freeze", "on"]);
    stack.advance("6s");
    while_time_passes(&stack, &ssh_flags(&stack)).exits(1).fails_first("game-loop", "frozen");
}

#[test]
fn each_refusal_of_ssh_has_its_own_message() {
    let Some(stack) = with_ssh(&[]) else { return };
    let stranger = stack.folder().join("stranger");
    let made =
        Command::new("ssh-keygen").args(["-qt", "ed25519", "-N", "", "-f"]).arg(&stranger).status();
    assert!(made.unwrap().success());
    let with = |place: usize, value: &str| {
        let mut flags = ssh_flags(&stack);
        flags[place] = value;
        Report::of(&mut smoke(stack.folder(), &flags))
    };
    with(3, "stranger").exits(2).fails_first("reach", "login was refused");

    fs::write(stack.folder().join("no hosts"), "").unwrap();
    with(5, "no hosts").exits(2).fails_first("reach", "host key is not known");
    assert_eq!(fs::read_to_string(stack.folder().join("no hosts")).unwrap(), "");

    let port = stack.at.ssh.rsplit(':').next().unwrap();
    let other_key = fs::read_to_string(stranger.with_extension("pub")).unwrap();
    fs::write(stack.folder().join("changed"), format!("[127.0.0.1]:{port} {other_key}")).unwrap();
    with(5, "changed").exits(2).fails_first("reach", "host key has changed");
}

#[test]
fn the_switches_of_the_two_keys_are_told_apart() {
    for (switch, cause) in [
        ("ssh-key-refused=on", "login was refused"),
        ("ssh-host-key-changed=on", "host key has changed"),
    ] {
        let Some(stack) = with_ssh(&["--set", switch]) else { return };
        over_ssh(&stack, &[]).exits(2).fails_first("reach", cause);
    }
}

#[test]
fn cutting_ssh_in_mid_run_disconnects_the_host_and_aborts_the_run() {
    let Some(stack) = with_ssh(&["--set", "ssh-cut=after:8"]) else { return };
    let report = over_ssh(&stack, &[]);
    report.exits(2).fails_first("reach", "host_disconnected");
    let events = report.file("diagnostics/infrastructure.jsonl");
    assert!(events.contains("host_disconnected") && events.contains("run_aborted"), "{events}");
}

#[test]
fn of_many_hosts_one_that_is_gone_does_not_stop_the_others() {
    let Some(first) = with_ssh(&[]) else { return };
    let stacks = [first, Stack::sample(&[]), Stack::sample(&["--set", "disk-full=on"])];
    stacks[1].ctl(&["sshd", "off"]);
    let folder = stacks[0].folder();
    let known = stacks.each_ref().map(|it| fs::read_to_string(&it.at.known_hosts).unwrap());
    fs::write(folder.join("hosts"), known.join("\n")).unwrap();
    let inline_key = fs::read_to_string(&stacks[0].at.ssh_key).unwrap();
    let hosts = json!([
        {"id": "well", "endpoint": stacks[0].at.ssh, "sshKey": inline_key},
        {"id": "gone", "endpoint": stacks[1].at.ssh, "sshKey": stacks[1].at.ssh_key},
        {"id": "full", "endpoint": stacks[2].at.ssh, "sshKey": stacks[2].at.ssh_key},
    ]);
    let mut command = smoke(folder, &["--known-hosts", "hosts"]);
    let report = Report::of(command.env("SDVD_DOCKER_HOSTS", hosts.to_string()));
    let targets = report.exits(2).summary["targets"].as_array().unwrap();
    let results: Vec<_> = targets.iter().map(|it| [&it["target"], &it["result"]]).collect();
    assert_eq!(results, [["well", "passed"], ["gone", "unreachable"], ["full", "failed"]]);
    assert_eq!(report.summary["aborted"], false);
}
