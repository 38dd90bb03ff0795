//! The run folder: its files, what they must not show, and a server's text in them.

use crate::smoke_support::{Report, over_http, reply, serve, smoke};
use e2e::{Stack, browser::Browser};
use serde_json::{Value, json};

const HOSTILE: &str =
    "<img src=x onerror=alert(1)>\u{1b}[2J]]>|[a](b)\0\u{9b}2J\r\n::error::\u{202e}";

fn is_inert(text: &str) -> bool {
    !text.contains(['\u{1b}', '\0', '\u{9b}', '\r', '\u{202e}']) && !text.contains("\n::")
}

fn hostile_server() -> String {
    serve(|_, stream| {
        let status = json!({"isOnline": true, "isReady": true, "dayTransitionComplete": true, "isPaused": true,
 "farmName": HOSTILE, "gameVersion": "1",
                            "serverVersion": format!("../../{HOSTILE}")});
        reply(stream, 200, &status.to_string());
    })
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
fn a_game_that_was_not_seen_to_tick_is_no_passed_test() {
    let (url, folder) = (hostile_server(), tempfile::tempdir().unwrap());
    let report = Report::of(&mut smoke(folder.path(), &["--target", &url]));
    report.has("game-loop", "warn", "not seen to tick");
    let ctrf: Value = serde_json::from_str(&report.file("ctrf-report.json")).unwrap();
    let tests = ctrf["results"]["tests"].as_array().unwrap();
    assert_eq!(tests.iter().find(|it| it["name"] == "game-loop").unwrap()["status"], "skipped");
    let skipped = report.with("skip").len() + 1;
    assert_eq!(ctrf["results"]["summary"]["skipped"], skipped);
    let junit = report.file("junit.xml");
    assert!(junit.contains(&format!(" skipped=\"{skipped}\"")), "{junit}");
    assert!(junit.contains("<skipped message=\"the game was not seen to tick"), "{junit}");
}

#[test]
fn screenshots_are_taken_on_request_and_embedded() {
    let stack = Stack::sample(&[]);
    assert!(!over_http(&stack, &[]).folder.join("screenshots").exists());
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
        assert!(text.contains("onerror") && !text.contains("<img") && is_inert(&text), "{text}");
    }
    let mut plain = e2e::command("smoke");
    let printed =
        plain.current_dir(folder.path()).args(["run", "--target", &url]).output().unwrap();
    let printed = String::from_utf8([printed.stdout, printed.stderr].concat()).unwrap();
    assert!(printed.contains("onerror") && is_inert(&printed), "{printed}");
}

#[test]
fn the_report_opens_from_a_file_in_chromium() {
    let (stack, hostile) = (Stack::sample(&[]), hostile_server());
    let report = over_http(&stack, &["--target", &hostile, "--screenshots", "done"]);
    let url = format!("file://{}/report.html", report.folder.display());
    let Some(browser) = Browser::open(&url) else { return };
    browser.wait_for_text(".headline.pass", "The game is running");
    browser.wait_for_text("section + section", "<img src=x");
    let widths = |selector: &str, width: &str| {
        browser.evaluate(&format!(
            "[...document.querySelectorAll('{selector}')].map(it => it.{width} > 0)"
        ))
    };
    assert_eq!(widths("img", "naturalWidth"), json!([true]));
    assert_eq!(widths(".plot", "offsetWidth"), json!([true, true]));
}
