//! The route table, from which dispatch, the OpenAPI document and `fakectl why` are all made.

use super::{
    diagnostics, endpoint::Endpoint, loading, openapi, reads, test_routes, waits, websocket, writes,
};
use crate::{server::Server, shapes::*};
use runtime::{
    cite,
    http::{Route, RouteDoc},
};

/// It takes any method, and no key.
pub static WEBSOCKET: Route<Endpoint> = Route::new(
    "GET",
    "/ws",
    "A WebSocket that carries chat both ways.",
    cite!("server.ws-handshake", "server.ws-auth", "server.ws-messages", "server.ws-chat"),
    Endpoint::now(websocket::accept),
);

pub static ROUTES: &[Route<Endpoint>] = &[
    Route::new(
        "GET",
        "/status",
        "The farm's date, players, readiness and invite codes.",
        cite!("server.status", "server.snapshot", "server.no-save", "server.invite-code"),
        Endpoint::now(reads::status).returns::<ServerStatus>(),
    ),
    Route::new(
        "GET",
        "/health",
        "Whether the game thread ticks. The status is 200 even when it does not.",
        cite!("server.health"),
        Endpoint::now(reads::health).returns::<HealthResponse>(),
    ),
    Route::new(
        "GET",
        "/players",
        "Who is online, apart from the host.",
        cite!("server.players", "server.snapshot"),
        Endpoint::now(reads::players).returns::<PlayersResponse>(),
    ),
    Route::new(
        "GET",
        "/invite-code",
        "The code that friends join with.",
        cite!("server.invite-code"),
        Endpoint::now(reads::invite_code).returns::<InviteCodeResponse>(),
    ),
    Route::new(
        "GET",
        "/farmhands",
        "Every farmhand slot, claimed or free.",
        cite!("server.farmhands", "server.snapshot"),
        Endpoint::now(reads::counted_farmhands).returns::<FarmhandsResponse>(),
    ),
    Route::new(
        "GET",
        "/stats",
        "Tick rate, memory and uptime.",
        cite!("server.stats", "server.stats-figures"),
        Endpoint::now(reads::stats).returns::<StatsResponse>(),
    ),
    Route::new(
        "GET",
        "/settings",
        "The settings file as it was last read.",
        cite!("server.settings"),
        Endpoint::now(reads::settings).returns::<SettingsResponse>(),
    ),
    Route::new(
        "GET",
        "/cabins",
        "Each cabin, where it stands and whose it is.",
        cite!("server.cabins", "server.snapshot"),
        Endpoint::now(reads::cabins).returns::<CabinsResponse>(),
    ),
    Route::new(
        "GET",
        "/rendering",
        "The frame rate; 0 means that nothing is drawn.",
        cite!("server.rendering"),
        Endpoint::now(reads::rendering).returns::<RenderingStatus>(),
    ),
    Route::new(
        "GET",
        "/auth",
        "Who has entered the server password, and who has yet to.",
        cite!("server.auth"),
        Endpoint::now(reads::auth).returns::<AuthStatusResponse>(),
    ),
    Route::new(
        "GET",
        "/screenshot",
        "The screen as a PNG in base64.",
        cite!("server.screenshot", "server.screen"),
        Endpoint::later(|call| Box::pin(diagnostics::screenshot(call)))
            .returns::<ScreenshotResponse>(),
    ),
    Route::new(
        "GET",
        "/diagnostics/state",
        "The game's live state, read on the game thread.",
        cite!("server.diagnostics-state"),
        Endpoint::later(|call| Box::pin(diagnostics::state(call)))
            .returns::<diagnostics::DiagnosticsStateResponse>(),
    ),
    Route::new(
        "GET",
        "/diagnostics/handler-timing",
        "How often GET /farmhands was called.",
        cite!("server.handler-timing"),
        Endpoint::now(diagnostics::handler_timing),
    ),
    Route::new(
        "GET",
        "/wait/status",
        "Waits until /status passes the filters.",
        cite!("server.long-polls", "server.status"),
        Endpoint::later(|call| Box::pin(waits::status(call))),
    ),
    Route::new(
        "GET",
        "/wait/players",
        "Waits until /players passes the filters.",
        cite!("server.long-polls", "server.players"),
        Endpoint::later(|call| Box::pin(waits::players(call))),
    ),
    Route::new(
        "GET",
        "/wait/farmhands",
        "Waits until /farmhands passes the filters.",
        cite!("server.long-polls", "server.farmhands"),
        Endpoint::later(|call| Box::pin(waits::farmhands(call))),
    ),
    Route::new(
        "GET",
        "/wait/health",
        "With ready=true, waits until the game thread ticks.",
        cite!("server.long-polls", "server.health"),
        Endpoint::later(|call| Box::pin(waits::health(call))),
    ),
    Route::new(
        "GET",
        "/docs",
        "A page that lists the routes.",
        cite!("server.openapi"),
        Endpoint::now(|call| openapi::page(served(&call.server))),
    ),
    Route::new(
        "GET",
        "/swagger/v1/swagger.json",
        "The OpenAPI document.",
        cite!("server.openapi"),
        Endpoint::now(|call| openapi::document(&call.server, served(&call.server))),
    ),
    Route::new(
        "POST",
        "/rendering",
        "Sets the frame rate to ?fps.",
        cite!("server.rendering"),
        Endpoint::later(|call| Box::pin(writes::rendering(call))).returns::<RenderingSetResponse>(),
    ),
    Route::new(
        "POST",
        "/time",
        "Sets the time of day to ?value, from 600 to 2600.",
        cite!("server.set-time"),
        Endpoint::later(|call| Box::pin(writes::time(call))).returns::<TimeSetResponse>(),
    ),
    Route::new(
        "POST",
        "/clock-speed",
        "Runs the clock at ?multiplier times its normal speed.",
        cite!("server.clock-speed"),
        Endpoint::later(|call| Box::pin(writes::clock_speed(call))).returns::<ClockSpeedResponse>(),
    ),
    Route::new(
        "POST",
        "/roles/admin",
        "Makes the player with ?name or ?playerId an admin.",
        cite!("server.grant-admin"),
        Endpoint::later(|call| Box::pin(writes::grant_admin(call))).returns::<RoleGrantResponse>(),
    ),
    Route::new(
        "POST",
        "/auth/timeout",
        "Gives players ?value seconds to enter the password.",
        cite!("server.auth"),
        Endpoint::now(writes::auth_timeout).returns::<AuthTimeoutResponse>(),
    ),
    Route::new(
        "POST",
        "/newgame",
        "Starts a new farm. The JSON body overrides the settings file.",
        cite!("server.new-game", "server.one-load-at-a-time"),
        Endpoint::later(|call| Box::pin(loading::new_game(call)))
            .returns_as::<Verdict>("NewGameResponse"),
    ),
    Route::new(
        "POST",
        "/reload",
        "Reads the settings file again and loads the last save.",
        cite!("server.reload", "server.invite-code-outlives-reload", "server.one-load-at-a-time"),
        Endpoint::later(|call| Box::pin(loading::reload(call)))
            .returns_as::<Verdict>("ReloadResponse"),
    ),
    Route::new(
        "DELETE",
        "/farmhands",
        "Deletes the offline farmhand with ?name or ?playerId, and the cabin.",
        cite!("server.delete-farmhand"),
        Endpoint::later(|call| Box::pin(writes::delete_farmhand(call)))
            .returns_as::<Verdict>("FarmhandResponse"),
    ),
];

pub fn route_docs() -> Vec<RouteDoc> {
    ROUTES.iter().chain([&WEBSOCKET]).chain(test_routes::ROUTES).map(Route::doc).collect()
}

fn served(server: &Server) -> impl Iterator<Item = &'static Route<Endpoint>> {
    ROUTES.iter().chain(if server.environment.test_mode { test_routes::ROUTES } else { &[] })
}
