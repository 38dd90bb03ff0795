//! Another farm, other players and the hour are not discrepancies.

use std::time::Duration;

use conformance::diff::{Comparer, Seen};
use fake_junimo::{Farm, Stack};
use observations::DEFAULT_BUILD;
use smoke_core::mask::recording::Entry;
use smoke_core::reach::Service;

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
        let entries = entries(&stack, key).await;
        let seen = Seen::of(&entries);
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
    let (mut comparer, mut compared) = (Comparer::open(None).unwrap(), 0);
    let mut reads = isolated_reads("server");
    reads.retain(|(id, _)| id.starts_with("get-"));
    for (id, entry) in reads.into_iter().chain(isolated_reads("client")) {
        let comparison =
            comparer.compare(&Seen::of([&entry]), Some(DEFAULT_BUILD)).await.unwrap().comparison;
        assert!(comparison.changed.is_empty(), "{id}: {:#?}", comparison.changed);
        compared += comparison.compared.len();
    }
    assert!(compared > 55, "{compared}");
}

#[tokio::test]
async fn a_key_or_a_name_that_is_a_word_of_the_servers_is_no_discrepancy() {
    let mut comparer = Comparer::open(None).unwrap();
    for key in ["admin", "gcGen0", "<api-key>", "Microsoft-NetCore/2.0", "000Z"] {
        let stack = sample().env("API_KEY", key).start().unwrap();
        for name in ["time", "docs", "KeepExisting"] {
            stack.join(name).unwrap();
        }
        let mut entries = entries(&stack, Some(key)).await;
        for answer in exchanges(&mut entries).filter_map(|it| it.outcome.as_mut().ok()) {
            // As it reads when a player is called `100`, and the snapshot is that old.
            let ages = answer.headers.iter_mut().filter(|it| it.0 == "x-snapshot-age-ms");
            ages.for_each(|(_, age)| *age = "[name-0a1b]".into());
        }
        assert_eq!(changed(&mut comparer, &entries, None).await, [""; 0], "{key}");
    }
}

#[tokio::test]
async fn what_stands_before_a_line_of_the_boot_is_no_discrepancy() {
    let listening = "API server listening on port 8080 (docs: http://localhost:8080/docs)";
    let mut comparer = Comparer::open(None).unwrap();
    for line in [
        "[app         ] Synchronizing system time...".to_owned(),
        "[app           ] Game already initialized, skipping.".into(),
        "[app         ] [10:00:00 DEBUG SMAPI] Loading mods...".into(),
        format!("[app         ] \x1b[97m[10:00:01 INFO  JunimoServer] {listening}\x1b[0m"),
        format!("[JunimoServer] {listening}"),
        format!("[10:00:01 INFO  JunimoServer] {}", listening.replace("docs", "[name-12ab]")),
    ] {
        let entry = Entry::Log { service: Service::Server, line: line.clone() };
        let found = comparer.compare(&Seen::of([&entry]), None).await.unwrap().comparison;
        assert_eq!((found.changed.len(), found.compared.len()), (0, 1), "{line}");
    }
}
