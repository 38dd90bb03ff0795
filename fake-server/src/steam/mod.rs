//! The game server's own connection to Steam, which is the seam of `steam`, and what rests on it.

pub mod galaxy;
mod lobby;

use crate::{builds, game::Readiness, server::Server, sidecar::Sidecar};
use control::switches::Steam;
use farm::{Level, Rng};
use runtime::{Cites, PortRole, cite};
use serde_json::{Value, json};
use std::sync::Arc;
use tokio::sync::watch;

const CITES: Cites = cite!(
    "server.steam-lines",
    "server.steam-session",
    "server.steam-outage",
    "server.sidecar-calls",
    "server.lobby-privacy-call"
);
/// Steam's ids for anonymous game servers start here.
const FIRST_SERVER_ID: u64 = 90_071_992_547_409_920;

/// Whether Steam can be reached, and how often it was lost. A short outage must not go unnoticed.
#[derive(Clone, Copy)]
struct Reach {
    reachable: bool,
    outages: u32,
}

pub fn announce(server: &Server) {
    server.log.line(Level::Info, CITES, "Initializing Steam GameServer...");
}

pub fn attach(server: &Arc<Server>) {
    let (tell, reach) = watch::channel(Reach { reachable: true, outages: 0 });
    server.process.on_switch(move |fault: Option<&Steam>| {
        tell.send_modify(|reach| {
            reach.reachable = fault.is_none();
            reach.outages += u32::from(!reach.reachable);
        });
    });
    server.process.log("Setting breakpad minidump AppID = 413150");
    server.log.line(Level::Info, CITES, "Steam GameServer initialized successfully!");
    lobby::update_at_flips(server);
    server.process.spawn(stay_connected(server.clone(), reach));
}

/// Never returns.
pub async fn go_without_steam(server: &Arc<Server>) {
    if let Some(mut sidecar) = Sidecar::of(server) {
        initialise(server, &mut sidecar).await;
    }
    std::future::pending().await
}

async fn stay_connected(server: Arc<Server>, mut reach: watch::Receiver<Reach>) {
    let (log, mut sidecar) = (&server.log, Sidecar::of(&server));
    if !reach.borrow().reachable {
        log.line(Level::Warn, CITES, "Failed to connect to Steam servers: k_EResultNoConnection");
        log.line(Level::Info, CITES, "Still retrying connection...");
    }
    for number in 1_u32.. {
        let Ok(outages) = reach.wait_for(|reach| reach.reachable).await.map(|reach| reach.outages)
        else {
            return;
        };
        connected(&server, number);
        let lost = async {
            reach.wait_for(|reach| reach.outages != outages).await.ok();
            disconnected(&server);
        };
        let granted = async {
            match (&mut sidecar, number) {
                (Some(sidecar), 1) => initialise(&server, sidecar).await,
                (Some(sidecar), _) => recover(&server, sidecar).await,
                (None, 1) => {
                    let text = "No STEAM_AUTH_URL; skipping Galaxy init (LAN/IP connections only)";
                    log.line(Level::Info, CITES, text);
                }
                (None, _) => {}
            }
        };
        // Calls that are under way run to their end, as the mod's do.
        tokio::join!(lost, granted);
    }
}

fn connected(server: &Server, number: u32) {
    let id = FIRST_SERVER_ID + Rng::new(server.process.shared().seed).below(1 << 32);
    let lines = format!(
        "Connected to Steam servers!\nServer Steam ID: {id}\n\
         SDR relay status: k_ESteamNetworkingAvailability_Current"
    );
    server.log.line(Level::Info, CITES, lines);
    let session =
        json!({ "steamId": id.to_string(), "connectNumber": number, "isReconnect": number > 1 });
    server.log.event("steam_session_connected", session);
    server.log.event("auth_server_steamid_received", json!({ "steamId": id.to_string() }));
    server.game().change_grants(|grants| grants.server_id = Some(id));
}

/// The Steam lobby goes, and with it the Steam code. The GOG code stays.
fn disconnected(server: &Server) {
    let lines = "Disconnected from Steam servers: k_EResultNoConnection\n\
                 SDR connections may be affected until reconnected\n\
                 Steam session lost — invalidating cached Steam lobby state";
    server.log.line(Level::Warn, CITES, lines);
    server.log.event("steam_session_lost", json!({ "result": "k_EResultNoConnection" }));
    server.game().change_grants(|grants| (grants.server_id, grants.steam_lobby) = (None, None));
}

async fn initialise(server: &Arc<Server>, sidecar: &mut Sidecar) {
    let is_ready = galaxy::is_sidecar_ready(server, sidecar).await;
    let readiness = if is_ready { Readiness::Ok } else { Readiness::Unavailable };
    server.game().change_grants(|grants| grants.readiness = readiness);
    for hooks in builds::active(&server.process) {
        hooks.sidecar_asked(server);
    }
    if !is_ready {
        return;
    }
    server.game().change_grants(|grants| grants.galaxy_initialised = true);
    match galaxy::sign_in(server, sidecar).await {
        Ok(code) => {
            publish_code(server, sidecar, code).await;
            lobby::create(server, sidecar).await;
        }
        Err(why) => {
            server.log.line(Level::Error, CITES, format!("Deferred initialization failed: {why}"));
        }
    }
}

async fn recover(server: &Server, sidecar: &mut Sidecar) {
    lobby::create(server, sidecar).await;
    if !server.game().grants().galaxy_initialised {
        return;
    }
    let code = server.game().grants().galaxy_code.clone();
    if let Some(code) = code {
        if galaxy::is_lobby_dead(server) {
            galaxy::fail_to_sign_in_again(server);
        } else {
            skip_relogin(server, "reconnect");
        }
        publish_code(server, sidecar, code).await;
    } else if let Ok(code) = galaxy::sign_in(server, sidecar).await {
        publish_code(server, sidecar, code).await;
        server.log.event("auth_galaxy_recovered", Value::Null);
    }
}

/// Signing in again would cut off the players who came through Galaxy.
pub fn skip_relogin(server: &Server, trigger: &str) {
    let text = format!("Galaxy lobby still connected on {trigger}; skipping re-login");
    server.log.line(Level::Info, CITES, text);
    let skipped = json!({ "trigger": trigger, "reason": "galaxy_lobby_connected" });
    server.log.event("auth_galaxy_relogin_skipped", skipped);
}

async fn publish_code(server: &Server, sidecar: &Sidecar, code: String) {
    if let Some(address) = server.process.container().address(PortRole::Game) {
        sidecar.register_invite(&code, address).await;
    }
    server.game().change_grants(|grants| grants.galaxy_code = Some(code));
}
