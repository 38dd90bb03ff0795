//! What users' own tests do with `fakectl`: faults for some calls, expectations, scenarios and chaos.

use e2e::{Spawned, Stack, binary, command, http, wait_until};
use predicates::{prelude::*, str::contains};
use serde_json::json;
use std::{fs, process::Command};

#[test]
fn calls_can_be_failed_counted_followed_and_verified() {
    let stack = Stack::sample(&[]);
    let followed = stack.folder().join("followed");
    let mut follow = Command::new(binary("fakectl"));
    follow.args(["calls", "server", "--follow", "--status", "200", "--ctl", &stack.at.control]);
    let _following = Spawned::new(follow.stdout(fs::File::create(&followed).unwrap()));

    stack.ctl(&["set", "http-status", "503", "--route", "/status", "--count", "2"]);
    let statuses = [(); 3].map(|()| http::get(&format!("{}/status", stack.at.server)).status);
    assert_eq!(statuses, [503, 503, 200]);
    assert_eq!(stack.ctl(&["calls", "--path", "/stat*", "--status", "503", "--count"]), 2);
    stack.ctl(&["verify", "server", "--path", "/status", "--times", "3"]);
    stack
        .try_ctl(&["verify", "--path", "/stats"])
        .code(1)
        .stderr(contains("nearest").and(contains("GET /status")));
    wait_until("the follower has the call", || {
        fs::read_to_string(&followed).unwrap().contains("200 GET /status")
    });
}

#[test]
fn a_scenario_file_plays_or_is_refused_whole() {
    let stack = Stack::sample(&[]);
    let file = stack.folder().join("story");
    fs::write(&file, "0s player join Alice\n1m set nope on\n").unwrap();
    stack
        .try_ctl(&["scenario", "play", "story"])
        .code(1)
        .stderr(contains("story: line 2: unknown switch"));
    assert_eq!(stack.get("/status")["playerCount"], 0);

    fs::write(&file, "0s player join Alice\n70s freeze on\n80s wait\n").unwrap();
    stack.ctl(&["scenario", "play", "story"]);
    assert_eq!(stack.get("/health")["status"], "degraded");
    assert_eq!(stack.get("/status")["playerCount"], 1);
    stack.try_ctl(&["scenario", "play", "nope"]).code(64).stderr(contains("flaky-proxy"));
}

#[test]
fn chaos_prints_the_scenario_that_repeats_it() {
    let stack = Stack::sample(&[]);
    let flips = || {
        let history = http::get(&format!("{}/flips", stack.at.control)).json();
        history["flips"]
            .as_array()
            .unwrap()
            .iter()
            .map(|flip| json!([flip["name"], flip["value"]]))
            .collect::<Vec<_>>()
    };
    let chaos =
        stack.try_ctl(&["chaos", "--flips", "8", "--among", "freeze,steam,disk-full"]).success();
    fs::write(stack.folder().join("again"), &chaos.get_output().stdout).unwrap();
    let first = flips();
    stack.ctl(&["scenario", "play", "again"]);
    assert!(!first.is_empty());
    assert_eq!(flips()[first.len()..], first);
}

#[test]
fn exec_says_what_the_answers_rested_on_and_can_refuse_guesses() {
    let exec = |flags: &[&str], script: &str| {
        command("fakectl")
            .arg("exec")
            .args(flags)
            .args(["--", "sh", "-c", script])
            .arg(binary("fakectl"))
            .assert()
    };
    exec(&["--no-guesses"], r#""$0" player join Alice"#)
        .success()
        .stderr(contains("behaviours used"));
    // fakectl serves as the HTTP client here.
    let guessing = r#""$0" set http-status 502; ! "$0" state --ctl "$JUNIMO_API_URL""#;
    exec(&[], guessing).success().stderr(contains("  guess "));
    exec(&["--no-guesses"], guessing).code(1).stderr(contains("failed by --no-guesses"));
    let read = |path| format!(r#"curl -fsS "$JUNIMO_API_URL{path}""#);
    if e2e::tool("curl").is_some() {
        exec(&["--no-guesses"], &read("/status")).success();
        exec(&["--no-guesses"], &read("/stats"))
            .code(1)
            .stderr(contains("guess server.stats-figures"));
    }
    exec(
        &["--all-builds"],
        r#"echo "$JUNIMO_BUILD"; case "$JUNIMO_BUILD" in *140*) exit 5;; esac"#,
    )
    .code(5)
    .stdout(contains("git-b0c7598").and(contains("preview.127")).and(contains("preview.140")));
}

#[test]
fn the_list_of_switches_in_the_docs_is_current() {
    let mut groups = std::collections::BTreeMap::<String, String>::new();
    for switch in Stack::sample(&[]).ctl(&["faults"]).as_array().unwrap() {
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        let quoted = |list: &str| {
            let items = switch[list].as_array().unwrap().iter();
            items.map(|item| format!("`{}`", text(item))).collect::<Vec<_>>().join(", ")
        };
        let more = if switch["takes_parameters"] == true { ", …" } else { "" };
        let services: Vec<_> =
            switch["services"].as_object().unwrap().keys().map(String::as_str).collect();
        let hides = match quoted("hides") {
            none if none.is_empty() => none,
            some => format!(" Hides: {some}."),
        };
        *groups.entry(text(&switch["group"])).or_default() += &format!(
            "\n#### `{}`\n\n{}\n\n- Values: {}{more}\n- Acts on: {}. Kind: {}.{hides}\n",
            text(&switch["name"]),
            text(&switch["effect"]),
            quoted("values"),
            services.join(", "),
            text(&switch["kind"]),
        );
    }
    let entries: String =
        groups.iter().map(|(group, entries)| format!("\n### Group `{group}`\n{entries}")).collect();
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/reference/switches.md");
    let page = fs::read_to_string(path).unwrap();
    let current = format!("{}{entries}", page.split("\n### Group ").next().unwrap());
    match std::env::var_os("BLESS") {
        Some(_) => fs::write(path, current).unwrap(),
        None => assert!(page == current, "docs/reference/switches.md is stale: rerun with BLESS=1"),
    }
}
