//! What each route answers. The order of checks is always account, login, body, lobby.

use super::{SidecarRequest, error, json};
use crate::{
    account::{Account, Privacy},
    builds,
    steam::GAME_APP,
};
use dotnet::{Exception, date_time, json_class};
use runtime::http::{Reply, StatusCode};
use serde_json::json;
use std::{collections::BTreeMap, sync::Arc};

json_class! {
    record "CreateLobbyRequest" as struct NewLobby {
        "game_server_steam_id" => game_server: u64,
        "protocol_version" => protocol: Option<String>,
        "max_members" => max_members: i32,
    }

    record "SetLobbyDataRequest" as struct LobbyData {
        "lobby_id" => id: u64,
        "metadata" => metadata: Option<BTreeMap<String, Option<String>>>,
    }

    record "SetLobbyPrivacyRequest" as struct LobbyPrivacy {
        "lobby_id" => id: u64,
        "privacy" => privacy: Option<String>,
    }
}

#[derive(Clone, Copy)]
pub enum Endpoint {
    Health,
    Ready,
    AppTicket,
    RefreshToken,
    CreateLobby,
    SetLobbyData,
    SetLobbyPrivacy,
    LobbyStatus,
}

type Outcome = Result<Reply, Exception>;

impl Endpoint {
    pub async fn answer(self, call: &SidecarRequest<'_>) -> Reply {
        let (outcome, complaint) = match self {
            Self::Health => return health(call),
            Self::LobbyStatus => return lobby_status(call),
            Self::Ready => (ready(call).await, "Ready check failed"),
            Self::AppTicket => (app_ticket(call).await, "Error getting ticket"),
            Self::RefreshToken => (refresh_token(call), "Error getting refresh token"),
            Self::CreateLobby => (with_body(call, create_lobby).await, "Error creating lobby"),
            Self::SetLobbyData => {
                (with_body(call, set_lobby_data).await, "Error setting lobby data")
            }
            Self::SetLobbyPrivacy => {
                (with_body(call, set_lobby_privacy).await, "Error setting lobby privacy")
            }
        };
        outcome.unwrap_or_else(|Exception { message, .. }| {
            call.sidecar.context.logger.line("HTTP", format!("{complaint}: {message}"));
            match self {
                Self::Ready => json(
                    StatusCode::SERVICE_UNAVAILABLE,
                    json!({ "ready": false, "error": message }),
                ),
                _ => error(StatusCode::INTERNAL_SERVER_ERROR, &message),
            }
        })
    }
}

fn ok(body: serde_json::Value) -> Reply {
    json(StatusCode::OK, body)
}

fn steam_id(account: &Account) -> Option<String> {
    account.steam_id().map(|id| id.to_string())
}

fn health(call: &SidecarRequest) -> Reply {
    let asked = call.account_number().and_then(|_| call.account().ok());
    let accounts = asked.map_or(&call.sidecar.accounts[..], std::slice::from_ref);
    let context = &call.sidecar.context;
    let entry = |account: &Arc<Account>| {
        json!({
            "index": account.index,
            "username": account.username(),
            "logged_in": account.is_logged_in(),
            "steam_id": steam_id(account),
        })
    };
    let mut entries: Vec<_> = accounts.iter().map(entry).collect();
    let mut cites = Vec::new();
    for hooks in builds::active(&context.process) {
        cites.extend(hooks.health(context, accounts, &mut entries));
    }
    let reply = ok(json!({
        "status": "ok",
        "logged_in": accounts.iter().all(|account| account.is_logged_in()),
        "timestamp": date_time(context.steam.now()),
        "accounts": entries,
    }));
    cites.into_iter().fold(reply, Reply::cite)
}

async fn ready(call: &SidecarRequest<'_>) -> Outcome {
    let account = call.ready_account().await?;
    let ticket = account.app_ticket(call.id).await?;
    Ok(ok(json!({
        "ready": true,
        "account": account.index,
        "username": account.username(),
        "steam_id": steam_id(account),
        "has_ticket": ticket.length > 0,
    })))
}

async fn app_ticket(call: &SidecarRequest<'_>) -> Outcome {
    let account = call.ready_account().await?;
    let ticket = account.app_ticket(call.id).await?;
    Ok(ok(json!({
        "app_ticket": ticket.base64,
        "steam_id": steam_id(account),
        "source": ticket.source,
        "sha8": ticket.sha8,
        "ticket_length_bytes": ticket.length,
    })))
}

fn refresh_token(call: &SidecarRequest) -> Outcome {
    Ok(match call.account()?.saved_session()? {
        Some(session) => {
            ok(json!({ "username": session.username, "refresh_token": session.refresh_token }))
        }
        None => error(StatusCode::SERVICE_UNAVAILABLE, "No session. Run setup first."),
    })
}

async fn with_body<T: dotnet::system_text_json::FromJson>(
    call: &SidecarRequest<'_>,
    act: fn(&Account, T) -> Outcome,
) -> Outcome {
    let account = call.ready_account().await?;
    match call.body()? {
        Some(body) => act(account, body),
        None => Ok(error(StatusCode::BAD_REQUEST, "Invalid request body")),
    }
}

fn create_lobby(account: &Account, lobby: NewLobby) -> Outcome {
    let id = account.create_lobby(
        lobby.game_server,
        &lobby.protocol.unwrap_or_default(),
        lobby.max_members,
    )?;
    Ok(ok(json!({ "lobby_id": id.to_string(), "app_id": GAME_APP })))
}

fn set_lobby_data(account: &Account, lobby: LobbyData) -> Outcome {
    account.set_lobby_data(lobby.id, lobby.metadata.unwrap_or_default())?;
    Ok(ok(json!({ "success": true })))
}

fn set_lobby_privacy(account: &Account, lobby: LobbyPrivacy) -> Outcome {
    account.set_lobby_privacy(lobby.id, Privacy::named(&lobby.privacy.unwrap_or_default()))?;
    Ok(ok(json!({ "success": true })))
}

/// The one handler that catches nothing, so an unknown account gets Kestrel's empty 500.
fn lobby_status(call: &SidecarRequest) -> Reply {
    let Ok(account) = call.account() else { return Reply::new(StatusCode::INTERNAL_SERVER_ERROR) };
    let id = account.lobby_id().map(|id| id.to_string());
    ok(json!({ "lobby_id": id, "is_logged_in": account.is_logged_in() }))
}
