//! The routes that never wait for the game thread. Each body is rendered once, and kept until it is out of date.

use super::call::{ApiRequest, JSON, Response};
use crate::{
    game::{
        Game,
        snapshot::{Body, Snapshot},
    },
    json,
    log::whole_ms,
    shapes::*,
};
use farm::{Farm, calendar::DAY_START};
use serde::Serialize;

/// `/health` calls the game frozen once its last tick is older.
const FROZEN_AFTER_MS: u64 = 5000;
/// Figures of a plausible size: the game's performance is not modelled.
const TICK_MS: f64 = 1.5;
const MEMORY_MB: f64 = 420.5;

/// A body is kept until the snapshot or the farm changes, or `stamp` does.
fn kept<T: Serialize>(
    game: &mut Game,
    body: Body,
    stamp: u64,
    render: impl FnOnce(&Game, &Snapshot) -> T,
) -> Response {
    let bytes = game.snapshot().body(body, stamp).unwrap_or_else(|| {
        let bytes = json::to_bytes(&render(game, game.last_snapshot()));
        game.keep_body(body, stamp, bytes.clone());
        bytes
    });
    Response::ok(JSON, bytes)
}

pub fn time_of_day(farm: &Farm) -> u32 {
    farm.shown_moment().map_or(DAY_START, |(_, time)| time)
}

pub fn status(call: &mut ApiRequest) -> Response {
    kept(&mut call.server.game(), Body::Status, 0, |game, snapshot| {
        let (farm, content) = (&game.farm, &snapshot.content);
        let age = game.now().saturating_sub(snapshot.taken_at);
        let status = ServerStatus {
            player_count: content.players.len(),
            max_players: content.max_players,
            steam_invite_code: farm.network().invite().steam_code().filter(|_| content.is_online),
            gog_invite_code: farm.network().invite().gog_code().filter(|_| content.is_online),
            server_version: farm.config().server_version.clone(),
            game_version: farm.config().game_version.clone(),
            is_online: content.is_online,
            is_ready: content.is_ready,
            day_transition_complete: content.day_transition_complete,
            last_updated: snapshot
                .last_updated
                .get_or_init(|| json::timestamp(call.server.clock().wall() - age))
                .clone(),
            farm_name: content.farm_name.clone(),
            day: content.day,
            season: content.season,
            year: content.year,
            time_of_day: content.time_of_day,
            farm_type_key: content.farm_type_key.clone(),
            is_paused: content.is_paused,
            version: snapshot.version,
        };
        if game.is_launching() {
            return ServerStatus {
                game_version: String::new(),
                last_updated: String::new(),
                ..status
            };
        }
        status
    })
}

pub fn players(call: &mut ApiRequest) -> Response {
    kept(&mut call.server.game(), Body::Players, 0, |_, snapshot| PlayersResponse {
        players: snapshot.content.players.clone(),
        version: snapshot.version,
    })
}

pub fn invite_code(call: &mut ApiRequest) -> Response {
    kept(&mut call.server.game(), Body::InviteCode, 0, |game, _| {
        let invite_code = game.farm.network().invite().code.clone();
        let error = invite_code.is_none().then_some("No invite code available");
        InviteCodeResponse { invite_code, error }
    })
}

pub fn counted_farmhands(call: &mut ApiRequest) -> Response {
    call.server.game().farmhand_reads += 1;
    farmhands(call)
}

pub fn farmhands(call: &mut ApiRequest) -> Response {
    kept(&mut call.server.game(), Body::Farmhands, 0, |_, snapshot| FarmhandsResponse {
        farmhands: snapshot.content.farmhands.clone(),
        version: snapshot.version,
    })
}

pub fn cabins(call: &mut ApiRequest) -> Response {
    kept(&mut call.server.game(), Body::Cabins, 0, |game, snapshot| {
        let (world, cabins) = (game.farm.world(), &snapshot.content.cabins);
        let assigned_count = cabins.iter().filter(|cabin| cabin.is_assigned).count();
        let configured = game.farm.settings().server.cabin_strategy;
        let placed = world.into_iter().flat_map(|world| world.cabins.placed().keys());
        CabinsResponse {
            strategy: world.map_or(configured, |world| world.cabin_strategy).name(),
            total_count: cabins.len(),
            assigned_count,
            available_count: cabins.len() - assigned_count,
            cabins: cabins.clone(),
            saved_position_player_ids: placed.copied().collect(),
        }
    })
}

