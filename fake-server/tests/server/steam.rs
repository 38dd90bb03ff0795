//! The invite code, by way of the sidecar.

use crate::rig::{Rig, Setup, request};
use replay::Wire;
use runtime::{Port, PortRole, Service, Setting};
use std::time::{Duration, Instant};

fn codes(rig: &Rig) -> (bool, bool) {
    let status = rig.get("/status");
    (status["steamInviteCode"].is_string(), status["gogInviteCode"].is_string())
}

#[test]
fn the_invite_code_takes_the_real_calls_in_the_real_order() {
    let rig = Setup::new().start();
    let calls = rig.calls(Service::Steam);
    let paths: Vec<_> = calls.iter().map(|call| call.path.as_str()).collect();
    assert_eq!(
        paths,
        [
            "/health",
            "/steam/refresh-token",
            "/steam/app-ticket",
            "/steam/lobby/create",
            "/steam/lobby/set-privacy"
        ]
    );
    assert!(calls.iter().all(|call| call.query == "account=0" && call.status == 200), "{calls:?}");

    let sidecar =
        rig.fakes.deployment().container(Service::Steam).unwrap().address(PortRole::Api).unwrap();
    let lookup =
        request("GET /_fake/invites/1A2B3C4D5E6").replace("Host", "X-Fake-Junimo: ?\r\nHost");
    let host = Wire::exchange(&rig.fakes, sidecar, &lookup).unwrap().body;
    assert!(
        host.contains(&rig.server.address(PortRole::Game).unwrap().port().to_string()),
        "{host}"
    );
}

#[test]
fn losing_steam_loses_the_steam_code_until_it_is_back() {
    let rig = Setup::new().start();
    rig.set("steam", "off");
    assert_eq!(codes(&rig), (false, true));
    rig.assert_logged("Disconnected from Steam servers");
    rig.set("steam", "on");
    rig.advance(10_000);
    assert_eq!(codes(&rig), (true, true), "{}", rig.log());
}

#[test]
fn without_steam_at_boot_the_sidecar_is_not_called_until_it_is_back() {
    let mut setup = Setup::new();
    setup.switches.push(Setting::new("steam", "off").only(Service::Server));
    let rig = setup.start();
    rig.advance(60_000);
    assert_eq!((codes(&rig), rig.calls(Service::Steam).len()), ((false, false), 0));
    rig.assert_logged("Invite Code: n/a");
    rig.set("steam", "on");
    assert_eq!(codes(&rig), (true, true), "{}", rig.log());
}

#[test]
fn a_sidecar_without_a_login_is_asked_for_thirty_seconds_and_never_again() {
    let mut setup = Setup::new();
    setup.switches.push(Setting::new("steam", "off").only(Service::Steam));
    let rig = setup.start();
    rig.advance(120_000);
    let polls: Vec<_> = rig.calls(Service::Steam).iter().map(|call| call.at_ms).collect();
    assert!(polls.len() <= 15 && polls.last() < Some(&30_000) && polls.len() > 1, "{polls:?}");
    rig.assert_logged(
        "Steam-auth service not ready: Steam-auth service has no logged-in accounts.",
    );
    rig.set("steam", "on");
    rig.advance(120_000);
    assert_eq!(codes(&rig), (false, false));
}

#[test]
fn a_failing_call_gets_four_attempts_one_two_and_four_seconds_apart() {
    let rig = Setup::new().env("STEAM_USERNAME", "").env("STEAM_PASSWORD", "").start();
    rig.advance(60_000);
    let calls = rig.calls(Service::Steam);
    let tickets = calls.iter().filter(|call| call.path == "/steam/app-ticket");
    assert_eq!(
        tickets.map(|call| call.at_ms).collect::<Vec<_>>(),
        [7000, 8000, 10_000, 14_000],
        "{calls:?}"
    );
    rig.assert_logged(
        "app ticket from steam-auth service: Steam auth service request failed after 4 attempts",
    );
    assert_eq!(codes(&rig), (false, false));
}

#[test]
fn an_absent_sidecar_leaves_a_lan_server() {
    let closed = Port::reserve(([127, 0, 0, 1], 0).into()).unwrap();
    let unreachable =
        Setup::new().env("STEAM_AUTH_URL", &format!("http://{}", closed.address())).start();
    unreachable.advance(40_000);
    unreachable.assert_logged("Could not reach steam-auth service within 30s");
    let unset = Setup::new().env("STEAM_AUTH_URL", "").start();
    unset.assert_logged("No STEAM_AUTH_URL; skipping Galaxy init (LAN/IP connections only)");
    for rig in [unreachable, unset] {
        assert_eq!((codes(&rig), &rig.get("/status")["isReady"]), ((false, false), &true.into()));
    }
}

#[test]
fn servers_on_different_accounts_get_different_codes() {
    let code_on = |account| {
        let accounts = r#"[{"user":"ann","pass":"made-up"},{"user":"bob","pass":"made-up"}]"#;
        let mut setup = Setup::new()
            .env("STEAM_ACCOUNTS", accounts)
            .env("SDVD_TEST_STEAM_ACCOUNT_INDEX", account);
        setup.options.start = farm::Start::New;
        setup.start().get("/status")["steamInviteCode"].as_str().unwrap().to_owned()
    };
    assert_ne!(code_on("0"), code_on("1"));
}

#[test]
fn losing_the_network_loses_steam_until_it_is_back() {
    let folder = tempfile::tempdir().unwrap();
    let table = folder.path().join("route");
    let write_routes = |routes: &str| {
        let draft = folder.path().join("draft");
        std::fs::write(&draft, format!("Iface\tDestination\n{routes}")).unwrap();
        std::fs::rename(draft, &table).unwrap();
    };
    write_routes("eth0\t00000000\n");
    let rig = Setup::new().start();
    let followed = table.clone();
    rig.fakes.run(|fakes| async move { control::uplink::follow(fakes, followed) });
    for (routes, has_steam_code) in [("", false), ("eth0\t00000000\n", true)] {
        write_routes(routes);
        let deadline = Instant::now() + Duration::from_secs(30);
        while codes(&rig).0 != has_steam_code {
            assert!(Instant::now() < deadline, "{}", rig.log());
            std::thread::sleep(Duration::from_millis(20));
        }
    }
}
