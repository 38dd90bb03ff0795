//! What a player does in the world. The rules are the farm's, so most refusals come from the server.

use super::call::{Answer, ClientRequest, Outcome, json};
use dotnet::{json_class, system_text_json::FromJson};
use farm::{
    Place, Tile,
    link::{Action, CabinView, ToServer},
};
use serde::Serialize;
use serde_json::json;

const NOT_IN_WORLD: &str = "Not in a game world";
const NO_LOCATION: &str = "Value does not fall within the expected range.";

json_class! {
    class "JunimoTestClient.GameControl.WarpParams" as struct Warp {
        "locationName" => location: Option<String> = Some(String::new()),
        "tileX" => x: i32,
        "tileY" => y: i32,
    }
    class "JunimoTestClient.GameControl.PlacePotParams" as struct PlacePot {
        "locationName" => location: Option<String>,
        "tileX" => x: i32,
        "tileY" => y: i32,
        "clearObstacles" => clear_obstacles: bool,
    }
    class "JunimoTestClient.GameControl.ClearAreaParams" as struct ClearArea {
        "locationName" => location: Option<String>,
        "tileX" => x: i32,
        "tileY" => y: i32,
        "width" => width: i32,
        "height" => height: i32,
    }
    class "JunimoTestClient.GameControl.PlantCropParams" as struct PlantCrop {
        "itemId" => item_id: Option<String>,
        "locationName" => location: Option<String>,
        "tileX" => x: i32,
        "tileY" => y: i32,
    }
    class "JunimoTestClient.GameControl.EngageToNpcParams" as struct Engage {
        "npc" => npc: Option<String>,
        "daysUntilWedding" => days_until_wedding: i32 = 1,
    }
}

fn place(location: &Option<String>, x: i32, y: i32) -> Place {
    Place::new(location.clone().unwrap_or_default(), Tile::new(x, y))
}

/// The inner error is a refusal.
async fn play(call: &ClientRequest, message: ToServer) -> Result<Result<(), String>, String> {
    Ok(match call.client.act(|game| game.play(message)).await? {
        (false, _) => Err(NOT_IN_WORLD.into()),
        (true, refusal) => refusal.map_or(Ok(()), Err),
    })
}

/// Plays what the body asks for, and gives the body back unless that was refused.
async fn play_body<T: FromJson>(
    call: &ClientRequest,
    action: fn(&T) -> Action,
) -> Result<Result<T, String>, String> {
    let Some(body) = call.body()? else { return Ok(Err("Missing body".into())) };
    Ok(play(call, ToServer::Act(action(&body))).await?.map(|()| body))
}

pub async fn sleep(call: ClientRequest) -> Answer {
    let (home, _) = call
        .client
        .act(|game| {
            game.play(ToServer::Sleep);
            game.view().map(|view| view.me.home.clone())
        })
        .await?;
    json(&json!({
        "success": home.is_some(),
        "message": home.as_ref().map(|home| format!("Going to sleep at {home}")),
        "location": home,
        "error": home.is_none().then_some(NOT_IN_WORLD),
    }))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Warped {
    #[serde(flatten)]
    outcome: Outcome,
    location_name: Option<String>,
}

/// The game only queues a warp, so it succeeds here even if the player ends up elsewhere.
pub async fn warp(call: ClientRequest) -> Answer {
    let refused =
        |error: &str| json(&Warped { outcome: Err(error.to_owned()).into(), location_name: None });
    let Some(Warp { location, x, y }) = call.body()? else { return refused("Missing body") };
    let warp =
        location.clone().map(|location| ToServer::Warp(Place::new(location, Tile::new(x, y))));
    let act = call.client.act(|game| match warp {
        Some(warp) => game.play(warp),
        None => game.view().is_some(),
    });
    match (act.await?.0, location) {
        (false, _) => refused(NOT_IN_WORLD),
        (true, Some(location)) => {
            let outcome = Ok(Some(format!("Warp queued to {location} ({x},{y})"))).into();
            json(&Warped { outcome, location_name: Some(location) })
        }
        (true, None) => {
            call.client.errors.lock().capture_failed_warp(NO_LOCATION);
            Err(NO_LOCATION.into())
        }
    }
}

pub async fn leave_festival(call: ClientRequest) -> Answer {
    let left = play(&call, ToServer::Act(Action::LeaveFestival)).await?;
    json(&json!({ "success": left.is_ok(), "error": left.err() }))
}

pub async fn engage_to_npc(call: ClientRequest) -> Answer {
    let done = play_body(&call, |body: &Engage| Action::EngageToNpc {
        npc: body.npc.clone().unwrap_or_default(),
        days_until_wedding: body.days_until_wedding,
    });
    let done = done.await?;
    json(&json!({
        "success": done.is_ok(),
        "error": done.as_ref().err(),
        "spouse": done.as_ref().ok().map(|body| &body.npc),
        "isEngaged": done.is_ok(),
    }))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Placed {
    #[serde(flatten)]
    outcome: Outcome,
    location_name: Option<String>,
    tile_x: Option<i32>,
    tile_y: Option<i32>,
}

impl From<Result<Place, String>> for Placed {
    fn from(done: Result<Place, String>) -> Self {
        let at = done.as_ref().ok();
        Self {
            location_name: at.map(|at| at.location.clone()),
            tile_x: at.map(|at| at.tile.x),
            tile_y: at.map(|at| at.tile.y),
            outcome: done.map(|_| None).into(),
        }
    }
}

pub async fn place_pot(call: ClientRequest) -> Answer {
    let done = play_body(&call, |body: &PlacePot| Action::PlacePot {
        at: place(&body.location, body.x, body.y),
        clear_obstacles: body.clear_obstacles,
    });
    json(&Placed::from(done.await?.map(|body| place(&body.location, body.x, body.y))))
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Planted {
    #[serde(flatten)]
    placed: Placed,
    seed_item_id: Option<String>,
}

pub async fn plant_crop(call: ClientRequest) -> Answer {
    let done = play_body(&call, |body: &PlantCrop| Action::PlantCrop {
        at: place(&body.location, body.x, body.y),
        item_id: body.item_id.clone().unwrap_or_default(),
    });
    let done = done.await?;
    json(&Planted {
        seed_item_id: done.as_ref().ok().and_then(|body| body.item_id.clone()),
        placed: done.map(|body| place(&body.location, body.x, body.y)).into(),
    })
}

pub async fn clear_area(call: ClientRequest) -> Answer {
    let done = play_body(&call, |body: &ClearArea| Action::ClearArea {
        at: place(&body.location, body.x, body.y),
        width: body.width,
        height: body.height,
    });
    let done = done.await?;
    let error = done.as_ref().err().cloned();
    let ClearArea { location, x, y, width, height } = done.unwrap_or_default();
    json(&json!({
        "success": error.is_none(),
        "error": error,
        "locationName": location,
        "tileX": x,
        "tileY": y,
        "width": width,
        "height": height,
    }))
}

pub async fn farm_buildings(call: ClientRequest) -> Answer {
    let building = |cabin: &CabinView| {
        json!({
            "name": cabin.indoors.as_deref().unwrap_or_default(),
            "tileX": cabin.tile.x,
            "tileY": cabin.tile.y,
            "hasInterior": cabin.indoors.is_some(),
        })
    };
    call.read(|game| {
        let view = game.view();
        json!({
            "success": view.is_some(),
            "error": view.is_none().then_some(NOT_IN_WORLD),
            "cabins": view.iter().flat_map(|view| &view.cabins).map(building).collect::<Vec<_>>(),
        })
    })
    .await
}