pub fn settings(call: &mut ApiRequest) -> Response {
    kept(&mut call.server.game(), Body::Settings, 0, |game, _| {
        let farm::settings::Settings { game, server } = game.farm.settings();
        SettingsResponse {
            game: GameSettingsInfo {
                farm_name: game.farm_name.clone(),
                farm_type: game.farm_type.clone(),
                profit_margin: game.profit_margin.into(),
                starting_cabins: game.starting_cabins,
                spawn_monsters_at_night: game.spawn_monsters_at_night.clone(),
            },
            server: ServerSettingsInfo {
                max_players: server.max_players,
                cabin_strategy: server.cabin_strategy.name(),
                separate_wallets: server.separate_wallets,
                existing_cabin_behavior: server.existing_cabin_behavior.name(),
            },
        }
    })
}

pub fn rendering(call: &mut ApiRequest) -> Response {
    kept(&mut call.server.game(), Body::Rendering, 0, |game, _| RenderingStatus {
        fps: game.farm.host().fps(),
    })
}

pub fn auth(call: &mut ApiRequest) -> Response {
    kept(&mut call.server.game(), Body::Auth, 0, |game, Snapshot { content, .. }| {
        let config = game.farm.config();
        let enabled = config.password.as_ref().map(|_| AuthStatusResponse {
            enabled: true,
            authenticated_count: content.authenticated,
            pending_count: content.players.len() - content.authenticated,
            timeout_seconds: config.auth_timeout_seconds,
            max_attempts: config.max_login_attempts,
        });
        enabled.unwrap_or_default()
    })
}

pub fn is_frozen(game: &Game) -> bool {
    game.ms_since_last_tick().is_none_or(|ms| ms > FROZEN_AFTER_MS)
}

pub fn health(call: &mut ApiRequest) -> Response {
    let (server, now) = (&call.server, call.server.clock().now());
    kept(&mut server.game(), Body::Health, whole_ms(now), |game @ Game { farm, ticks, .. }, _| {
        let (last_tick_ms, is_frozen) = (game.ms_since_last_tick(), is_frozen(game));
        HealthResponse {
            status: if is_frozen { "degraded" } else { "ok" },
            timestamp: json::timestamp(server.clock().wall()),
            last_tick_ms,
            pending_actions: ticks.pending,
            game_available: farm.world().map(|_| farm.is_ready()),
            tick_count: last_tick_ms
                .map_or(0, |_| ticks.count(now, server.environment.ticks_a_second)),
            is_frozen,
        }
    })
}

/// The rates are those of the last tick, so a freeze does not show in them.
pub fn stats(call: &mut ApiRequest) -> Response {
    let server = &call.server;
    let uptime_seconds = server.clock().wall().duration_since(server.started_at).as_secs();
    kept(
        &mut server.game(),
        Body::Stats,
        uptime_seconds.unsigned_abs(),
        |game @ Game { farm, ticks, .. }, _| {
            let target_tps = server.environment.ticks_a_second;
            let (tps, avg_tick_ms) =
                if game.is_launching() { (0, 0.0) } else { (target_tps, TICK_MS) };
            let minutes_run = ticks.running_time(server.clock().now()).as_secs() / 60;
            StatsResponse {
                fps: farm.host().fps().min(tps).into(),
                tps: tps.into(),
                target_tps,
                avg_tick_ms,
                memory_mb: MEMORY_MB,
                gc_gen0: minutes_run,
                gc_gen1: minutes_run / 10,
                gc_gen2: minutes_run / 100,
                pending_actions: ticks.pending,
                game_thread_wait_ms: (ticks.average_wait_ms() * 100.0).round() / 100.0,
                started_at_utc: json::timestamp(server.started_at),
                uptime_seconds,
            }
        },
    )
}
