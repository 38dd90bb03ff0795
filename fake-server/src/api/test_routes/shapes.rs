//! The answers of the test routes, with their fields in the real order.

use crate::schema::shapes;

shapes! {
    TestCrop {
        location_name: String,
        tile_x: i32,
        tile_y: i32,
        is_alive: bool,
        is_in_pot: bool,
        seed_item_id: String,
        is_managed: bool,
        is_season_immune: bool,
    }
    TestCropsResponse { success: bool, crops: Vec<TestCrop>, error: Option<String> }
    TestFarmer { id: i64, tile_x: i32, tile_y: i32 }
    TestFarmersResponse { success: bool, farmers: Vec<TestFarmer>, error: Option<String> }
    TestObjectAtTileResponse { success: bool, present: bool, error: Option<String> }
    TestFestivalStateResponse {
        success: bool,
        error: Option<String>,
        is_festival_day: bool,
        where_is_todays_fest: Option<String>,
        is_festival_active: bool,
        festival_start_ready: usize,
        festival_start_required: usize,
        festival_end_ready: usize,
        festival_end_required: usize,
        time_of_day: u32,
    }
    TestWeddingStateResponse {
        success: bool,
        error: Option<String>,
        is_wedding_active: bool,
        farmhand_spouse: Option<String>,
        spouse_current_location: Option<String>,
        event_up: bool,
        fade_to_black: bool,
        dialogue_up: bool,
        host_location_is_temporary: bool,
        host_current_location: Option<String>,
        host_tile_x: i32,
        host_tile_y: i32,
        host_at_farm_park_spot: bool,
    }
    TestSetDateResponse {
        success: bool,
        error: Option<String>,
        season: Option<&'static str>,
        day: Option<u32>,
        year: Option<u32>,
    }
    TestFarmEventResponse { success: bool, error: Option<String>, r#type: Option<String> }
    TestSaverCropResponse {
        success: bool,
        error: Option<String>,
        found: bool,
        extra_days: Option<i32>,
        owner_id: Option<i64>,
    }
    TestHouseUpgradeResponse { success: bool, error: Option<String>, host_house_upgrade_level: u32 }
    TestSetIpConnectionsResponse { success: bool, error: Option<String>, enabled: bool }
    TestStampClaimResponse {
        success: bool,
        error: Option<String>,
        stamped_uid: i64,
        stamped_user_id: &'static str,
        home_location: String,
        stamped_owner: bool,
    }
    TestStampLobbyHomeResponse {
        success: bool,
        error: Option<String>,
        stamped_uid: i64,
        npc: String,
        lobby_location: String,
        original_home: String,
    }
    TestGalaxyReloginResponse { triggered: bool, error: Option<String> }
    TestConsoleCommandResponse { success: bool, error: Option<String> }
    TestSeedImportSourceResponse {
        success: bool,
        error: Option<String>,
        owner_uid: i64,
        owner_name: String,
        chest_placed: bool,
        fridge_item_placed: bool,
        pet_spawned: bool,
        cellar_item_placed: bool,
        farmhand_user_id_injected: bool,
    }
    TestImportSaveResponse {
        success: bool,
        error: Option<String>,
        target_save_name: String,
        swapped: bool,
        repointed_bind: bool,
        former_owner_uid: i64,
        import_error: Option<String>,
        pre_import_main_file_hash: String,
        post_import_main_file_hash: String,
    }
    TestSaveFileOpResponse {
        success: bool,
        error: Option<String>,
        exists: bool,
        target_save_name: String,
    }
    TestForceSaveResponse { success: bool, error: Option<String>, save_folder_name: String }
    TestNpcSpriteIntegrityResponse {
        success: bool,
        error: Option<String>,
        spriteless_npcs: Vec<String>,
        last_run_context: Option<String>,
        last_run_healed_count: i32,
        save_loaded_runs: i32,
        day_started_runs: i32,
        total_healed: i32,
    }
    TestBreakNpcSpriteResponse {
        success: bool,
        error: Option<String>,
        npc_name: String,
        had_sprite: bool,
    }
    TestHealNpcSpritesResponse { success: bool, error: Option<String>, healed_count: i32 }
    PacingProbeSpawnResponse {
        success: bool,
        error: Option<String>,
        location_name: Option<String>,
        count: i32,
    }
    PacingProbeStateResponse {
        success: bool,
        error: Option<String>,
        count: i32,
        server_ticks: i32,
        projectile_travel_distance: f64,
        debris_chunks_at_rest: i32,
        debris_chunk_count: i32,
        monster_displacement: f64,
        monster_speed: f64,
    }
}
