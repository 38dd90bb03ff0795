//! What the source says and the recordings leave out.

use crate::harness::{MARKER, PASSWORD, Sidecar, volumes};
use runtime::CallFilter;
use serde_json::json;

const AS_A_FAKE: &str = "X-Fake-Junimo: ?\r\n";

#[test]
fn a_ticket_is_cached_for_ten_minutes() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    let first = sidecar.get("/steam/app-ticket");
    sidecar.advance(599);
    let cached = sidecar.get("/steam/app-ticket");
    assert_eq!((&cached["source"], &cached["sha8"]), (&json!("cached"), &first["sha8"]));
    sidecar.advance(2);
    let fresh = sidecar.get("/steam/app-ticket");
    assert_eq!(fresh["source"], "fresh");
    assert_ne!(fresh["app_ticket"], first["app_ticket"]);
}

#[test]
fn setting_lobby_data_makes_the_lobby_public_again() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    let id = &sidecar.post("/steam/lobby/create", "{}")["lobby_id"];
    sidecar
        .post("/steam/lobby/set-privacy", &format!(r#"{{"lobby_id":{id},"privacy":"PRIVATE"}}"#));
    assert_eq!(sidecar.account_state()["lobby"]["privacy"], "Private");
    sidecar.post("/steam/lobby/set-data", &format!(r#"{{"lobby_id":{id}}}"#));
    assert_eq!(sidecar.account_state()["lobby"]["privacy"], "Public");
}

#[test]
fn the_first_account_parameter_counts_and_bodies_may_have_a_json_suffix_type() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    assert_eq!(
        sidecar.get("/steam/ready?account=7&account=0")["error"],
        "Account 7 not configured"
    );
    let suffixed = sidecar.call(
        "POST /steam/lobby/create",
        "Content-Type: Application/Problem+JSON\r\n",
        "{}",
    );
    assert_eq!(suffixed.status, 200);
    assert_eq!(sidecar.call("GET /steam%2Fready", "", "").status, 404);
}

#[test]
fn the_port_opens_only_after_the_first_logins() {
    let token = [("STEAM_USERNAME", "farmer_one"), ("STEAM_REFRESH_TOKEN", "made-up-token")];
    assert_eq!(Sidecar::start(&token, &[]).wait_for_port(), 0);
    assert_eq!(Sidecar::start(PASSWORD, &["steam=off"]).wait_for_port(), 2);
    assert_eq!(Sidecar::start(&token, &["steam=off"]).wait_for_port(), 60);
}

#[test]
fn background_reconnects_give_up_after_five_rounds() {
    let sidecar = Sidecar::start(&[PASSWORD, &[("SDVD_ENV", "test")]].concat(), &[]);
    sidecar.set("steam=off");
    sidecar.advance(10 + 20 + 40 + 80 + 160 + 5 * 60);
    sidecar.assert_logged(r#""event":"account_reconnect_failed""#);
    sidecar.set("steam=on");
    sidecar.advance(3600);
    assert!(!sidecar.is_logged_in());
    assert_eq!(sidecar.get("/steam/ready")["ready"], true);
}

#[test]
fn an_installed_game_is_not_downloaded_again() {
    let files = volumes();
    fake_steam::install_game(&files).unwrap();
    assert!(files.exists(MARKER) && files.exists("/data/game/StardewValley"));
    assert!(
        !Sidecar::on(files, PASSWORD.iter().copied().collect(), &["steam=on"])
            .log()
            .contains("Downloading")
    );
}

#[test]
fn invite_codes_lead_to_their_host_for_fakes_only() {
    let sidecar = Sidecar::start(PASSWORD, &[]);
    let look_up = |headers| sidecar.call("GET /_fake/invites/SABC", headers, "");
    assert_eq!(look_up(AS_A_FAKE).status, 404);
    assert_eq!(sidecar.call("PUT /_fake/invites/SABC", AS_A_FAKE, r#"{"port":70000}"#).status, 400);
    assert_eq!(sidecar.call("PUT /_fake/invites/SABC", AS_A_FAKE, r#"{"port":24642}"#).status, 200);
    assert_eq!(look_up(AS_A_FAKE).json(), json!({"address": "127.0.0.1:24642"}));
    sidecar.call("PUT /_fake/invites/SABC", AS_A_FAKE, r#"{"host":"127.0.0.2","port":24642}"#);
    assert_eq!(look_up(AS_A_FAKE).json(), json!({"address": "127.0.0.2:24642"}));
    assert!(sidecar.fakes.deployment().shared.journal.calls(&CallFilter::default()).is_empty());
    assert_eq!(look_up("").status, 404);
    sidecar.set("steam=off");
    assert_eq!(look_up(AS_A_FAKE).status, 404);
}
