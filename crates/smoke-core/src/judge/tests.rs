use serde_json::{Value, json};

mod game_port;
mod logs;
mod saves;
mod symptoms;
mod world;

use super::*;
use crate::gather::views::Date;
use crate::gather::*;
use crate::reach::{Answer, Exchange, Failure, FailureKind, Service, Unreached};

fn exchange(service: Service, path: &str, status: u16, body: Value) -> Exchange {
    let outcome = Ok(Answer { status, headers: Vec::new(), body: body.to_string() });
    let (method, path) = ("GET".into(), path.into());
    Exchange { service, method, path, started_ms: 0, elapsed_ms: 1, outcome }
}

/// An empty, paused farm, with `changes` laid over its `/status`.
fn status(changes: Value) -> Exchange {
    let mut body = json!({
        "playerCount": 0, "maxPlayers": 10, "steamInviteCode": "SABC", "gogInviteCode": "GABC",
        "serverVersion": "1.4.1", "gameVersion": "1.6.15", "isOnline": true, "isReady": true,
        "dayTransitionComplete": true, "farmName": "Junimo", "day": 3, "season": "spring",
        "year": 1, "timeOfDay": 600, "isPaused": true,
    });
    body.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    exchange(Service::Server, "/status", 200, body)
}

fn over_http(changes: Value) -> Facts {
    let mut facts = Facts { exchanges: vec![status(changes)], ..Facts::default() };
    health(&mut facts, json!({}));
    answer(&mut facts, "/settings", json!({"game": {}}));
    answer(&mut facts, "/diagnostics/state", json!({"netReady": [], "farmhandData": []}));
    answer(&mut facts, "/cabins", json!({"availableCount": 1}));
    facts
}

/// A current `/health` of a ticking game, with `changes` laid over it.
fn health(facts: &mut Facts, changes: Value) {
    let mut body = json!({"status": "ok", "lastTickMs": 4, "tickCount": 9, "isFrozen": false});
    body.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    let mut health = exchange(Service::Server, "/health", 200, body);
    health.outcome.as_mut().unwrap().headers.push(("x-request-id".into(), "this-request".into()));
    facts.exchanges.push(health);
}

fn answer(facts: &mut Facts, path: &str, body: Value) {
    facts.exchanges.push(exchange(Service::Server, path, 200, body));
}

/// A container that started an hour ago and printed `log` at once.
fn over_docker(log: &[&str], change: impl FnOnce(&mut Deployment)) -> Facts {
    let (started, now) = ("2027-01-01T10:00:00Z".parse().ok(), "2027-01-01T11:00:00Z".parse().ok());
    let saves = Mount {
        destination: SAVES_FOLDER.into(),
        kind: "bind".into(),
        is_writable: true,
        ..Mount::default()
    };
    let lines: String = log.iter().map(|line| format!("2027-01-01T10:00:00Z {line}\n")).collect();
    let server = Container {
        image: "sdvd/server:preview".into(),
        state: "running".into(),
        started_at: started,
        mounts: vec![saves],
        log: Log::parse(lines.as_bytes()),
        ..Container::default()
    };
    let disk = Some(Ok(Disk { free_kib: 9 << 20 }));
    let mut deployment = Deployment { server, disk, ..Deployment::default() };
    change(&mut deployment);
    let machine = Some(Machine { time: now, ..Machine::default() });
    Facts { via: Via::Docker, machine, deployment: Some(deployment), ..over_http(json!({})) }
}

fn verdict(facts: &Facts, id: &str) -> Verdict {
    judge(facts).into_iter().find(|result| result.id == id).unwrap().verdict
}

#[track_caller]
fn assert_fails_first(facts: &Facts, id: &str, cause: &str) {
    let first = judge(facts).into_iter().find(|it| it.is(Status::Fail)).expect("nothing failed");
    assert_eq!(first.id, id, "{first:?}");
    assert!(first.verdict.message.contains(cause), "{first:?}");
    assert!(!first.verdict.fix.is_empty() && first.verdict.restart.is_some());
}

#[test]
fn each_check_needs_only_earlier_ones() {
    for (place, check) in CHECKS.iter().enumerate() {
        let earlier: Vec<_> = CHECKS[..place].iter().map(|check| check.id).collect();
        assert!(!earlier.contains(&check.id), "{} is listed twice", check.id);
        assert!(check.needs.iter().all(|id| earlier.contains(id)), "{}", check.id);
    }
}

#[test]
fn without_a_target_one_check_fails_and_the_rest_are_skipped_for_it() {
    let unreached = Unreached::Connection(Failure::new(FailureKind::TimedOut, "silence"));
    let results = judge(&Facts { unreached: Some(unreached), ..Facts::default() });
    assert!(results[0].is(Status::Fail));
    assert!(results[1..].iter().all(|it| it.skipped_for.as_deref() == Some("reach")));
}

