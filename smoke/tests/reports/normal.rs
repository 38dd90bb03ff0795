//! The reports in which the server was fine. The fake does the same, and smoke passes afterwards.

use fake_junimo::Service;
use replay::Wire;

use crate::support::{Rig, Via, address, request};

pub fn show(id: &str, rig: &Rig) {
    match id {
        "F12" => an_empty_farms_clock_stands_at_any_hour(rig),
        "F20" => another_route_offers_no_farmer(rig),
        "F43" => a_post_without_a_length_gets_a_page(rig),
        "F44" => health_needs_no_key(rig),
        "F45" => ids_do_not_fit_a_double(rig),
        "F46" => a_preflight_is_refused(rig),
        "F47" => reads_trail_the_world(rig),
        "F48" => a_new_game_outlives_its_caller(rig),
        "F51" => the_audio_error_is_noise(rig),
        _ => panic!("nothing shows {id}"),
    }
}

fn an_empty_farms_clock_stands_at_any_hour(rig: &Rig) {
    assert_eq!(rig.server("POST /time?value=2450").status, 200);
    rig.wait(3600);
    assert_eq!((&rig.status()["timeOfDay"], &rig.status()["day"]), (&2450.into(), &3.into()));
}

fn another_route_offers_no_farmer(rig: &Rig) {
    assert_eq!(rig.dial(), [""]);
    let owners = rig.smoke(Via::Http).get("farmhand-owners").verdict.message.clone();
    assert!(owners.contains("3 by the Steam code"), "{owners}");
}

fn a_post_without_a_length_gets_a_page(rig: &Rig) {
    let request = "POST /time?value=900 HTTP/1.1\r\nHost: localhost\r\n\r\n";
    let answer = rig.send(rig.stack.server_url(), request);
    assert_eq!(answer.status, 411);
    assert!(answer.body.starts_with('<'), "{answer:?}");
    assert_eq!(rig.status()["timeOfDay"], 900, "the handler runs all the same");
}

fn health_needs_no_key(rig: &Rig) {
    assert_eq!((rig.server("GET /health").status, rig.server("GET /status").status), (200, 401));
}

fn ids_do_not_fit_a_double(rig: &Rig) {
    let answer = rig.server("GET /farmhands").json();
    let ids = answer["farmhands"].as_array().unwrap().iter().map(|it| it["id"].as_i64().unwrap());
    assert!(ids.clone().all(|id| id as f64 as i64 != id));
    assert!(ids.clone().any(i64::is_negative));
}

fn a_preflight_is_refused(rig: &Rig) {
    let answer = rig.server("OPTIONS /status");
    assert_eq!((answer.status, answer.header("access-control-allow-headers")), (401, None));
}

fn reads_trail_the_world(rig: &Rig) {
    rig.set("snapshot-lag", "on");
    rig.stack.join("Alice").unwrap();
    assert_eq!(rig.status()["playerCount"], 0);
    rig.wait(1);
    assert_eq!(rig.status()["playerCount"], 1);
}

fn a_new_game_outlives_its_caller(rig: &Rig) {
    rig.set("slow-load", "1m");
    let mut caller = Wire::connect(address(rig.stack.server_url())).unwrap();
    caller.send(request("POST /newgame", r#"{"farmName":"Later"}"#));
    assert!(caller.answer(rig.stack.fakes(), std::time::Duration::from_secs(30)).is_none());
    drop(caller);
    rig.wait(31);
    assert_eq!(rig.status()["farmName"], "Later");
}

fn the_audio_error_is_noise(rig: &Rig) {
    let log = rig.stack.log(Service::Server);
    assert!(log.iter().any(|line| line.contains("ERROR") && line.contains("XACT")));
    let seen = rig.smoke(Via::Ssh).get("log-errors").verdict.message.clone();
    assert!(seen.contains("harmless: 1"), "{seen}");
}
