//! Another farm, other players and the hour are not discrepancies.

use std::time::Duration;

use conformance::diff::{Comparer, Seen};
use fake_junimo::{Farm, Stack};
use observations::DEFAULT_BUILD;
use serde_json::{Value, json};
use smoke_core::mask::recording::Entry;

use crate::support::*;

/// Some are words of the server's own constant texts.
const NAMES: [&str; 8] =
    ["Alice", "Zoë", "found", "Bearer", "spring", "A \"b\" <c>", "pong", "農夫"];
/// The first eight are festivals.
const DATES: [(&str, u32); 11] = [
    ("spring", 13),
    ("spring", 24),
    ("summer", 11),
    ("summer", 28),
    ("fall", 16),
    ("fall", 27),
    ("winter", 8),
    ("winter", 25),
    ("spring", 1),
    ("summer", 5),
    ("winter", 28),
];

fn seeded_farm(seed: u64, folder: &std::path::Path) -> (Stack, Option<&'static str>) {
    let mut rng = fastrand::Rng::with_seed(seed);
    let (season, day) = rng.choice(DATES).unwrap();
    let strategy = rng.choice(["CabinStack", "FarmhouseStack", "None"]).unwrap();
    let (year, time, kind) = (rng.u32(1..30), rng.u32(6..26) * 100, rng.u32(0..7));
    let file = folder.join("farm.toml");
    let text = format!(
        "format = 1\nname = 'Farm {seed}'\nseason = '{season}'\nday = {day}\nyear = {year}\ntime = {time}\n\
         type = {kind}\ncabin_strategy = '{strategy}'\n"
    );
    std::fs::write(&file, text).unwrap();
    let farm =
        rng.choice([Farm::New, Farm::Sample, Farm::File(file.clone()), Farm::File(file)]).unwrap();
    let build = rng.choice([DEFAULT_BUILD, DEFAULT_BUILD, PREVIEW_127, PREVIEW_140]).unwrap();
    let mut builder = sample().farm(farm).seed(seed).build(build);
    let key = rng.bool().then_some(KEY);
    builder = builder.env("API_KEY", key.unwrap_or_default());
    for (name, value) in [
        ("SERVER_PASSWORD", "sesame"),
        ("STEAM_AUTH_URL", ""),
        ("SDVD_ENV", "test"),
        ("SERVER_FPS", "30"),
    ] {
        builder = if rng.u8(..4) == 0 { builder.env(name, value) } else { builder };
    }
    let stack =
        if rng.u8(..8) == 0 { builder.set("steam", "off") } else { builder }.start().unwrap();
    // The farm may refuse a player, as at a festival: that is one more state.
    for name in rng.choose_multiple(NAMES, rng.clone().usize(..5)).iter() {
        stack.join(name).ok();
    }
    stack.bots(rng.u32(..4)).ok();
    stack.advance(Duration::from_secs(rng.u64(..1200))).unwrap();
    let faults = [("steam", "off"), ("boot", "loading"), ("saving", "on"), ("disk-full", "on")];
    if let Some((name, value)) = faults.get(rng.usize(..8)) {
        stack.set(name, value).unwrap();
    }
    (stack, key)
}

async fn assert_quiet(seeds: std::ops::Range<u64>) {
    let (folder, mut comparer) = (tempfile::tempdir().unwrap(), Comparer::open(None).unwrap());
    for seed in seeds {
        let (stack, key) = seeded_farm(seed, folder.path());
        let seen = Seen::of(&entries(&stack, key).await);
        let comparison = comparer.compare(&seen, None).await.unwrap().comparison;
        let noise = [comparison.changed, comparison.flaky].concat();
        assert!(noise.is_empty(), "seed {seed}: {noise:#?}");
        assert!(comparison.compared.len() > 20, "seed {seed}: {:?}", comparison.unchecked);
    }
}

#[tokio::test]
async fn a_dozen_seeded_farms_show_no_discrepancy() {
    assert_quiet(0..12).await;
}

#[tokio::test]
#[ignore = "starts a hundred fakes"]
async fn a_hundred_seeded_farms_show_no_discrepancy() {
    assert_quiet(100..200).await;
}

/// These come from the real service's code, with its own order, numbers and states.
#[tokio::test]
async fn the_isolated_recordings_show_no_discrepancy() {
    let text =
        std::fs::read_to_string(observations::recordings::isolated("server-http.jsonl")).unwrap();
    let (mut comparer, mut compared) = (Comparer::open(None).unwrap(), 0);
    for case in text.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()) {
        let words: Vec<_> = case["request"].as_str().unwrap_or_default().split(' ').collect();
        let is_plain_read =
            case["id"].as_str().unwrap().starts_with("get-") && case["status"] == 200;
        if !is_plain_read || case["body"] == "" || words[1].contains('?') {
            continue;
        }
        let header = |pair: &Value| (pair[0].as_str().unwrap().to_lowercase(), pair[1].clone());
        let headers: Vec<_> = case["headers"].as_array().unwrap().iter().map(header).collect();
        let entry: Entry = serde_json::from_value(json!({
            "entry": "http", "service": "server", "method": "GET", "path": words[1], "started_ms": 0, "elapsed_ms": 0,
            "outcome": { "answer": { "status": 200, "headers": headers, "body": case["body"] } },
        }))
        .unwrap();
        let comparison =
            comparer.compare(&Seen::of(&[entry]), Some(DEFAULT_BUILD)).await.unwrap().comparison;
        assert!(comparison.changed.is_empty(), "{}: {:#?}", case["id"], comparison.changed);
        compared += comparison.compared.len();
    }
    assert!(compared > 40, "{compared}");
}
