//! Signing in to GOG Galaxy with a ticket from the sidecar, which is what yields an invite code.

use crate::{
    server::Server,
    sidecar::{Health, Sidecar},
};
use farm::{Level, Platform, Rng};
use runtime::{Cites, cite};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::{Value, json};
use std::time::Duration;

const CITES: Cites = cite!("server.sidecar-calls", "server.sidecar-retries");
const AGAIN: Cites = cite!("server.galaxy-relogin");
const READY_WAIT: Duration = Duration::from_secs(30);
const READY_POLL: Duration = Duration::from_secs(2);

#[derive(Deserialize)]
struct Ticket {
    app_ticket: Option<String>,
}

/// The mod asks only once in its life: after a no, it takes a restart to get an invite code.
pub async fn is_sidecar_ready(server: &Server, sidecar: &mut Sidecar) -> bool {
    let log = &server.log;
    if let Err(why) = wait_until_logged_in(server, sidecar).await {
        log.line(Level::Error, CITES, format!("Steam-auth service not ready: {why}"));
        log.line(Level::Error, CITES, "Make sure you ran: docker compose run -it steam-auth setup");
        log.event(
            "auth_steam_sidecar_unreachable",
            json!({ "exceptionType": "Exception", "message": why }),
        );
        log.line(Level::Warn, CITES, "Steam-auth service not ready, Galaxy features unavailable");
        return false;
    }
    if let Err(why) = sidecar.get::<IgnoredAny>("/steam/refresh-token").await {
        let text = format!("Warning: Could not fetch refresh token for SteamKit2: {why}");
        log.line(Level::Warn, CITES, text);
    }
    log.line(Level::Info, CITES, "Steam-auth service is ready ✓");
    log.event("auth_steam_sidecar_ready", Value::Null);
    true
}

async fn wait_until_logged_in(server: &Server, sidecar: &mut Sidecar) -> Result<(), String> {
    let deadline = server.clock().now() + READY_WAIT;
    let mut last = Err(String::new());
    while server.clock().now() < deadline {
        match sidecar.get::<Health>("/health").await {
            Ok(health) if health.status == "ok" && health.logged_in => return Ok(()),
            Err(_) if last.is_ok() => {}
            answer => last = answer,
        }
        server.clock().sleep(READY_POLL).await;
    }
    let health =
        last.map_err(|why| format!("Could not reach steam-auth service within 30s: {why}"))?;
    if health.status != "ok" {
        return Err(format!("Steam-auth service unhealthy after 30s: status={}", health.status));
    }
    let problem = if health.accounts.iter().any(|account| account.logged_in) {
        "Steam-auth account currently disconnected after 30s of waiting."
    } else {
        "Steam-auth service has no logged-in accounts."
    };
    let accounts = health.accounts.iter().map(|account| {
        format!("A{}={}", account.index, if account.logged_in { "ok" } else { "disconnected" })
    });
    Err(format!("{problem} Account snapshot: {}", accounts.collect::<Vec<_>>().join(", ")))
}

/// Returns the code that Galaxy's lobby will have.
pub async fn sign_in(server: &Server, sidecar: &mut Sidecar) -> Result<String, String> {
    let log = &server.log;
    let ticket = sidecar.get::<Ticket>("/steam/app-ticket").await.and_then(|answer| {
        let ticket = answer.app_ticket.filter(|ticket| !ticket.is_empty());
        ticket.ok_or("Steam auth service returned empty app ticket".to_owned())
    });
    ticket.inspect_err(|why| {
        log.line(
            Level::Warn,
            CITES,
            format!("Failed to get app ticket from steam-auth service: {why}"),
        );
    })?;
    log.line(Level::Info, CITES, "Steam encrypted app ticket received from steam-auth service ✓");
    log.event("auth_galaxy_success", json!({ "mode": "gameServer" }));
    let from_the_farm_file = server.game().start.invite_code().map(str::to_owned);
    Ok(from_the_farm_file.unwrap_or_else(|| made_up_code(server)))
}

pub fn is_lobby_dead(server: &Server) -> bool {
    let game = server.game();
    game.grants().galaxy_fault.is_some()
        || game.farm.faults().dead_lobby() == Some(Platform::Galaxy)
}

fn begin_to_sign_in_again(server: &Server) {
    let lines = "Galaxy lobby not connected on reconnect (connected=False); re-establishing Galaxy auth\n\
                 Removed dead GalaxyNetServer for re-auth\n\
                 Galaxy re-sign-in submitted (reconnect recovery)";
    server.log.line(Level::Info, AGAIN, lines);
}

pub fn fail_to_sign_in_again(server: &Server) {
    begin_to_sign_in_again(server);
    let text = "Galaxy re-login did not log on within timeout; will retry on next reconnect";
    server.log.line(Level::Warn, AGAIN, text);
}

pub fn sign_in_again(server: &Server) {
    begin_to_sign_in_again(server);
    let lines = "Galaxy re-login logged on; re-stamping lobby\n\
                 Late-adding Galaxy server (race condition recovery)...\n\
                 Galaxy server added successfully, invite codes should now work.";
    server.log.line(Level::Info, AGAIN, lines);
    server.log.event("auth_galaxy_recovered", Value::Null);
}

/// Servers that share a sidecar have an account each, and must not share a code.
fn made_up_code(server: &Server) -> String {
    let account = u64::from(server.environment.steam_account.cast_unsigned());
    let mut rng = Rng::new(!server.process.shared().seed ^ account << 32);
    let letters = (0..11).filter_map(|_| char::from_digit(rng.below(36) as u32, 36));
    std::iter::once('S').chain(letters).collect::<String>().to_uppercase()
}
