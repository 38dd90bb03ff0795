//! The game's files: what a fake writes, and how it loads.

use crate::stored::*;
use fake_junimo::{Farm, Service, Stack};
use junimo_save_file::{Source, read_info, read_save};
use serde_json::json;
use std::{fs, time::Duration};

const RECOVERED: &str = "was corrupted; auto-recovered it from the backup.";

/// On spring 4, with spring 3 in `_old`.
fn sample_after_a_night(state: &State) -> Stack {
    let stack = state.builder().farm(Farm::Sample).start().unwrap();
    play_a_day(&stack, "Alice");
    stack
}

#[test]
fn a_night_writes_the_games_four_files() {
    let state = State::new();
    let stack = sample_after_a_night(&state);
    let (name, files) = (save_name(&stack), state.files());
    assert_eq!(files.keys().filter(|path| path.contains("/Saves/")).count(), 4);
    for (suffix, day) in [("", 4), ("_old", 3)] {
        let [save, info] = [&name, "SaveGameInfo"]
            .map(|it| state.text(&format!("saves/Saves/{name}/{it}{suffix}")));
        for text in [&save, &info] {
            assert!(text.starts_with("\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?><"));
            assert!(!text.contains('\n'));
        }
        let (save, info) =
            (read_save(save.as_bytes()).unwrap(), read_info(info.as_bytes()).unwrap());
        assert_eq!((save.date.day, info.date.unwrap().day, &*info.host.name), (day, day, "Server"));
        assert_eq!(format!("{}_{}", save.farm_name, save.id), name);
        assert_eq!(save.farmhands.iter().map(|it| it.id).collect::<Vec<_>>(), ids(&stack));
        let homes = save.farmhands.iter().map(|it| (&it.home, Some(it.id)));
        assert!(homes.eq(save.cabins.iter().map(|cabin| (&cabin.name, cabin.owner))));
    }
}

#[test]
fn an_edit_of_the_games_elements_is_what_loads() {
    let state = State::new();
    let stack = sample_after_a_night(&state);
    let path = main_file(&stack);
    let edited = (state.text(&path).replace("<name>Alice<", "<name>Al &amp; Ice<"))
        .replace("<dayOfMonth>4<", "<dayOfMonth>20<")
        .replace("<whichFarm>0<", "<whichFarm>6<")
        .replace("<money>500<", "<money>123456<")
        .replace("><", ">\r\n  <");
    let admins = |stack: &Stack| farm(stack)["farmhands"][0]["admin"].clone();
    crate::ask(&stack, stack.server_url(), "POST /roles/admin?name=Alice", "");
    play_a_day(&stack, "Alice");
    let with_admin = state.text(&path);
    state.put(&path, with_admin.replace("<name>Alice<", "<name>Alicia<"));
    post(&stack, "/reload");
    assert_eq!((&*characters(&stack)[0], admins(&stack)), ("Alicia", json!(true)));

    state.put(&path, edited);
    restart(&stack);
    assert_eq!([&farm(&stack)["date"], &farm(&stack)["map"]], ["spring 20, year 1", "Beach"]);
    play_a_day(&stack, "Al & Ice");
    let save = read_save(state.text(&path).as_bytes()).unwrap();
    assert_eq!((save.date.day, save.money, &*save.farmhands[0].name), (21, 123_456, "Al & Ice"));
}

#[test]
fn a_name_that_xml_cannot_hold_survives() {
    let stack = Stack::builder().manual_clock().start().unwrap();
    for name in ["<a> & \"b\"\u{1}\r\n\u{ffff} ".to_owned(), "é".repeat(3000)] {
        let body = json!({ "farmName": name }).to_string();
        crate::ask(&stack, stack.server_url(), "POST /newgame", &body);
        restart(&stack);
        assert_eq!(farm(&stack)["name"], name);
    }
}

#[test]
fn a_damaged_save_falls_back_to_the_night_before() {
    for harm in ["cut", "zero-filled", "missing"] {
        let state = State::new();
        let stack = sample_after_a_night(&state);
        let (name, path) = (save_name(&stack), main_file(&stack));
        let whole = state.text(&path);
        stack.set("save-file", harm).unwrap();
        let left = fs::read(state.path(&path)).ok();
        let expected =
            [("cut", Some(whole.len() / 2)), ("zero-filled", Some(whole.len())), ("missing", None)];
        assert!(expected.contains(&(harm, left.as_ref().map(Vec::len))));
        assert!(left.is_none_or(|left| read_save(&left[..]).is_err()));
        assert!(stack.console(&format!("saves info {name}")).is_err());

        restart(&stack);
        assert_eq!(farm(&stack)["date"], "spring 3, year 1");
        assert!(logged(&stack, &format!("WARN  game] Save file {name} {RECOVERED}")));
        // A run that ended with the switch on is mended by the next.
        drop(stack);
        assert_eq!(farm(&state.up())["date"], "spring 4, year 1");
        assert_eq!(state.text(&path), whole);
    }
}

#[test]
fn the_damage_follows_the_nights_until_it_is_turned_off() {
    let state = State::new();
    let stack = state.builder().set("save-file", "cut").start().unwrap();
    let day = |suffix| {
        read_save(state.text(&(main_file(&stack) + suffix)).as_bytes()).ok().map(|it| it.date.day)
    };
    assert_eq!(day(""), None);
    play_a_day(&stack, "Ann");
    assert_eq!((day(""), day("_old")), (None, Some(1)));
    stack.set("save-file", "whole").unwrap();
    assert_eq!((day(""), day("_old")), (Some(2), Some(1)));
}

