//! The routes under `/test/`.

use crate::rig::{Rig, Setup};
use replay::{Wire, WireAnswer};
use serde_json::{Value, json};

const BIND_ID: &str = "76561198000000001";

fn start() -> Rig {
    Setup::new().env("SDVD_ENV", "test").start()
}

/// `route` is like `POST set_date`.
fn exchange(rig: &Rig, route: &str, body: &str) -> WireAnswer {
    let (line, length) = (route.replacen(' ', " /test/", 1), body.len());
    let request =
        format!("{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length}\r\n\r\n{body}");
    Wire::exchange(&rig.fakes, rig.api(), &request).unwrap()
}

fn post(rig: &Rig, route: &str, body: Value) -> Value {
    exchange(rig, &format!("POST {route}"), &body.to_string()).json()
}

#[test]
fn test_routes_name_a_bad_argument() {
    let rig = start();
    let bad_planting = r#"{locationName:"Farm",datePlanted:{season:"fall",day:1}}"#;
    for (route, body, error) in [
        ("POST set_date", r#"{season:"fall",day:29,year:1}"#, "Day 29 out of range (1-28)"),
        ("POST set_date", r#"{season:"fall",day:1,year:-1}"#, "Year -1 out of range (>= 1)"),
        ("POST set_date", "[]", "Failed to parse body: "),
        ("POST saver_crop", "", "Missing 'locationName' in request body"),
        ("POST saver_crop", bad_planting, "datePlanted.year 0 out of range (>= 1)"),
        ("POST saver_crop", r#"{locationName:"Farm",tileX:2}"#, "No SaverCrop entry at Farm (2,0)"),
        ("POST house_upgrade", "", "Missing 'command' query parameter"),
        ("POST stamp_lobby_home?npc=Nobody", "", "NPC 'Nobody' not found"),
        ("POST console", "", "Name is required"),
        ("POST console", r#"{name:"dance"}"#, "Console command 'dance' is not registered"),
        ("POST corrupt_save", "", "TargetSaveName required"),
        (
            "POST import_save",
            r#"{sourceSaveName:"../x"}"#,
            "Failed to clone save '../x' → '': Invalid",
        ),
        (
            "POST import_save",
            r#"{targetSaveName:"..",skipClone:true}"#,
            "TargetSaveName must be a bare",
        ),
        ("GET save_tmp_exists?saveName=a/b", "", "saveName must be a bare folder name"),
        ("GET pacing_probe_state?kind=ufo", "", "Unknown probe kind 'ufo'."),
        ("POST pacing_probe_spawn", "", "Unknown probe kind '' (expected projectile/debris/"),
    ] {
        let answer = exchange(&rig, route, body);
        assert_eq!((answer.status, &answer.json()["success"]), (200, &json!(false)), "{route}");
        assert!(answer.json()["error"].as_str().unwrap().starts_with(error), "{}", answer.body);
    }
    assert!(!rig.log().contains("ERROR JunimoServer"));
}

#[test]
fn test_routes_read_what_they_wrote() {
    let rig = start();
    post(&rig, "set_date", json!({ "season": "Winter", "day": 7, "year": 2 }));
    let stamp = post(&rig, "stamp_lobby_home?npc=Penny", Value::Null);
    let wedding = format!("/test/wedding_state?npc=Penny&farmhandId={}", stamp["stampedUid"]);
    assert_eq!(rig.get(&wedding)["spouseCurrentLocation"], stamp["lobbyLocation"]);

    rig.end_the_day();
    rig.join("Alice");
    let (wedding, festival) = (rig.get(&wedding), rig.get("/test/festival_state"));
    assert_eq!(wedding["spouseCurrentLocation"], stamp["originalHome"]);
    assert_eq!(wedding["farmhandSpouse"], "Penny");
    assert_eq!(wedding["hostAtFarmParkSpot"], true);
    assert_eq!(festival["whereIsTodaysFest"], "Forest");
    assert_eq!(rig.get("/status")["year"], 2);
    let at_home =
        rig.get(&format!("/test/farmers?location={}", stamp["originalHome"].as_str().unwrap()));
    assert_eq!(at_home["farmers"][0]["id"], stamp["stampedUid"]);

    post(&rig, "seed_import_source", json!({ "placeChest": true, "chestTileX": 4 }));
    for (x, present) in [(3, false), (4, true)] {
        let path = format!("/test/object_at_tile?location=FarmHouse&x={x}&y=3");
        assert_eq!(rig.get(&path)["present"], present);
    }
    for (value, enabled) in [("TRUE", true), ("1", false)] {
        let answer = post(&rig, &format!("set_ip_connections?enabled={value}"), Value::Null);
        assert_eq!(answer["enabled"], enabled);
    }

    let code = rig.get("/invite-code");
    assert_eq!(post(&rig, "galaxy_relogin", Value::Null), json!({ "triggered": true }));
    rig.assert_logged("auth_galaxy_relogin_skipped");
    assert_eq!(rig.get("/invite-code"), code);
}

#[test]
fn test_routes_import_a_copy_of_the_save() {
    let rig = start();
    let seed = post(&rig, "seed_import_source", json!({ "ownerName": "Grace" }));
    let source = post(&rig, "force_save", Value::Null)["saveFolderName"].clone();

    let damaged =
        post(&rig, "corrupt_save", json!({ "targetSaveName": "x" }))["targetSaveName"].clone();
    let request = json!({ "targetSaveName": damaged, "skipClone": true, "swapHostTo": BIND_ID });
    let refusal = post(&rig, "import_save", request);
    assert!(refusal["importError"].as_str().unwrap().contains("could not be parsed"));
    assert_eq!(refusal["preImportMainFileHash"], refusal["postImportMainFileHash"]);
    assert_ne!(refusal["preImportMainFileHash"], "");

    let import = post(&rig, "import_save", json!({ "swapHostTo": BIND_ID }));
    assert_eq!((&import["swapped"], &import["formerOwnerUid"]), (&json!(true), &seed["ownerUid"]));
    assert_ne!(import["targetSaveName"], source);
    let leftover =
        format!("/test/save_tmp_exists?saveName={}", import["targetSaveName"].as_str().unwrap());
    assert_eq!(rig.get(&leftover)["exists"], false);

    let reload = post(&rig, "console", json!({ "name": "saves", "args": ["reload"] }));
    assert_eq!(reload, json!({ "success": true }));
    let state = rig.get("/diagnostics/state");
    assert_eq!(
        (&state["masterName"], &state["saveImportFinalizeCount"]),
        (&json!("Server"), &json!(1))
    );
}

#[test]
fn a_full_disk_fails_a_save_and_an_import() {
    let rig = start();
    post(&rig, "seed_import_source", json!({ "ownerName": "Grace" }));
    let source = post(&rig, "force_save", Value::Null)["saveFolderName"].clone();
    let unswapped =
        post(&rig, "import_save", json!({ "swapHostTo": "me" }))["targetSaveName"].clone();
    rig.call("POST /time?value=900");

    rig.set("disk-full", "on");
    let swap = json!({ "targetSaveName": unswapped, "skipClone": true, "swapHostTo": BIND_ID });
    for (route, body) in
        [("force_save", json!({})), ("import_save", json!({})), ("import_save", swap)]
    {
        let answer = post(&rig, route, body);
        assert_eq!(answer["success"], false);
        assert!(answer.to_string().contains("could not be written"), "{answer}");
    }

    rig.set("disk-full", "off");
    rig.end_the_day();
    rig.restart();
    assert_eq!(post(&rig, "force_save", Value::Null)["saveFolderName"], source);
}

#[test]
fn test_routes_admit_what_is_not_modelled() {
    let rig = start();
    for (route, body) in [
        ("GET npc_sprite_integrity", ""),
        ("POST break_npc_sprite", ""),
        ("POST heal_npc_sprites", ""),
        ("GET pacing_probe_state?kind=Debris", ""),
        ("POST pacing_probe_spawn", r#"{"kind":"monster"}"#),
        ("POST house_upgrade?command=money", ""),
        ("POST console", r#"{"name":"debug"}"#),
    ] {
        let answer = exchange(&rig, route, body);
        assert_eq!(answer.status, 501, "{route}");
        assert!(answer.json()["error"].as_str().unwrap().contains("model"));
    }
}
