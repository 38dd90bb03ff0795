//! What the recordings leave open about the read routes.

use crate::rig::{Rig, Setup};
use base64::{Engine, engine::general_purpose::STANDARD};
use control::actions::Action;
use runtime::Service;
use serde_json::Value;
use std::collections::BTreeSet;

#[test]
fn the_snapshot_is_renewed_each_second_and_goes_stale_in_a_freeze() {
    let rig = Setup::new().start();
    let look = || {
        let answer = rig.call("GET /status");
        (
            answer.json()["version"].as_i64().unwrap(),
            answer.header("x-snapshot-age-ms").unwrap().to_owned(),
        )
    };
    let (first, _) = look();
    rig.advance(3250);
    assert_eq!(look(), (first + 3, "250".into()));
    assert_eq!(rig.get("/health")["tickCount"], 196);
    rig.set("freeze", "on");
    let stale = rig.get("/status");
    rig.advance(60_000);
    assert_eq!(look(), (first + 3, "60250".into()));
    assert_eq!((rig.get("/status"), &rig.get("/health")["tickCount"]), (stale, &196.into()));
    rig.set("freeze", "off");
    assert_eq!(look(), (first + 4, "0".into()));
}

#[test]
fn the_clock_runs_with_a_player_and_stands_still_in_a_freeze() {
    let rig = Setup::new().start();
    rig.join("Alice");
    assert_eq!(rig.get("/players")["players"][0]["name"], "Alice");
    rig.advance(7000);
    rig.set("freeze", "on");
    assert!(rig.act(Action::Join { name: "Bob Smith".into() }).is_err());
    rig.advance(70_000);
    rig.set("freeze", "off");
    assert_eq!(rig.get("/status")["timeOfDay"], 610);
    rig.advance(7000);
    assert_eq!(rig.get("/status")["timeOfDay"], 620);
}

#[test]
fn a_long_poll_says_how_long_its_filters_have_held() {
    let rig = Setup::new().start();
    rig.advance(500);
    rig.join("Alice");
    rig.advance(2200);
    let held = |path: &str| {
        rig.call(&format!("GET {path}")).header("x-predicate-changed-at-ms-ago").map(str::to_owned)
    };
    assert_eq!(held("/wait/status?day=3").unwrap(), "2700");
    assert_eq!(held("/wait/status?day=3&playerCount=1").unwrap(), "2200");
    assert_eq!(held("/wait/status"), None);
}

#[test]
fn a_deletion_waits_fifteen_seconds_for_a_frozen_game() {
    let rig = Setup::new().switch("freeze", "on").start();
    let answer = rig.call("DELETE /farmhands?name=Alice");
    assert_eq!((answer.status, answer.waited.as_secs()), (200, 15));
    assert_eq!(answer.json()["error"], "Deletion timed out");
    rig.set("freeze", "off");
    assert_eq!(rig.get("/farmhands")["farmhands"][0]["name"], "Alice");
}

#[test]
fn a_load_of_over_two_minutes_gives_504_and_still_ends() {
    let rig = Setup::new().switch("slow-load", "3m").start();
    let answer = rig.call("POST /reload");
    assert_eq!(
        (answer.status, &answer.json()["error"]),
        (504, &"World reload timed out (120s)".into())
    );
    assert_eq!(rig.get("/status")["isOnline"], false);
    rig.advance(60_000);
    assert_eq!(rig.get("/status")["isOnline"], true);
}

#[test]
fn the_screenshot_is_a_png_that_follows_the_farm() {
    let rig = Setup::new().env("DISPLAY_WIDTH", "320").env("DISPLAY_HEIGHT", "200").start();
    let shoot = || STANDARD.decode(rig.get("/screenshot")["base64Png"].as_str().unwrap()).unwrap();
    rig.call("POST /rendering?fps=15");
    let empty = shoot();
    assert_eq!((&empty[1..4], &empty[16..24]), (&b"PNG"[..], &[0, 0, 1, 64, 0, 0, 0, 200][..]));
    rig.join("Alice");
    assert_ne!(shoot(), empty);
}

#[test]
fn the_screen_is_black_until_it_is_drawn_and_only_a_test_server_has_the_overlay() {
    let pixels = |rig: &Rig| {
        let file = STANDARD.decode(rig.get("/screenshot")["base64Png"].as_str().unwrap()).unwrap();
        let mut decoder = png::Decoder::new(std::io::Cursor::new(file));
        decoder.set_transformations(png::Transformations::EXPAND);
        let mut reader = decoder.read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        pixels
    };
    for (environment, has_overlay) in [("test", true), ("production", false)] {
        let small = Setup::new().env("DISPLAY_WIDTH", "320").env("DISPLAY_HEIGHT", "200");
        let rig = small.env("SDVD_ENV", environment).start();
        assert!(pixels(&rig).iter().all(|channel| *channel == 0));
        rig.call("POST /rendering?fps=15");
        let corner = &pixels(&rig)[..3];
        assert!(corner != [0; 3] && (corner == [255; 3]) == has_overlay, "{corner:?}");
    }
}

#[test]
fn the_openapi_document_has_the_real_operations_and_schemas() {
    let fixture = std::fs::read(observations::recordings::isolated("server-fixture.json")).unwrap();
    let real = &serde_json::from_slice::<Value>(&fixture).unwrap()["openapi"]["production"];
    let listed = |key: &str| serde_json::from_value::<BTreeSet<String>>(real[key].clone()).unwrap();
    let keys =
        |object: &Value| object.as_object().unwrap().keys().cloned().collect::<BTreeSet<_>>();
    let rig = Setup::new().start();
    let document = rig.get("/swagger/v1/swagger.json");
    let operations = document["paths"].as_object().unwrap().iter().flat_map(|(path, methods)| {
        keys(methods).into_iter().map(move |method| format!("{} {path}", method.to_uppercase()))
    });
    assert_eq!(operations.collect::<BTreeSet<_>>(), listed("operations"));
    let schemas = &document["components"]["schemas"];
    assert_eq!(keys(schemas), listed("schemas"));
    assert_eq!(keys(&schemas["ServerStatus"]["properties"]), keys(&rig.get("/status")));
    assert!(rig.call("GET /docs").body.contains("/roles/admin"));
}

#[test]
fn the_journal_names_the_farms_rules_too() {
    let rig = Setup::new().start();
    rig.call("POST /reload");
    let behaviours = rig.calls(Service::Server).pop().unwrap().behaviours;
    assert!(
        ["server.reload", "farm.reload"]
            .iter()
            .all(|id| behaviours.iter().any(|cited| cited == id))
    );
}
