use serde_json::json;

use super::*;
use crate::reach::{Answer, Exchange, Service};

fn hosting(farm: &str) -> Facts {
    let status = json!({"isOnline": true, "isReady": true, "farmName": farm, "season": "fall", "day": 2, "year": 1});
    let exchanges =
        [("/status", status), ("/farmhands", json!({"farmhands": []}))].map(|(path, body)| {
            Exchange {
                service: Service::Server,
                method: "GET".into(),
                path: path.into(),
                started_ms: 0,
                elapsed_ms: 0,
                outcome: Ok(Answer { status: 200, headers: Vec::new(), body: body.to_string() }),
            }
        });
    Facts { exchanges: exchanges.into(), ..Facts::default() }
}

/// One run on a host with these deployments and farms. Gives what each is found to be, and what is gone.
fn run(state: &StateDir, engine: &str, deployments: &[(&str, &str)]) -> Vec<String> {
    let mut memory = Memory::of_host(state, engine.into(), Some("ssh://vps:22".into()));
    let names = deployments.iter().map(|(name, _)| name.to_string());
    let present = Present { deployments: names.collect(), ..Present::default() };
    let mut all: Vec<_> = deployments.iter().map(|(name, farm)| (*name, hosting(farm))).collect();
    memory.follow_renames(
        &all.iter().map(|(name, facts)| (*name, facts)).collect::<Vec<_>>(),
        &present,
    );
    let mut found = Vec::new();
    for (name, facts) in &mut all {
        (facts.farm, facts.baseline) = memory.recall(name, facts);
        let is = match &facts.baseline {
            Baseline::Known(old) if old.is_of(facts.farm.as_ref().unwrap()) => "same",
            Baseline::Known(_) => "other",
            _ => "new",
        };
        if is != "other" {
            memory.note(name, facts);
        }
        found.push(format!("{name} {is}"));
    }
    found.extend(memory.gone(&present).iter().map(|(name, _)| format!("{name} gone")));
    memory.store().unwrap();
    found
}

fn with_two_farms(test: impl Fn(&StateDir)) {
    let folder = tempfile::tempdir().unwrap();
    let state = StateDir::open(folder.path());
    assert_eq!(run(&state, "1", &[("a", "Hill"), ("b", "Vale")]), ["a new", "b new"]);
    test(&state);
}

#[test]
fn renamed_projects_keep_the_memory_of_their_farms() {
    with_two_farms(|state| {
        assert_eq!(run(state, "1", &[("c", "Vale"), ("d", "Hill")]), ["c same", "d same"]);
    });
}

#[test]
fn a_renamed_project_on_an_empty_volume_is_another_farm_until_it_is_named_back() {
    with_two_farms(|state| {
        for _ in 0..2 {
            assert_eq!(run(state, "1", &[("c", "Junimo"), ("b", "Vale")]), ["c other", "b same"]);
        }
        assert_eq!(run(state, "1", &[("a", "Hill"), ("b", "Vale")]), ["a same", "b same"]);
    });
}

#[test]
fn a_removed_deployment_stays_gone_and_a_further_one_is_new() {
    with_two_farms(|state| {
        for _ in 0..2 {
            assert_eq!(run(state, "1", &[("b", "Vale")]), ["b same", "a gone"]);
        }
        let three = [("a", "Hill"), ("b", "Vale"), ("c", "Moor")];
        assert_eq!(run(state, "1", &three), ["a same", "b same", "c new"]);
    });
}

#[test]
fn a_new_engine_at_the_same_address_is_the_same_host() {
    with_two_farms(|state| assert_eq!(run(state, "2", &[("a", "Junimo")]), ["a other", "b gone"]));
}
