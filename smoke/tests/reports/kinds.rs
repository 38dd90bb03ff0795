//! Faults of the reports' kinds in other words than the reports', and what the switches promise besides.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use fake_junimo::Service;
use serde_json::json;

use crate::support::{Rig, Via, each, sample};

#[test]
fn smoke_names_a_kind_from_symptoms_that_it_has_never_seen() {
    let Some(_) = e2e::tool("ssh") else { return };
    let cases = [
        (
            "error-flood",
            r"on rate=5 say:Farm animals: System.IndexOutOfRangeException: 4\n at Barn.Feed()",
            9,
            "fail error-loop: at Barn.Feed()",
        ),
        ("error-flood", "on every=1m say:Mailbox overflow", 300, "warn error-loop: every 60 s"),
        ("world-stuck", "ready-check id=MOVIE", 0, "fail world-progress: \"MOVIE\", 1 of 2 ready"),
        (
            "world-stuck",
            "night say:The moon is missing",
            0,
            "fail world-progress: The moon is missing",
        ),
        ("world-stuck", "festival date=summer-11", 0, "fail world-progress: the Luau"),
        ("world-stuck", "night since=0s", 100, "pass"),
        ("world-stuck", "night since=0s", 1900, "warn world-progress: ready_for_save"),
        ("world-stuck", "host-awake", 0, "warn world-progress: the host does not follow"),
        ("world-stuck", "menu name=LevelUpMenu", 0, "warn world-progress: LevelUpMenu"),
        ("boot-hang", "say:Overwrite the settings? [y/n]", 0, "fail boot: hung at a prompt"),
        ("boot-hang", "mods say:Licence key:", 0, "fail boot: hung at a prompt"),
        (
            "boot-hang",
            "mods say:mkdir: Permission denied",
            90,
            "fail boot: loading the mods: mkdir",
        ),
        ("boot-hang", "time-sync", 1000, "fail boot: stuck: setting the clock"),
        (
            "boot-crash",
            r"say:Unhandled exception. System.IO.IOException: Bad\n at Game.Run()",
            3,
            "fail container: it says: Unhandled exception",
        ),
        (
            "game-files",
            "missing asset=Maps/Town",
            0,
            "fail game-files: a file of the game is missing",
        ),
        ("missing-font", "ja-JP", 0, "warn game-files: in ja-JP"),
        ("game-files", "missing asset=Fonts/Korean", 0, "warn game-files: in Korean"),
        ("mod-error", "missing-library name=libgdiplus", 0, "warn mods: lacks libgdiplus"),
        ("mod-error", "skipped name=Tractor", 0, "warn mods: Tractor"),
        ("stale-invite", "on", 300, "fail lobbies: earlier run"),
    ];
    each(&cases, |(name, value, seconds, expected)| {
        let rig = Rig::start(sample());
        rig.stack.join("Alice").unwrap();
        rig.set(name, value);
        rig.wait(*seconds);
        rig.smoke(Via::Ssh).compare(expected).map_err(|it| format!("{name} {value}: {it}"))
    });
}

#[test]
fn faults_at_start_are_named_too() {
    let Some(_) = e2e::tool("ssh") else { return };
    let cases = [
        ("steam-lobby", "no-match", "fail lobbies: Steam no longer knows it"),
        ("steam-login", "rejected", "fail steam-login: rejects its password"),
        ("steam-login", "rate-limited", "fail steam-login: too many tries"),
        ("steam-guard", "unapproved", "fail steam-sidecar: waits for somebody to sign in"),
        ("steam-token", "3d", "warn steam-login: expires in 3 days"),
    ];
    each(&cases, |(name, value, expected)| {
        let rig = Rig::start(sample().set(name, value));
        rig.wait(40);
        rig.smoke(Via::Ssh).compare(expected).map_err(|it| format!("{name} {value}: {it}"))
    });
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: PathBuf| match std::fs::read(&path) {
        Ok(bytes) => BTreeMap::from([(path, bytes)]),
        Err(_) => files_in(&path),
    };
    paths.flat_map(read).collect()
}

