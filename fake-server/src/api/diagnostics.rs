//! `/diagnostics/*` and `/screenshot`.

use super::{
    call::{Answered, ApiRequest, Response},
    reads::time_of_day,
};
use crate::{json, picture, schema::shapes, shapes::ScreenshotResponse};
use base64::{Engine, engine::general_purpose::STANDARD};
use farm::{Cabin, Date, During, Farm, Farmer, Ownership, Stuck};
use std::time::Duration;

const STATE_WAIT: Duration = Duration::from_secs(3);
const TITLE_SCREEN_MODE: u32 = 0;
const PLAYING_MODE: u32 = 3;
/// .NET's words for a wait that ran out.
pub const CANCELED: &str = "A task was canceled.";

shapes! {
    DiagnosticsStateResponse {
        captured_at: String,
        other_farmer_uids: Vec<i64>,
        online_farmer_count: usize,
        net_ready: Vec<ReadyCheck>,
        new_day_sync: NewDaySync,
        active_clickable_menu: Option<String>,
        time_of_day: u32,
        day_of_month: u32,
        season: &'static str,
        year: u32,
        game_mode: u32,
        is_game_available: Option<bool>,
        last_tick_ms: Option<u64>,
        avg_game_thread_wait_ms: f64,
        cabins: Vec<CabinState>,
        farmhand_data: Vec<FarmhandState>,
        disconnecting_farmers: Vec<i64>,
        farm_house_object_count: u32,
        farm_house_furniture_count: u32,
        farm_house_fridge_item_count: u32,
        master_cellar_object_count: u32,
        master_has_flag: Option<bool>,
        master_has_event: Option<bool>,
        master_cave_choice: u32,
        master_shadow_friendship_points: Option<i32>,
        master_days_played: u32,
        master_has_spouse: bool,
        master_name: String,
        save_import_finalize_count: u32,
        failed_fields: Vec<&'static str>,
    }

    ReadyCheck {
        id: String,
        number_ready: usize,
        number_required: usize,
        is_ready: bool,
        is_locked: bool,
    }

    NewDaySync {
        has_started: bool,
        has_finished: bool,
        is_active: bool,
    }

    CabinState {
        tile_x: i32,
        tile_y: i32,
        indoors_name: String,
        owner_id: i64,
        owner_name: String,
        owner_is_customized: bool,
        owner_has_user_id: bool,
        owner_has_owner: bool,
        owner_platform: &'static str,
        home_location_of_owner: String,
        farmhand_reference_defined: bool,
        farmhand_reference_uid: i64,
        object_count: u32,
        fridge_item_count: u32,
        pet_count: u32,
        cellar_object_count: u32,
    }

    FarmhandState {
        unique_multiplayer_id: i64,
        name: String,
        is_customized: bool,
        home_location: String,
        last_sleep_location: String,
        has_user_id: bool,
        has_owner: bool,
        owner_platform: &'static str,
        released: bool,
    }

    HandlerTimings {
        handlers: Vec<HandlerTiming>,
    }

    HandlerTiming {
        handler: &'static str,
        calls: u64,
        snapshot_read_avg_ms: f64,
        serialize_avg_ms: f64,
        emit_avg_ms: f64,
        write_avg_ms: f64,
        total_avg_ms: f64,
    }
}

pub async fn state(call: &mut ApiRequest) -> Answered {
    let mut state = {
        let game = call.server.game();
        let date = game.farm.shown_moment().map(|(date, _)| date);
        let shown = date.unwrap_or(Date { day: 0, ..Date::FIRST });
        DiagnosticsStateResponse {
            captured_at: json::timestamp(call.server.clock().wall()),
            time_of_day: time_of_day(&game.farm),
            day_of_month: shown.day,
            season: shown.season.key(),
            year: shown.year,
            game_mode: if date.is_some() { PLAYING_MODE } else { TITLE_SCREEN_MODE },
            last_tick_ms: game.ms_since_last_tick(),
            avg_game_thread_wait_ms: game.ticks.average_wait_ms(),
            save_import_finalize_count: game.farm.saves().finalized_imports(),
            ..Default::default()
        }
    };
    let asked = ["masterFlag", "masterEvent", "masterFriendKey"].map(|name| call.text(name));
    let read = call.on_game_thread_within(STATE_WAIT, |game| state.read(&game.farm, asked));
    if read.await.is_err() {
        state.failed_fields.push("gameThreadTimeout");
    }
    if state.game_mode == TITLE_SCREEN_MODE || !state.net_ready.is_empty() {
        call.cites.push(runtime::cite!("server.diagnostics-game-values"));
    }
    Ok(Response::json(&state))
}

