//! Expectations about the contents of calls.

use crate::{
    journal::{KEY, send, with_key},
    sample,
};
use fake_junimo::{Expected, Key, Stack};
use serde_json::json;
use std::time::Duration;

fn time() -> Expected {
    Expected::call("POST", "/time")
}

fn report(stack: &Stack, expected: Expected) -> Vec<String> {
    let report = stack.try_verify(expected).unwrap_err().to_string();
    report.lines().map(|line| line.trim().to_owned()).collect()
}

#[test]
fn query_headers_body_and_outcome_select_calls() {
    let stack = sample();
    let body = r#"{"a": {"b": 1.0, "c": [{"d": 1, "e": 2}]}, "id": 9007199254740993}"#;
    send(
        &stack,
        "POST /time?Value=900&note=a+b%21",
        "X-Panel: One\r\n",
        &format!("\u{feff}{body}"),
    );
    send(&stack, "POST /time?value=9999", "", "");
    for (expected, count) in [
        (Expected::call("POST", "/time?value=900"), 1),
        (Expected::call("POST", "/t*?note=a%20b!&value=900"), 1),
        (Expected::call("POST", "/time?value=90"), 0),
        (time().query("value", 900).query("note", "a b!").succeeded(), 1),
        (time().query("value", 9999).succeeded(), 0),
        (time().answered(200).refused(), 1),
        (time().header("X-PANEL", "One"), 1),
        (time().header("x-panel", "one"), 0),
        (time().body_json(json!({ "a": { "b": 1, "c": [{ "e": 2 }] } })), 1),
        (time().body_json(json!({ "a": { "c": [] } })), 0),
        (time().body_json(json!({ "id": 9007199254740992_u64 })), 0),
        (time().body_json(json!({ "absent": null })), 0),
    ] {
        stack.verify(expected.times(count));
    }
}

#[test]
fn a_call_without_an_answer_neither_succeeded_nor_was_refused() {
    let stack = sample();
    stack.set("empty-reply", "on").unwrap();
    ureq::post(format!("{}/time", stack.server_url())).send("{\"a\": 1}").unwrap_err();
    stack.verify(time().body_json(json!({ "a": 1 })).answered(0).times(1));
    stack.verify(time().succeeded().times(0));
    stack.verify(time().refused().times(0));
}

#[test]
fn a_wait_lasts_until_the_contents_match() {
    let stack = sample();
    send(&stack, "POST /time?value=800", "", "");
    std::thread::scope(|scope| {
        scope.spawn(|| stack.verify(time().query("value", 900).within(Duration::from_secs(30))));
        send(&stack, "POST /time?value=810", "", "");
        send(&stack, "POST /time?value=900", "", "");
    });
}

#[test]
fn the_nearest_call_is_explained_field_by_field() {
    let stack = sample();
    send(&stack, "POST /time?value=9999", "X-Panel: one\r\n", r#"{"a": {"b": "x"}, "same": 1}"#);
    send(&stack, "POST /time", "", "");
    let expected = Expected::call("POST", "/time?value=900").header("x-panel", "two").succeeded();
    let lines = report(&stack, expected.body_json(json!({ "a": { "b": 2, "c": 3 }, "same": 1 })));
    let at = lines.iter().position(|line| line.ends_with("value=9999 [refused]")).unwrap();
    assert_eq!(at, 2, "{lines:#?}");
    assert_eq!(
        lines[3..7],
        [
            r#"query value: expected "900", got "9999""#,
            r#"header x-panel: expected "two", got "one""#,
            r#"body a.b: expected 2, got "x""#,
            "body a.c: expected 3, but it is missing",
        ]
    );
    assert!(lines[7].starts_with(r#"outcome: expected succeeded, got refused {"success":false"#));
    assert_eq!(report(&stack, Expected::call("GET", "/time"))[3], "method: expected GET, got POST");
}

#[test]
fn matchers_see_true_secrets_and_reports_show_none() {
    let stack = with_key();
    send(
        &stack,
        "POST /time?token=sent-1",
        "Authorization: Bearer sent-2\r\n",
        r#"{"token":"sent-3"}"#,
    );
    stack.verify(time().header("authorization", "Bearer sent-2").key(Key::Wrong));
    let expected = time().header("authorization", format!("Bearer {KEY}")).key(Key::Right);
    let expected = expected.query("token", "wanted-1").query("note", "parsnip");
    let text = report(&stack, expected.body_json(json!({ "token": "wanted-2" }))).join("\n");
    assert!(["sent-", "wanted-", "k3y", "parsnip"].iter().all(|it| !text.contains(it)), "{text}");
    assert!(text.contains("header authorization: differs in a part that is masked"), "{text}");
    assert!(text.contains("key: expected right, got wrong"), "{text}");
}

#[test]
fn a_matcher_that_nothing_could_match_is_refused_with_its_cause() {
    let stack = sample();
    for (expected, cause) in [
        (Expected::call("GET", "status"), "starts with /"),
        (Expected::call("GET", "http://localhost/status"), "without scheme and host"),
        (Expected::call("GET", "/*/status"), "only at the end"),
        (Expected::call("GET", "/time?*"), "a query takes no *"),
        (Expected::call("GET /status", "*"), "one word"),
        (time().answered(20), "three digits"),
        (time().answered(401).succeeded(), "never a success"),
        (time().query("", 1), "needs a name"),
        (time().header("X-Panel:", "one"), "without a colon"),
        (time().header("X-Panel", " one"), "blank"),
    ] {
        let error = stack.try_verify(expected.times(0)).unwrap_err();
        assert!(error.is_usage() && error.to_string().contains(cause), "{cause}: {error}");
    }
}
