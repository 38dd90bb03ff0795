//! Nothing that a user does to a stack loses what is stored, or repeats an id.

use crate::stored::*;
use fake_junimo::{Farm, Stack};
use proptest::{prelude::*, sample::select, test_runner::RngSeed};
use std::collections::{BTreeMap, BTreeSet};

const SETTINGS: &str = "settings/server-settings.json";

#[test]
fn a_new_game_in_a_later_run_leaves_the_stored_farm() {
    let state = State::new();
    let stack = state.up();
    play_a_day(&stack, "Ann");
    let (first, stored) = (main_file(&stack), state.text(&main_file(&stack)));
    drop(stack);
    let stack = state.up();
    post(&stack, "/newgame");
    assert_ne!(main_file(&stack), first);
    assert_eq!(state.text(&first), stored);
}

#[test]
fn a_pinned_seed_gives_each_new_game_its_own_folder() {
    let state = State::new();
    state.put("settings/.fake-junimo", "");
    state.put(SETTINGS, r#"{"Game":{"RandomSeed":5}}"#);
    state.put("saves/.fake-junimo", "");
    state.put("saves/Saves/Junimo_6/Junimo_6", "damaged, and somebody's all the same");
    let stack = state.up();
    assert_eq!(save_name(&stack), "Junimo_5");
    stack.console("settings newgame --confirm").unwrap();
    restart(&stack);
    assert_eq!(save_name(&stack), "Junimo_7");
}

#[test]
fn restarts_repeat_no_id_whether_or_not_the_day_was_saved() {
    let stack = Stack::builder().manual_clock().start().unwrap();
    for name in ["Ann", "Ben", "Cid", "Dot"] {
        play_a_day(&stack, name);
        restart(&stack);
    }
    assert_eq!(characters(&stack), ["Ann", "Ben", "Cid", "Dot"]);
    let mut seen = BTreeSet::from_iter(ids(&stack));
    assert_eq!(seen.len(), 5);
    for _ in 0..3 {
        stack.join("Eve").unwrap();
        stack.join("Fay").unwrap();
        assert!(ids(&stack)[5..].iter().all(|id| seen.insert(*id)));
        restart(&stack);
    }
}

#[test]
fn a_reset_leaves_the_folder_and_a_later_night_sets_the_farm_aside() {
    let state = State::new();
    let stack = state.up();
    let at_up = stack.hash();
    play_a_day(&stack, "Ann");
    let with_ann = main_file(&stack);
    post(&stack, "/newgame");
    let stored = state.files();
    stack.reset().unwrap();
    assert_eq!((stack.hash(), state.files()), (at_up, stored.clone()));

    play_a_day(&stack, "Ben");
    for (path, content) in stored.iter().filter(|(path, _)| path.contains("/Saves/")) {
        assert!(state.keeps(content), "{path}");
    }
    drop(stack);
    assert_eq!(characters(&state.up()), ["Ben"]);
    let aside = state.path(&with_ann.replacen("saves/", "saves/set-aside/1/", 1));
    assert_eq!(characters(&Stack::builder().farm(Farm::File(aside)).start().unwrap()), ["Ann"]);
}

#[test]
fn a_refused_start_changes_nothing_and_other_settings_set_the_stored_ones_aside() {
    let (state, other) = (State::new(), State::new());
    drop(state.up());
    let (stored, settings) = (state.files(), state.text(SETTINGS));
    other.put("other.json", r#"{"Server":{"MaxPlayers":3}}"#);
    let with_other = || state.builder().settings(other.path("other.json"));
    for refused in [
        with_other().set("nosuch", "1"),
        with_other().env("ALLOW_INSECURE_SETUP", ""),
        with_other().record(other.path("other.json")),
    ] {
        assert!(refused.start().is_err());
        assert_eq!(state.files(), stored);
    }
    for _ in 0..2 {
        assert_eq!(farm(&with_other().start().unwrap())["max_players"], 3);
    }
    assert_eq!(state.text(SETTINGS), other.text("other.json"));
    assert_eq!(state.text("settings/set-aside/1/server-settings.json"), settings);
    assert!(!state.path("settings/set-aside/2").exists());
}

#[test]
fn settings_that_the_mod_cannot_read_are_set_aside() {
    let (state, broken) = (State::new(), r#"{"Game": {"FarmName": "Ours""#);
    state.put("settings/.fake-junimo", "");
    state.put(SETTINGS, broken);
    assert_eq!(farm(&state.up())["name"], "Junimo");
    assert_eq!(state.text("settings/set-aside/1/server-settings.json"), broken);
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Move {
    Newcomer,
    NewGame,
    NewGameAtRestart,
    Reload,
    Restart,
    Reset,
    NextRun,
    RefusedRun,
}

/// The names in each file that loads, wherever it lies.
fn stored_characters(state: &State) -> BTreeSet<String> {
    let files = state.files();
    let saves = files.iter().filter(|(path, _)| !path.ends_with("_old"));
    let saves = saves.filter_map(|(_, content)| junimo_save_file::read_save(&content[..]).ok());
    saves.flat_map(|save| save.farmhands).map(|farmhand| farmhand.name).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: std::env::var("PROPTEST_CASES").map_or(12, |cases| cases.parse().unwrap()),
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn whoever_has_slept_stays_stored_under_an_id_of_their_own(moves in {
        use Move::*;
        let all = [Newcomer, Newcomer, Newcomer, NewGame, NewGameAtRestart, Reload, Restart, Reset, NextRun, RefusedRun];
        prop::collection::vec(select(all.to_vec()), 4..12)
    }) {
        let state = State::new();
        let mut stack = state.up();
        let (mut slept, mut owners) = (BTreeSet::new(), BTreeMap::new());
        let mut owners_at_up = owners.clone();
        for (step, next) in moves.into_iter().enumerate() {
            match next {
                Move::Newcomer => {
                    let name = format!("Hand{step}");
                    play_a_day(&stack, &name);
                    let place = characters(&stack).iter().position(|known| *known == name).unwrap();
                    prop_assert_eq!(owners.insert(ids(&stack)[place], name.clone()), None);
                    slept.insert(name);
                }
                Move::NewGame => post(&stack, "/newgame"),
                Move::NewGameAtRestart => {
                    stack.console("settings newgame --confirm").unwrap();
                    restart(&stack);
                }
                Move::Reload => post(&stack, "/reload"),
                Move::Restart => restart(&stack),
                // It returns to the start, and so to the ids that were free then.
                Move::Reset => {
                    stack.reset().unwrap();
                    owners = owners_at_up.clone();
                }
                Move::NextRun | Move::RefusedRun => {
                    drop(stack);
                    if next == Move::RefusedRun {
                        let stored = state.files();
                        prop_assert!(state.builder().env("ALLOW_INSECURE_SETUP", "").start().is_err());
                        prop_assert_eq!(state.files(), stored);
                    }
                    stack = state.up();
                    owners_at_up = owners.clone();
                }
            }
            prop_assert!(stored_characters(&state).is_superset(&slept), "after {next:?}");
            prop_assert_eq!(BTreeSet::from_iter(ids(&stack)).len(), ids(&stack).len());
        }
    }
}
