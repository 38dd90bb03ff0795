//! Every route, with the behaviours that it rests on.

use super::{
    actions,
    call::{Answer, ClientRequest},
    chat, diagnostics, explorer, menus, screenshots, status, steam_lobby, waits,
};
use runtime::{
    Cites, Env, cite,
    http::{BoxFuture, Route, RouteDoc},
};

type Row = Route<fn(ClientRequest) -> BoxFuture<'static, Answer>>;

macro_rules! routes {
    ($($method:ident $path:literal $handler:expr, $cites:expr, $summary:literal;)*) => {
        &[$(Route::new(stringify!($method), $path, $summary, $cites, |call| Box::pin(($handler)(call))),)*]
    };
}

const STATUS: Cites = cite!("client.status");
const MENU_CONTENTS: Cites = cite!("client.menu-contents", "client.menu-labels");
const NAVIGATION: Cites = cite!("client.navigation", "client.json-bodies");
const LAN: Cites = cite!("client.lan-join", "client.join-timeouts", "client.json-bodies");
const INVITE: Cites = cite!("client.invite-join", "client.galaxy-sign-in");
const FARMHANDS: Cites = cite!("client.farmhand-choice");
const CHARACTER: Cites = cite!("client.character-creation");
const CHAT: Cites = cite!("client.chat", "client.chat-box");
const ACTIONS: Cites = cite!("client.actions", "client.silent-server");
const WAITS: Cites = cite!("client.waits");
const ERRORS: Cites = cite!("client.errors");
const STATS: Cites = cite!("client.stats");
const SCREENSHOTS: Cites = cite!("client.screenshots");
const LOBBY: Cites = cite!("client.steam-lobby");
const DOCS: Cites = cite!("client.api-explorer");

static API: &[Row] = routes! {
    GET "/ping" status::ping, STATUS, "Shows that the API is up";
    GET "/status" status::status, cite!("client.status", "client.dropped-to-title"), "The menu, the connection, the farmer and the weddings seen";
    GET "/menu" status::menu, STATUS, "The open menu";
    GET "/menu/buttons" status::buttons, MENU_CONTENTS, "The buttons of the open menu";
    GET "/menu/slots" status::slots, MENU_CONTENTS, "The rows of the open menu";
    GET "/connection" status::connection, STATUS, "Whether the client is in a world";
    GET "/farmer" status::farmer, STATUS, "The farmer being played";
    POST "/navigate" menus::navigate, NAVIGATION, "Goes to target: title, coop or exit";
    POST "/exit" menus::exit, NAVIGATION, "Leaves the world";
    POST "/coop/tab" menus::switch_tab, NAVIGATION, "Sets the co-op menu to tab";
    POST "/coop/invite-code/open" menus::open_invite_menu, INVITE, "Opens the box for an invite code";
    POST "/coop/invite-code/submit" menus::submit_invite_code, INVITE, "Dials inviteCode";
    POST "/coop/join-lan" menus::join_lan, LAN, "Dials address from the co-op menu";
    POST "/connect/lan" menus::connect_lan, LAN, "Dials address from any screen";
    GET "/farmhands" menus::farmhands, FARMHANDS, "The farmhands that the server offers";
    POST "/farmhands/select" menus::select_farmhand, FARMHANDS, "Joins as the farmhand at slotIndex";
    GET "/character" menus::character, CHARACTER, "What is typed in the character menu";
    POST "/character/customize" menus::customize, CHARACTER, "Types name and favoriteThing";
    POST "/character/confirm" menus::confirm_character, CHARACTER, "Makes the character";
    POST "/chat/send" chat::send, CHAT, "Says message";
    POST "/chat/info" chat::info, CHAT, "Shows message to this player only";
    GET "/chat/history" chat::history, CHAT, "The last count lines of the chat box";
    POST "/actions/sleep" actions::sleep, ACTIONS, "Goes to bed";
    POST "/actions/warp" actions::warp, ACTIONS, "Moves to locationName, tileX and tileY";
    POST "/actions/leave_festival" actions::leave_festival, ACTIONS, "Votes to end the festival";
    POST "/actions/engage_to_npc" actions::engage_to_npc, ACTIONS, "Gets engaged to npc, to marry in daysUntilWedding";
    POST "/actions/place_pot" actions::place_pot, ACTIONS, "Puts a garden pot on a tile";
    POST "/actions/clear_area" actions::clear_area, ACTIONS, "Clears width by height tiles";
    POST "/actions/plant_crop" actions::plant_crop, ACTIONS, "Sows itemId on a tile";
    GET "/actions/farm_buildings" actions::farm_buildings, ACTIONS, "The cabins as this player sees them";
    GET "/wait/menu" waits::menu, WAITS, "Waits for the menu of a type";
    GET "/wait/title" waits::title, WAITS, "Waits for the bare title screen";
    GET "/wait/text-input" waits::text_input, WAITS, "Waits for the box for an invite code";
    GET "/wait/farmhands" waits::farmhands, cite!("client.waits", "client.join-failures"), "Waits for the farmhands, or tells why none will come";
    GET "/wait/character" waits::character, WAITS, "Waits for the character menu";
    GET "/wait/connected" waits::connected, WAITS, "Waits until the server has taken the player";
    GET "/wait/world-ready" waits::world_ready, WAITS, "Waits for the world";
    GET "/wait/disconnected" waits::disconnected, WAITS, "Waits until no connection is left";
    GET "/health" diagnostics::health, cite!("client.health", "client.galaxy-sign-in"), "The game thread and the Galaxy sign-in";
    GET "/stats" diagnostics::stats, STATS, "Tick and frame rates";
    POST "/stats/reset" diagnostics::reset_stats, STATS, "Forgets the longest tick";
    GET "/errors" diagnostics::errors, ERRORS, "The last limit exceptions; clear=true forgets them all";
    DELETE "/errors" diagnostics::clear_errors, ERRORS, "Forgets the exceptions";
    POST "/screenshot" screenshots::inline, SCREENSHOTS, "The screen as a PNG in base64";
    POST "/screenshot/file" screenshots::to_file, SCREENSHOTS, "Saves the next frame as filename";
    GET "/steam/lobby" steam_lobby::diagnose, LOBBY, "What Steam knows of the lobby with an id";
    POST "/steam/lobby/join-diagnose" steam_lobby::join_and_diagnose, LOBBY, "Visits the lobby with an id, and logs the result";
};

static EXPLORER: &[Row] = routes! {
    GET "/openapi.json" |_| explorer::openapi(API, "application/json"), DOCS, "The OpenAPI document";
    // JSON is YAML too.
    GET "/openapi.yaml" |_| explorer::openapi(API, "application/x-yaml"), DOCS, "The OpenAPI document as YAML";
    GET "/docs" |_| explorer::page(API), DOCS, "A page that lists the routes";
    GET "/swagger" |_| explorer::page(API), DOCS, "A page that lists the routes";
};

/// `path` has no leading slash.
pub fn find(env: &Env, method: &str, path: &str) -> Option<&'static Row> {
    let mut rows = API.iter().chain(EXPLORER.iter().filter(|_| explorer::is_enabled(env)));
    rows.find(|row| row.method == method && row.path[1..] == *path)
}

pub fn docs() -> Vec<RouteDoc> {
    API.iter().chain(EXPLORER).map(Route::doc).collect()
}
