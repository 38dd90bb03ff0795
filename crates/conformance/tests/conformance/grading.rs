//! Evidence is graded no higher than the recording shows.

use std::fs;
use std::path::Path;

use conformance::accept::StatedGrade::{self, Isolated, Live};
use conformance::diff::recorded;
use observations::{DEFAULT_BUILD, Folder, Grade, Ledger, recordings};
use serde_json::{Value, json};
use smoke_core::mask::recording::Entry;
use smoke_core::reach::Service;

use crate::accepting::{accept_as, rewrite, scratch_run};
use crate::support::*;

const BANNER: &str =
    "[10:00:00 INFO  SMAPI] SMAPI 4.5.2 with Stardew Valley 1.6.15 build 24356 on Unix 6.8.0.0";

fn log(run: &Path, line: &str) {
    let mut entries = recorded::read_run(run).unwrap().entries;
    let count = entries.len();
    entries[count - 1] = Entry::Log { service: Service::Server, line: line.into() };
    entries.push(Entry::End { entries: count });
    rewrite(run, &entries);
}

fn grade_of(id: &str, ledger: &Path) -> Grade {
    Ledger::of(&Folder::open(Some(ledger)).unwrap()).unwrap().get(id).unwrap().grade()
}

/// What a behaviour that only upstream's tests showed has become, if it is confirmed.
async fn graded(run: &Path, stated: Option<StatedGrade>) -> Result<Grade, String> {
    let ledger = tempfile::tempdir().unwrap();
    let accepted = accept_as(run, ledger.path(), Some(DEFAULT_BUILD), stated).await;
    assert_eq!(fs::read_dir(&ledger).unwrap().count(), usize::from(accepted.is_ok()));
    assert_eq!(grade_of("server.stats-figures", ledger.path()), Grade::Guess);
    accepted.map(|_| grade_of("server.openapi", ledger.path()))
}

/// The body that upstream's code gave on stubs.
fn recorded_body(id: &str) -> String {
    let cases = fs::read_to_string(recordings::isolated("server-http.jsonl")).unwrap();
    let mut cases = cases.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    cases.find(|case| case["id"] == id).unwrap()["body"].as_str().unwrap().into()
}

#[tokio::test]
async fn over_http_the_user_states_the_grade() {
    let (_out, run) = scratch_run(|_, _| {}).await;
    assert!(graded(&run, None).await.unwrap_err().contains("--grade live or --grade isolated"));
    assert_eq!(graded(&run, Some(Isolated)).await, Ok(Grade::Isolated));
    assert_eq!(graded(&run, Some(Live)).await, Ok(Grade::Live));
}

#[tokio::test]
async fn only_the_games_own_launch_in_a_containers_log_is_live_by_itself() {
    let (_out, run) = scratch_run(|_, _| {}).await;
    for other in [
        BANNER.replace(" build 24356", ""),
        BANNER.replace("1.6.15", "1.6.14"),
        BANNER.replace("SMAPI]", "JunimoServer]"),
    ] {
        log(&run, &other);
        assert!(graded(&run, None).await.unwrap_err().contains("--grade"), "{other}");
    }
    log(&run, BANNER);
    assert_eq!(graded(&run, None).await, Ok(Grade::Live));
}

#[tokio::test]
async fn upstreams_code_on_stubs_is_only_isolated_whatever_its_log_says() {
    let stats = recorded_body("get-stats-loaded");
    let (_out, run) = scratch_run(|path, answer| {
        if path == "/stats" {
            answer.body.clone_from(&stats);
        }
    })
    .await;
    log(&run, BANNER);
    assert!(graded(&run, None).await.unwrap_err().contains("accept it with --grade isolated"));
    assert!(graded(&run, Some(Live)).await.unwrap_err().contains("cannot hold the game"));
    assert_eq!(graded(&run, Some(Isolated)).await, Ok(Grade::Isolated));
}

#[tokio::test]
async fn a_game_that_never_ticked_is_not_live() {
    let (_out, run) = scratch_run(|path, answer| {
        if path == "/health" {
            edit_json(answer, |health| health["tickCount"] = json!(0));
        }
    })
    .await;
    assert!(graded(&run, Some(Live)).await.unwrap_err().contains("no tick"));
}

#[test]
fn findings_of_the_first_release_have_no_grade_and_stay_live() {
    let ledger = tempfile::tempdir().unwrap();
    let folder = ledger.path().join("recordings/git-b0c7598_1.6.15/2027-01-04-live");
    let findings = r#"format = 1
build = "git-b0c7598_1.6.15"
reported_as = "1.4.1_1.6.15"
number = 1
date = "2027-01-04"
recording = "recordings/git-b0c7598_1.6.15/2027-01-04-live/recording.jsonl"
confirms = ["server.health"]
open = []
"#;
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("findings.toml"), findings).unwrap();
    assert_eq!(grade_of("server.health", ledger.path()), Grade::Live);
}