#[test]
fn a_lost_save_is_named_and_the_one_on_disk_stays_whole() {
    let (state, record) = (tempfile::tempdir().unwrap(), tempfile::NamedTempFile::new().unwrap());
    let rig = Rig::start(sample().state_dir(state.path()).record(record.path()));
    let (on_disk, farm) = (files_in(state.path()), rig.stack.state_json()["farm"].clone());
    rig.smoke(Via::Http).are("pass");
    for (name, value, expected) in [
        ("lost-save", "new-farm", "fail same-farm: date has gone back"),
        ("lost-save", "swapped", "fail same-farm: another farm"),
        ("lost-save", "rolled-back days=2", "fail same-farm: date has gone back"),
        ("lost-farmhands", "2", "fail same-farm: the last good run: 2"),
        ("cabins-reverted", "on", "pass"),
    ] {
        rig.set(name, value);
        rig.smoke(Via::Http).are(expected);
        let day = rig.status()["day"].clone();
        rig.stack.join("Newcomer").unwrap();
        rig.wait(900);
        assert_ne!(rig.status()["day"], day, "no night came, and so no save");
        rig.set(name, "off");
        assert_eq!(rig.stack.state_json()["farm"], farm, "{name} {value}");
    }
    rig.set("save-pointer", "dangling");
    rig.smoke(Via::Http).are("pass");
    let (hash, text) = (rig.stack.hash(), std::fs::read(record.path()).unwrap());
    assert_eq!(Some(farm::record::replay(&text[..], false).unwrap().hash), hash);
    rig.set("mod-version", "1.0.0");
    assert_eq!(rig.stack.state_json()["farm"], farm, "a restart under a dangling pointer");
    assert!(files_in(state.path()) == on_disk);
}

#[test]
fn a_stuck_new_game_times_out_and_the_day_goes_on_afterwards() {
    let rig = Rig::start(sample());
    rig.set("world-stuck", "new-game");
    let answer = rig.server("POST /newgame");
    assert!(answer.status == 504 && answer.waited >= Duration::from_secs(120), "{answer:?}");
    assert_eq!(rig.server("GET /health").json()["status"], "ok");
    rig.set("world-stuck", "clock-error");
    rig.stack.join("Alice").unwrap();
    rig.wait(70);
    assert_eq!(rig.status()["timeOfDay"], 600);
    rig.set("world-stuck", "off");
    rig.wait(70);
    assert_eq!((&rig.status()["day"], &rig.status()["timeOfDay"]), (&3.into(), &740.into()));
}

#[test]
fn a_flood_keeps_its_rate_and_survives_a_year_long_jump() {
    let rig = Rig::start(sample());
    let count =
        || rig.stack.log(Service::Server).iter().filter(|it| it.ends_with("] Oops")).count();
    rig.set("error-flood", "on rate=10 say:Oops");
    rig.wait(4);
    assert_eq!(count(), 50);
    rig.wait(365 * 24 * 3600);
    let printed = count();
    assert!(printed > 50);
    rig.set("error-flood", "off");
    rig.wait(5);
    assert_eq!(count(), printed);
}

#[test]
fn a_dead_lobby_or_an_old_code_lets_no_client_in() {
    let gets_in = |name, value| {
        let rig = Rig::start(sample());
        rig.set(name, value);
        rig.client("POST /navigate", json!({ "target": "coop" }));
        rig.client("POST /coop/invite-code/open", json!({}));
        rig.client(
            "POST /coop/invite-code/submit",
            json!({ "inviteCode": rig.status()["gogInviteCode"] }),
        );
        !rig.offered().is_empty()
    };
    assert!(gets_in("stale-lobby", "steam"));
    assert!(!gets_in("stale-lobby", "galaxy"));
    assert!(!gets_in("stale-invite", "on"));
}

#[test]
fn a_slow_boot_ends_by_itself() {
    let Some(_) = e2e::tool("ssh") else { return };
    let rig = Rig::start(sample().set("slow-boot", "6m stage=smapi-install"));
    rig.wait(300);
    rig.smoke(Via::Ssh).are("warn boot: installing SMAPI from github.com for 5 min");
    let impatient =
        rig.smoke_with(Via::Ssh, |args| args.boot_limit = Some(Duration::from_secs(240)));
    impatient.are("fail boot: the boot is stuck");
    rig.wait(61);
    rig.smoke(Via::Ssh).are("pass");
}
