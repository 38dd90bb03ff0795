//! Switches as types, and their text form.

use crate::{get, sample};
use fake_junimo::{Service, Setting, Stack, faults::*};
use runtime::switch::Declaration;
use std::{collections::BTreeSet, time::Duration};

const MINUTE: Duration = Duration::from_secs(60);

fn declared() -> Vec<&'static Declaration> {
    Stack::builder().vps().start().unwrap().fakes().deployment().switches()
}

fn flipped(stack: &Stack, name: &str) -> String {
    let deployment = stack.fakes().deployment();
    deployment.current(deployment.switch(name).unwrap()).text().into()
}

/// Returns the switch's name.
#[track_caller]
fn prints_as<S: Switch + PartialEq + ToString>(fault: S, text: &str) -> &'static str {
    assert_eq!(fault.to_string(), text);
    assert_eq!(Declaration::of::<S>().read(text).unwrap().fault(), Some(&fault));
    for listed in Declaration::of::<S>().faults() {
        let read = |text: &str| Declaration::of::<S>().read(text).unwrap().fault::<S>().cloned();
        assert_eq!(read(&read(listed).unwrap().to_string()), read(listed));
    }
    S::ABOUT.name
}

#[test]
fn each_kind_of_fault_prints_as_the_text_that_parses_to_it() {
    let names = [
        prints_as(Sleep, "on"),
        prints_as(Steam::Off, "off"),
        prints_as(SteamLobby::NoMatch, "no-match"),
        prints_as(
            Latency::new(Duration::from_millis(1500)).jitter(Duration::from_micros(1)),
            "1500ms jitter=1000ns",
        ),
        prints_as(Bandwidth::new(20_000).route("/wait/*"), "20kB/s route=/wait/*"),
        prints_as(ConnectionReset::new().chance(0.25), "on chance=0.25"),
        prints_as(EmptyReply::new(), "on"),
        prints_as(HttpStatus::new(503).route("/status").times(2), "503 route=/status count=2"),
        prints_as(CutReply::new().percent(0), "on percent=0"),
        prints_as(AbandonedClaim { count: 1 }, "on"),
        prints_as(LostFarmhands { count: 2 }, "2"),
        prints_as(
            ErrorFlood::new().every(MINUTE).say("a=b say:c\nd"),
            "on every=1m say:a=b say:c\\nd",
        ),
        prints_as(GameFiles::missing().asset("Maps/Town"), "missing asset=Maps/Town"),
        prints_as(LostSave::RolledBack { days: 7 }, "rolled-back days=7"),
        prints_as(MissingFont::new("ja-JP"), "ja-JP"),
        prints_as(ModError::skipped().name("Tractor"), "skipped name=Tractor"),
        prints_as(RunawayClock::new().say("why not"), "say:why not"),
        prints_as(SaveFile::ZeroFilled(DamagedFiles::All), "zero-filled files=all"),
        prints_as(SlowLoad::new(Duration::ZERO), "0s"),
        prints_as(SlowNight::new(40 * MINUTE).block(MINUTE / 4), "40m block=15s"),
        prints_as(StaleInvite::new().code("G123"), "G123"),
        prints_as(
            WorldStuck::at(StuckAt::Festival(Season::Summer, 11)).since(5 * MINUTE),
            "festival date=summer-11 since=5m",
        ),
        prints_as(WsClose::new(4000).reason("Try later"), "4000 say:Try later"),
        prints_as(WsDelay::new(MINUTE / 30), "2s"),
        prints_as(WsMalformed::Json, "json"),
        prints_as(BootCrash::at(BootStage::Mods).say("Bus error"), "mods say:Bus error"),
        prints_as(BootHang::crash_prompt(), "crash-prompt"),
        prints_as(GameUpdate::new("1.7.0"), "1.7.0"),
        prints_as(ModVersion::new("1.0.0"), "1.0.0"),
        prints_as(SlowBoot::new(90 * MINUTE).stage(BootStage::TimeSync), "90m stage=time-sync"),
        prints_as(SteamDisplaced::default(), "on"),
        prints_as(SteamGuard::mobile().code("AbC12"), "mobile:AbC12"),
        prints_as(SteamToken::ExpiresIn(45 * 24 * 60 * MINUTE), "45d"),
        prints_as(ApiPort::Moved(9000), "9000"),
        prints_as(ClockSkew::Behind(120 * MINUTE), "behind:2h"),
        prints_as(DiskFree { bytes: 300 << 20 }, "300M"),
        prints_as(DockerDrop::new().path("/logs?follow=1"), "/logs?follow=1"),
        prints_as(ImageTag::new("RC-1"), "RC-1"),
        prints_as(Memory { bytes: 2 << 30 }, "2G"),
        prints_as(RestartLoop::Say("Bus error".into()), "say:Bus error"),
        prints_as(SidecarTag::new("latest"), "latest"),
        prints_as(SshCut { after_channels: 3 }, "after:3"),
    ];
    assert_eq!(BTreeSet::from(names).len(), names.len());
}

