//! Health, performance figures and captured errors.

use super::call::{Answer, ClientRequest, json};
use crate::galaxy::SignIn;
use dotnet::ListenerRequest;
use serde::Serialize;
use serde_json::json;

const FREEZE_THRESHOLD_MS: u64 = 5000;
const TICK_HISTORY: u64 = 60;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Health {
    healthy: bool,
    tick_count: u64,
    ms_since_last_tick: u64,
    is_frozen: bool,
    freeze_threshold_ms: u64,
    last_unhealthy_reason: Option<String>,
    uptime_seconds: u64,
    galaxy_ready: Option<bool>,
    galaxy_state: &'static str,
}

pub async fn health(call: ClientRequest) -> Answer {
    let (galaxy_ready, galaxy_state) = match call.client.galaxy.sign_in().await {
        SignIn::Disabled | SignIn::Guest(_) => (Some(true), "disabled"),
        SignIn::NotBegun | SignIn::Pending => (None, "pending"),
        SignIn::SignedIn(_) => (Some(true), "signed_in"),
        SignIn::Failed => (Some(false), "failed"),
    };
    let ms_since_last_tick = call.client.thread.ms_since_last_tick();
    let is_frozen = ms_since_last_tick > FREEZE_THRESHOLD_MS;
    json(&Health {
        healthy: !is_frozen,
        tick_count: call.client.thread.tick_count(),
        ms_since_last_tick,
        is_frozen,
        freeze_threshold_ms: FREEZE_THRESHOLD_MS,
        last_unhealthy_reason: is_frozen.then(|| format!("No tick for {ms_since_last_tick}ms")),
        uptime_seconds: call.client.process.clock().now().as_secs(),
        galaxy_ready,
        galaxy_state,
    })
}

/// The game's performance is not modelled: ticks take no time and no memory.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct Stats {
    fps: u32,
    tps: u32,
    target_tps: u32,
    target_fps: u32,
    last_tick_ms: f64,
    avg_tick_ms: f64,
    max_tick_ms: f64,
    memory_mb: f64,
    gc_gen0: u32,
    gc_gen1: u32,
    gc_gen2: u32,
    tick_history_size: u64,
}

pub async fn stats(call: ClientRequest) -> Answer {
    let thread = &call.client.thread;
    let (tps, fps, ticks) = (thread.tps, thread.fps, thread.tick_count());
    // The mod works out rates once a second.
    let rate = |rate| if ticks > tps.into() { rate } else { 0 };
    json(&Stats {
        fps: rate(fps.min(tps)),
        tps: rate(tps),
        target_tps: tps,
        target_fps: if fps > 0 { fps } else { tps },
        tick_history_size: ticks.min(TICK_HISTORY),
        ..Stats::default()
    })
}

pub async fn reset_stats(_: ClientRequest) -> Answer {
    json(&json!({ "success": true }))
}

pub async fn errors(call: ClientRequest) -> Answer {
    let limit = call.number("limit").unwrap_or(i32::MAX).try_into().unwrap_or(0);
    let mut errors = call.client.errors.lock();
    let list = errors.list();
    let newest: Vec<_> = list.range(list.len().saturating_sub(limit)..).collect();
    let answer = json(&json!({ "totalCount": list.len(), "errors": newest }));
    if matches!(call.request.query("clear").as_deref(), Some("true" | "1")) {
        list.clear();
    }
    answer
}

pub async fn clear_errors(call: ClientRequest) -> Answer {
    call.client.errors.lock().list().clear();
    json(&json!({ "success": true, "message": "Errors cleared" }))
}
