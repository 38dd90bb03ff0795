//! Saves that no fake wrote: they are hosted, and only read.

use crate::stored::*;
use fake_junimo::{Farm, Stack};
use std::io::Write;

const NAME: &str = "HillDale_42";
const MAIN: &str = "saves/Saves/HillDale_42/HillDale_42";

#[track_caller]
fn assert_is_the_real_farm(stack: &Stack, day: u32) {
    let farm = farm(stack);
    let shown = [&farm["name"], &farm["save"], &farm["map"], &farm["date"]];
    assert_eq!(shown, ["Hill & Dale", NAME, "Forest", &format!("fall {day}, year 3")]);
    assert_eq!((&*characters(stack)[0], ids(stack)[0]), ("Jo", 8));
}

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(content.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn hosting(source: &State, within: &str) -> Result<Stack, String> {
    let builder = Stack::builder().manual_clock().farm(Farm::File(source.path(within)));
    builder.start().map_err(|error| error.to_string())
}

#[test]
fn a_farm_is_taken_from_a_save_its_folder_or_a_backup() {
    let source = State::holding(NAME, REAL_SAVE);
    let other = REAL_SAVE.replace(">42<", ">1<");
    let two = [("HillDale_1/HillDale_1", &*other), ("HillDale_42/HillDale_42", REAL_SAVE)];
    let pointer = source.text(POINTER);
    source.put("saves/Saves/HillDale_1/HillDale_1", &other);
    source.put("saves/Saves/A copy/HillDale_42", REAL_SAVE.replace("Month>9<", "Month>2<"));
    source.put("renamed.xml", REAL_SAVE);
    let mut windows = zip(&[("H#_42/H#_42", REAL_SAVE)]);
    while let Some(at) = windows.windows(5).position(|name| name == b"H#_42") {
        windows[at + 1] = 0x81;
    }
    source.put("code-page.zip", windows);
    source.put("one.zip", zip(&two[1..]));
    source.put("two.zip", zip(&two));
    source.put("all.zip", zip(&[two[0], two[1], ("data/junimohost.gameloader.json", &pointer)]));
    source.put("cut/HillDale_42", &REAL_SAVE[..300]);
    source.put("cut/HillDale_42_old", REAL_SAVE);
    let before = source.files();
    let folders = ["saves/Saves/HillDale_42", "saves/Saves", "saves", "", "cut"];
    let files = [
        MAIN,
        "renamed.xml",
        "cut/HillDale_42_old",
        "one.zip",
        "all.zip",
        "two.zip/HillDale_42",
        "code-page.zip",
    ];
    for within in folders.into_iter().chain(files) {
        let stack = hosting(&source, within).unwrap();
        assert_is_the_real_farm(&stack, 9);
        play_a_day(&stack, "Jo");
        restart(&stack);
        assert_is_the_real_farm(&stack, 10);
    }
    assert_eq!(source.files(), before);
    let error = hosting(&source, "two.zip").err().unwrap();
    assert!(error.contains(r#""HillDale_1", "HillDale_42"; name one"#), "{error}");
}

#[test]
fn what_is_no_whole_save_is_refused_with_the_cause() {
    let source = State::new();
    for (name, content, cause) in [
        ("Hill_1", REAL_SAVE.as_bytes()[..300].to_vec(), "cut short"),
        ("Hill_2", Vec::new(), "is empty"),
        ("page.html", b"<html></html>".to_vec(), "XML of another kind"),
        ("saves.tar.gz", b"\x1f\x8b\x08\0".to_vec(), "packed with gzip, so unpack it"),
        ("saves.7z", b"7z\xbc\xaf\x27\x1c".to_vec(), "packed with 7-Zip"),
        ("saves.tar", [&b"Saves/"[..], &[0; 251], b"ustar"].concat(), "packed with tar"),
        ("cut.zip", zip(&[("Hill_1", REAL_SAVE)])[..99].to_vec(), "at its end is cut off"),
        ("notes.zip", zip(&[("notes.txt", "")]), "holds no save"),
        ("evil.zip", zip(&[("../Hill_1/Hill_1", REAL_SAVE)]), "leaves the zip"),
    ] {
        source.put(name, content);
        let error = hosting(&source, name).err().unwrap();
        assert!(error.contains(name) && error.contains(cause), "{error}");
    }
}

#[test]
fn a_real_save_in_the_saves_folder_is_played_on_and_never_changed() {
    let state = State::holding(NAME, REAL_SAVE);
    let stack = state.up();
    assert_is_the_real_farm(&stack, 9);
    stack.set("save-file", "cut").unwrap();
    stack.set("save-file", "whole").unwrap();
    play_a_day(&stack, "Jo");
    stack.set("save-file", "cut").unwrap();
    restart(&stack);
    assert_is_the_real_farm(&stack, 9);
    stack.set("save-file", "whole").unwrap();
    restart(&stack);
    play_a_day(&stack, "Ann");
    drop(stack);
    let stack = state.up();
    assert_is_the_real_farm(&stack, 11);
    let files = state.files();
    assert_eq!(
        files.keys().filter(|path| path.starts_with("saves/Saves/")).collect::<Vec<_>>(),
        [MAIN]
    );
    assert_eq!(state.text(MAIN), REAL_SAVE);

    state.put(MAIN, REAL_SAVE.replace("<dayOfMonth>9<", "<dayOfMonth>2<"));
    post(&stack, "/reload");
    assert_is_the_real_farm(&stack, 2);
    let pointer = state.text(POINTER);
    post(&stack, "/newgame");
    assert!(state.keeps(pointer));
}

#[test]
fn a_real_save_copied_over_the_running_farm_outlives_the_night() {
    let state = State::new();
    let stack = state.up();
    state.put(&main_file(&stack), REAL_SAVE);
    play_a_day(&stack, "Ann");
    assert_eq!(state.text(&main_file(&stack)), REAL_SAVE);
}

#[test]
fn the_console_describes_and_imports_a_real_save_that_was_just_copied_in() {
    let state = State::new();
    let stack = state.up();
    state.put(MAIN, REAL_SAVE);
    state.put("saves/Saves/Cut_1/Cut_1", &REAL_SAVE[..300]);
    state.put("saves/Saves/steam_autocloud.vdf", "");
    let info = stack.console(&format!("saves info {NAME}")).unwrap().join("\n");
    assert!(info.contains("Hill & Dale") && info.contains("Forest (2)"), "{info}");
    let list = stack.console("saves").unwrap().join("\n");
    assert!(list.contains("Cut_1") && !list.contains("vdf"), "{list}");
    assert!(stack.console("saves import Cut_1").is_err());
    assert!(logged(&stack, "could not be parsed: the file is cut short after 300 bytes"));

    state.put("saves/Saves/Old_1/Old_1_old", REAL_SAVE);
    assert!(stack.console("saves import Old_1").is_err());
    assert!(logged(&stack, "Save 'Old_1' has no primary save file"));

    stack.console(&format!("saves import {NAME} --swap-host-to 76561198000000007")).unwrap();
    restart(&stack);
    assert_is_the_real_farm(&stack, 9);
    assert_eq!(characters(&stack), ["Jo", "Mo"]);
    assert_eq!(state.text(MAIN), REAL_SAVE);
}

#[test]
fn in_a_save_of_1_5_the_console_sees_only_buildings_of_the_type_cabin() {
    let state = State::new();
    let stack = state.up();
    let info = |save: &str| {
        state.put(MAIN, save);
        stack.console(&format!("saves info {NAME}")).unwrap().join("\n")
    };
    let said = info(REAL_SAVE);
    assert!(said.ends_with("Cabins:     0"), "{said}");
    let said = info(&REAL_SAVE.replace("Log Cabin", "Cabin"));
    assert!(said.contains("Cabins:     2") && said.ends_with("Players:    Jo"), "{said}");

    stack.console(&format!("saves import {NAME} --reload")).unwrap();
    play_a_day(&stack, "Jo");
    let said = stack.console(&format!("saves info {NAME}")).unwrap().join("\n");
    assert!(!said.contains("Players") && !said.ends_with("Cabins:     0"), "{said}");
}
