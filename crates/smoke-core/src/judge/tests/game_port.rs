//! What the silence of the game's port means.

use super::*;

fn silent(mut facts: Facts, is_given: bool) -> Facts {
    let answer = Err(Failure::new(FailureKind::TimedOut, "no answer"));
    facts.game_port = Some(GamePort { is_given, port: 24642, is_local: false, answer });
    Facts { lan: true, ..facts }
}

#[test]
fn silence_fails_at_a_given_address_and_warns_at_an_inferred_one() {
    assert_fails_first(&silent(over_http(json!({})), true), "direct-join", "a firewall drops UDP");
    let inferred = verdict(&silent(over_http(json!({})), false), "direct-join");
    assert_eq!(inferred.status, Status::Warn);
    assert!(inferred.message.contains("firewall") && inferred.fix.contains("--join-address"));
}

#[test]
fn silence_at_night_is_not_blamed_on_a_firewall() {
    let shown = || over_http(json!({"dayTransitionComplete": false, "isReady": false}));
    // Mostly /status goes on showing the evening.
    let held = || {
        let mut facts = over_http(json!({}));
        health(&mut facts, json!({"gameAvailable": false}));
        facts
    };
    for is_given in [true, false] {
        for night in [shown(), held()] {
            let verdict = verdict(&silent(night, is_given), "direct-join");
            assert!(
                verdict.status == Status::Skip && verdict.message.contains("night"),
                "{verdict:?}"
            );
        }
    }
}
