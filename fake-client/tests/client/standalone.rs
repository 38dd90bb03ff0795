use crate::support::{Lone, free_port, request};
use base64::{Engine, prelude::BASE64_STANDARD};
use runtime::{Env, Setting};
use serde_json::json;
use std::time::Duration;

fn lone() -> Lone {
    Lone::start(Env::default())
}

#[test]
fn a_client_wait_is_woken_by_the_change_it_waits_for() {
    let client = lone();
    let api = client.api();
    let mut waiting = api.send(&request("GET", "/wait/menu?type=coopmenu", ""));
    assert!(waiting.answer(api.fakes, Duration::from_secs(7)).is_none());
    api.step("/navigate", json!({ "target": "CoopMenu" }));
    let answer = waiting.answer(api.fakes, Duration::ZERO).unwrap().json();
    assert_eq!((&answer["success"], &answer["waitedMs"]), (&json!(true), &json!(7000)));
}

#[test]
fn an_action_queued_in_a_short_stall_runs_when_it_ends() {
    let client = lone();
    let api = client.api();
    api.set(Setting::new("freeze", "on"));
    let mut queued = api.send(&request("POST", "/navigate", r#"{"target":"coop"}"#));
    assert!(queued.answer(api.fakes, Duration::from_secs(9)).is_none());
    assert_eq!(api.get("/health")["tickCount"], 1);
    api.set(Setting::new("freeze", "off"));
    assert_eq!(queued.answer(api.fakes, Duration::ZERO).unwrap().json()["success"], true);
    api.advance(Duration::from_millis(1010));
    assert_eq!(api.get("/health")["tickCount"], 61);
}

#[test]
fn a_client_screenshot_is_a_png_of_the_stated_size() {
    let client = lone();
    let shot = client.api().post("/screenshot", json!({}));
    let png = BASE64_STANDARD.decode(shot["base64Png"].as_str().unwrap()).unwrap();
    assert!(png.starts_with(b"\x89PNG\r\n\x1a\n"));
    assert_eq!(png[16..24], [1280u32.to_be_bytes(), 720u32.to_be_bytes()].concat());
    assert_eq!(shot["sizeBytes"], png.len());
}

#[test]
fn a_file_screenshot_stays_in_its_folder() {
    let client = Lone::start([("CLIENT_FPS", "30")].into_iter().collect());
    let api = client.api();
    assert_eq!(api.post("/screenshot/file", json!({ "filename": "../up" }))["success"], false);
    let saved = api.post("/screenshot/file", json!({ "filename": "farm.PNG" }));
    assert_eq!(saved["filename"], "farm.PNG");
    let files = &api.fakes.deployment().containers[0].files;
    assert_eq!(saved["sizeBytes"], files.read(saved["filePath"].as_str().unwrap()).unwrap().len());
}

#[test]
fn a_client_body_may_start_with_a_byte_order_mark() {
    let answer = lone().api().exchange(
        "POST",
        "/navigate",
        "\u{feff}{\"TARGET\":\"exit\",\"target\":\"coop\"}",
    );
    assert_eq!(answer.json()["message"], "Navigated to coop menu");
}

#[test]
fn a_post_without_a_length_leaves_an_error_after_the_next_collection() {
    let client = lone();
    let api = client.api();
    let mut refused = api.send("POST /exit HTTP/1.1\r\nHost: fake\r\n\r\n");
    assert_eq!(refused.answer(api.fakes, Duration::ZERO).unwrap().status, 411);
    assert_eq!(api.get("/errors")["totalCount"], 0);
    api.advance(Duration::from_secs(30));
    assert_eq!(api.get("/errors?clear=True")["errors"][0]["source"], "UnobservedTaskException");
    assert_eq!(api.get("/errors?limit=0&clear=1"), json!({ "totalCount": 1, "errors": [] }));
    assert_eq!(api.get("/errors")["totalCount"], 0);
}

#[test]
fn the_explorer_lists_routes_that_answer() {
    let client = Lone::start([("SDVD_TEST_CLIENT_API_EXPLORER", "yes")].into_iter().collect());
    let api = client.api();
    let document = api.get("/openapi.json");
    let paths = document["paths"].as_object().unwrap();
    assert!(paths.contains_key("/chat/send"));
    for (path, methods) in paths {
        for method in methods.as_object().unwrap().keys() {
            let answer = api.exchange(&method.to_uppercase(), &format!("{path}?timeout=0"), "null");
            assert_eq!(answer.status, 200, "{method} {path}");
        }
    }
}

#[test]
fn galaxy_sign_in_fails_after_a_minute_without_a_sidecar() {
    let closed = free_port();
    let client = Lone::start(
        [("STEAM_AUTH_URL", format!("http://{}", closed.address()))].into_iter().collect(),
    );
    let api = client.api();
    assert_eq!(api.get("/health")["galaxyState"], "pending");
    api.advance(Duration::from_secs(61));
    let health = api.get("/health");
    assert_eq!((&health["galaxyReady"], &health["galaxyState"]), (&json!(false), &json!("failed")));
}