#[test]
fn healthy_worlds_raise_no_alarm() {
    for changes in [
        json!({}),
        json!({"timeOfDay": 2550, "isPaused": false}),
        json!({"day": 13, "isPaused": false, "isReady": false}),
        json!({"playerCount": 2, "isPaused": false}),
        json!({"dayTransitionComplete": false, "isReady": false, "isPaused": false}),
    ] {
        let verdict = verdict(&over_http(changes), "world-progress");
        assert_eq!(verdict.status, Status::Pass, "{verdict:?}");
    }
    let noise = "[06:00:00 ERROR game] Game.Initialize() caught exception initializing XACT.";
    assert_eq!(verdict(&over_docker(&[noise], |_| ()), "log-errors").status, Status::Pass);
}

#[test]
fn a_stall_is_a_freeze_unless_it_is_a_short_one_during_the_save() {
    let stalled = |changes, ms: u32| {
        let mut facts = over_http(changes);
        answer(&mut facts, "/health", json!({"lastTickMs": ms, "tickCount": 9, "isFrozen": true}));
        facts
    };
    let night = json!({"dayTransitionComplete": false});
    assert_fails_first(&stalled(json!({}), 6000), "game-loop", "frozen");
    assert_fails_first(&stalled(night.clone(), 121_000), "game-loop", "frozen");
    assert_eq!(verdict(&stalled(night, 6000), "game-loop").status, Status::Warn);
}

#[test]
fn watching_tells_an_endless_night_a_runaway_clock_and_a_stuck_one() {
    let watched = |first: Value, last: Value, seconds: u64| {
        let mut facts = over_http(first);
        facts.exchanges.push(Exchange { started_ms: seconds * 1000, ..status(last) });
        facts
    };
    let night = json!({"dayTransitionComplete": false});
    assert_fails_first(&watched(night.clone(), night, 130), "world-progress", "night has lasted");
    let later = json!({"isPaused": false, "timeOfDay": 620});
    assert_fails_first(
        &watched(json!({"isPaused": false}), later, 15),
        "world-progress",
        "using up",
    );
    let playing = json!({"isPaused": false, "playerCount": 1});
    let stuck = watched(playing.clone(), playing, 15);
    assert_eq!(verdict(&stuck, "world-progress").status, Status::Warn);
}

#[test]
fn a_played_world_is_called_moving_only_once_its_clock_was_seen_to_step() {
    let playing = |time| json!({"isPaused": false, "playerCount": 1, "timeOfDay": time});
    let is_moving = |facts: &Facts| {
        let checks = judge(facts).into_iter().map(|it| it.map_words(|text| text.reveal()));
        answers(&checks.collect::<Vec<_>>())[1].word()
    };
    let mut facts = over_http(playing(900));
    answer(&mut facts, "/diagnostics/state", json!({"netReady": []}));
    assert_eq!(verdict(&facts, "world-progress").status, Status::Pass);
    assert_eq!(is_moving(&facts), "Not known");
    facts.exchanges.push(Exchange { started_ms: 8000, ..status(playing(910)) });
    assert_eq!(is_moving(&facts), "Yes");
}

#[test]
fn invite_codes_are_judged_in_the_old_form_and_the_new() {
    let later = |code: Value, state| {
        let changes = json!({"steamInviteCode": null, "gogInviteCode": null, "inviteCode": code,
                             "connectionStatusCode": state, "serverVersion": "1.5.0-preview.140"});
        verdict(&over_http(changes), "invite-code").status
    };
    assert_eq!(later(json!("SABC"), "ready"), Status::Pass);
    assert_eq!(later(json!("SABC"), "steamRelayPending"), Status::Warn);
    assert_eq!(later(Value::Null, "steamSessionDown"), Status::Fail);

    let mut none = over_http(json!({"steamInviteCode": null, "gogInviteCode": null}));
    assert_fails_first(&none, "invite-code", "Steam");
    none.lan = true;
    assert_eq!(verdict(&none, "invite-code").status, Status::Skip);
}

#[test]
fn the_boot_responder_is_a_warning_after_which_nothing_passes() {
    let body = json!({"isOnline": false, "phase": "downloading"});
    let exchanges = vec![exchange(Service::Server, "/status", 200, body)];
    let facts = Facts { exchanges, ..Facts::default() };
    assert_eq!(verdict(&facts, "boot").status, Status::Warn);
    assert!(verdict(&facts, "game-loop").message.contains("still booting: downloading"));
    assert!(judge(&facts).iter().all(|result| !result.is(Status::Fail)));
}

