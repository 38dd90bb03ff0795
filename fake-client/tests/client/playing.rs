use crate::support::{Api, ONE_CHARACTER, request, stack, stack_on};
use fake_junimo::{Service, Setting, Stack};
use serde_json::json;
use std::{io::Read, time::Duration};

#[test]
fn a_clients_chat_reaches_the_websocket_and_the_other_client() {
    let stack = stack_on(ONE_CHARACTER, Stack::builder().clients(2));
    let (bob, cy) = (Api::client(&stack, 0), Api::client(&stack, 1));
    bob.join_as("Bob");
    cy.join_as("Cy");
    let mut socket = Api::server(&stack).send(
        "GET /ws HTTP/1.1\r\nHost: fake\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
         Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: MDEyMzQ1Njc4OWFiY2RlZg==\r\n\r\n",
    );
    assert_eq!(socket.answer(stack.fakes(), Duration::ZERO).unwrap().status, 101);
    bob.step("/chat/send", json!({ "message": "good morning" }));
    socket.receive(stack.fakes());
    let frames = String::from_utf8_lossy(&socket.received);
    assert!(frames.contains(r#""playerName":"Bob","message":"good morning""#), "{frames}");
    assert_eq!(cy.chat().last().unwrap(), "Bob: good morning");
}

#[test]
fn the_chat_box_keeps_ten_lines_and_the_counter_outlives_the_world() {
    let stack = stack();
    let client = Api::client(&stack, 0);
    client.join_as("Bob");
    for n in 1..=12 {
        client.step("/chat/send", json!({ "message": n.to_string() }));
    }
    assert_eq!(client.chat(), (3..=12).map(|n| format!("Bob: {n}")).collect::<Vec<_>>());
    assert_eq!(client.exchange("POST", "/chat/send", r#"{"message":"/list"}"#).status, 501);
    let total = || client.get("/chat/history")["totalReceived"].as_i64().unwrap();
    let before = total();
    client.step("/exit", json!({}));
    client.join_as("Cy");
    assert!(!client.chat().contains(&"Bob: 12".to_owned()));
    assert!(total() >= before && before >= 12);
}

#[test]
fn a_kicked_client_is_back_at_the_title_and_no_log_has_its_guesses() {
    let builder =
        Stack::builder().env("SERVER_PASSWORD", "right-one").env("MAX_LOGIN_ATTEMPTS", "1");
    let stack = stack_on(ONE_CHARACTER, builder);
    let client = Api::client(&stack, 0);
    client.join_as("Bob");
    assert_eq!(client.exchange("POST", "/chat/send", "tell: !login wrong-one").status, 500);
    client.step("/chat/send", json!({ "message": "!login wrong-one" }));
    assert_eq!(client.get("/connection")["isConnected"], false);
    assert_eq!(client.get("/wait/title")["waitedMs"], 0);
    assert!(!stack.log(Service::Client).concat().contains("wrong-one"));
}

#[test]
fn a_sleeping_client_ends_the_day() {
    let stack = stack();
    let (client, server) = (Api::client(&stack, 0), Api::server(&stack));
    client.join_as("Bob");
    let home = client.get("/farmer")["currentLocation"].clone();
    client.step("/actions/warp", json!({ "locationName": "Town", "tileX": 3, "tileY": 4 }));
    assert_eq!(client.get("/farmer")["currentLocation"], "Town");
    assert_eq!(client.post("/actions/sleep", json!({}))["location"], home);
    client.advance(Duration::from_secs(1));
    assert_eq!(server.get("/status")["day"], 2);
    assert_eq!(client.get("/farmer")["currentLocation"], home);
}

#[test]
fn a_warp_without_a_location_is_a_captured_exception() {
    let stack = stack();
    let client = Api::client(&stack, 0);
    client.join_as("Bob");
    assert_eq!(client.exchange("POST", "/actions/warp", r#"{"locationName":null}"#).status, 500);
    assert_eq!(client.get("/errors")["errors"][0]["source"], "GameThread");
    client.exchange("DELETE", "/errors", "");
    assert_eq!(client.get("/errors")["totalCount"], 0);
}

#[test]
fn a_client_still_answers_while_its_server_is_frozen_or_asleep() {
    std::thread::scope(|scope| {
        for switch in ["freeze", "sleep"] {
            scope.spawn(move || {
                let stack = stack();
                let client = Api::client(&stack, 0);
                client.join_as("Bob");
                client.set(Setting::new(switch, "on").only(Service::Server));
                let mut stream =
                    client.send(&request("POST", "/chat/send", r#"{"message":"anybody?"}"#)).stream;
                stream.set_nonblocking(false).unwrap();
                stream.set_read_timeout(Some(Duration::from_secs(30))).unwrap();
                let mut status = [0; 12];
                stream.read_exact(&mut status).unwrap();
                assert_eq!(&status, b"HTTP/1.1 200");
                assert!(!client.chat().contains(&"Bob: anybody?".to_owned()));
                client.set(Setting::new(switch, "off"));
                assert_eq!(client.chat().last().unwrap(), "Bob: anybody?");
            });
        }
    });
}

#[test]
fn an_engaged_client_sees_its_wedding() {
    let stack = stack();
    let client = Api::client(&stack, 0);
    client.join_as("Bob");
    client.step("/actions/engage_to_npc", json!({ "npc": "Leah" }));
    client.step("/actions/sleep", json!({}));
    client.advance(Duration::from_secs(120));
    let id: i64 = client.get("/farmer")["uniqueId"].as_str().unwrap().parse().unwrap();
    let wedding = json!({
        "gate": format!("weddingEnd{id}"),
        "groomId": id,
        "groomName": "Bob",
        "spouse": "Leah",
        "isLocalPlayer": true,
    });
    assert_eq!(client.get("/status")["weddingsRendered"], json!([wedding]));
}
