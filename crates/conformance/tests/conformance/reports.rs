//! What the run folder says of a comparison.

use std::path::Path;

use conformance::diff::{self, Comparer};
use observations::{Change, DEFAULT_BUILD, Edit, Json, Profile};
use serde_json::{Value, json};
use smoke_core::judge::Outcome;

use crate::support::*;

fn reader(report: &diff::Report) -> impl Fn(&str) -> String {
    |name| std::fs::read_to_string(Path::new(&report.run_dir).join(name)).unwrap()
}

fn tests_of_diff(ctrf: &str) -> Vec<Value> {
    let ctrf: Value = ctrf.parse().unwrap();
    let all = ctrf["results"]["tests"].as_array().unwrap().iter();
    let own = all.filter(|it| it["name"].as_str().unwrap().starts_with("diff"));
    own.map(|it| json!([it["name"], it["status"]])).collect()
}

#[tokio::test]
async fn discrepancies_are_failures_and_lead_the_page_and_the_summary() {
    let json = Some(Json(json!("<b>rain</b> | *wet*")));
    let edits = [
        Edit::FieldRenamed { at: "/enabled".into(), to: "on".into() },
        Edit::FieldAdded { at: "/weather".into(), after: vec!["maxAttempts".into()], json },
    ];
    let change = |edit| {
        let (service, requests) = ("server".into(), vec!["GET /auth".into()]);
        Change { service, requests, status: Some(200), edit, behaviours: Vec::new() }
    };
    let mut drifted = Profile::plain(DEFAULT_BUILD);
    drifted.changes.extend(edits.map(change));
    let (stack, out) = (sample().profile(drifted).start().unwrap(), tempfile::tempdir().unwrap());
    let report = diff(options(stack.server_url(), None, out.path())).await;
    let read = reader(&report);
    assert_eq!(report.outcome(), Outcome::Failed);

    let names = ["diff: GET /auth at /enabled: renamed", "diff: GET /auth at /weather: added"];
    assert_eq!(tests_of_diff(&read("ctrf-report.json")), names.map(|it| json!([it, "failed"])));
    let junit = read("junit.xml");
    assert!(
        junit.contains(r#"failures="2""#) && junit.matches("<failure ").count() == 2,
        "{junit}"
    );
    assert!(read("summary.json").contains(r#""result": "failed""#));

    let markdown = read("summary.md");
    let row = r#"| GET /auth at /weather | added | *absent* | "\<b\>rain\</b\> \| \*wet\*" |"#;
    assert!(markdown.find(row).unwrap() < markdown.find("| Check |").unwrap());
    let page = read("report.html");
    let sides =
        r#"<code>&quot;enabled&quot;</code></td><td class="real"><code>&quot;on&quot;</code>"#;
    assert!(page.find(sides).unwrap() < page.find("Can friends join?").unwrap());
    assert!(!page.contains("<b>rain"));
    assert!(!read("diff.json").contains(out.path().to_str().unwrap()));
}

#[tokio::test]
async fn a_clean_comparison_is_a_pass_and_one_without_a_verdict_is_none() {
    let (stack, out) =
        (sample().env("API_KEY", KEY).start().unwrap(), tempfile::tempdir().unwrap());
    for (key, status) in [(KEY, "passed"), ("not-the-key-1", "skipped")] {
        let report = diff(options(stack.server_url(), Some(key), out.path())).await;
        assert_eq!(tests_of_diff(&reader(&report)("ctrf-report.json")), [json!(["diff", status])]);
    }
}

#[tokio::test]
async fn a_run_folder_of_format_1_is_compared() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/conformance/run-of-format-1");
    let report = diff::of_run(&mut Comparer::open(None).unwrap(), &folder, None).await.unwrap();
    assert_eq!(report.outcome(), Outcome::Passed, "{}", report.render());
    assert!(report.targets[0].compared > 15, "{}", report.render());
}
