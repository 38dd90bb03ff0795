//! Lobby diagnostics. The container has no Steam client, so they never get past the id.

use super::call::{Answer, ClientRequest, json};
use crate::log::log;
use serde::Serialize;
use serde_json::{Map, Value, json};

const NO_STEAM: &str = "Steamworks is not initialized.";

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Diagnosis {
    lobby_id: u64,
    is_valid: bool,
    is_lobby: bool,
    lobby_owner: u64,
    lobby_owner_valid: bool,
    member_count: u32,
    data_count: u32,
    lobby_data: Map<String, Value>,
    protocol_version: Option<String>,
    has_game_server: bool,
    #[serde(rename = "gameServerIP")]
    game_server_ip: u32,
    game_server_port: u16,
    #[serde(rename = "gameServerSteamID")]
    game_server_steam_id: u64,
    #[serde(rename = "gameServerSteamIDValid")]
    game_server_steam_id_valid: bool,
    error: &'static str,
}

/// Whether a Steam id is valid, and whether it names a lobby.
fn classify(id: u64) -> (bool, bool) {
    const INDIVIDUAL: u64 = 1;
    const GAME_SERVER: u64 = 3;
    const CLAN: u64 = 7;
    const CHAT: u64 = 8;
    const LOBBY_FLAG: u64 = 0x40000;
    let (universe, kind, instance, account) =
        (id >> 56, id >> 52 & 0xf, id >> 32 & 0xf_ffff, id as u32);
    let fits_its_kind = match kind {
        INDIVIDUAL => account != 0 && instance <= 1,
        GAME_SERVER => account != 0,
        CLAN => account != 0 && instance == 0,
        _ => (1..=10).contains(&kind),
    };
    (fits_its_kind && (1..=4).contains(&universe), kind == CHAT && instance & LOBBY_FLAG != 0)
}

fn without_id() -> Answer {
    json(&json!({ "error": "Missing or invalid 'id' query parameter" }))
}

pub async fn diagnose(call: ClientRequest) -> Answer {
    let Some(lobby_id) = call.number("id") else { return without_id() };
    let (is_valid, is_lobby) = classify(lobby_id);
    let error = if is_valid && is_lobby { NO_STEAM } else { "Invalid lobby ID" };
    json(&Diagnosis { lobby_id, is_valid, is_lobby, error, ..Diagnosis::default() })
}

pub async fn join_and_diagnose(call: ClientRequest) -> Answer {
    let Some(id) = call.number::<u64>("id") else { return without_id() };
    log(&call.client.process, "INFO", &format!("Joining Steam lobby {id} for diagnostics..."));
    log(
        &call.client.process,
        "ERROR",
        &format!("Failed to join lobby for diagnostics: {NO_STEAM}"),
    );
    json(
        &json!({ "success": true, "message": "Join initiated - check logs for diagnostic output" }),
    )
}
