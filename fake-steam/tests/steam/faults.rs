//! Each switch, on and off again.

use crate::harness::{MARKER, PASSWORD, Sidecar};
use replay::Wire;
use std::time::Duration;

const DAY: u64 = 24 * 3600;

#[test]
fn a_displaced_sidecar_keeps_losing_its_login_but_not_its_lobby() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    let lobby = sidecar.post("/steam/lobby/create", "{}");
    sidecar.set("steam-displaced=on");
    assert!(!sidecar.is_logged_in());
    sidecar.advance(15);
    assert_eq!(sidecar.log().matches("Logged off: LogonSessionReplaced").count(), 2);
    assert_eq!(sidecar.get("/steam/lobby/status")["lobby_id"], lobby["lobby_id"]);
    sidecar.set("steam-displaced=off");
    sidecar.advance(60);
    assert!(sidecar.is_logged_in());
}

#[test]
fn a_lost_lobby_gives_no_match_until_a_new_one_is_made() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    let create =
        || format!(r#"{{"lobby_id":{}}}"#, sidecar.post("/steam/lobby/create", "{}")["lobby_id"]);
    let error = |lobby: &str| sidecar.post("/steam/lobby/set-data", lobby)["error"].clone();
    let old = create();
    sidecar.set("steam-lobby=lost");
    assert_eq!(error(&old), "Failed to set lobby data: NoMatch");
    assert!(error(&create()).is_null());
    sidecar.set("steam-lobby=no-match");
    assert_eq!(error(&create()), "Failed to set lobby data: NoMatch");
    sidecar.set("steam-lobby=granted");
    assert!(error(&old).is_null());
}

#[test]
fn an_interrupted_download_leaves_zeros_and_no_marker_until_it_is_repaired() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    let files = &sidecar.container().files;
    let game = || files.read("/data/game/StardewValley").unwrap();
    let whole = game();
    sidecar.set("steam-download=interrupted");
    assert_eq!(game(), vec![0; whole.len()]);
    assert!(!files.exists(MARKER));
    sidecar.set("steam-download=works");
    sidecar.assert_logged("StardewValley: 1/1 chunks need repair");
    assert!(files.exists(MARKER) && game() == whole);
}

#[test]
fn a_forbidden_download_leaves_a_logged_in_sidecar_without_a_marker() {
    let sidecar = Sidecar::start(PASSWORD, &["steam-download=forbidden"]);
    sidecar.assert_logged("403 (Forbidden)");
    assert!(sidecar.is_logged_in() && !sidecar.container().files.exists(MARKER));
    sidecar.set("steam-download=works");
    assert!(sidecar.container().files.exists(MARKER));
}

#[test]
fn a_token_runs_out_after_200_days_and_health_still_says_ok() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    sidecar.advance(199 * DAY);
    assert!(sidecar.is_logged_in());
    sidecar.advance(DAY);
    assert_eq!(sidecar.get("/health")["status"], "ok");
    assert!(!sidecar.is_logged_in());
    sidecar.assert_logged("Logged off: Expired");
}

#[test]
fn a_token_can_be_made_to_expire_early() {
    let sidecar = Sidecar::start(PASSWORD, &["steam-token=3d"]);
    sidecar.assert_logged("(3 days remaining)");
    sidecar.advance(3 * DAY);
    assert!(!sidecar.is_logged_in());
    sidecar.set("steam-token=valid");
    assert_eq!(sidecar.get("/steam/ready")["ready"], true);
    sidecar.set("steam-token=expired");
    assert!(!sidecar.is_logged_in());
}

#[test]
fn a_token_that_is_valid_again_waits_for_a_retry_and_after_the_last_for_a_request() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    sidecar.set("steam-token=expired");
    sidecar.set("steam-token=valid");
    sidecar.advance(9);
    assert!(!sidecar.is_logged_in());
    sidecar.advance(1);
    assert!(sidecar.is_logged_in());

    sidecar.set("steam-token=expired");
    // Five pauses from 10 s to 160 s, each followed by a login that fails for a minute.
    sidecar.advance(310 + 5 * 60);
    sidecar.assert_logged("Connected to Steam +160.0s");
    sidecar.set("steam-token=valid");
    sidecar.advance(DAY);
    assert!(!sidecar.is_logged_in());
    assert_eq!(sidecar.get("/steam/ready")["ready"], true);
}

#[test]
fn a_silent_steam_hangs_the_ready_probe_but_not_health() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    sidecar.set("steam-network=silent");
    let mut probe = Wire::connect(sidecar.address()).unwrap();
    probe.send("GET /steam/ready HTTP/1.1\r\nHost: steam\r\n\r\n");
    assert!(probe.answer(&sidecar.fakes, Duration::from_secs(100)).is_none());
    assert_eq!(sidecar.call("GET /health", "", "").waited, Duration::ZERO);
    assert_eq!(sidecar.account_state()["login_attempts"], 1 + 3);
    sidecar.set("steam-network=open");
    assert_eq!(probe.answer(&sidecar.fakes, Duration::from_secs(60)).unwrap().status, 200);
}

#[test]
fn a_blocked_network_fails_a_password_login_differently_from_a_wrong_password() {
    let blocked = Sidecar::start(PASSWORD, &["steam-network=blocked"]);
    blocked.wait_for_port();
    blocked.assert_logged("Authentication failed: The SteamClient instance must be connected.");
    blocked.set("steam-network=open");
    assert_eq!(blocked.get("/steam/ready")["ready"], true);

    let limited = Sidecar::start(PASSWORD, &["steam-login=rate-limited"]);
    limited.wait_for_port();
    limited.assert_logged("with result RateLimitExceeded.");
}

#[test]
fn a_disabled_account_is_not_reconnected() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    sidecar.set("steam-login=disabled");
    sidecar.set("steam-login=accepted");
    sidecar.advance(3600);
    assert!(!sidecar.is_logged_in());
}

#[test]
fn an_unanswered_prompt_keeps_the_port_closed_and_stays_out_of_the_log() {
    for (waiting, done) in
        [("steam-sign-in=waiting", "steam-sign-in=done"), ("steam-guard=email", "steam-guard=off")]
    {
        let sidecar = Sidecar::start(PASSWORD, &[waiting]);
        sidecar.advance(DAY);
        assert!(!sidecar.is_listening());
        assert!(!sidecar.log().contains("Choice") && !sidecar.log().contains("Enter"));
        sidecar.set(done);
        assert!(sidecar.is_logged_in());
    }
}

#[test]
fn a_running_sidecar_can_be_sent_back_to_its_prompt() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    sidecar.set("steam-sign-in=waiting");
    assert!(!sidecar.is_listening());
    sidecar.set("steam-sign-in=done");
    assert!(sidecar.is_logged_in());
}

#[test]
fn an_empty_ticket_is_an_error_and_a_full_disk_only_stops_the_cache() {
    let sidecar = Sidecar::start(PASSWORD, &["steam-ticket=empty"]);
    assert_eq!(sidecar.get("/steam/app-ticket")["error"], "Encrypted app ticket is empty");
    sidecar.set("steam-ticket=granted");
    sidecar.set("disk-full=on");
    assert_eq!([(); 2].map(|()| sidecar.get("/steam/app-ticket")["source"].clone()), ["fresh"; 2]);
}
