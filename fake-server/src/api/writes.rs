//! The routes that change the loaded game. A refusal is a 200 with `success: false`.

use super::{
    call::{Answered, ApiRequest, Response},
    reads::time_of_day,
};
use crate::{json::Double, shapes::*};
use dotnet::{parse_double, parse_integer};
use farm::{
    Answer, Command, FarmerId, Level, Refusal, Who,
    calendar::{DAY_START, PASS_OUT_TIME, ms_per_game_minute},
};
use runtime::cite;
use std::time::Duration;

const DELETE_WAIT: Duration = Duration::from_secs(15);

pub async fn rendering(call: &mut ApiRequest) -> Answered {
    let previous_fps = call.server.game().farm.host().fps();
    let Some(fps) = call.number::<i32>("fps").and_then(|fps| u32::try_from(fps).ok()) else {
        let error = Some(
            "Missing or invalid 'fps' parameter (expected non-negative integer; 0 disables rendering)",
        );
        return Ok(Response::json(&RenderingSetResponse {
            fps: previous_fps,
            error,
            ..Default::default()
        }));
    };
    call.on_game_thread(|game| game.tell(Command::SetFps { fps })).await?;
    let message = match fps {
        0 => "Rendering disabled".into(),
        _ => format!("Rendering enabled at {fps} fps"),
    };
    let message = Some(message);
    Ok(Response::json(&RenderingSetResponse {
        success: true,
        fps,
        previous_fps,
        message,
        error: None,
    }))
}

fn wanted_time(call: &ApiRequest) -> Result<i32, Refusal> {
    let value = call.text("value");
    let value =
        value.ok_or(Refusal::other("Missing 'value' query parameter (e.g., 1200 for noon)"))?;
    let time: i32 = parse_integer(&value).ok_or_else(|| {
        Refusal::other(format!("Invalid value '{value}' (expected integer like 1200 for noon)"))
    })?;
    if !u32::try_from(time).is_ok_and(|time| (DAY_START..=PASS_OUT_TIME).contains(&time)) {
        return Err(Refusal::TimeOutOfRange(time));
    }
    call.server.game().farm.loaded().map(|_| time)
}

pub async fn time(call: &mut ApiRequest) -> Answered {
    let set = match wanted_time(call) {
        Ok(time) => {
            call.on_game_thread(|game| game.apply(Command::SetTime { time })).await?.map(|_| time)
        }
        Err(refusal) => Err(refusal),
    };
    Ok(Response::json(&match set {
        Ok(time) => {
            let (time_of_day, message) = (time.unsigned_abs(), Some(format!("Time set to {time}")));
            TimeSetResponse { success: true, time_of_day, message, error: None }
        }
        Err(refusal) => TimeSetResponse {
            time_of_day: time_of_day(&call.server.game().farm),
            error: Some(refusal.to_string()),
            ..Default::default()
        },
    }))
}

fn wanted_multiplier(call: &ApiRequest) -> Result<f64, String> {
    let text = call.text("multiplier");
    let text =
        text.ok_or("Missing 'multiplier' query parameter (e.g., 10 for 10x speed, 1 to restore)")?;
    match parse_double(&text) {
        None => Err(format!("Invalid multiplier '{text}' (expected a number like 10, 0.5, or 1)")),
        Some(multiplier) if multiplier <= 0.0 => Err("Multiplier must be greater than 0".into()),
        Some(multiplier) => Ok(multiplier),
    }
}

pub async fn clock_speed(call: &mut ApiRequest) -> Answered {
    Ok(Response::json(&match wanted_multiplier(call).map(Double) {
        Err(error) => ClockSpeedResponse { error: Some(error), ..Default::default() },
        Ok(multiplier) => {
            let effective_ms = ms_per_game_minute(multiplier.0);
            let command = Command::SetClockSpeed {
                multiplier: multiplier.to_string(),
                ms_per_game_minute: effective_ms,
            };
            call.on_game_thread(|game| game.tell(command)).await?;
            ClockSpeedResponse { success: true, multiplier, effective_ms, error: None }
        }
    }))
}

/// It needs no game thread, so it works during a freeze.
pub fn auth_timeout(call: &mut ApiRequest) -> Response {
    let mut game = call.server.game();
    let previous = game.farm.config().auth_timeout_seconds;
    let refused = |timeout_seconds, error: String| AuthTimeoutResponse {
        timeout_seconds,
        error: Some(error),
        ..Default::default()
    };
    Response::json(&match call.number::<i32>("value") {
        _ if game.farm.config().password.is_none() => refused(0, Refusal::NoPassword.to_string()),
        Some(seconds @ 0..) => {
            game.tell(Command::SetAuthTimeout { seconds });
            AuthTimeoutResponse {
                success: true,
                timeout_seconds: seconds,
                previous_timeout_seconds: previous,
                error: None,
            }
        }
        _ => refused(
            previous,
            "Missing or invalid 'value' parameter (expected non-negative integer)".into(),
        ),
    })
}

fn wanted_farmer(call: &ApiRequest) -> Result<Who, Refusal> {
    let who = match (call.text("name"), call.text("playerId")) {
        (None, None) => Err("Missing 'name' or 'playerId' query parameter".into()),
        (Some(_), Some(_)) => Err("Provide either 'name' or 'playerId', not both".into()),
        (Some(name), None) => Ok(Who::Name(name)),
        (None, Some(id)) => {
            parse_integer(&id).map(Who::Id).ok_or(format!("Invalid 'playerId' value: '{id}'"))
        }
    };
    let who = who.map_err(Refusal::Other)?;
    call.server.game().farm.loaded().map(|_| who)
}

fn farmer_of(answer: Answer) -> (FarmerId, String) {
    match answer {
        Answer::Farmer { id, name } => (id, name),
        _ => Default::default(),
    }
}

pub async fn grant_admin(call: &mut ApiRequest) -> Answered {
    let granted = match wanted_farmer(call) {
        Ok(who) => call.on_game_thread(|game| game.apply(Command::GrantAdmin(who))).await?,
        Err(refusal) => Err(refusal),
    };
    Ok(Response::json(&match granted.map(farmer_of) {
        Ok((player_id, name)) => RoleGrantResponse {
            success: true,
            player_id,
            message: Some(format!("Admin role granted to '{name}'")),
            player_name: Some(name),
            error: None,
        },
        Err(refusal) => {
            RoleGrantResponse { error: Some(refusal.to_string()), ..Default::default() }
        }
    }))
}

pub async fn delete_farmhand(call: &mut ApiRequest) -> Answered {
    Ok(Response::json(&match delete(call).await.map(farmer_of) {
        Ok((_, name)) => Verdict::done(format!("Farmhand '{name}' deleted successfully")),
        Err(refusal) => Verdict::failed(refusal),
    }))
}

async fn delete(call: &mut ApiRequest) -> Result<Answer, Refusal> {
    let who = wanted_farmer(call)?;
    if call.server.game().farm.saves().is_saving() {
        return Err(Refusal::SaveInProgress);
    }
    let command = Command::DeleteFarmhand(who.clone());
    let deleted = call.on_game_thread_within(DELETE_WAIT, |game| game.apply(command)).await;
    deleted.unwrap_or_else(|_| {
        let text = format!("Farmhand deletion timed out for {who}");
        call.server.log.line(Level::Error, cite!("server.delete-farmhand"), text);
        Err(Refusal::other("Deletion timed out"))
    })
}
