use std::path::{Path, PathBuf};

use conformance::diff::{self, Comparer, Discrepancy, Seen};
use fake_junimo::{Builder, Farm, Stack};
use serde_json::{Value, json};
use smoke_core::mask::recording::Entry;
use smoke_core::options::{Options, RunArgs};
use smoke_core::reach::Budget;
use smoke_core::reach::{Answer, Api, Exchange, Service};

pub const KEY: &str = "a-key-for-tests-42";
pub const PREVIEW_127: &str = "1.5.0-preview.127_1.6.15";
pub const PREVIEW_140: &str = "1.5.0-preview.140_1.6.15";

pub fn sample() -> Builder {
    Stack::builder().farm(Farm::Sample).clients(0).manual_clock()
}

/// What `smoke diff --target` would record, in a new folder under `out`.
pub async fn record(stack: &Stack, key: Option<&str>, out: &Path) -> PathBuf {
    record_with(options(stack.server_url(), key, out)).await
}

/// Without the comparison, which takes longer than the run.
pub async fn record_with(options: Options) -> PathBuf {
    let options = Options { probe: true, ..options };
    let run = smoke_core::run::run(&options).await.unwrap();
    let (summary, written) = smoke_core::report::write(&run, &options.out);
    written.unwrap();
    summary.run_dir.into()
}

pub fn options(target: &str, key: Option<&str>, out: &Path) -> Options {
    let env_file = out.join("env");
    std::fs::write(&env_file, format!("API_KEY={}\n", key.unwrap_or_default())).unwrap();
    let args = RunArgs {
        targets: vec![target.into()],
        out: Some(out.into()),
        state_dir: Some(out.join("state")),
        env_file: Some(env_file),
        ..RunArgs::default()
    };
    Options::new(args).unwrap()
}

pub async fn diff(options: Options) -> diff::Report {
    diff::of_targets(&mut Comparer::open(None).unwrap(), options, None).await.unwrap().unwrap()
}

pub async fn entries(stack: &Stack, key: Option<&str>) -> Vec<Entry> {
    let out = tempfile::tempdir().unwrap();
    diff::recorded::read_run(&record(stack, key, out.path()).await).unwrap().entries
}

pub fn exchanges(entries: &mut [Entry]) -> impl Iterator<Item = &mut Exchange> {
    entries.iter_mut().filter_map(|entry| match entry {
        Entry::Http(exchange) => Some(exchange),
        Entry::Probe(probe) => Some(&mut probe.exchange),
        _ => None,
    })
}

pub fn edit_json(answer: &mut Answer, edit: impl FnOnce(&mut Value)) {
    let mut body = serde_json::from_str(&answer.body).unwrap();
    edit(&mut body);
    answer.body = body.to_string();
}

/// Each as in `GET /status /day type`.
pub fn brief(discrepancies: &[Discrepancy]) -> Vec<String> {
    let line = |Discrepancy { question, finding, .. }: &Discrepancy| {
        format!("{question} {} {}", finding.place, format!("{:?}", finding.kind).to_lowercase())
    };
    discrepancies.iter().map(line).collect()
}

pub async fn changed(
    comparer: &mut Comparer,
    entries: &[Entry],
    build: Option<&str>,
) -> Vec<String> {
    brief(&comparer.compare(&Seen::of(entries), build).await.unwrap().comparison.changed)
}

/// As a recording would hold it.
pub fn answered(service: &str, path: &str, headers: Value, body: &str) -> Entry {
    let answer = json!({ "status": 200, "headers": headers, "body": body });
    serde_json::from_value(json!({
        "entry": "http", "service": service, "method": "GET", "path": path, "started_ms": 0,
        "elapsed_ms": 0, "outcome": { "answer": answer },
    }))
    .unwrap()
}

/// The id and the entry of each read that got a 200 in one of the isolated recordings.
pub fn isolated_reads(service: &str) -> Vec<(String, Entry)> {
    let read = |case: Value| {
        let path = case["request"].as_str()?.strip_prefix("GET ")?.split(' ').next()?;
        let header = |pair: &Value| json!([pair[0].as_str().unwrap().to_lowercase(), pair[1]]);
        let headers = case["headers"].as_array()?.iter().map(header).collect();
        let body =
            case["body"].as_str().filter(|body| !body.is_empty() && case["status"] == 200)?;
        Some((case["id"].as_str()?.to_owned(), answered(service, path, headers, body)))
    };
    isolated(&format!("{service}-http.jsonl")).into_iter().filter_map(read).collect()
}

pub fn isolated(file: &str) -> Vec<Value> {
    let text = std::fs::read_to_string(observations::recordings::isolated(file)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

pub fn api(stack: &Stack) -> Api {
    Api::at(Service::Server, stack.server_url().parse().unwrap())
}

pub fn budget() -> Budget {
    Budget::new(std::time::Duration::from_secs(30), tokio::sync::watch::channel(false).1)
}

pub async fn get(stack: &Stack, path: &str, key: Option<&str>) -> Answer {
    api(stack).with_key(key).get(&budget(), path).await.outcome.unwrap()
}

pub async fn get_json(stack: &Stack, path: &str) -> Value {
    serde_json::from_str(&get(stack, path, None).await.body).unwrap()
}
