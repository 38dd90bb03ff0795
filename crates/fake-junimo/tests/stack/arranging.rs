//! Choosing the farm, its date and the build, at the start and at a reset.

use crate::{ask, get, sample, stored::*};
use fake_junimo::{Builder, Error, Farm, Stack};
use serde_json::json;
use std::time::Duration;

const TWO_ONLINE: &str = "format = 1
name = 'Hollow'
farmhand = [{ name = 'Ann', online = true }, { name = 'Ben' }, { name = 'Cy', online = true, steam_id = 7 }]";

fn manual() -> Builder {
    Stack::builder().manual_clock()
}

fn file(folder: &State, text: &str) -> Farm {
    folder.put("farm", text);
    Farm::File(folder.path("farm"))
}

fn players(stack: &Stack) -> Vec<String> {
    stack.state().farm.unwrap().players
}

#[test]
fn a_files_players_are_online_until_a_restart_and_again_after_a_reset() {
    let folder = State::new();
    folder.put("settings", r#"{"Server":{"MaxPlayers":1}}"#);
    let builder = manual().farm(file(&folder, TWO_ONLINE)).settings(folder.path("settings"));
    let stack = builder.env("SERVER_PASSWORD", "turnip").start().unwrap();
    // Past the time that the lobby gives for a login.
    stack.advance(Duration::from_secs(420)).unwrap();
    let status = get(&stack, "/status").json();
    assert_eq!([&status["playerCount"], &status["timeOfDay"]], [2, 1600]);
    assert_eq!(get(&stack, "/auth").json()["authenticatedCount"], 2);
    restart(&stack);
    assert!(players(&stack).is_empty());
    stack.reset().unwrap();
    assert_eq!(players(&stack), ["Ann", "Cy"]);
}

#[test]
fn each_kind_of_farm_starts_on_the_date_and_a_reset_gives_the_same_farm() {
    let (toml, save, shared) = (State::new(), State::new(), manual().start().unwrap());
    let at_start = shared.hash();
    for (kind, date, shown) in [
        (Farm::New, "Fall 12, Year 2", "fall 12, year 2"),
        (Farm::Sample, "winter-28", "winter 28, year 1"),
        (file(&toml, TWO_ONLINE), "summer 1 7", "summer 1, year 7"),
        (file(&save, REAL_SAVE), "spring 5", "spring 5, year 3"),
    ] {
        let stack = manual().farm(kind.clone()).date(date).start().unwrap();
        shared.reset_to_date(kind, date).unwrap();
        assert_eq!(shared.hash(), stack.hash(), "{date}");
        for stack in [&stack, &shared] {
            restart(stack);
            assert_eq!(farm(stack)["date"], shown);
        }
    }
    shared.reset().unwrap();
    assert_eq!(shared.hash(), at_start);
}

#[test]
fn a_wrong_date_is_refused_with_its_cause() {
    for (date, cause) in [
        ("fall 29", "the day must be 1 to 28"),
        ("fall 1, year 0", "the year must be 1 to 9999"),
        ("2027-01-04", "it starts with spring"),
        ("fall", "a season, a day"),
    ] {
        let refusal = manual().date(date).start().unwrap_err();
        assert!(refusal.is_usage() && refusal.to_string().contains(cause), "{refusal}");
    }
}

#[test]
fn the_control_api_takes_a_farms_text_and_no_path_and_a_refusal_resets_nothing() {
    let (stack, folder) = (sample(), State::new());
    let reset = |body: serde_json::Value| {
        ask(&stack, stack.control_url(), "POST /reset", &body.to_string())
    };
    stack.join("Alice").unwrap();
    folder.put("farm", TWO_ONLINE);
    for (body, cause) in [
        (json!({"farm": folder.path("farm")}), "reads no path"),
        (json!({"farm": {"toml": "format = 1\nday = 29"}}), "line 2: `day`"),
        (json!({"farm": {"model": "{}"}}), "missing field `format`"),
        (json!({"farm": "new", "date": "soon"}), "not a date"),
    ] {
        let answer = reset(body);
        let error = answer.json()["error"].to_string();
        assert!(answer.status == 400 && error.contains(cause), "{error}");
    }
    assert!(matches!(stack.reset_to(file(&folder, "day = 1")), Err(Error::File { .. })));
    assert_eq!(players(&stack), ["Alice"]);

    let state = reset(json!({"farm": {"toml": TWO_ONLINE}})).json();
    assert_eq!(state["farm"]["players"], json!(["Ann", "Cy"]));
    assert_eq!(reset(json!({"date": "fall 2"})).json()["farm"]["date"], "fall 2, year 1");
    assert_eq!(characters(&stack)[0], "Alice");
}

#[test]
fn a_reset_to_another_farm_wins_over_the_stored_one_and_loses_nothing() {
    let state = State::new();
    play_a_day(&state.up(), "Ann");
    let stack = state.up();
    play_a_day(&stack, "Ben");
    let stored = state.files();
    stack.set("save-file", "unwritable").unwrap();
    stack.reset_to(Farm::Sample).unwrap();
    assert_eq!((&*characters(&stack)[0], state.files()), ("Alice", stored.clone()));

    stack.next_day().unwrap();
    for (path, content) in &stored {
        assert!(state.keeps(content), "{path}");
    }
    let of_the_sample = state.text(&main_file(&stack));
    stack.reset().unwrap();
    stack.next_day().unwrap();
    assert_eq!(characters(&stack), ["Ann"]);
    assert!(state.keeps(of_the_sample));

    stack.reset_to(Farm::Sample).unwrap();
    stack.next_day().unwrap();
    drop(stack);
    assert_eq!(farm(&state.up())["date"], "spring 4, year 1");
}

#[test]
fn a_build_is_named_by_its_images_tag() {
    let tag = "1.5.0-preview.140";
    let pinned = format!("localhost:5000/sdvd/server:{tag}@sha256:{}", "0".repeat(64));
    for name in [tag, &format!("sdvd/server:{tag}"), &pinned] {
        let stack = manual().build(name).start().unwrap();
        assert_eq!(stack.addresses().build, "1.5.0-preview.140_1.6.15");
        assert_eq!(get(&stack, "/status").json()["serverVersion"], tag);
    }
    for name in ["sdvd/server:latest", "sdvd/server", "1.5.0-preview.14"] {
        let refusal = manual().build(name).start().unwrap_err();
        assert!(refusal.is_usage() && refusal.to_string().contains(tag), "{refusal}");
    }

    let ours = State::new();
    ours.put("profiles/newer.toml", format!("format = 1\nbuild = '{tag}_1.6.16'\nsummary = ''"));
    let refusal = manual().observations(ours.path("")).build(tag).start().unwrap_err().to_string();
    assert!(refusal.contains("_1.6.15") && refusal.contains("_1.6.16; name one"), "{refusal}");
}
