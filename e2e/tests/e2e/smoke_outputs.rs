//! The run folder: its files, what they must not show, and a server's text in them.

use crate::smoke_support::{Report, over_http, reply, serve, smoke};
use e2e::{Stack, tool};
use serde_json::{Value, json};

const FILES: [&str; 8] = [
    "summary.json",
    "recording.jsonl",
    "run-metadata.json",
    "ctrf-report.json",
    "junit.xml",
    "summary.md",
    "report.html",
    "diagnostics/infrastructure.jsonl",
];

const HOSTILE: &str = "<img src=x onerror=alert(1)>\u{1b}[2J]]>|[a](b)";

fn hostile_server() -> String {
    serve(|_, stream| {
        let status = json!({"isOnline": true, "farmName": HOSTILE, "gameVersion": "1",
                            "serverVersion": format!("../../{HOSTILE}")});
        reply(stream, 200, &status.to_string());
    })
}

#[test]
fn no_file_shows_a_key_code_name_or_id() {
    let private =
        ["API_KEY=k3y-of-the-api", "SERVER_PASSWORD=open-s3same", "STEAM_USERNAME=my_account"];
    let stack = Stack::sample(&private.map(|it| ["--env", it]).concat());
    stack.ctl(&["player", "join", "Alice"]);
    stack.ctl(&["player", "say", "Alice", "!login open-s3same"]);
    let mut command = smoke(stack.folder(), &["--target", "docker"]);
    let report = Report::of(command.env("DOCKER_HOST", &stack.at.docker));
    let recording = report.exits(0).file("recording.jsonl");
    assert!(recording.contains("steamInviteCode") && recording.contains("username"));

    let of_the_farm =
        ["Alice", "Bob Smith", "Zoë", "1A2B3C4D5E6", "2000000000000000002", "76561198"];
    let values = private.map(|it| it.split_once('=').unwrap().1);
    for (file, value) in
        FILES.iter().flat_map(|file| values.iter().chain(&of_the_farm).map(move |it| (file, it)))
    {
        assert!(!report.file(file).contains(value), "{value} in {file}");
    }
    assert!(!report.folder.join("screenshots").exists());
}

#[test]
fn ctrf_and_junit_agree_with_the_summary_and_runs_add_up_to_flakiness() {
    let stack = Stack::sample(&["--env", "API_KEY=right"]);
    let with_key = |key| {
        Report::of(smoke(stack.folder(), &["--target", &stack.at.server]).env("API_KEY", key))
    };
    let report = ["right", "wrong", "right", "wrong"].map(with_key).into_iter().last().unwrap();
    assert_eq!(report.summary["targets"][0]["flaky"], json!(["api-key"]));

    let ctrf: Value = serde_json::from_str(&report.file("ctrf-report.json")).unwrap();
    let (counts, junit) = (&ctrf["results"]["summary"], report.file("junit.xml"));
    assert!(counts["tests"] == report.checks().count() && counts["failed"] == 1, "{counts}");
    assert_eq!(junit.matches("<testcase ").count(), report.checks().count());
    assert_eq!(junit.matches("<skipped ").count(), report.with("skip").len());
    assert_eq!(junit.matches("<failure ").count(), 1);
}

#[test]
fn screenshots_are_taken_on_request_and_embedded() {
    let stack = Stack::sample(&[]);
    let report = over_http(&stack, &["--screenshots", "all"]);
    let media = json!(["screenshots/1-start.png", "screenshots/1-done.png"]);
    assert_eq!(report.exits(0).summary["targets"][0]["media"], media);
    assert!(report.folder.join("screenshots/1-done.png").is_file());
    assert_eq!(report.file("report.html").matches("data:image/png;base64,iVBOR").count(), 2);
}

#[test]
fn a_servers_text_stays_text() {
    let (folder, url) = (tempfile::tempdir().unwrap(), hostile_server());
    let report = Report::of(&mut smoke(folder.path(), &["--target", &url]));
    assert_eq!(report.folder.parent().unwrap(), folder.path().join("smoke-results"));
    for file in ["report.html", "junit.xml", "summary.md"] {
        let text = report.file(file).replace("\\<", "");
        assert!(text.contains("onerror") && !text.contains("<img") && !text.contains('\u{1b}'));
    }
    let mut plain = e2e::command("smoke");
    let printed =
        plain.current_dir(folder.path()).args(["run", "--target", &url]).output().unwrap();
    let printed = String::from_utf8([printed.stdout, printed.stderr].concat()).unwrap();
    assert!(printed.contains("onerror") && !printed.contains('\u{1b}'), "{printed}");
}

#[test]
#[ignore = "starts a browser"]
fn the_report_opens_from_a_file_in_chromium() {
    let Some(chromium) = tool("chromium") else { return };
    let (folder, url) = (tempfile::tempdir().unwrap(), hostile_server());
    let report = Report::of(&mut smoke(folder.path(), &["--target", &url]));
    let mut browser = assert_cmd::Command::new(chromium);
    browser.args(["--headless", "--no-sandbox", "--disable-background-networking", "--dump-dom"]);
    browser.arg(format!("--user-data-dir={}", folder.path().join("profile").display()));
    browser.arg(format!("file://{}/report.html", report.folder.display()));
    let page = String::from_utf8(browser.timeout(e2e::PATIENCE).unwrap().stdout).unwrap();
    assert!(page.contains("class=\"headline fail\"") && page.contains("class=\"bar"), "{page}");
    assert!(page.contains("&lt;img src=x") && !page.contains("<img"));
}
