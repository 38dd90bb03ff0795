//! What the client shows: its menus, its connection and its farmer.

use super::call::{Answer, ClientRequest, json};
use crate::game::{Game, Screen};
use farm::{FarmerId, link::View};
use serde::Serialize;
use serde_json::json;

const PLAYING_MODE: u8 = 3;
const STARTING_MONEY: u32 = 500;
const FESTIVAL_ICON: u8 = 1;
const SUN_ICON: u8 = 2;
const NO_MENU: &str = "No active menu";

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Menu {
    r#type: &'static str,
    full_type: Option<String>,
    sub_menu: Option<SubMenu>,
    title_menu_state: Option<&'static str>,
    coop_menu_info: (),
    is_in_game: bool,
    game_mode: u8,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct SubMenu {
    r#type: &'static str,
    full_type: String,
    coop_menu_info: Option<CoopMenu>,
}

/// Always at its defaults: the mod looks for a private field where the game has a public one.
#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct CoopMenu {
    current_tab: u8,
    tab_name: &'static str,
}

fn menu_of(game: &Game) -> Menu {
    let full = |name| format!("StardewValley.Menus.{name}");
    let (name, sub_menu) = game.screen.names();
    let is_in_game = game.view().is_some();
    let title_state = if sub_menu.is_some() { "SubMenuOpen" } else { "MainButtons" };
    Menu {
        r#type: name,
        full_type: game.screen.menu().map(|_| full(name)),
        sub_menu: sub_menu.map(|name| SubMenu {
            r#type: name,
            full_type: full(name),
            coop_menu_info: matches!(game.screen, Screen::Coop).then(CoopMenu::default),
        }),
        title_menu_state: (!is_in_game).then_some(title_state),
        coop_menu_info: (),
        is_in_game,
        game_mode: if is_in_game { PLAYING_MODE } else { 0 },
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Connection {
    is_multiplayer: bool,
    is_client: bool,
    is_server: bool,
    is_local_multiplayer: bool,
    is_connected: bool,
    world_ready: bool,
    has_loaded_game: bool,
    number_of_players: usize,
}

fn connection_of(game: &Game) -> Connection {
    let in_world = game.view().is_some();
    Connection {
        is_multiplayer: in_world,
        is_client: in_world,
        is_server: false,
        is_local_multiplayer: false,
        is_connected: in_world,
        world_ready: in_world,
        has_loaded_game: in_world,
        number_of_players: game.view().map_or(1, |view| view.online.len()),
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Farmer<'a> {
    name: &'a str,
    farm_name: &'a str,
    money: u32,
    is_main_player: bool,
    unique_id: String,
    current_location: &'a str,
    weather_icon: u8,
    where_is_todays_fest: Option<&'a str>,
    is_festival: bool,
    festival_start_ready: usize,
    festival_start_required: usize,
    time_of_day: u32,
}

fn farmer_of(view: &View) -> Farmer<'_> {
    let festival = &view.festival;
    Farmer {
        name: &view.me.name,
        farm_name: &view.farm_name,
        money: STARTING_MONEY,
        is_main_player: false,
        unique_id: view.me.id.to_string(),
        current_location: &view.me.place.location,
        weather_icon: if festival.is_today { FESTIVAL_ICON } else { SUN_ICON },
        where_is_todays_fest: festival.location.as_deref(),
        is_festival: festival.is_running,
        festival_start_ready: festival.start.ready,
        festival_start_required: festival.start.required,
        time_of_day: view.time_of_day,
    }
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Wedding<'a> {
    gate: String,
    groom_id: FarmerId,
    groom_name: &'a str,
    spouse: &'a str,
    is_local_player: bool,
}

fn weddings_of(view: &View) -> impl Iterator<Item = Wedding<'_>> {
    view.weddings.iter().map(|ceremony| Wedding {
        gate: ceremony.gate(),
        groom_id: ceremony.groom_id,
        groom_name: &ceremony.groom_name,
        spouse: &ceremony.spouse,
        is_local_player: ceremony.groom_id == view.me.id,
    })
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Status<'a> {
    menu: Menu,
    connection: Connection,
    farmer: Option<Farmer<'a>>,
    weddings_rendered: Vec<Wedding<'a>>,
    timestamp: i64,
}

pub async fn ping(call: ClientRequest) -> Answer {
    json(&json!({ "pong": true, "timestamp": call.timestamp() }))
}

pub async fn status(call: ClientRequest) -> Answer {
    let game = call.client.game.borrow();
    json(&Status {
        menu: menu_of(&game),
        connection: connection_of(&game),
        farmer: game.view().map(farmer_of),
        weddings_rendered: game.view().into_iter().flat_map(weddings_of).collect(),
        timestamp: call.timestamp(),
    })
}

pub async fn menu(call: ClientRequest) -> Answer {
    call.peek(menu_of)
}

pub async fn connection(call: ClientRequest) -> Answer {
    call.peek(connection_of)
}

pub async fn farmer(call: ClientRequest) -> Answer {
    match call.client.game.borrow().view() {
        Some(view) => json(&farmer_of(view)),
        None => json(&json!({ "ok": true })),
    }
}

#[derive(Serialize)]
struct Button {
    name: &'static str,
    label: Option<&'static str>,
    id: i32,
    x: i32,
    y: i32,
    width: i32,
    height: i32,
    visible: bool,
}

/// Nothing can be clicked through the API, so the buttons just stand in a row.
fn buttons_of(screen: &Screen) -> Vec<Button> {
    const FIRST_TITLE_BUTTON_ID: i32 = 81115;
    const NO_ID: i32 = -500;
    let (components, fields): (&[_], &[_]) = match screen {
        Screen::Title => (&["New", "Load", "Co-op", "Exit"], &["backButton"]),
        Screen::Coop => (&[], &["refreshButton", "joinTab", "hostTab"]),
        Screen::World(world) if world.character.is_some() => (&[], &["okButton"]),
        _ => (&[], &[]),
    };
    let components =
        components.iter().zip(FIRST_TITLE_BUTTON_ID..).map(|(name, id)| (name, None, id));
    let all = components.chain(fields.iter().map(|name| (name, Some(*name), NO_ID)));
    let place = |((&name, label, id), x)| Button {
        name,
        label,
        id,
        x,
        y: 520,
        width: 222,
        height: 174,
        visible: true,
    };
    all.zip((40..).step_by(246)).map(place).collect()
}

pub async fn buttons(call: ClientRequest) -> Answer {
    call.read(|game| {
        let menu = game.screen.menu();
        let error = menu.is_none().then_some(NO_MENU);
        json!({ "menuType": menu, "error": error, "buttons": buttons_of(&game.screen) })
    })
    .await
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
struct MenuSlot<'a> {
    index: usize,
    r#type: &'static str,
    farmer_name: Option<&'a str>,
    farm_name: Option<&'a str>,
    is_customized: bool,
}

fn slots_of(screen: &Screen, has_networking: bool) -> Vec<MenuSlot<'_>> {
    match screen {
        Screen::Coop => {
            let kinds = ["LanSlot"].into_iter().chain(has_networking.then_some("InviteCodeSlot"));
            let slot = |(index, kind)| MenuSlot { index, r#type: kind, ..MenuSlot::default() };
            kinds.enumerate().map(slot).collect()
        }
        Screen::Farmhands(stage) => {
            let slots = stage.slots().iter().enumerate().map(|(index, slot)| MenuSlot {
                index,
                r#type: "FarmhandSlot",
                farmer_name: Some(&slot.name),
                farm_name: Some(&slot.farm_name),
                is_customized: slot.customized,
            });
            slots.collect()
        }
        _ => Vec::new(),
    }
}

pub async fn slots(call: ClientRequest) -> Answer {
    call.read(|game| {
        let menu = game.screen.menu();
        let slots = slots_of(&game.screen, call.client.galaxy.is_enabled());
        json!({ "menuType": menu, "error": menu.is_none().then_some(NO_MENU), "slots": slots })
    })
    .await
}
