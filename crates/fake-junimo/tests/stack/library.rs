use crate::{address, get, sample};
use fake_junimo::{Expected, Service, Stack};
use replay::Wire;
use std::time::Duration;

#[tokio::test]
async fn a_stack_starts_inside_another_runtime_and_leaves_nothing_when_dropped() {
    let stack = Stack::start();
    assert_eq!(get(&stack, "/status").json()["isOnline"], true);
    let deployment = std::sync::Arc::downgrade(stack.fakes().deployment());
    let containers: Vec<_> =
        stack.fakes().deployment().containers.iter().map(std::sync::Arc::downgrade).collect();
    stack.join("Alice").unwrap();
    stack.reset().unwrap();
    drop(stack);
    assert!(deployment.upgrade().is_none());
    assert!(
        containers.iter().all(|container| container.upgrade().is_none()),
        "a container, and so its ports, leaked"
    );
}

#[test]
fn a_connection_outlives_a_reset() {
    let stack = sample();
    let mut wire = Wire::connect(address(stack.server_url())).unwrap();
    let mut players = || {
        wire.send(crate::raw("GET /status", ""));
        wire.answer(stack.fakes(), Duration::ZERO).unwrap().json()["playerCount"].clone()
    };
    stack.join("Alice").unwrap();
    assert_eq!(players(), 1);
    stack.reset().unwrap();
    assert_eq!(players(), 0);
}

#[test]
fn a_failed_expectation_shows_the_nearest_calls() {
    let stack = sample();
    for path in ["/health", "/players", "/cabins"] {
        get(&stack, path);
    }
    assert_eq!(
        stack.verify(Expected::call("GET", "/players").times(1).answered(200))[0].path,
        "/players"
    );
    stack.verify(Expected::call("POST", "/steam/lobby/*").to(Service::Steam));
    let message = stack.try_verify(Expected::call("GET", "/player")).unwrap_err().to_string();
    let lines: Vec<_> = message.lines().collect();
    assert_eq!(lines[0], "expected at least 1 of GET /player to server, but the journal has 0");
    assert!(lines[2].ends_with("server 200 GET /players"), "{message}");
}

#[test]
fn an_expectation_can_wait_for_its_call() {
    let stack = sample();
    std::thread::scope(|scope| {
        scope.spawn(|| {
            stack.verify(
                Expected::call("GET", "/health").at_least(2).within(Duration::from_secs(30)),
            )
        });
        get(&stack, "/health");
        get(&stack, "/health");
    });
}

#[test]
fn a_full_journal_counts_what_it_drops_and_still_knows_the_behaviours() {
    let stack = sample();
    get(&stack, "/cabins");
    let used = stack.behaviours_used();
    for _ in 0..101 {
        let mut wire = Wire::connect(address(stack.server_url())).unwrap();
        wire.send(crate::raw("GET /rendering", "").repeat(100));
        for _ in 0..100 {
            assert!(wire.answer(stack.fakes(), Duration::ZERO).is_some());
        }
    }
    assert_eq!(stack.calls().len(), 10_000);
    let message =
        stack.try_verify(Expected::call("GET", "/cabins").times(0)).unwrap_err().to_string();
    assert!(message.contains("dropped"), "{message}");
    assert!(used.iter().all(|id| stack.behaviours_used().contains(id)));
}

#[test]
fn a_guess_counts_as_used_only_where_it_applies() {
    let stack = sample();
    let guesses = || {
        let mut used = stack.behaviours_used();
        used.retain(|id| stack.ledger().get(id).unwrap().grade().name() == "guess");
        used
    };
    get(&stack, "/diagnostics/state");
    stack.set("world-stuck", "off").unwrap();
    assert_eq!(guesses(), [""; 0]);
    stack.set("world-stuck", "sleep").unwrap();
    assert_eq!(guesses(), ["fault.world-stuck-signs"]);
    get(&stack, "/diagnostics/state");
    assert!(guesses().contains(&"server.diagnostics-game-values"));
}

#[test]
fn a_player_without_a_client_hears_the_replies() {
    let stack = sample();
    stack.join("Alice").unwrap();
    let replies = stack.say("Alice", "!kick Zoë").unwrap();
    assert!(replies.contains(&"to Alice: You are not an admin.".into()), "{replies:?}");
}

#[test]
fn the_state_has_every_service_and_outlasts_their_stop() {
    let stack = sample();
    let state = stack.state();
    assert!(state.steam_accounts[0].logged_in && state.steam_accounts[0].lobby.is_some());
    assert_eq!(state.clients[0].as_ref().unwrap().screen, "TitleMenu");
    assert_eq!(state.farm.unwrap().farmhands.len(), 4);

    stack.fakes().run(|fakes| async move { fakes.stop() });
    let state = stack.state();
    assert_eq!((state.farm, state.hash), (None, None));
    assert_eq!((state.steam_accounts, state.clients), (vec![], vec![None]));
}
