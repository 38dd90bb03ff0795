use crate::support::{Api, Lone, ONE_CHARACTER, TWO_ACCOUNTS, stack_on};
use fake_junimo::Stack;
use replay::{Case, Wire};
use runtime::{Env, Setting};
use serde::Deserialize;
use std::{collections::BTreeMap, time::Duration};

const RECORDED_GAME: &str = "127.0.0.1:24642";
const BETWEEN_STEPS: Duration = Duration::from_millis(150);

/// Sequences in which single steps show the stub's doing. The ledger says why; all other steps must agree.
const STUB_STEPS: [(&str, &[usize]); 2] =
    [("lan-direct-existing-farmhand", &[5]), ("captured-errors", &[6, 7, 9, 10])];

#[derive(Deserialize)]
struct Sequence {
    id: String,
    env: BTreeMap<String, String>,
    state: String,
    steps: Vec<Case>,
}

/// The recorded game address stands for this test's own.
fn differences(api: Api, case: &Case) -> Vec<String> {
    let game = api.game.to_string();
    let request = match case.request.split_once("\r\n\r\n") {
        Some((head, recorded)) if recorded.contains(RECORDED_GAME) => {
            let body = recorded.replace(RECORDED_GAME, &game);
            let length = |body: &str| format!("Content-Length: {}", body.len());
            format!("{}\r\n\r\n{body}", head.replace(&length(recorded), &length(&body)))
        }
        _ => case.request.clone(),
    };
    let mut answer = Wire::exchange(api.fakes, api.address, &request);
    if let Some(answer) = &mut answer {
        answer.body = answer.body.replace(&game, RECORDED_GAME);
    }
    replay::differences(case, answer.as_ref())
}

#[test]
fn every_recorded_client_case_replays() {
    const FILE: &str = "client-http.jsonl";
    let results = replay::load::<Case>(FILE).into_iter().map(|case| {
        assert_eq!(case.state, "title");
        let client = Lone::start(case.env.iter().collect());
        (case.id.clone(), differences(client.api(), &case))
    });
    replay::assert_followed(FILE, results);
}

fn stack_in(state: &str) -> Stack {
    let lan_only = Stack::builder().env("STEAM_AUTH_URL", "");
    match state {
        "title-server" => stack_on(ONE_CHARACTER, lan_only),
        "title-server-invite" => {
            stack_on(ONE_CHARACTER, Stack::builder().env("STEAM_ACCOUNTS", TWO_ACCOUNTS))
        }
        "title-server-full" => {
            // Steam players own a cabin on each of the map's 14 places.
            let owned = (10..24)
                .map(|n| format!("[[farmhand]]\nname = 'P{n}'\nsteam_id = 765611980000000{n}\n"));
            stack_on(
                &format!("format = 1\ncabin_strategy = 'None'\n{}", owned.collect::<String>()),
                lan_only,
            )
        }
        "title-server-refusing" => {
            let real_defaults = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&real_defaults, "{}").unwrap();
            stack_on(ONE_CHARACTER, lan_only.settings(real_defaults.path()))
        }
        _ => panic!("unknown state {state}"),
    }
}

fn play(api: Api, sequence: &Sequence) -> Vec<String> {
    if sequence.id == "stalled-game-thread" {
        api.set(Setting::new("freeze", "on").lasting(Duration::from_secs(14)));
    }
    let (mut found, mut differing) = (Vec::new(), Vec::new());
    for (index, step) in sequence.steps.iter().enumerate() {
        let differences = differences(api, step);
        differing.extend((!differences.is_empty()).then_some(index));
        found.extend(differences.iter().map(|difference| format!("step {index}: {difference}")));
        api.advance(BETWEEN_STEPS);
    }
    if let Some((id, expected)) = STUB_STEPS.iter().find(|(id, _)| *id == sequence.id) {
        assert_eq!(differing, *expected, "{id}: {found:#?}");
    }
    found
}

#[test]
fn every_recorded_client_sequence_replays() {
    const FILE: &str = "client-sequences.jsonl";
    let results = replay::load::<Sequence>(FILE).into_iter().map(|sequence| {
        assert!(sequence.env.is_empty());
        let found = match sequence.state.as_str() {
            "title" => play(Lone::start(Env::default()).api(), &sequence),
            state => play(Api::client(&stack_in(state), 0), &sequence),
        };
        (sequence.id, found)
    });
    replay::assert_followed(FILE, results);
}
