//! The bodies of the API's answers.

use crate::{json::Double, schema::shapes};
use farm::settings::FarmType;

shapes! {
    ServerStatus {
        player_count: usize,
        max_players: i32,
        steam_invite_code: Option<String>,
        gog_invite_code: Option<String>,
        server_version: String,
        game_version: String,
        is_online: bool,
        is_ready: bool,
        day_transition_complete: bool,
        last_updated: String,
        farm_name: String,
        day: u32,
        season: &'static str,
        year: u32,
        time_of_day: u32,
        farm_type_key: String,
        is_paused: bool,
        version: i64,
    }

    #[derive(Clone, PartialEq)]
    PlayerInfo {
        id: i64,
        name: String,
        is_online: bool,
    }

    PlayersResponse {
        players: Vec<PlayerInfo>,
        version: i64,
    }

    InviteCodeResponse {
        invite_code: Option<String>,
        error: Option<&'static str>,
    }

    #[derive(Clone, PartialEq)]
    FarmhandInfo {
        id: i64,
        name: String,
        is_customized: bool,
    }

    FarmhandsResponse {
        farmhands: Vec<FarmhandInfo>,
        version: i64,
    }

    #[derive(Clone, PartialEq)]
    CabinInfo {
        tile_x: i32,
        tile_y: i32,
        is_hidden: bool,
        r#type: &'static str,
        owner_id: i64,
        owner_name: String,
        is_assigned: bool,
    }

    CabinsResponse {
        strategy: &'static str,
        total_count: usize,
        assigned_count: usize,
        available_count: usize,
        cabins: Vec<CabinInfo>,
        saved_position_player_ids: Vec<i64>,
    }

    HealthResponse {
        status: &'static str,
        timestamp: String,
        last_tick_ms: Option<u64>,
        pending_actions: u32,
        game_available: Option<bool>,
        tick_count: u64,
        is_frozen: bool,
    }

    StatsResponse {
        fps: f64,
        tps: f64,
        target_tps: u32,
        avg_tick_ms: f64,
        memory_mb: f64,
        gc_gen0: u64,
        gc_gen1: u64,
        gc_gen2: u64,
        pending_actions: u32,
        game_thread_wait_ms: f64,
        started_at_utc: String,
        uptime_seconds: i64,
    }

    SettingsResponse {
        game: GameSettingsInfo,
        server: ServerSettingsInfo,
    }

    GameSettingsInfo {
        farm_name: Option<String>,
        farm_type: FarmType,
        profit_margin: Double,
        starting_cabins: i32,
        spawn_monsters_at_night: Option<String>,
    }

    ServerSettingsInfo {
        max_players: i32,
        cabin_strategy: &'static str,
        separate_wallets: bool,
        existing_cabin_behavior: &'static str,
    }

    RenderingStatus {
        fps: u32,
    }

    AuthStatusResponse {
        enabled: bool,
        authenticated_count: usize,
        pending_count: usize,
        timeout_seconds: i32,
        max_attempts: i32,
    }

    ScreenshotResponse {
        success: bool,
        base64_png: Option<String>,
        width: u32,
        height: u32,
        error: Option<&'static str>,
    }

    RenderingSetResponse {
        success: bool,
        fps: u32,
        previous_fps: u32,
        message: Option<String>,
        error: Option<&'static str>,
    }

    TimeSetResponse {
        success: bool,
        time_of_day: u32,
        message: Option<String>,
        error: Option<String>,
    }

    ClockSpeedResponse {
        success: bool,
        multiplier: Double,
        effective_ms: u32,
        error: Option<String>,
    }

    RoleGrantResponse {
        success: bool,
        player_id: i64,
        player_name: Option<String>,
        message: Option<String>,
        error: Option<String>,
    }

    AuthTimeoutResponse {
        success: bool,
        timeout_seconds: i32,
        previous_timeout_seconds: i32,
        error: Option<String>,
    }

    Verdict {
        success: bool,
        message: Option<String>,
        error: Option<String>,
    }
}

impl Verdict {
    pub fn done(message: impl Into<String>) -> Self {
        Self { success: true, message: Some(message.into()), error: None }
    }

    pub fn failed(error: impl ToString) -> Self {
        Self { error: Some(error.to_string()), ..Self::default() }
    }
}
