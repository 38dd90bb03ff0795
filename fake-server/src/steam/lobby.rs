//! The Steam lobby, which the sidecar makes and updates for the server.

use super::CITES;
use crate::{
    server::Server,
    sidecar::{LOST, Sidecar},
};
use control::switches::SteamLobby;
use farm::Level;
use runtime::{Cites, cite};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use std::sync::Arc;
use tokio::sync::watch;

const RECREATED: Cites = cite!("server.lobby-recreated", "server.lobby-loss-is-noticed");
const SIZE_WITHOUT_A_FARM: i32 = 16;
const FARM_NAME: &str = "farmName";

#[derive(Clone, Copy)]
enum Update<'a> {
    Privacy,
    FarmName(&'a str),
}

fn size(server: &Server) -> i32 {
    let limit = server.game().farm.world().map(|world| world.max_players);
    limit.filter(|limit| *limit > 0).unwrap_or(SIZE_WITHOUT_A_FARM)
}

async fn request(server: &Server, sidecar: &mut Sidecar, server_id: u64) -> Result<u64, String> {
    #[derive(Deserialize)]
    struct Created {
        lobby_id: String,
    }
    let version = server.game().farm.config().game_version.clone();
    let body = json!({ "game_server_steam_id": server_id, "protocol_version": version, "max_members": size(server) });
    let created = sidecar.post::<Created>("/steam/lobby/create", body).await?;
    created.lobby_id.parse::<u64>().map_err(|error| error.to_string())
}

pub async fn create(server: &Server, sidecar: &mut Sidecar) {
    let (log, size) = (&server.log, size(server));
    let Some(server_id) = server.game().grants().server_id else { return };
    let lobby = match request(server, sidecar, server_id).await {
        Ok(lobby) => lobby,
        Err(why) => {
            log.line(Level::Error, CITES, format!("Failed to create Steam lobby via HTTP: {why}"));
            let failure = json!({ "reason": "http_error", "exceptionType": "HttpRequestException", "message": why });
            return log.event("auth_steam_lobby_create_failed", failure);
        }
    };
    if server.game().grants().server_id.is_none() {
        let text = format!("Discarding Steam lobby {lobby} from invalidated session");
        return log.line(Level::Warn, CITES, text);
    }
    log.line(Level::Info, CITES, format!("Steam lobby created via HTTP: {lobby}"));
    let created = json!({ "lobbyId": lobby.to_string(), "maxMembers": size });
    log.event("auth_steam_lobby_created", created);
    server.game().change_grants(|grants| grants.steam_lobby = Some(lobby));
    update(server, sidecar, lobby, Update::Privacy).await;
}

/// The game updates its lobby now and then, which is how it finds out what Steam has done to it.
pub fn update_at_flips(server: &Arc<Server>) {
    let (tell, mut flips) = watch::channel(());
    server.process.on_switch(move |_: Option<&SteamLobby>| tell.send_replace(()));
    flips.mark_unchanged();
    let Some(mut sidecar) = Sidecar::of(server) else { return };
    let server = server.clone();
    server.process.clone().spawn(async move {
        while flips.changed().await.is_ok() {
            server.ticking().await;
            let name = server.game().farm.world().map(|world| world.farm_name.clone());
            let lobby = server.game().grants().steam_lobby;
            if let Some((lobby, name)) = lobby.zip(name) {
                update(&server, &mut sidecar, lobby, Update::FarmName(&name)).await;
            }
        }
    });
}

async fn send(sidecar: &mut Sidecar, lobby: u64, update: Update<'_>) -> Result<IgnoredAny, String> {
    match update {
        Update::Privacy => {
            let body = json!({ "lobby_id": lobby, "privacy": "public" });
            sidecar.post("/steam/lobby/set-privacy", body).await
        }
        Update::FarmName(name) => {
            let body = json!({ "lobby_id": lobby, "metadata": { FARM_NAME: name } });
            sidecar.post("/steam/lobby/set-data", body).await
        }
    }
}

async fn update(server: &Server, sidecar: &mut Sidecar, lobby: u64, update: Update<'_>) {
    let say = |level, text: String| server.log.line(level, RECREATED, text);
    let (what, during, value, done) = match update {
        Update::Privacy => {
            ("privacy", String::new(), String::new(), " to Public (game requested: FriendsOnly)")
        }
        Update::FarmName(name) => {
            ("data", format!(" while setting '{FARM_NAME}'"), format!(": {FARM_NAME}={name}"), "")
        }
    };
    match send(sidecar, lobby, update).await {
        Ok(_) => return say(Level::Debug, format!("Steam lobby {what} set{done}{value}")),
        Err(why) if !why.contains(LOST) => {
            return say(Level::Warn, format!("Failed to set Steam lobby {what}: {why}"));
        }
        Err(_) => {}
    }
    say(Level::Warn, format!("Steam lobby lost ({LOST}){during}, attempting to recreate..."));
    let Some(lobby) = recreate(server, sidecar).await else { return };
    match send(sidecar, lobby, update).await {
        Ok(_) => say(Level::Info, format!("Steam lobby {what} set after recreation{value}")),
        Err(why) => say(Level::Warn, format!("Failed to set lobby {what} after recreation: {why}")),
    }
}

async fn recreate(server: &Server, sidecar: &mut Sidecar) -> Option<u64> {
    let say = |level, text: String| server.log.line(level, RECREATED, text);
    let size = size(server);
    let id = server.game().grants().server_id?;
    say(
        Level::Warn,
        format!(
            "Recreating Steam lobby (previous lobby lost), GameServer ID: {id}, maxMembers: {size}"
        ),
    );
    let created = request(server, sidecar, id).await;
    let lobby = created
        .inspect_err(|why| say(Level::Error, format!("Failed to recreate Steam lobby: {why}")))
        .ok()?;
    if server.game().grants().server_id.is_none() {
        say(
            Level::Warn,
            format!("Discarding recreated Steam lobby {lobby} from invalidated session"),
        );
        return None;
    }
    say(Level::Info, format!("Steam lobby recreated: {lobby}"));
    let mut game = server.game();
    game.change_grants(|grants| grants.steam_lobby = Some(lobby));
    game.stamp_galaxy_lobby();
    Some(lobby)
}
