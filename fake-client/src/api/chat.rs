//! Sending and reading chat.

use super::call::{Answer, ClientRequest, json_with, missing};
use crate::game::Game;
use dotnet::json_class;
use farm::link::ToServer;
use runtime::http::StatusCode;
use serde_json::json;

const NOT_IN_GAME: &str = "Not in a game";
const MESSAGE: &str = "'message' in request body";
const DEFAULT_COUNT: i32 = 10;

json_class! {
    class "JunimoTestClient.ChatSendRequest" as struct ChatSend { "message" => message: Option<String> }
}

fn message(call: &ClientRequest) -> Result<Option<String>, String> {
    Ok(call.body::<ChatSend>()?.and_then(|body| body.message).filter(|text| !text.is_empty()))
}

pub async fn send(call: ClientRequest) -> Answer {
    let Some(text) = message(&call)? else { return missing(MESSAGE) };
    if text.starts_with('/') && call.client.game.borrow().view().is_some() {
        let reason = json!({ "error": "The game's own chat commands, which start with /, are not modelled" });
        return Ok(json_with(StatusCode::NOT_IMPLEMENTED, &reason));
    }
    call.step(|game| {
        if game.play(ToServer::Chat { text }) {
            Ok("Message sent".into())
        } else {
            Err(NOT_IN_GAME.into())
        }
    })
    .await
}

pub async fn info(call: ClientRequest) -> Answer {
    let Some(text) = message(&call)? else { return missing(MESSAGE) };
    call.step(|game: &mut Game| {
        game.view().ok_or(NOT_IN_GAME)?;
        game.chat.add_info(text);
        Ok("Info message added".into())
    })
    .await
}

pub async fn history(call: ClientRequest) -> Answer {
    let count = call.number("count").unwrap_or(DEFAULT_COUNT).try_into().unwrap_or(0);
    call.read(|game| {
        let chat = game.view().map(|_| &game.chat);
        json!({
            "success": chat.is_some(),
            "error": chat.is_none().then_some("Chat box not available"),
            "messages": chat.iter().flat_map(|chat| chat.recent(count)).collect::<Vec<_>>(),
            "totalReceived": chat.map_or(0, |chat| chat.total_received),
        })
    })
    .await
}