#[test]
fn an_open_status_route_does_not_vouch_for_the_key() {
    let mut facts = Facts { has_key: true, ..over_http(json!({})) };
    let refusal = json!({"error": "Unauthorized. Provide a valid Authorization header: Bearer"});
    facts.exchanges.push(exchange(Service::Server, "/settings", 401, refusal));
    assert_fails_first(&facts, "api-key", "rejects");
}

#[test]
fn only_the_stale_version_gives_way_to_the_commit() {
    let mut facts = over_docker(&[], |deployment| {
        deployment.server.env.insert("SDVD_GIT_SHA".into(), "b0c7598-dirty".into());
    });
    assert_eq!(facts.build_id().unwrap(), "git-b0c7598_1.6.15");
    facts.exchanges.push(status(json!({"serverVersion": "1.5.0-preview.127"})));
    assert_eq!(facts.build_id().unwrap(), "1.5.0-preview.127_1.6.15");
}

#[test]
fn another_farm_an_earlier_date_and_a_lost_farmhand_each_fail() {
    let mark = |farm: &str, season: &str, farmhands: &[&str]| FarmMark {
        farm: farm.into(),
        save: None,
        cabins: None,
        date: Date { day: 3, season: season.into(), year: 1 },
        farmhands: farmhands.iter().map(|id| id.to_string()).collect(),
    };
    let now = |farm| {
        let baseline = crate::gather::Baseline::Known(mark("ours", "summer", &["a"]));
        Facts { farm: Some(farm), baseline, ..over_http(json!({})) }
    };
    assert_fails_first(&now(mark("other", "summer", &["a"])), "same-farm", "another farm");
    assert_fails_first(&now(mark("ours", "spring", &["a"])), "same-farm", "gone back");
    assert_fails_first(&now(mark("ours", "summer", &["b"])), "same-farm", "farmhands gone");
    assert_eq!(verdict(&now(mark("ours", "fall", &["a", "b"])), "same-farm").status, Status::Pass);
}

#[test]
fn what_docker_shows_is_named_before_its_effects() {
    let stopped = |log: &[&str], state: &str, out_of_memory| {
        over_docker(log, |it| {
            (it.server.state, it.server.out_of_memory) = (state.into(), out_of_memory)
        })
    };
    assert_fails_first(&stopped(&[], "exited", true), "container", "out of memory");
    assert_fails_first(
        &stopped(&["cp: cannot stat"], "restarting", false),
        "container",
        "crash loop",
    );
    let insecure = ["Refusing to start with insecure configuration."];
    assert_fails_first(&stopped(&insecure, "restarting", false), "container", "VNC_PASSWORD");

    let full = over_docker(&[], |it| it.disk = Some(Ok(Disk { free_kib: 0 })));
    assert_fails_first(&full, "disk-space", "full");
    assert_fails_first(
        &over_docker(&[], |it| it.server.mounts.clear()),
        "saves-volume",
        "no volume",
    );
    let missing = Failure::new(FailureKind::NotFound, "no such file");
    assert_fails_first(
        &over_docker(&[], |it| {
            (it.saves.active, it.saves.content) = (Some(Err(missing)), Some(Content::Missing))
        }),
        "active-save",
        "new farm",
    );
}

#[test]
fn a_boot_that_stands_still_names_its_stage() {
    let silent = |line| Facts { exchanges: Vec::new(), ..over_docker(&[line], |_| ()) };
    assert_fails_first(&silent("Installing SMAPI 4.5.2..."), "boot", "github.com for 60 min");
    assert_fails_first(&silent("Still waiting for game files"), "boot", "nothing is downloading");
    assert_fails_first(&silent("Press any key to delete the crash data"), "boot", "key press");
}

#[test]
fn a_sidecar_without_accounts_is_not_logged_in_whatever_it_says() {
    let mut facts = over_docker(&[], |_| ());
    let health = json!({"status": "ok", "logged_in": true, "accounts": []});
    facts.exchanges.push(exchange(Service::Steam, "/health", 200, health));
    assert_fails_first(&facts, "steam-login", "no Steam account");
    assert_eq!(verdict(&facts, "invite-code").status, Status::Skip);
}

#[test]
fn images_and_mods_of_different_versions_are_pointed_out() {
    let old_mod = over_docker(&[], |it| it.server.image = "sdvd/server:1.5.0-preview.125".into());
    assert!(verdict(&old_mod, "versions").message.contains("1.5.0-preview.125 and 1.4.1"));
    let sidecar = Container { image: "sdvd/steam-service".into(), ..Container::default() };
    let old_sidecar = over_docker(&[], |it| it.sidecar = Some(sidecar));
    assert!(verdict(&old_sidecar, "versions").message.contains("preview and latest"));
}
