//! What is kept of a comparison does not grow with the answers, and it ends when its time does.

use std::time::Instant;

use conformance::diff::{self, Comparer, Seen};
use serde_json::json;
use smoke_core::gather::READ_ROUTES;
use smoke_core::judge::Outcome;

use crate::support::*;

#[tokio::test]
async fn a_large_value_or_a_long_name_is_found_but_not_kept() {
    let mut entries = entries(&sample().start().unwrap(), None).await;
    for auth in exchanges(&mut entries).filter(|it| it.path == "/auth") {
        edit_json(auth.outcome.as_mut().unwrap(), |body| {
            (body["log"], body["x".repeat(9000)]) = (vec![json!({}); 5000].into(), json!(1));
        });
    }
    let compared = Comparer::open(None).unwrap().compare(&Seen::of(&entries), None).await.unwrap();
    let [list, name] = &compared.comparison.changed[..] else { panic!("not two") };
    assert_eq!(list.finding.real, "a list of 5000 items");
    assert!(name.finding.place.len() < 300);
    assert!(list.finding.edit.is_none() && name.finding.edit.is_none());
}

#[tokio::test]
async fn an_answer_of_countless_tiny_objects_differs_as_a_whole() {
    let body = json!({ "players": vec![json!({}); 40_000] }).to_string();
    let entry = answered("server", "/players", json!([]), &body);
    let compared = Comparer::open(None).unwrap().compare(&Seen::of([&entry]), None).await.unwrap();
    let whole = &compared.comparison.changed.last().unwrap().finding;
    assert_eq!((&*whole.place, &whole.real), ("", &json!("more than 40000 objects and lists")));
}

#[tokio::test]
async fn past_the_limit_of_a_deployment_each_answer_still_has_its_first_differences_listed() {
    let body: serde_json::Value =
        (0..1000).map(|number| (format!("f{number}"), json!(0))).collect();
    let entries = READ_ROUTES.map(|path| answered("server", path, json!([]), &body.to_string()));
    let compared = Comparer::open(None).unwrap().compare(&Seen::of(&entries), None).await.unwrap();
    let found = compared.comparison;
    assert!((2500..2600).contains(&found.changed.len()), "{}", found.changed.len());
    for path in READ_ROUTES {
        assert!(found.changed.iter().any(|it| it.question.request.ends_with(path)), "{path}");
    }
    assert!(found.unchecked["GET /auth"].contains("first"));
}

#[tokio::test]
async fn a_comparison_that_runs_out_of_time_gives_no_verdict() {
    let out = tempfile::tempdir().unwrap();
    let run = record(&sample().start().unwrap(), None, out.path()).await;
    let mut warm = Comparer::open(None).unwrap();
    assert_eq!(diff::of_run(&mut warm, &run, None).await.unwrap().outcome(), Outcome::Passed);
    for mut comparer in [warm, Comparer::open(None).unwrap()] {
        comparer.deadline = Some(Instant::now());
        let report = diff::of_run(&mut comparer, &run, None).await.unwrap();
        assert_eq!((report.outcome().exit_status(), report.targets[0].compared), (2, 0));
        assert!(report.render().contains("No verdict: not all could be compared within --timeout"));
    }
}
