//! `active-save` on facts and log lines that no fake made. The lines are those of the game's and
//! the mod's source.

use junimo_save_file::{Season, Slot};

use super::*;

const LOADED: &str = "[10:00:00 INFO  JunimoServer] Loading Save: Junimo_7";
const MADE: &str = "[10:00:00 INFO  JunimoServer] Save set to load: Junimo_7";
const SAVED: &str = "[10:20:00 TRACE game] SaveGame.Save() completed without exceptions.";
const RECOVERED: &str =
    "[10:00:00 WARN  game] Save file Junimo_7 was corrupted; auto-recovered it from the backup.";
const FAILED: [&str; 2] = [
    "[10:20:00 ERROR game] saveTask failed with an exception",
    "System.IO.IOException: No space left on device",
];

/// The facts are of 11:00.
fn file(written: &str) -> SaveFile {
    SaveFile { bytes: 9000, written: format!("2027-01-01T{written}:00Z").parse().ok() }
}

fn farm(day: u32) -> SavedFarm {
    let date = junimo_save_file::Date { year: 1, season: Season::Spring, day };
    SavedFarm { id: 7, name: "Junimo".into(), date, farmhands: Vec::new() }
}

/// A farm on spring 3 whose save is in order, until it is changed.
fn hosted(log: &[&str], world: Value, change: impl FnOnce(&mut Deployment)) -> Facts {
    let mut facts = over_docker(log, |it| {
        it.files.insert(SAVE_POINTER, Ok(r#"{"SaveNameToLoad": "Junimo_7"}"#.into()));
        it.saves.active = Some(Ok(file("10:20")));
        it.saves.content = Some(Content::Whole(farm(3)));
        it.saves.has_folder = true;
        change(it);
    });
    facts.exchanges[0] = status(world);
    facts
}

fn cut(it: &mut Deployment) {
    it.saves.content = Some(Content::Damaged("is cut short after 100 bytes".into()));
}

fn gone(it: &mut Deployment) {
    it.saves.active = Some(Err(Failure::new(FailureKind::NotFound, "no such file")));
    (it.saves.content, it.saves.has_folder) = (Some(Content::Missing), false);
}

fn pointer(text: Result<&str, FailureKind>) -> impl FnOnce(&mut Deployment) {
    move |it| {
        let text = text.map(str::to_owned).map_err(|kind| Failure::new(kind, "no"));
        it.files.insert(SAVE_POINTER, text);
        it.saves = Saves::default();
    }
}

#[track_caller]
fn assert_is(facts: &Facts, status: Status, words: &str) -> Verdict {
    let verdict = verdict(facts, "active-save");
    assert!(verdict.status == status && verdict.message.contains(words), "{verdict:?}");
    verdict
}

/// The advice starts with the farm in memory, and has a restart wait.
#[track_caller]
fn assert_at_risk(facts: &Facts, words: &str) {
    let verdict = assert_is(facts, Status::Fail, words);
    assert!(verdict.fix.reveal().starts_with("Keep the server running"), "{verdict:?}");
    assert!(verdict.fix.contains("smoke backup") && verdict.restart == Some(Restart::LosesData));
}

#[test]
fn a_whole_save_passes_by_day_and_through_a_night() {
    let summary = json!({"day": 4, "dayTransitionComplete": false});
    for world in [json!({}), json!({"day": 2, "timeOfDay": 2200}), summary] {
        assert_is(&hosted(&[LOADED, SAVED], world, |_| ()), Status::Pass, "spring 3, year 1");
    }
}

#[test]
fn a_pointer_that_leads_nowhere_fails_only_where_it_is_known_to() {
    let with = |text| hosted(&[LOADED], json!({}), pointer(text));
    assert_at_risk(&with(Err(FailureKind::NotFound)), "gone");
    assert_at_risk(&with(Ok(r#"{"SaveNameToLoad": null}"#)), "cleared");
    assert_at_risk(&with(Ok(r#"{"SaveNameTo"#)), "damaged");
    assert_is(&with(Err(FailureKind::TimedOut)), Status::Skip, "could not be read");

    let mut unusual = with(Err(FailureKind::NotFound));
    unusual.deployment.as_mut().unwrap().layout.is_guessed = true;
    assert_is(&unusual, Status::Skip, "not known where");
    let first_boot = hosted(&[], json!({"isOnline": false}), pointer(Err(FailureKind::NotFound)));
    assert_is(&first_boot, Status::Skip, "no farm is loaded");
}

#[test]
fn another_farm_is_told_by_the_log_or_by_its_name() {
    assert_at_risk(&hosted(&[], json!({"farmName": "Hill"}), |_| ()), "another farm");
    let twin =
        hosted(&[&LOADED.replace("_7", "_8")], json!({}), |it| it.saves.has_other_loaded = true);
    assert_at_risk(&twin, "another farm");
}

#[test]
fn an_import_does_not_count_as_loaded_and_a_new_game_does() {
    let set = "[10:30:00 INFO  JunimoServer] Save set to load: Hill_9";
    let imported =
        "[10:30:00 INFO  JunimoServer] Imported 'Hill_9' as-is. Restart the server to load it.";
    let cleared = "[10:30:00 INFO  JunimoServer] Save set to load: ";
    for (log, name) in [
        (&[LOADED, set, imported, imported][..], "Junimo_7"),
        (&[LOADED, cleared], "Junimo_7"),
        (&[LOADED, set], "Hill_9"),
    ] {
        let server = over_docker(log, |_| ()).deployment.unwrap().server;
        assert_eq!(SaveLog::of(&server).name, Some(name));
    }
}

#[test]
fn a_damaged_save_fails_whatever_would_load_instead() {
    assert_at_risk(&hosted(&[LOADED], json!({}), cut), "no start can load");
    let with_old = hosted(&[LOADED], json!({}), |it| {
        cut(it);
        it.saves.fallback = Some((Slot::Old, Content::Whole(farm(2))));
    });
    assert_at_risk(&with_old, "_old file, of spring 2");

    let at_the_title = hosted(&[LOADED], json!({"isOnline": false}), cut);
    assert_fails_first(&at_the_title, "active-save", "cut short");
    assert!(verdict(&at_the_title, "active-save").fix.contains("restore"));
}

#[test]
fn a_save_in_progress_is_not_a_damaged_one() {
    let renaming = |written| {
        hosted(&[LOADED], json!({}), |it| {
            gone(it);
            it.saves.temporary = Some(file(written));
        })
    };
    assert_is(&renaming("11:00"), Status::Skip, "under way");
    assert_at_risk(&renaming("10:30"), "does not exist");
    let night = hosted(&[LOADED], json!({"dayTransitionComplete": false}), cut);
    assert_is(&night, Status::Skip, "under way");
    let growing = hosted(&[LOADED], json!({}), |it| {
        cut(it);
        it.saves.is_changing = true;
    });
    assert_is(&growing, Status::Skip, "under way");
}

#[test]
fn a_new_farms_first_day_is_not_a_lost_save() {
    let first_day = || json!({"day": 1});
    assert_is(&hosted(&[MADE], first_day(), gone), Status::Skip, "is new");
    assert_at_risk(&hosted(&[MADE], json!({"day": 2}), gone), "new farm");
    assert_at_risk(&hosted(&[LOADED], first_day(), gone), "new farm");
    let mut played = hosted(&[MADE, SAVED], first_day(), gone);
    answer(&mut played, "/farmhands", json!({"farmhands": [{"id": 1, "isCustomized": true}]}));
    assert_at_risk(&played, "new farm");
}

#[test]
fn a_save_that_stays_behind_the_days_fails() {
    let behind = "from spring 4, year 1 to spring 3, year 1";
    assert_at_risk(&hosted(&[LOADED], json!({"day": 4}), |_| ()), behind);
    let two_nights = json!({"day": 5, "dayTransitionComplete": false});
    assert_at_risk(&hosted(&[LOADED], two_nights, |_| ()), "stopped following");

    let just_written =
        |log| hosted(log, json!({"day": 4}), |it| it.saves.active = Some(Ok(file("11:00"))));
    assert_at_risk(&just_written(&[LOADED, SAVED]), behind);
    assert_is(&just_written(&[MADE, SAVED]), Status::Skip, "no night is known");
    assert_is(&hosted(&[LOADED], json!({"day": 1}), |_| ()), Status::Warn, "only at spring 1");
}

#[test]
fn a_failed_write_fails_until_one_succeeds() {
    let denied = [
        "[10:20:00 ERROR game] An error occurred in the base update loop: UnauthorizedAccessException: \
         Access to the path '/config/Saves/Junimo_7/Junimo_7_STARDEWVALLEYSAVETMP' is denied.",
    ];
    for lines in [&FAILED[..], &denied] {
        assert_at_risk(&hosted(&[&[LOADED], lines].concat(), json!({}), |_| ()), "failed to write");
        assert_is(&hosted(&[lines, &[SAVED]].concat(), json!({}), |_| ()), Status::Pass, "whole");
    }
    let left_over =
        |written| hosted(&[LOADED], json!({}), |it| it.saves.temporary = Some(file(written)));
    assert_at_risk(&left_over("10:40"), "failed to write");
    assert_is(&left_over("09:00"), Status::Pass, "whole");
}

#[test]
fn a_recovery_fails_until_the_game_has_saved_again() {
    assert_is(&hosted(&[LOADED, RECOVERED], json!({}), |_| ()), Status::Fail, "recovered");
    assert_is(&hosted(&[LOADED, RECOVERED, SAVED], json!({}), |_| ()), Status::Warn, "recovered");
}

#[test]
fn a_read_only_mount_fails() {
    let facts = hosted(&[LOADED], json!({}), |it| it.server.mounts[0].is_writable = false);
    assert_fails_first(&facts, "saves-volume", "read-only");
}
