//! What `accept` writes, and what it refuses.

use std::fs;
use std::path::{Path, PathBuf};

use conformance::accept::{AcceptArgs, StatedGrade, accept, open_discrepancies};
use conformance::diff::recorded;
use observations::{DEFAULT_BUILD, Folder, Grade, Ledger, recordings};
use serde_json::json;
use smoke_core::mask::recording::{Entry, FILE};
use smoke_core::reach::Answer;
use tempfile::TempDir;

use crate::support::*;

/// `FAKE_OBSERVATIONS` names another ledger than this checkout's.
#[tokio::test]
async fn no_discrepancy_is_open() {
    let ledger = std::env::var_os("FAKE_OBSERVATIONS").map(PathBuf::from);
    let open = open_discrepancies(ledger.as_deref().unwrap_or(recordings::checkout_folder())).await;
    let open = open.unwrap();
    assert!(open.is_empty(), "the fakes do not follow these yet:\n{}", open.join("\n"));
}

/// A scratch run that does not admit to being of a fake, with `drift` applied to each answer.
pub async fn scratch_run(drift: impl Fn(&str, &mut Answer)) -> (TempDir, PathBuf) {
    let out = tempfile::tempdir().unwrap();
    let run = record(&sample().start().unwrap(), None, out.path()).await;
    let mut entries = recorded::read_run(&run).unwrap().entries;
    for exchange in exchanges(&mut entries) {
        let answer = exchange.outcome.as_mut().unwrap();
        answer.headers.retain(|(name, _)| !name.starts_with(observations::FAKE_HEADER));
        drift(&exchange.path, answer);
    }
    entries[1] = Entry::Target { target: "scratch".into(), build_id: None, fake: false };
    rewrite(&run, &entries);
    (out, run)
}

pub fn rewrite(run: &Path, entries: &[Entry]) {
    fs::write(
        run.join(FILE),
        entries.iter().map(|it| format!("{}\n", json!(it))).collect::<String>(),
    )
    .unwrap();
    smoke_core::report::seal::write(run).unwrap();
}

async fn try_accept(run: &Path, ledger: &Path, build: Option<&str>) -> Result<String, String> {
    accept_as(run, ledger, build, Some(StatedGrade::Live)).await
}

pub async fn accept_as(
    run: &Path,
    ledger: &Path,
    build: Option<&str>,
    grade: Option<StatedGrade>,
) -> Result<String, String> {
    let (run_dir, observations, build) = (run.into(), ledger.into(), build.map(Into::into));
    let mut shown = String::new();
    let args = AcceptArgs { run_dir, observations, build, grade, dry_run: false };
    let done = accept(&args, |line| shown += &(line + "\n")).await;
    done.map(|()| shown).map_err(|error| error.to_string())
}

