//! The values of the fields that later builds add to `/status` and `/health`.

use crate::{json, server::Server};
use fake_kit::{Cites, cite};
use serde_json::{Value, json};

const FIELDS: Cites = cite!("build-140.status-fields");
const SIGNALS: Cites = cite!("build-140.signals-in-an-outage");
const STATUS_CODE: Cites = cite!("build-140.connection-status-code");

struct Connection {
    has_steam_auth: bool,
    has_code: bool,
    relay_ready: bool,
    steam_connected: bool,
}

impl Connection {
    /// The model has no Galaxy lobby that is recovering: there is one, or there is none.
    fn status_code(&self) -> &'static str {
        match self {
            Self { has_code: true, relay_ready: false, .. } => "steamRelayPending",
            Self { has_code: true, steam_connected: false, .. } => "reconnecting",
            Self { has_code: true, .. } => "ready",
            Self { has_steam_auth: false, .. } => "inviteUnavailable",
            Self { steam_connected: false, .. } => "steamSessionDown",
            _ => "starting",
        }
    }
}

/// `None` if the field has no value now.
pub fn field(server: &Server, name: &str) -> Option<(Value, Cites)> {
    let game = server.game();
    let (invite, grants) = (&game.farm.invite, game.grants());
    let connection = Connection {
        has_steam_auth: server.environment.steam_auth_url.is_some(),
        has_code: invite.code.is_some(),
        relay_ready: invite.steam_lobby_published,
        steam_connected: grants.server_id.is_some(),
    };
    let signal = |is_so, then, otherwise| (json!(if is_so { then } else { otherwise }), SIGNALS);
    Some(match name {
        "inviteCode" => (json!(format!("S{}", invite.code.as_ref()?.get(1..)?)), FIELDS),
        "serverName" => (json!(server.process.env().get("SERVER_NAME").unwrap_or("")), FIELDS),
        "startedAtUtc" => (json!(json::timestamp(server.started_at)), FIELDS),
        "tps" => (json!(f64::from(server.environment.ticks_a_second)), FIELDS),
        "connectionStatusCode" => (json!(connection.status_code()), STATUS_CODE),
        "inviteCodePresent" => (json!(connection.has_code), SIGNALS),
        "steamRelayReady" => (json!(connection.relay_ready), SIGNALS),
        "steamSessionState" => signal(connection.steam_connected, "connected", "lost"),
        _ if !connection.has_steam_auth => return None,
        "galaxyLobbyState" => signal(connection.has_code, "connected", "down"),
        "authReadiness" if !grants.galaxy_initialised && !connection.steam_connected => {
            (json!("unknown"), SIGNALS)
        }
        "authReadiness" => signal(grants.galaxy_initialised, "ok", "unavailable"),
        _ => return None,
    })
}