#[test]
fn the_temporary_file_is_the_last_fallback_and_a_night_keeps_what_was_damaged() {
    let state = State::new();
    let path = main_file(&sample_after_a_night(&state));
    state.put(&format!("{path}_STARDEWVALLEYSAVETMP"), state.text(&path));
    state.put(&path, "<SaveGame><pla");
    state.put(&format!("{path}_old"), "");
    let stack = state.up();
    assert!(logged(&stack, RECOVERED));
    play_a_day(&stack, "Alice");
    assert_eq!(read_save(state.text(&path).as_bytes()).unwrap().date.day, 5);
    assert!(state.keeps("<SaveGame><pla"));
}

#[test]
fn without_a_whole_file_no_farm_loads_and_none_is_made() {
    let state = State::new();
    let stack = sample_after_a_night(&state);
    stack.set("save-file", "zero-filled files=all").unwrap();
    restart(&stack);
    assert_eq!(crate::get(&stack, "/status").json()["isOnline"], false);
    assert!(logged(&stack, "Loading Save: ") && !logged(&stack, RECOVERED));
    assert_eq!(fs::read_dir(state.path("saves/Saves")).unwrap().count(), 1);
    stack.set("save-file", "whole").unwrap();
    post(&stack, "/reload");
    assert_eq!(farm(&stack)["date"], "spring 4, year 1");
}

#[test]
fn an_unwritable_volume_keeps_the_last_save() {
    let state = State::new();
    let stack = sample_after_a_night(&state);
    stack.set("save-file", "unwritable").unwrap();
    let stored = state.files();
    play_a_day(&stack, "Alice");
    assert!(logged(&stack, "Read-only file system"));
    restart(&stack);
    assert_eq!((&farm(&stack)["date"], state.files()), (&json!("spring 4, year 1"), stored));
    stack.reset().unwrap();
    play_a_day(&stack, "Alice");
    assert!(!logged(&stack, "Read-only file system"));
}

#[test]
fn a_launch_zips_the_saves_once_a_day_and_prunes_only_its_own_zips() {
    let (state, folder) = (State::new(), "/data/game/save-backups");
    let stack = sample_after_a_night(&state);
    let files = stack.fakes().deployment().container(Service::Server).unwrap().files.clone();
    assert_eq!(files.list(folder), [""; 0]);
    restart(&stack);
    play_a_day(&stack, "Alice");
    restart(&stack);
    let [name] = &files.list(folder)[..] else { panic!("{:?}", files.list(folder)) };
    assert_eq!(&name[10..], " - SMAPI 4.5.2 with Stardew Valley 1.6.15.zip");
    state.put("copy.zip", files.read(&format!("{folder}/{name}")).unwrap());
    let [save] = &Source::open(&state.path("copy.zip")).unwrap().check().unwrap()[..] else {
        panic!()
    };
    assert!(save.is_whole() && save.old.is_ok() && save.info.is_ok());
    assert_eq!((&save.found.name, save.main.as_ref().unwrap().date.day), (&save_name(&stack), 4));

    files.write(&format!("{folder}/2001-01-01 - mine.zip"), "PK").unwrap();
    for _ in 0..11 {
        stack.advance(Duration::from_secs(24 * 3600)).unwrap();
        restart(&stack);
    }
    let kept = files.list(folder);
    assert_eq!((kept.len(), &*kept[0], kept.contains(name)), (11, "2001-01-01 - mine.zip", false));
}

const OLD_NAME: &str = "Junimo_11116517241604665558";

#[test]
fn a_save_of_format_1_opens_whole_and_is_kept() {
    let old = include_str!("format1/played.json");
    let (state, path) =
        (State::holding(OLD_NAME, old), format!("saves/Saves/{OLD_NAME}/{OLD_NAME}"));
    drop(state.up());
    assert_eq!(state.text(&format!("{path}.format1.json")), old);
    assert_eq!(read_save(state.text(&path).as_bytes()).unwrap().date.day, 4);
    let migrated = Farm::File(state.path(&path)).read(None).unwrap();
    assert_eq!(migrated, farm::Start::Save(farm::save::decode(old).unwrap().into()));
}

#[test]
fn farmhands_of_format_1_who_share_an_id_get_their_own() {
    let state = State::holding(OLD_NAME, include_str!("format1/repeated-id.json"));
    let stack = state.up();
    play_a_day(&stack, "Dot");
    restart(&stack);
    assert_eq!(characters(&stack), ["Ann", "Ben", "Cid", "Dot"]);
    let save = read_save(state.text(&main_file(&stack)).as_bytes()).unwrap();
    let owners: std::collections::BTreeSet<_> = save.cabins.iter().map(|it| it.owner).collect();
    assert_eq!((owners.len(), save.farmhands.len()), (5, 5));
}

#[test]
fn a_damaged_or_newer_save_of_the_fakes_own_format_stops_the_start_and_stays() {
    let old = include_str!("format1/played.json");
    let state = State::new();
    let xml = state.text(&main_file(&state.up()));
    for (bad, cause) in [
        (old[..old.len() / 2].to_owned(), "cut short"),
        (old.replacen('1', "99", 1), ":2: format 99 is newer"),
        (xml.replace("fake-junimo:", "fake-junimo:AAAA"), "<CustomData>"),
    ] {
        let state = State::holding(OLD_NAME, &bad);
        let error = state.builder().start().err().unwrap().to_string();
        assert!(error.contains(OLD_NAME) && error.contains(cause), "{error}");
        assert_eq!(state.text(&format!("saves/Saves/{OLD_NAME}/{OLD_NAME}")), bad);
    }
}
