//! The table in docs/field-reports.md.

use crate::table::{Report, reports};

const HEAD: &str =
    "| Report | What happened | On the fake | smoke over SSH or Docker | Over HTTP |\n";

fn verdict(expected: &str) -> String {
    let (head, words) = expected.split_once(": ").unwrap_or((expected, ""));
    let Some((status, check)) = head.split_once(' ') else { return "passes".into() };
    let quoted = if words.is_empty() { String::new() } else { format!(": “{words}”") };
    format!("`{check}` {status}s{quoted}")
}

fn row(report: &Report) -> String {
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
    let Report { id, url, story, .. } = report;
    format!("| [{id}]({url}) | {story} | {} | {ssh} | {http} |\n", how.join(", "))
}

#[test]
fn the_docs_table_is_the_tested_one() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/field-reports.md");
    let current = std::fs::read_to_string(path).unwrap();
    let (prose, _) = current.split_once(HEAD).expect("the page ends with the table");
    let rows: String = reports().iter().map(row).collect();
    let page = format!("{prose}{HEAD}|---|---|---|---|---|\n{rows}");
    match std::env::var_os("BLESS") {
        Some(_) => std::fs::write(path, page).unwrap(),
        None => assert!(page == current, "docs/field-reports.md is stale: rerun with BLESS=1"),
    }
}
