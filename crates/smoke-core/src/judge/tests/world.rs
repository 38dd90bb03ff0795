//! Nights, freezes and ready checks, in the answers that upstream's ApiService.cs gives for them.

use super::*;

fn playing(changes: Value) -> Facts {
    let mut world = json!({"playerCount": 1, "isPaused": false, "timeOfDay": 2200});
    world.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    over_http(world)
}

/// The evening's snapshot, `age` seconds old.
fn evening(age: u64, players: u32, of_health: Value) -> Facts {
    let mut facts = playing(json!({"playerCount": players}));
    let headers = &mut facts.exchanges[0].outcome.as_mut().unwrap().headers;
    headers.push(("x-snapshot-age-ms".into(), (age * 1000).to_string()));
    health(&mut facts, of_health);
    facts
}

/// The status of `id`, and whether it holds up other checks.
fn outcome(facts: &Facts, id: &str) -> (Status, bool) {
    let result = judge(facts).into_iter().find(|result| result.id == id).unwrap();
    (result.verdict.status, result.holds_up().is_some())
}

const NO_VERDICT: (Status, bool) = (Status::Warn, true);

#[track_caller]
fn assert_advises_no_restart(facts: &Facts, id: &str) {
    let verdict = verdict(facts, id);
    assert!(matches!(verdict.restart, None | Some(Restart::LosesData)), "{verdict:?}");
    assert!(!verdict.fix.contains("restart"), "{verdict:?}");
}

#[test]
fn a_blocked_night_gets_two_minutes_and_a_freeze_by_day_none() {
    let blocked = |seconds: u64, available: bool| {
        let stall = json!({"status": "degraded", "isFrozen": true, "lastTickMs": seconds * 1000,
                           "gameAvailable": available});
        evening(seconds + 1, 1, stall)
    };
    for seconds in [6, 45, 119] {
        assert_eq!(outcome(&blocked(seconds, false), "game-loop"), NO_VERDICT);
        assert_advises_no_restart(&blocked(seconds, false), "game-loop");
        assert_fails_first(&blocked(seconds, true), "game-loop", "frozen");
    }
    assert_fails_first(&blocked(120, false), "game-loop", "frozen in the night");
    assert!(!verdict(&blocked(6, true), "game-loop").fix.contains("docker"));
    assert!(verdict(&blocked(30, true), "game-loop").fix.contains("docker compose restart"));
}

#[test]
fn a_ticking_night_may_last_as_long_as_a_summary() {
    let night = |seconds, players| evening(seconds, players, json!({"gameAvailable": false}));
    for (seconds, status) in [(9, Status::Pass), (119, Status::Pass), (2000, Status::Warn)] {
        assert_eq!(outcome(&night(seconds, 1), "game-loop"), (Status::Pass, false));
        assert_eq!(outcome(&night(seconds, 1), "world-progress"), (status, false));
        assert_advises_no_restart(&night(seconds, 1), "world-progress");
    }
    assert_fails_first(&night(2120, 1), "world-progress", "the night has lasted 35 min");
    assert_fails_first(&night(120, 0), "world-progress", "the night has lasted 2 min");
}

#[test]
fn a_health_that_contradicts_itself_shows_no_tick() {
    for changes in [
        json!({"status": "degraded"}),
        json!({"tickCount": 0}),
        json!({"lastTickMs": null}),
        json!({"isFrozen": true, "lastTickMs": null, "tickCount": 0}),
        json!({"tickCount": "many"}),
    ] {
        assert_eq!(outcome(&evening(0, 1, changes.clone()), "game-loop"), NO_VERDICT, "{changes}");
    }
    assert_fails_first(&evening(0, 1, json!({"lastTickMs": 60_000})), "game-loop", "frozen");
}