#[test]
fn every_value_that_the_first_release_showed_still_parses() {
    let switches = declared();
    let mut seen = BTreeSet::new();
    for line in
        include_str!("format1/switch-values.txt").lines().filter(|line| !line.starts_with('#'))
    {
        let (name, text) = line.split_once(' ').unwrap();
        let switch = switches.iter().find(|switch| switch.name == name).expect(name);
        let value = switch.read(text).unwrap_or_else(|error| panic!("{error}"));
        assert_eq!(value.text(), text);
        assert_eq!(value.is_fault(), !seen.insert(name), "{line}");
    }
    assert_eq!(seen.len(), 65);
}

#[test]
fn one_grammar_serves_every_switch() {
    let switches = declared();
    let read = |name, text: &str| switches.iter().find(|it| it.name == name).unwrap().read(text);
    for switch in &switches {
        for listed in switch.values() {
            let value = switch.read(&format!(" {} ", listed.to_uppercase())).unwrap();
            assert_eq!((value.text(), value.is_fault()), (listed, listed != switch.default));
            let refusal =
                switch.read(&format!("{} wobble=1", listed.split("say:").next().unwrap()));
            let refusal = refusal.expect_err(switch.name).to_string();
            assert!(refusal.ends_with(&switch.values().join(", ")), "{refusal}");
        }
    }
    for name in
        ["latency", "slow-load", "slow-boot", "steam-token", "steam-displaced", "clock-skew"]
    {
        assert!(read(name, "1m 30s").is_ok(), "{name}");
    }
    for (name, text, cause) in [
        ("freeze", "maybe", "there is no kind \"maybe\"; its values are off, on"),
        ("freeze", "on count=2", "it takes no parameters; its values are off, on"),
        ("latency", "1s say:hello", "it takes no say:; for example: off, 200ms"),
        ("latency", "1s count=1 count=2", "\"count\" is unknown or given twice"),
        ("latency", "1s count=1 twice", "expected NAME=VALUE, not \"twice\""),
        ("restart-loop", "say:", "say: takes 1 to 2000 bytes in up to 20 lines"),
        ("slow-boot", "1m stage=lunch", "the stages are time-sync, smapi-install, game, mods"),
    ] {
        let refusal = read(name, text).unwrap_err().to_string();
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn an_injected_fault_acts_until_its_count_runs_out_or_it_is_cleared() {
    let stack = sample();
    stack.inject(HttpStatus::new(503).route("/status").times(2)).unwrap();
    let statuses =
        ["/status", "/health", "/status", "/status"].map(|path| get(&stack, path).status);
    assert_eq!(statuses, [503, 200, 503, 200]);

    stack.inject(HttpStatus::new(502)).unwrap();
    assert_eq!(get(&stack, "/health").status, 502);
    stack.clear::<HttpStatus>().unwrap();
    assert_eq!(get(&stack, "/health").status, 200);

    stack.inject(Setting::from(HttpStatus::new(500)).only(Service::Steam).lasting(MINUTE)).unwrap();
    assert_eq!(
        (get(&stack, "/health").status, flipped(&stack, "http-status")),
        (200, "500".into())
    );
    stack.advance(MINUTE).unwrap();
    assert_eq!(flipped(&stack, "http-status"), "off");
}

#[test]
fn a_fault_from_the_builder_is_on_at_the_start_and_after_a_reset() {
    let stack = Stack::builder().inject(Boot::Loading).start().unwrap();
    let is_online = || get(&stack, "/status").json()["isOnline"] == true;
    assert!(!is_online());
    stack.clear::<Boot>().unwrap();
    assert!(is_online());
    stack.reset().unwrap();
    assert!(!is_online());
}

#[test]
fn a_typed_value_is_checked_and_its_texts_stay_texts() {
    let stack = sample();
    let refusal = stack.inject(HttpStatus::new(99)).unwrap_err().to_string();
    assert!(refusal.contains("200 to 599"), "{refusal}");
    assert!(stack.inject(ModError::skipped().name("a say:b")).is_err());
    stack.inject(HttpStatus::new(503).route("/status count=1")).unwrap();
    assert_eq!(get(&stack, "/status").status, 200);
}

#[test]
fn the_control_api_describes_each_switch_from_its_declaration() {
    let stack = sample();
    let ask = |line| crate::ask(&stack, stack.control_url(), line, "").json();
    let (listed, document) = (ask("GET /switches"), ask("GET /openapi.json"));
    let listed = listed.as_array().unwrap();
    let boot = listed.iter().find(|switch| switch["name"] == "boot").unwrap();
    assert_eq!(
        serde_json::json!([boot["group"], boot["kind"], boot["hides"]]),
        serde_json::json!(["boot", "symptom", ["group:world", "freeze"]])
    );
    let described = document["components"]["schemas"]["SwitchName"]["oneOf"].as_array().unwrap();
    assert!(described.iter().map(|it| &it["const"]).eq(listed.iter().map(|it| &it["name"])));
}
