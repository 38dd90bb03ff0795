//! Do the routes answer as panels and bots expect? `smoke diff` looks far closer.

use serde_json::Value;

use crate::gather::Facts;
use crate::judge::{Judged, Verdict};
use crate::reach::{FailureKind, WEBSOCKET_ACCEPT};
use crate::text::{Text, text};

/// The fields that every known build gives on a loaded farm: `name:type`, where `list[].name` is
/// a field of each item.
const SHAPES: [(&str, &str); 10] = [
    (
        "/status",
        "playerCount:int maxPlayers:int serverVersion:text gameVersion:text isOnline:bool \
         isReady:bool lastUpdated:text farmName:text day:int season:text year:int timeOfDay:int \
         isPaused:bool",
    ),
    ("/health", "status:text timestamp:text pendingActions:int tickCount:int isFrozen:bool"),
    ("/stats", "fps:number tps:number targetTps:int avgTickMs:number memoryMb:number"),
    ("/settings", "game:object server:object"),
    ("/players", "players:list players[].id:int players[].name:text players[].isOnline:bool"),
    (
        "/farmhands",
        "farmhands:list farmhands[].id:int farmhands[].name:text farmhands[].isCustomized:bool",
    ),
    (
        "/cabins",
        "strategy:text totalCount:int assignedCount:int availableCount:int cabins:list \
         cabins[].tileX:int cabins[].tileY:int cabins[].ownerId:int cabins[].isAssigned:bool",
    ),
    ("/auth", "enabled:bool authenticatedCount:int pendingCount:int timeoutSeconds:int"),
    ("/rendering", "fps:int"),
    ("/diagnostics/state", "capturedAt:text netReady:list cabins:list farmhandData:list"),
];

pub fn routes(facts: &Facts) -> Judged {
    let mut faults = Vec::new();
    for (path, fields) in SHAPES {
        match facts.exchange(path)?.tree() {
            Err(why) => faults.push(Text::from(why)),
            Ok(body) => faults.extend(
                fields
                    .split_whitespace()
                    .filter_map(|field| field.split_once(':'))
                    .filter(|(name, kind)| !has(&body, name, kind))
                    .map(|(name, kind)| {
                        text!("GET {path}: {name} is missing or not {kind}", path, name, kind)
                    }),
            ),
        }
    }
    if faults.is_empty() {
        return Ok(Verdict::pass(text!(
            "{count} read routes answer in their shape",
            count = SHAPES.len()
        )));
    }
    let fix = "Panels and bots may break. See every difference with: smoke diff";
    Ok(Verdict::warn("some routes do not answer in their known shape", fix).evidence(faults))
}

fn has(body: &Value, name: &str, kind: &str) -> bool {
    if let Some((list, name)) = name.split_once("[].") {
        return body[list].as_array().into_iter().flatten().all(|item| has(item, name, kind));
    }
    let value = &body[name];
    match kind {
        "int" => value.is_i64(),
        "number" => value.is_number(),
        "text" => value.is_string(),
        "bool" => value.is_boolean(),
        "list" => value.is_array(),
        _ => value.is_object(),
    }
}

pub fn websocket(facts: &Facts) -> Judged {
    let seen = match &facts.exchange("/ws")?.outcome {
        Ok(answer) if answer.header("sec-websocket-accept") == Some(WEBSOCKET_ACCEPT) => {
            return Ok(Verdict::pass("/ws accepts a WebSocket handshake"));
        }
        Ok(answer) => {
            text!("GET /ws answered {status} without the accept key", status = answer.status)
        }
        Err(failure) if failure.kind == FailureKind::NotAsked => return Err(failure.into()),
        Err(failure) => text!("GET /ws: {why}", why = &failure.detail),
    };
    Ok(Verdict::warn(
        "the WebSocket handshake fails, so chat bridges cannot connect",
        "If there is a proxy, make it pass on the Upgrade and Connection headers.",
    )
    .evidence([seen]))
}
