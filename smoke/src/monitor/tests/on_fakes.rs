//! Real rounds against the fakes.

use std::sync::mpsc::RecvTimeoutError::Timeout;
use std::time::Duration;

use control::scenario::{Pace, Scenario, Shipped, shipped};

use super::rig::{Rig, Via, sample, statuses, watch};
use crate::notify::Status::{self, Fail, Ok, Unknown, Warn};

fn play(rig: &mut Rig, text: &str, step: u64) {
    let scenario: Scenario = text.parse().unwrap();
    let length = scenario.steps.last().unwrap().at.as_secs();
    let _playing = rig.stack.fakes().attach(|deployment| {
        tokio::spawn(async move { scenario.play(&deployment, Pace::Wait, |_| {}).await.unwrap() })
    });
    rig.rounds(length.div_ceil(step), step);
}

fn check(name: &str, step: u64, expected: Option<(Status, &str)>) {
    // A request's delay takes real time.
    let text = Shipped::named(name).unwrap().text.replace("800ms jitter=400ms", "1ms");
    let via = if name == "flaky-proxy" { Via::Http } else { Via::Ssh };
    let told = watch(sample(), via, |rig| {
        play(rig, &text, step);
        rig.rounds(5, 60);
        // Some causes count for an hour after their end, and that is no news.
        let count = rig.told.len();
        rig.rounds(1, 3600);
        rig.rounds(3, 60);
        assert_eq!(rig.told.len(), count, "{:#?}", rig.told);
    });
    let Some((status, words)) = expected else { return assert_eq!(told, []) };
    assert_eq!(statuses(&told), [status, Ok], "{told:#?}");
    assert!(told[0].text.contains(words), "{told:#?}");
}

