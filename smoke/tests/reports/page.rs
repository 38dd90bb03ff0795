//! The table in docs/reference/field-reports.md, and the figures there and in the README.

use std::collections::BTreeMap;

use crate::table::{Report, WithoutLog, reports};

const HEAD: &str = "| Report | What happened | On the fake | smoke over SSH or Docker | Without the log | Over HTTP |\n";

fn verdict(expected: &str) -> String {
    let (head, words) = expected.split_once(": ").unwrap_or((expected, ""));
    let Some((status, check)) = head.split_once(' ') else { return "passes".into() };
    let quoted = if words.is_empty() { String::new() } else { format!(": “{words}”") };
    format!("`{check}` {status}s{quoted}")
}

fn row(report: &Report, without_log: Option<&WithoutLog>) -> String {
    let at_start = report.start.iter().map(|setting| format!("`--set {setting}`"));
    let flips =
        report.play.iter().filter_map(|step| Some(format!("`{}`", step.split_once(" set ")?.1)));
    let mut how: Vec<_> = at_start.chain(flips).collect();
    how.extend(report.baseline.then(|| "after a good run".to_owned()));
    how.extend(report.scenario.as_ref().map(|name| format!("or scenario `{name}`")));
    how.extend(report.normal.as_ref().map(|what| format!("Normal. {what}")));
    let (ssh, http) = match &report.unseen {
        Some(why) => (format!("Not seen. {why}"), "not seen".into()),
        None => {
            let or_pass = |it: &Option<String>| verdict(it.as_deref().unwrap_or("pass"));
            (or_pass(&report.ssh), or_pass(&report.http))
        }
    };
    let without_log = match without_log {
        Some(WithoutLog::Stands) => "the same",
        Some(WithoutLog::Unnamed) => "an alarm, but not its cause",
        Some(WithoutLog::Unseen) => "no alarm",
        None => "",
    };
    let Report { id, url, story, .. } = report;
    format!("| [{id}]({url}) | {story} | {} | {ssh} | {without_log} | {http} |\n", how.join(", "))
}

/// The part of `file` from `start` up to `end`, or to its own end, must be `text`.
fn assert_holds(file: &str, start: &str, end: Option<&str>, text: &str) {
    let path = format!("{}/../{file}", env!("CARGO_MANIFEST_DIR"));
    let current = std::fs::read_to_string(&path).unwrap();
    let (before, rest) = current.split_once(start).expect(start);
    let after = end.map_or("", |end| &rest[rest.find(end).expect(end)..]);
    let page = format!("{before}{start}{text}{after}");
    match std::env::var_os("BLESS") {
        Some(_) => std::fs::write(path, page).unwrap(),
        None => assert!(page == current, "{file} is stale: rerun with BLESS=1"),
    }
}

/// `diagnosed` has each report that smoke diagnosed, by its id.
pub fn assert_the_docs_say(diagnosed: &BTreeMap<String, WithoutLog>) {
    const PAGE: &str = "docs/reference/field-reports.md";
    let reports = reports();
    let rows: String = reports.iter().map(|it| row(it, diagnosed.get(&it.id))).collect();
    assert_holds(PAGE, HEAD, None, &format!("|---|---|---|---|---|---|\n{rows}"));

    let count = |sort| diagnosed.values().filter(|it| **it == sort).count();
    let (all, named) = (reports.len(), diagnosed.len());
    let (unnamed, unseen) = (count(WithoutLog::Unnamed), count(WithoutLog::Unseen));
    let (by_log, normal) = (unnamed + unseen, reports.iter().flat_map(|it| &it.normal).count());
    let figures = format!(
        "{by_log} of the {named} diagnoses rest only on a quoted log line. Without it, {unnamed} of those still raise an \
         alarm, and {unseen} raise none."
    );
    assert_holds(PAGE, "## What the diagnoses rest on\n\n", Some("\n"), &figures);
    let figures = format!(
        "{named} of {all} users' reports as the fakes play them, {by_log} of those only by a quoted\n  \
         log line. {normal} more are normal behaviour that the fakes reproduce "
    );
    assert_holds("README.md", "- `smoke` diagnoses ", Some("([table]"), &figures);
}
