//! Replays the recorded HTTP cases and sequences.

use crate::rig::Rig;
use control::actions::Action;
use replay::{Case, Wire, WireAnswer, assert_followed, differences, load};
use serde::Deserialize;
use serde_json::Value;
use std::{collections::BTreeMap, time::Duration};

const PATIENCE: Duration = Duration::from_secs(20);

#[derive(Default, Deserialize)]
#[serde(default)]
struct Step {
    #[serde(flatten)]
    case: Case,
    stalled_for_ms: Option<u64>,
    steps: Vec<Step>,
    before: Vec<Vec<Value>>,
    connection: Option<String>,
    background: bool,
    abandon_after_ms: Option<u64>,
    since_from_previous: bool,
}

fn compare(case: &Case, answer: Option<&WireAnswer>) -> Vec<String> {
    let mut found = differences(case, answer);
    // Only a timeout takes this long in a recording.
    if let (Some(recorded @ 2500.0..), Some(answer)) = (case.elapsed_ms, answer)
        && (answer.waited.as_secs_f64() - recorded / 1000.0).abs() > 1.0
        && (case.state == "stalled" || case.status != Some(200))
    {
        found.push(format!("took {:?}, recorded {recorded} ms", answer.waited));
    }
    found
}

#[test]
fn server_http_cases_replay() {
    replay_cases("server-http.jsonl");
}

#[test]
fn server_odd_cases_replay() {
    replay_cases("server-http-odd.jsonl");
}

fn replay_cases(file: &str) {
    let results = load::<Step>(file).into_iter().map(|Step { case, stalled_for_ms, .. }| {
        let rig = Rig::for_case(&case, stalled_for_ms);
        let found = compare(&case, rig.send(&case.request).answer(&rig.fakes, PATIENCE).as_ref());
        (case.id, found)
    });
    assert_followed(file, results);
}

fn happen(rig: &Rig, event: &[Value]) {
    let word = || event[1].as_str().unwrap();
    match event[0].as_str().unwrap() {
        "wait" => rig.advance(event[1].as_u64().unwrap()),
        switch @ ("freeze" | "saving") => rig.set(switch, word()),
        "join" => rig.join(word()),
        "leave" => drop(rig.act(Action::Leave { name: word().into() }).unwrap()),
        "login" => {
            rig.say(word(), &format!("!login {}", rig.server.env.get("SERVER_PASSWORD").unwrap()))
        }
        "load" => rig.set("boot", "ready"),
        "next-snapshot" => {
            drop(rig.call(&format!("GET /wait/status?since={}", rig.get("/status")["version"])))
        }
        other => panic!("unknown event {other}"),
    }
}

fn replay_sequence(sequence: &Step) -> Vec<String> {
    let rig = Rig::for_case(&sequence.case, sequence.stalled_for_ms);
    // The recorded server always took time to load, and always lagged.
    rig.set("slow-load", "1500ms");
    rig.set("snapshot-lag", "on");
    let (mut found, mut overlapping, mut kept_open) = (Vec::new(), Vec::new(), BTreeMap::new());
    let mut last_version = Value::Null;
    let mut check = |number: usize, step: &Step, answer: Option<&WireAnswer>| {
        found.extend(
            compare(&step.case, answer).iter().map(|text| format!("step {number}: {text}")),
        );
    };
    for (step, number) in sequence.steps.iter().zip(1..) {
        for event in &step.before {
            happen(&rig, event);
        }
        let mut request = step.case.request.clone();
        if step.since_from_previous {
            let (start, rest) = request.split_once("since=").unwrap();
            request =
                format!("{start}since={last_version}{}", rest.trim_start_matches(char::is_numeric));
        }
        let mut wire =
            kept_open.remove(&step.connection).unwrap_or_else(|| Wire::connect(rig.api()).unwrap());
        wire.send(request);
        wire.receive(&rig.fakes);
        if step.background {
            overlapping.push((number, step, wire));
            continue;
        }
        let answer =
            wire.answer(&rig.fakes, step.abandon_after_ms.map_or(PATIENCE, Duration::from_millis));
        check(number, step, answer.as_ref());
        let body = answer.and_then(|answer| serde_json::from_str::<Value>(&answer.body).ok());
        last_version = body.unwrap_or_default()["version"].clone();
        if step.connection.is_some() {
            kept_open.insert(&step.connection, wire);
        }
    }
    for (number, step, mut wire) in overlapping {
        check(number, step, wire.answer(&rig.fakes, PATIENCE).as_ref());
    }
    found
}

#[test]
fn server_sequences_replay() {
    let sequences = load::<Step>("server-sequences.jsonl");
    let results =
        sequences.iter().map(|sequence| (sequence.case.id.clone(), replay_sequence(sequence)));
    assert_followed("server-sequences.jsonl", results);
}
