//! The routes that work the menus.

use super::call::{Answer, ClientRequest, Outcome, json, missing};
use crate::game::{Character, Game, NOT_IN_CHARACTER_MENU, NOT_IN_FARMHAND_MENU, Screen};
use dotnet::json_class;
use farm::{FarmerId, link::Slot};
use serde::Serialize;

json_class! {
    class "JunimoTestClient.NavigateRequest" as struct Navigate { "target" => target: Option<String> }
    class "JunimoTestClient.CoopTabRequest" as struct CoopTab { "tab" => tab: i32 }
    class "JunimoTestClient.JoinInviteRequest" as struct JoinInvite { "inviteCode" => code: Option<String> }
    class "JunimoTestClient.JoinLanRequest" as struct JoinLan { "address" => address: Option<String> }
    class "JunimoTestClient.SelectFarmhandRequest" as struct Select { "slotIndex" => index: i32 }
    class "JunimoTestClient.GameControl.CustomizeCharacterRequest" as struct Customize {
        "name" => name: Option<String>,
        "favoriteThing" => favorite_thing: Option<String>,
    }
}

pub async fn navigate(call: ClientRequest) -> Answer {
    match call.body::<Navigate>()?.and_then(|body| body.target) {
        Some(target) if !target.is_empty() => call.step(|game| game.navigate(&target)).await,
        _ => missing("'target' in request body"),
    }
}

pub async fn exit(call: ClientRequest) -> Answer {
    call.step(Game::exit).await
}

pub async fn switch_tab(call: ClientRequest) -> Answer {
    let Some(CoopTab { tab }) = call.body()? else { return missing("request body") };
    call.step(|game| game.switch_tab(tab)).await
}

pub async fn open_invite_menu(call: ClientRequest) -> Answer {
    call.step(|game| game.open_invite_menu(call.client.galaxy.is_enabled())).await
}

pub async fn submit_invite_code(call: ClientRequest) -> Answer {
    match call.body::<JoinInvite>()?.and_then(|body| body.code) {
        Some(code) if !code.is_empty() => call.step(|game| game.submit_invite_code(&code)).await,
        _ => missing("'inviteCode' in request body"),
    }
}

fn address(call: &ClientRequest) -> Result<String, String> {
    Ok(call.body::<JoinLan>()?.and_then(|body| body.address).unwrap_or_default())
}

pub async fn join_lan(call: ClientRequest) -> Answer {
    let address = address(&call)?;
    call.step(|game| game.join_lan(&address)).await
}

pub async fn connect_lan(call: ClientRequest) -> Answer {
    let address = address(&call)?;
    call.step(|game| game.connect_lan(&address)).await
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Farmhands {
    success: bool,
    in_farmhand_menu: bool,
    is_connecting: bool,
    error: Option<&'static str>,
    farmhands: Vec<Farmhand>,
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Farmhand {
    index: usize,
    is_customized: bool,
    is_empty: bool,
    name: String,
    /// The mod never fills it.
    farm_name: (),
    unique_multiplayer_id: FarmerId,
}

pub async fn farmhands(call: ClientRequest) -> Answer {
    let farmhand = |(index, slot): (usize, &Slot)| Farmhand {
        index,
        is_customized: slot.customized,
        name: slot.name.clone(),
        unique_multiplayer_id: slot.id,
        ..Farmhand::default()
    };
    call.read(|game| match &game.screen {
        Screen::Farmhands(stage) => Farmhands {
            success: true,
            in_farmhand_menu: true,
            is_connecting: stage.is_connecting(),
            error: None,
            farmhands: stage.slots().iter().enumerate().map(farmhand).collect(),
        },
        _ => Farmhands { error: Some(NOT_IN_FARMHAND_MENU), ..Farmhands::default() },
    })
    .await
}

pub async fn select_farmhand(call: ClientRequest) -> Answer {
    let Some(Select { index }) = call.body()? else { return missing("request body") };
    call.step(|game| game.select_farmhand(index)).await
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct CharacterMenu {
    in_character_menu: bool,
    name: Option<String>,
    favorite_thing: Option<String>,
    can_confirm: bool,
    error: Option<&'static str>,
}

pub async fn character(call: ClientRequest) -> Answer {
    call.read(|game| {
        let typed = game.character();
        CharacterMenu {
            in_character_menu: typed.is_some(),
            name: typed.map(|typed| typed.name.clone()),
            favorite_thing: typed.map(|typed| typed.favorite_thing.clone()),
            can_confirm: typed.is_some_and(Character::is_complete),
            error: typed.is_none().then_some(NOT_IN_CHARACTER_MENU),
        }
    })
    .await
}

pub async fn customize(call: ClientRequest) -> Answer {
    let Some(body) = call.body::<Customize>()? else { return missing("request body") };
    let typed = Character {
        name: body.name.unwrap_or_default(),
        favorite_thing: body.favorite_thing.unwrap_or_default(),
    };
    let (result, _) = call.client.act(|game| game.type_character(typed)).await?;
    json(&Outcome::from(result.map(|()| None)))
}

pub async fn confirm_character(call: ClientRequest) -> Answer {
    call.step(Game::confirm_character).await
}
