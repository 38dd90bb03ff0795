use crate::support::{Api, ONE_CHARACTER, TWO_ACCOUNTS, stack, stack_on};
use fake_junimo::{Service, Setting, Stack};
use serde_json::json;
use std::time::Duration;

const CODE: &str = "SABCDEF12345";
const TIMED_OUT: &str = "Connection failed (timed out)";

#[test]
fn a_joined_client_shows_in_the_servers_players_until_it_leaves() {
    let stack = stack();
    let (client, server) = (Api::client(&stack, 0), Api::server(&stack));
    client.join_as("Bob");
    assert_eq!(server.players(), ["Bob"]);
    assert_eq!(
        client.get("/farmer")["uniqueId"],
        server.get("/players")["players"][0]["id"].to_string()
    );
    assert_eq!(stack.state().clients[0].as_ref().unwrap().farmer.as_deref(), Some("Bob"));
    client.step("/exit", json!({}));
    assert!(server.players().is_empty());
    client.dial();
    assert_eq!(client.offered(), ["Alice", "Bob", ""]);
}

#[test]
fn the_second_client_to_pick_a_farmhand_gets_the_list_back() {
    let stack = stack_on(ONE_CHARACTER, Stack::builder().clients(2));
    let clients = [Api::client(&stack, 0), Api::client(&stack, 1)];
    clients.iter().for_each(Api::dial);
    for client in clients.iter() {
        client.step("/farmhands/select", json!({ "slotIndex": 0 }));
    }
    assert_eq!(clients[0].get("/farmer")["name"], "Alice");
    assert_eq!(clients[1].get("/wait/farmhands")["success"], true);
    assert_eq!(Api::server(&stack).players(), ["Alice"]);
}

#[test]
fn each_client_that_joins_by_invite_code_owns_its_farmhand() {
    let stack =
        stack_on(ONE_CHARACTER, Stack::builder().clients(3).env("STEAM_ACCOUNTS", TWO_ACCOUNTS));
    let clients = [0, 1, 2].map(|index| Api::client(&stack, index));
    assert_eq!(
        clients.map(|client| client.get("/health")["galaxyState"].clone()),
        ["signed_in", "disabled", "disabled"]
    );
    for (client, name) in clients.iter().zip(["Bob", "Cy", "Di"]) {
        client.dial_invite(CODE);
        client.make_character(name);
        client.step("/exit", json!({}));
    }
    for (client, name) in clients.iter().zip(["Bob", "Cy", "Di"]) {
        client.dial_invite(CODE);
        let mut offered = client.offered();
        offered.retain(|offered| !["", "Alice"].contains(&offered.as_str()));
        assert_eq!(offered, [name]);
    }
}

#[test]
fn without_steam_only_the_gog_code_finds_the_server() {
    let stack = stack();
    let client = Api::client(&stack, 0);
    client.set(Setting::new("steam", "off").only(Service::Client));
    client.dial_invite(CODE);
    assert_eq!(client.get("/wait/farmhands")["error"], TIMED_OUT);
    client.dial_invite(&CODE.replacen('S', "G", 1));
    assert_eq!(client.get("/wait/farmhands")["success"], true);
}

#[test]
fn a_frozen_server_lets_a_client_in_when_it_thaws_or_times_it_out() {
    let stack = stack();
    let client = Api::client(&stack, 0);
    let freeze_for = |seconds| {
        client.set(
            Setting::new("freeze", "on")
                .only(Service::Server)
                .lasting(Duration::from_secs(seconds)),
        );
        // The answer waits for the server in real time, and is not needed here.
        let dialling = client.send(&crate::support::request(
            "POST",
            "/connect/lan",
            &json!({ "address": client.game }).to_string(),
        ));
        client.advance(Duration::ZERO);
        drop(dialling);
        client.get("/wait/farmhands?timeout=100000")
    };
    assert_eq!(freeze_for(20)["waitedMs"], 20_000);
    assert_eq!(client.offered(), ["Alice", ""]);
    let failed = freeze_for(50);
    assert_eq!((&failed["error"], &failed["waitedMs"]), (&json!(TIMED_OUT), &json!(45_000)));
}

#[test]
fn a_client_whose_server_stops_is_back_at_the_title() {
    let stack = stack();
    let client = Api::client(&stack, 0);
    client.join_as("Bob");
    stack
        .fakes()
        .run(|deployment| async move { deployment.container(Service::Server).unwrap().stop(0) });
    assert_eq!(client.get("/wait/disconnected")["success"], true);
    assert_eq!(client.get("/farmer"), json!({ "ok": true }));
}