#[test]
fn without_an_echo_only_added_ticks_show_that_health_is_current() {
    let counted = |counts: &[u64]| {
        let mut facts = over_http(json!({}));
        facts.exchanges.retain(|exchange| exchange.path != "/health");
        for count in counts {
            let body = json!({"lastTickMs": 4, "tickCount": count, "isFrozen": false});
            answer(&mut facts, "/health", body);
        }
        outcome(&facts, "game-loop")
    };
    assert_eq!([counted(&[9]), counted(&[9, 9])], [NO_VERDICT; 2]);
    assert_eq!(counted(&[9, 10]), (Status::Pass, false));
}

#[test]
fn a_ready_check_is_compared_with_who_is_online() {
    let (host, nobody, player) = ("the host does not follow", "more farmers", "for a player");
    let dialog = Some("ReadyCheckDialog");
    for (online, in_lobby, ready, required, menu, words) in [
        (1, 0, 1, 2, None, host),
        (3, 0, 3, 4, None, host),
        (3, 1, 2, 3, None, host),
        (1, 0, 2, 3, dialog, nobody),
        (0, 0, 1, 2, dialog, nobody),
        (3, 0, 2, 4, None, player),
        (2, 0, 2, 3, dialog, player),
    ] {
        let mut facts = playing(json!({"playerCount": online}));
        let lobby = json!({"enabled": true, "pendingCount": in_lobby, "timeoutSeconds": 120});
        answer(&mut facts, "/auth", lobby);
        let check = json!({"id": "sleep", "numberReady": ready, "numberRequired": required});
        let state = json!({"netReady": [check], "activeClickableMenu": menu});
        let mut look = |started_ms| {
            let sample = exchange(Service::Server, "/diagnostics/state", 200, state.clone());
            facts.exchanges.push(Exchange { started_ms, ..sample });
            assert_advises_no_restart(&facts, "world-progress");
            verdict(&facts, "world-progress")
        };
        let looks = [look(0), look(4000)];
        let statuses =
            if words == player { [Status::Pass; 2] } else { [Status::Warn, Status::Fail] };
        assert_eq!(looks.each_ref().map(|it| it.status), statuses, "{state}");
        assert!(looks[1].message.contains(words), "{looks:?}");
    }
}

#[test]
fn no_check_takes_a_default_for_the_servers_word() {
    for field in ["playerCount", "isReady", "isPaused", "timeOfDay", "day"] {
        let mut facts = over_http(json!({}));
        let answer = facts.exchanges[0].outcome.as_mut().unwrap();
        answer.body = answer.body.replace(&format!("\"{field}\""), "\"renamed\"");
        assert_eq!(verdict(&facts, "world-progress").status, Status::Skip, "{field}");
    }
    let timed_out =
        json!({"netReady": [], "farmhandData": [], "failedFields": ["gameThreadTimeout"]});
    for state in [json!({}), timed_out] {
        let mut facts = playing(json!({}));
        answer(&mut facts, "/diagnostics/state", state);
        for id in ["world-progress", "free-slots", "farmhand-owners"] {
            assert_eq!(verdict(&facts, id).status, Status::Skip, "{id}");
        }
    }
}

#[test]
fn a_later_save_makes_up_for_a_full_disk() {
    let saved_at = |time: &str| {
        let save = SaveFile { bytes: 1, written: time.parse().ok() };
        let log = ["System.IO.IOException: No space left on device"];
        verdict(&over_docker(&log, |it| it.saves.active = Some(Ok(save))), "disk-space").status
    };
    assert_eq!(saved_at("2027-01-01T09:00:00Z"), Status::Warn);
    assert_eq!(saved_at("2027-01-01T10:30:00Z"), Status::Pass);
}

#[test]
fn a_stopped_server_is_no_matter_of_architecture() {
    for (architecture, exit_code, words) in [
        ("amd64", 0, "is stopped"),
        ("amd64", 1, "crashed"),
        ("aarch64", 143, "is stopped"),
        ("arm64", 255, "this host is ARM"),
    ] {
        let mut facts = over_docker(&[], |it| {
            (it.server.state, it.server.exit_code) = ("exited".into(), exit_code);
            it.image_architecture = Some("amd64".into());
        });
        facts.machine.as_mut().unwrap().architecture = architecture.into();
        assert_fails_first(&facts, "container", words);
    }
}