#[tokio::test]
async fn what_a_run_confirms_becomes_live_and_what_data_cannot_follow_stays_open() {
    let (out, run) = scratch_run(|path, answer| match path {
        "/players" => answer.body = "Alice, Bob".into(),
        "/status" => edit_json(answer, |status| status["weather"] = json!("rain")),
        _ => {}
    })
    .await;
    let folder = out.path().join("not/there/yet");
    let shown = try_accept(&run, &folder, Some(DEFAULT_BUILD)).await.unwrap();
    assert!(shown.contains(r#"GET /status: /weather is added, always as "rain""#), "{shown}");
    let ledger = Ledger::of(&Folder::open(Some(&folder)).unwrap()).unwrap();
    let is_live = |id| ledger.get(id).unwrap().grade() == Grade::Live;
    assert_eq!(
        ["server.health", "server.status", "server.players", "server.api-key"].map(is_live),
        [true, false, false, false]
    );
    let open = open_discrepancies(&folder).await.unwrap();
    assert!(
        matches!(&open[..], [only] if only.contains("GET /players at the body: type")),
        "{open:?}"
    );
    let stack = sample().observations(&folder).start().unwrap();
    assert_eq!(get_json(&stack, "/status").await["weather"], "rain");
}

#[tokio::test]
async fn older_evidence_stays_and_a_run_is_taken_once() {
    let (out, first) =
        scratch_run(|_, answer| answer.headers.push(("x-new".into(), "a".into()))).await;
    let (_other, second) = scratch_run(|_, _| {}).await;
    let folder = out.path().join("ledger");
    let findings = || Folder::read(&folder).unwrap().findings().unwrap();
    let header = async || {
        let stack = sample().observations(&folder).build("git-1234567_1.6.15").start().unwrap();
        get(&stack, "/screenshot", None).await.header("x-new").map(str::to_owned)
    };
    try_accept(&first, &folder, Some("git-1234567_1.6.15")).await.unwrap();
    let before = findings();
    assert_eq!(header().await.as_deref(), Some("a"));
    assert!(
        try_accept(&first, &folder, Some("git-1234567_1.6.15")).await.unwrap().contains("already")
    );
    try_accept(&second, &folder, Some("git-1234567_1.6.15")).await.unwrap();
    assert!(findings().len() == 2 && findings()[0] == before[0]);
    assert_eq!((header().await, open_discrepancies(&folder).await.unwrap()), (None, Vec::new()));
}

#[tokio::test]
async fn a_fake_or_a_build_that_is_no_name_is_refused_and_nothing_is_written() {
    let (out, hostile) = scratch_run(|path, answer| {
        if path == "/status" {
            edit_json(answer, |status| status["serverVersion"] = json!("../../escape"));
        }
    })
    .await;
    let (_other, of_a_commit) = scratch_run(|_, _| {}).await;
    let of_a_fake = record(&sample().start().unwrap(), None, out.path()).await;
    let around = tempfile::tempdir().unwrap();
    for (run, build, cause) in [
        (&of_a_fake, Some(DEFAULT_BUILD), "recording of a fake"),
        (&hostile, None, "is not a BUILD_ID"),
        (&of_a_commit, None, "--build"),
        (&of_a_commit, Some(PREVIEW_140), "calls itself 1.4.1_1.6.15, which contradicts"),
        (&of_a_commit, Some("/tmp/x"), "is not a BUILD_ID"),
        (&of_a_commit, Some(".."), "is not a BUILD_ID"),
    ] {
        let refusal = try_accept(run, &around.path().join("a/ledger"), build).await.unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        assert_eq!(fs::read_dir(&around).unwrap().count(), 0);
    }
}

#[tokio::test]
async fn answers_that_came_through_a_proxy_are_refused() {
    for (name, value) in [("via", "1.1 Caddy"), ("server", "nginx/1.26.3")] {
        let (out, run) = scratch_run(|_, answer| {
            answer.headers.retain(|(other, _)| other != name);
            answer.headers.push((name.into(), value.into()));
        })
        .await;
        let ledger = out.path().join("ledger");
        let refusal = try_accept(&run, &ledger, Some(DEFAULT_BUILD)).await.unwrap_err();
        assert!(refusal.contains("a proxy answered") && !ledger.exists(), "{refusal}");
    }
}

#[tokio::test]
async fn a_ledger_that_cannot_be_read_or_written_is_left_as_it_was() {
    let (_out, run) = scratch_run(|_, _| {}).await;
    for (name, text, cause) in [
        ("profiles/next.toml", "format = 2", "next.toml: format 2"),
        ("recordings/git-b0c7598_1.6.15", "a file in the way", "nothing was written"),
    ] {
        let ledger = tempfile::tempdir().unwrap();
        let file = ledger.path().join(name);
        fs::create_dir(file.parent().unwrap()).and_then(|()| fs::write(&file, text)).unwrap();
        let refusal = try_accept(&run, ledger.path(), Some(DEFAULT_BUILD)).await.unwrap_err();
        assert!(refusal.contains(cause), "{refusal}");
        let entries =
            [ledger.path(), file.parent().unwrap()].map(|it| fs::read_dir(it).unwrap().count());
        assert_eq!((entries, fs::read_to_string(file).unwrap().as_str()), ([1, 1], text));
    }
}

#[tokio::test]
async fn a_cut_edited_or_newer_run_is_refused_with_file_and_line() {
    let out = tempfile::tempdir().unwrap();
    let run = record(&sample().start().unwrap(), None, out.path()).await;
    type Damage = fn(&str) -> String;
    let damages: [(&str, Damage, &str); 7] = [
        (
            FILE,
            |text| text.lines().take(5).flat_map(|line| [line, "\n"]).collect(),
            "recording.jsonl:6: the file is cut",
        ),
        (FILE, |text| text[..120].into(), "recording.jsonl:2: this line was edited or cut"),
        (FILE, |_| String::new(), "recording.jsonl:1: the file is cut"),
        (
            FILE,
            |text| text.replace(r#""fake":true"#, r#""fake":false"#),
            "recording.jsonl:2: this line was edited",
        ),
        (
            FILE,
            |text| text.replacen(r#""format":2"#, r#""format":3"#, 1),
            "recording.jsonl:1: format 3",
        ),
        (
            "summary.json",
            |text| text.replacen(r#""format": 1"#, r#""format": 9"#, 1),
            "summary.json:2: format 9",
        ),
        (smoke_core::report::seal::SEAL, |text| text[..40].into(), "seal.json:1: EOF"),
    ];
    for (name, damage, cause) in damages {
        let whole = fs::read_to_string(run.join(name)).unwrap();
        fs::write(run.join(name), damage(&whole)).unwrap();
        let refusal = recorded::read_run(&run).err().unwrap().to_string();
        assert!(refusal.contains(cause), "{refusal}");
        fs::write(
            run.join(name),
            format!("\u{feff}{}\r\n", whole.trim_start_matches('\u{feff}').replace('\n', "\r\n")),
        )
        .unwrap();
        assert!(recorded::read_run(&run).is_ok());
        fs::write(run.join(name), whole).unwrap();
    }
}
