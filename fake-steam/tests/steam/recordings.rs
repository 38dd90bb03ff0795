use crate::harness::{Sidecar, stubbed, volumes};
use replay::{Case, Wire, assert_followed, differences, load};
use serde::Deserialize;
use std::{collections::BTreeMap, time::Duration};

#[derive(Deserialize)]
struct Sequence {
    id: String,
    env: BTreeMap<String, String>,
    state: String,
    steps: Vec<Step>,
}

#[derive(Deserialize)]
struct Step {
    state_before: Option<String>,
    #[serde(default)]
    wait_before_ms: u64,
    #[serde(flatten)]
    case: Case,
}

fn start(state: &str, env: &BTreeMap<String, String>) -> Sidecar {
    let sidecar = Sidecar::on(volumes(), env.iter().collect(), &stubbed(state, env));
    sidecar.wait_for_port();
    sidecar
}

fn replay(sidecar: &Sidecar, case: &Case) -> Vec<String> {
    let answer = Wire::exchange(&sidecar.fakes, sidecar.address(), &case.request);
    let mut found = differences(case, answer.as_ref());
    // On the fake's clock. A recorded time holds a cold start, or 2 s for a login that succeeds.
    let recorded = case.elapsed_ms.unwrap_or_default() / 1000.0;
    let waited = answer.map_or(0.0, |answer| answer.waited.as_secs_f64());
    if (waited - recorded).abs() > (recorded / 15.0).max(2.5) {
        found.push(format!("recorded after {recorded} s, got after {waited} s"));
    }
    found
}

#[test]
fn every_recorded_sidecar_request_replays() {
    let cases = load::<Case>("steam-http.jsonl").into_iter();
    assert_followed(
        "steam-http.jsonl",
        cases.map(|case| (case.id.clone(), replay(&start(&case.state, &case.env), &case))),
    );
}

#[test]
fn every_recorded_sidecar_sequence_replays() {
    let results = load::<Sequence>("steam-sequences.jsonl").into_iter().map(|sequence| {
        let sidecar = start(&sequence.state, &sequence.env);
        let found = sequence.steps.iter().flat_map(|step| {
            for switch in step.state_before.iter().flat_map(|state| stubbed(state, &sequence.env)) {
                sidecar.set(&switch);
            }
            sidecar.pass(Duration::from_millis(step.wait_before_ms));
            replay(&sidecar, &step.case)
        });
        (sequence.id.clone(), found.collect())
    });
    assert_followed("steam-sequences.jsonl", results);
}