macro_rules! scenarios {
    ($($name:ident: $step:literal, $expected:expr;)*) => {
        mod scenario {
            use super::*;
            $(#[test] fn $name() { check(&stringify!($name).replace('_', "-"), $step, $expected) })*

            #[test]
            fn none_is_left_out() {
                let names: Vec<_> = shipped().map(|it| it.name.replace('-', "_")).collect();
                assert_eq!(names, [$(stringify!($name)),*]);
            }
        }
    };
}

// The seconds between two rounds, and the one alert.
scenarios! {
    audio_error_flood: 6, Some((Fail, "floods"));
    crash_then_prompt: 10, Some((Fail, "waits for a key press"));
    dead_invite: 10, Some((Fail, "lobby"));
    drop_in_the_night: 10, Some((Fail, "day"));
    expired_token: 10, Some((Fail, "Steam"));
    flaky_proxy: 5, Some((Fail, "proxy"));
    foreign_font: 8, Some((Warn, "font"));
    frozen_night: 20, Some((Fail, "frozen"));
    game_update: 10, Some((Fail, "mod"));
    locked_slot: 10, Some((Warn, "slots locked"));
    lost_farm: 8, Some((Fail, "save"));
    lost_farmhand: 10, Some((Fail, "farmhands gone"));
    runaway_farm: 10, Some((Fail, "using up its days"));
    shared_steam_account: 10, Some((Fail, "Steam"));
    skipped_wedding: 10, Some((Fail, "wedding"));
    slow_upgrade: 40, None;
    stuck_fair: 10, Some((Fail, "Fair"));
    stuck_night: 10, Some((Warn, "night"));
    vanishing_invite: 5, Some((Fail, "invite code"));
}

fn a_month_of_play(via: Via, step: u64) {
    let told = watch(sample(), via, |rig| {
        rig.set("slow-night", "70s");
        for hour in 0..20 {
            rig.stack.bots(3).unwrap();
            rig.rounds(3600 / step, step);
            let farm = rig.stack.state().farm.unwrap();
            // The sample farm begins on the third of spring.
            if farm.season == fake_junimo::Season::Summer && farm.day > 2 {
                return assert!(hour > 3, "too few restarts");
            }
            rig.set("slow-boot", &format!("{}s", 150 + hour));
            rig.rounds(4, 60);
        }
        panic!("the days do not pass: {:?}", rig.stack.state());
    });
    assert_eq!(told, []);
}

#[test]
fn a_month_of_play_with_nights_festivals_and_restarts_wakes_nobody_over_http() {
    a_month_of_play(Via::Http, 120);
}

#[test]
fn a_month_of_play_with_nights_festivals_and_restarts_wakes_nobody_over_ssh() {
    a_month_of_play(Via::Ssh, 300);
}

#[test]
fn a_servers_clock_that_jumps_in_mid_round_is_not_taken_for_a_cache() {
    let told = watch(sample(), Via::Http, |rig| {
        let (stack, (running, done)) = (rig.stack, std::sync::mpsc::channel::<()>());
        std::thread::scope(|scope| {
            scope.spawn(move || {
                while done.recv_timeout(Duration::from_millis(1)) == Err(Timeout) {
                    stack.advance(Duration::from_secs(10)).unwrap();
                }
            });
            let _running = running;
            rig.rounds(30, 0);
        });
    });
    assert_eq!(told, []);
}

#[test]
fn crashes_between_the_rounds_are_told_with_the_projects_folder() {
    let told = watch(sample(), Via::Ssh, |rig| {
        for _ in 0..3 {
            rig.set("oom", "once");
            rig.set("oom", "off");
            rig.rounds(1, 180);
        }
    });
    assert_eq!(statuses(&told), [Fail], "{told:#?}");
    let advice = "cd /home/*/junimoserver && docker compose logs server";
    assert!(told[0].text.contains("keeps crashing") && told[0].text.contains(advice), "{told:#?}");
}

#[test]
fn a_port_that_is_open_to_strangers_is_told_once() {
    let told = watch(sample(), Via::SshWithOpenPorts, |rig| rig.rounds(8, 60));
    assert_eq!(statuses(&told), [Warn], "{told:#?}");
    assert!(told[0].text.contains("strangers can control the game"), "{told:#?}");
}

#[test]
fn a_lost_connection_is_not_called_a_dead_farm() {
    let told = watch(sample(), Via::Ssh, |rig| {
        // The login of the first round is still in use.
        rig.set("sshd", "off");
        rig.rounds(6, 60);
        assert_eq!(rig.told, []);
        rig.set("sshd", "on");
        rig.set("ssh-cut", "on");
        rig.rounds(5, 60);
        rig.set("ssh-cut", "off");
        rig.rounds(3, 60);
    });
    assert_eq!(statuses(&told), [Unknown, Ok], "{told:#?}");
    assert!(told[0].text.contains("The farm may be fine"), "{told:#?}");
}

#[test]
fn a_standing_clock_is_told_from_the_api_alone() {
    let told = watch(sample(), Via::Http, |rig| {
        rig.stack.join("Alice").unwrap();
        rig.set("world-stuck", "clock-error");
        rig.rounds(10, 60);
        assert_eq!(rig.told, []);
        rig.rounds(3, 60);
        rig.set("world-stuck", "off");
        rig.rounds(3, 60);
    });
    assert_eq!(statuses(&told), [Fail, Ok], "{told:#?}");
    assert!(told[0].text.contains("clock has stood at spring 3"), "{told:#?}");
}

#[test]
fn an_expiring_login_and_a_filling_disk_are_each_told_once() {
    let told = watch(sample().set("steam-token", "3d"), Via::Ssh, |rig| {
        rig.set("disk-free", "300M");
        rig.rounds(8, 60);
    });
    assert_eq!(statuses(&told), [Warn, Warn], "{told:#?}");
    assert!(told[0].text.contains("expires in 3 days") && told[1].text.contains("300 MiB"));
}

#[test]
fn an_alert_names_no_player() {
    let told = watch(sample(), Via::Ssh, |rig| {
        rig.stack.join("Alice").unwrap();
        rig.set("error-flood", "on rate=5 say:System.Exception: Alice at 203.0.113.7");
        rig.rounds(4, 10);
    });
    let text = &told[0].text;
    assert!(text.contains("[name-") && !text.contains("Alice") && !text.contains("203."), "{text}");
}

#[test]
fn each_new_save_is_backed_up_and_a_damaged_or_failed_copy_is_told() {
    watch(sample(), Via::SshWithBackups, |rig| {
        let zips = |rig: &Rig| {
            let files = std::fs::read_dir(rig.backups).unwrap().flatten();
            files.filter(|it| it.path().extension().is_some_and(|it| it == "zip")).count()
        };
        let night = |rig: &mut Rig| {
            rig.stack.join("Alice").unwrap();
            rig.rounds(1, 15 * 60);
            rig.stack.leave("Alice").unwrap();
            rig.rounds(3, 1);
        };
        let of_backups = |rig: &Rig| {
            let told =
                rig.told.iter().filter(|it| it.text.lines().next().unwrap().contains(" backup "));
            told.map(|it| it.status).collect::<Vec<_>>()
        };
        rig.rounds(2, 60);
        assert_eq!(zips(rig), 1);
        night(rig);
        assert_eq!((zips(rig), rig.told.len()), (2, 0));

        rig.set("save-file", "cut");
        rig.rounds(2, 1);
        assert_eq!((zips(rig), of_backups(rig)), (2, vec![Fail]), "{:#?}", rig.told);
        assert_eq!(std::fs::read_dir(rig.backups.join("damaged")).unwrap().count(), 1);
        rig.set("save-file", "whole");
        rig.rounds(1, 1);
        assert_eq!((zips(rig), of_backups(rig)), (3, vec![Fail, Ok]), "{:#?}", rig.told);

        std::fs::remove_dir_all(rig.backups).unwrap();
        std::fs::write(rig.backups, "in the way").unwrap();
        rig.rounds(3, 1);
        std::fs::remove_file(rig.backups).unwrap();
        rig.rounds(1, 1);
        assert_eq!((zips(rig), of_backups(rig)), (1, vec![Fail, Ok, Fail, Ok]), "{:#?}", rig.told);
    });
}