impl DiagnosticsStateResponse {
    fn read(&mut self, farm: &Farm, [flag, event, friend]: [Option<String>; 3]) {
        self.other_farmer_uids = farm.roster().players().iter().map(|player| player.id).collect();
        self.online_farmer_count = farm.roster().players().len() + 1;
        let Some(world) = farm.world() else {
            self.active_clickable_menu = Some("TitleMenu".into());
            return;
        };
        let in_bed = farm.roster().players().iter().filter(|player| player.in_bed).count();
        let (number_required, is_night) = (farm.sleepers_required(), farm.faults().is_night_held());
        // The host goes to bed after the players, and with that the night begins.
        self.net_ready.extend((in_bed > 0 || is_night).then_some(ReadyCheck {
            id: "sleep".into(),
            number_ready: if is_night { number_required } else { in_bed },
            number_required,
            is_ready: is_night,
            is_locked: is_night,
        }));
        self.show_night(is_night);
        if let Some(stuck) = farm.faults().stuck() {
            self.show(stuck);
        }
        self.is_game_available = Some(farm.is_ready());
        self.cabins = world.cabins.iter().map(|cabin| cabin_state(farm, cabin)).collect();
        self.farmhand_data = world.farmhands.iter().map(|it| farmhand_state(farm, it)).collect();
        self.farm_house_object_count = world.farmhouse.objects;
        self.farm_house_furniture_count = world.farmhouse.furniture;
        self.farm_house_fridge_item_count = world.farmhouse.fridge_items;
        self.master_cellar_object_count = world.farmhouse.cellar_objects;
        let host = &world.host;
        self.master_has_flag = flag.map(|flag| host.mail_received.contains(&flag));
        self.master_has_event = event.map(|event| host.events_seen.contains(&event));
        self.master_cave_choice = host.cave_choice;
        self.master_shadow_friendship_points =
            friend.and_then(|name| host.friendships.get(&name).copied());
        self.master_days_played = host.days_played;
        self.master_has_spouse = host.spouse.is_some();
        self.master_name = host.name.clone();
    }

    fn show(&mut self, stuck: &Stuck) {
        // Even on an empty farm, somebody is ready and somebody is not.
        let number_required = self.online_farmer_count.max(2);
        if let Some(id) = stuck.check.clone() {
            self.net_ready.retain(|check| check.id != id);
            let lacks_a_player = stuck.lacks_a_player && self.online_farmer_count > 1;
            let number_ready = number_required - 1 - usize::from(lacks_a_player);
            self.net_ready.push(ReadyCheck {
                id,
                number_ready,
                number_required,
                ..Default::default()
            });
        }
        self.show_night(stuck.during == During::Night);
        self.active_clickable_menu.clone_from(&stuck.menu);
    }

    fn show_night(&mut self, is_night: bool) {
        self.new_day_sync =
            NewDaySync { has_started: is_night, has_finished: false, is_active: is_night };
    }
}

fn farmhand_state(farm: &Farm, farmer: &Farmer) -> FarmhandState {
    FarmhandState {
        unique_multiplayer_id: farmer.id,
        name: farmer.name.clone(),
        is_customized: farmer.customized,
        home_location: farmer.home.clone(),
        last_sleep_location: farmer.last_sleep_location.clone(),
        has_user_id: !farmer.user_id.is_empty() || farm.is_claim_abandoned(farmer.id),
        has_owner: farmer.owner().is_some(),
        owner_platform: farmer.owner().map_or("", |owner| owner.platform.key()),
        released: farmer.ownership == Ownership::Released,
    }
}

fn cabin_state(farm: &Farm, cabin: &Cabin) -> CabinState {
    let owner = cabin.owner.and_then(|id| farm.farmer(id));
    let owner = owner.map(|owner| farmhand_state(farm, owner)).unwrap_or_default();
    CabinState {
        tile_x: cabin.tile.x,
        tile_y: cabin.tile.y,
        indoors_name: cabin.indoors.clone(),
        owner_id: owner.unique_multiplayer_id,
        owner_name: owner.name,
        owner_is_customized: owner.is_customized,
        owner_has_user_id: owner.has_user_id,
        owner_has_owner: owner.has_owner,
        owner_platform: owner.owner_platform,
        home_location_of_owner: owner.home_location,
        farmhand_reference_defined: cabin.owner.is_some(),
        farmhand_reference_uid: cabin.owner.unwrap_or(0),
        object_count: cabin.contents.objects,
        fridge_item_count: cabin.contents.fridge_items,
        pet_count: cabin.contents.pets,
        cellar_object_count: cabin.contents.cellar_objects,
    }
}

/// Work takes no time here, so only the count is worth reading.
pub fn handler_timing(call: &mut ApiRequest) -> Response {
    let calls = call.server.game().farmhand_reads;
    let timing =
        (calls > 0).then(|| HandlerTiming { handler: "/farmhands", calls, ..Default::default() });
    Response::json(&HandlerTimings { handlers: timing.into_iter().collect() })
}

pub async fn screenshot(call: &mut ApiRequest) -> Answered {
    let size = call.server.environment.display;
    let (width, height) = (size.width.into(), size.height.into());
    let png = call.on_game_thread(|game| picture::png(&game.farm, size)).await;
    Ok(Response::json(&match png {
        Ok(png) => {
            let base64_png = Some(STANDARD.encode(png));
            ScreenshotResponse { success: true, base64_png, width, height, error: None }
        }
        Err(_) => ScreenshotResponse { error: Some(CANCELED), ..Default::default() },
    }))
}
