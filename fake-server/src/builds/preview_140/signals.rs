//! The values of the fields that this build adds to `/status` and `/health`.

use crate::{
    game::{GalaxyFault, Game},
    json,
    server::Server,
};
use farm::Platform;
use runtime::{Cites, cite};
use serde::Serialize;
use serde_json::{Value, json};

const FIELDS: Cites = cite!("build-140.status-fields");
const SIGNALS: Cites = cite!("build-140.signals-in-an-outage");
const LOBBIES: Cites = cite!("build-140.signals-in-an-outage", "build-140.failed-lobbies");
const READINESS: Cites = cite!("build-140.auth-readiness");
const STATUS_CODE: Cites = cite!("build-140.connection-status-code");

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "lowercase")]
enum GalaxyLobby {
    Connected,
    Recovering,
    Down,
}

impl GalaxyLobby {
    fn of(game: &Game) -> Self {
        match (game.hosted_code(), game.grants().galaxy_fault) {
            (None, _) | (_, Some(GalaxyFault::NoLibrary)) => Self::Down,
            (_, Some(GalaxyFault::SignInLost)) => Self::Recovering,
            _ if game.farm.faults().dead_lobby() == Some(Platform::Galaxy) => Self::Recovering,
            _ => Self::Connected,
        }
    }
}

struct Connection {
    /// `None` without Steam auth.
    galaxy: Option<GalaxyLobby>,
    has_code: bool,
    relay_ready: bool,
    steam_connected: bool,
}

impl Connection {
    fn status_code(&self) -> &'static str {
        use GalaxyLobby::{Down, Recovering};
        match self {
            Self { has_code: true, galaxy: None | Some(Recovering | Down), .. } => "reconnecting",
            Self { has_code: true, relay_ready: false, .. } => "steamRelayPending",
            Self { has_code: true, steam_connected: false, .. } => "reconnecting",
            Self { has_code: true, .. } => "ready",
            Self { galaxy: None, .. } => "inviteUnavailable",
            Self { steam_connected: false, .. } => "steamSessionDown",
            Self { galaxy: Some(Recovering), .. } => "reconnecting",
            _ => "starting",
        }
    }
}

/// `None` if the field has no value now.
pub fn field(server: &Server, name: &str) -> Option<(Value, Cites)> {
    let game = server.game();
    let (invite, grants) = (game.farm.network().invite(), game.grants());
    let connection = Connection {
        galaxy: server.environment.steam_auth_url.is_some().then(|| GalaxyLobby::of(&game)),
        has_code: invite.code.is_some(),
        relay_ready: invite.steam_lobby_published
            && game.farm.faults().dead_lobby() != Some(Platform::Steam),
        steam_connected: grants.server_id.is_some(),
    };
    let session = if connection.steam_connected { "connected" } else { "lost" };
    Some(match name {
        "inviteCode" => (json!(format!("S{}", invite.code.as_ref()?.get(1..)?)), FIELDS),
        "serverName" => (json!(server.process.env().get("SERVER_NAME").unwrap_or("")), FIELDS),
        "startedAtUtc" => (json!(json::timestamp(server.started_at)), FIELDS),
        "tps" => (json!(f64::from(server.environment.ticks_a_second)), FIELDS),
        "connectionStatusCode" => (json!(connection.status_code()), STATUS_CODE),
        "inviteCodePresent" => (json!(connection.has_code), SIGNALS),
        "steamRelayReady" => (json!(connection.relay_ready), LOBBIES),
        "steamSessionState" => (json!(session), SIGNALS),
        "galaxyLobbyState" => (json!(connection.galaxy?), LOBBIES),
        "authReadiness" if connection.galaxy.is_some() => (json!(grants.readiness), READINESS),
        _ => return None,
    })
}
