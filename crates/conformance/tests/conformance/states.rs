//! What upstream's API code answered on stubs of the game, from before its first tick to a stall.

use conformance::diff::{Comparer, Seen};
use observations::{DEFAULT_BUILD, Profile};
use serde_json::{Value, json};
use smoke_core::mask::recording::Entry;

use crate::support::*;

fn states() -> Vec<(String, Vec<Entry>)> {
    let read =
        |mut it: Value| serde_json::from_value(json!([it["id"].take(), it["entries"].take()]));
    isolated("server-states.jsonl").into_iter().map(|state| read(state).unwrap()).collect()
}

fn state(id: &str) -> Vec<Entry> {
    states().into_iter().find(|(name, _)| name == id).unwrap().1
}

#[tokio::test]
async fn no_state_of_the_real_code_shows_a_discrepancy() {
    let mut comparer = Comparer::open(None).unwrap();
    assert_eq!(states().len(), 14);
    for (id, entries) in states() {
        let seen = Seen::of(&entries);
        let found = comparer.compare(&seen, None).await.unwrap().comparison;
        assert_eq!(brief(&[found.changed, found.flaky].concat()), [""; 0], "{id}");
        assert_eq!(seen.obstacle, None, "{id}");
        for (sample, reply) in seen.replies() {
            let answer = (sample.question.clone(), reply.status, sample.locked);
            assert!(found.compared.contains(&answer), "{id}: {answer:?} was not compared");
        }
    }
}

#[tokio::test]
async fn accepting_a_launch_or_a_null_setting_leaves_the_fake_alone() {
    let mut comparer = Comparer::open(None).unwrap();
    for entries in ["first-tick", "null-settings"].map(state) {
        let mut profile = Profile::plain(DEFAULT_BUILD);
        conformance::accept::follow(&mut comparer, &Seen::of(&entries), &mut profile)
            .await
            .unwrap();
        assert_eq!(profile.changes, []);
    }
}

#[tokio::test]
async fn what_a_launch_lacks_is_still_due_of_a_game_that_ticks() {
    let mut entries = state("loaded");
    let status = exchanges(&mut entries).next().unwrap().outcome.as_mut().unwrap();
    status.headers.retain(|(name, _)| name != "x-snapshot-age-ms");
    edit_json(status, |body| body["lastUpdated"] = json!(""));
    assert_eq!(
        changed(&mut Comparer::open(None).unwrap(), &entries, None).await,
        ["GET /status x-snapshot-age-ms header", "GET /status /lastUpdated format"]
    );
}

#[tokio::test]
async fn a_first_tick_in_the_middle_of_a_run_is_not_even_flaky() {
    let entries = [state("first-tick"), state("title"), state("loaded")].concat();
    let compared = Comparer::open(None).unwrap().compare(&Seen::of(&entries), None).await.unwrap();
    assert_eq!(brief(&[compared.comparison.changed, compared.comparison.flaky].concat()), [""; 0]);
}

fn recorded(id: &str, path: &str) -> Value {
    let mut entries = state(id);
    exchanges(&mut entries).find(|it| it.path == path).unwrap().json().unwrap()
}

#[tokio::test]
async fn before_its_first_tick_the_fake_answers_as_the_real_code_did() {
    let stack = sample().set("boot", "launching").start().unwrap();
    for _ in 0..2 {
        for path in ["/status", "/health", "/players", "/farmhands", "/cabins", "/invite-code"] {
            let answer = get(&stack, path, None).await;
            let (mut fake, mut real): (Value, _) =
                (answer.body.parse().unwrap(), recorded("first-tick", path));
            (fake["timestamp"], real["timestamp"]) = (Value::Null, Value::Null);
            assert_eq!(fake.to_string(), real.to_string());
            assert_eq!(answer.header("x-snapshot-age-ms"), None);
        }
        stack.set("boot", "ready").unwrap();
        assert_eq!(get_json(&stack, "/wait/status").await["isOnline"], true);
        assert_eq!(get_json(&stack, "/health").await["status"], "ok");
        stack.set("boot", "launching").unwrap();
    }
}

#[tokio::test]
async fn the_fake_leaves_a_null_setting_out_as_the_real_code_did() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, r#"{"Game":{"FarmName":null,"SpawnMonstersAtNight":null}}"#).unwrap();
    let stack = sample().settings(file.path()).start().unwrap();
    assert_eq!(get_json(&stack, "/settings").await, recorded("null-settings", "/settings"));
}
