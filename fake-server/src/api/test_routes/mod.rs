//! The routes under `/test/`, which exist only with `SDVD_ENV=test`.

mod failure;
mod probes;
mod reads;
mod saves;
mod shapes;
mod writes;

use crate::api::endpoint::Endpoint;
use runtime::{cite, http::Route};
use shapes::*;

/// A handler that gives its shape or a failure.
macro_rules! endpoint {
    ($handler:path, $shape:ty) => {
        Endpoint::later(|call| {
            Box::pin(async move {
                let tried = $handler(call).await;
                failure::respond::<$shape>(call, tried)
            })
        })
        .returns::<$shape>()
    };
}

pub static ROUTES: &[Route<Endpoint>] = &[
    Route::new(
        "GET",
        "/test/crops",
        "Every crop, and whether the crop saver looks after it.",
        cite!("test-routes.reads", "crops.saver-tracks"),
        endpoint!(reads::crops, TestCropsResponse),
    ),
    Route::new(
        "GET",
        "/test/festival_state",
        "Today's festival and its ready checks.",
        cite!("test-routes.reads", "festival.calendar", "festival.hours"),
        endpoint!(reads::festival_state, TestFestivalStateResponse),
    ),
    Route::new(
        "GET",
        "/test/farmers",
        "Who stands in a location.",
        cite!("test-routes.reads"),
        endpoint!(reads::farmers, TestFarmersResponse),
    ),
    Route::new(
        "GET",
        "/test/object_at_tile",
        "Whether an object stands on a tile.",
        cite!("test-routes.reads"),
        endpoint!(reads::object_at_tile, TestObjectAtTileResponse),
    ),
    Route::new(
        "POST",
        "/test/set_date",
        "Jumps to the morning of a day.",
        cite!("test-routes.set-date"),
        endpoint!(writes::set_date, TestSetDateResponse),
    ),
    Route::new(
        "POST",
        "/test/farmevent",
        "Queues an event for tonight.",
        cite!("night.qi-plane"),
        endpoint!(writes::farmevent, TestFarmEventResponse),
    ),
    Route::new(
        "POST",
        "/test/saver_crop",
        "Edits a crop's entry in the crop saver.",
        cite!("crops.saver-extends"),
        endpoint!(writes::saver_crop, TestSaverCropResponse),
    ),
    Route::new(
        "POST",
        "/test/house_upgrade",
        "Tries a debug command that would upgrade the host's house.",
        cite!("house.host-stays-level-zero"),
        endpoint!(writes::house_upgrade, TestHouseUpgradeResponse),
    ),
    Route::new(
        "POST",
        "/test/set_ip_connections",
        "Opens or closes LAN joins.",
        cite!("test-routes.set-ip-connections"),
        endpoint!(writes::set_ip_connections, TestSetIpConnectionsResponse),
    ),
    Route::new(
        "POST",
        "/test/stamp_claim",
        "Makes a free slot look claimed and abandoned.",
        cite!("test-routes.stamp-claim"),
        endpoint!(writes::stamp_claim, TestStampClaimResponse),
    ),
    Route::new(
        "POST",
        "/test/stamp_lobby_home",
        "Homes a farmhand and a spouse in the lobby.",
        cite!("marriage.lobby-home-heals"),
        endpoint!(writes::stamp_lobby_home, TestStampLobbyHomeResponse),
    ),
    Route::new(
        "POST",
        "/test/galaxy_relogin",
        "Asks for a new sign-in to GOG Galaxy.",
        cite!("test-routes.galaxy-relogin"),
        endpoint!(writes::galaxy_relogin, TestGalaxyReloginResponse),
    ),
    Route::new(
        "POST",
        "/test/seed_import_source",
        "Makes the host look like a person who has played.",
        cite!("import.swap-host"),
        endpoint!(saves::seed_import_source, TestSeedImportSourceResponse),
    ),
    Route::new(
        "POST",
        "/test/import_save",
        "Copies a save and imports the copy.",
        cite!("test-routes.save-copies"),
        endpoint!(saves::import_save, TestImportSaveResponse),
    ),
    Route::new(
        "POST",
        "/test/console",
        "Runs a console command.",
        cite!("test-routes.console"),
        endpoint!(writes::console, TestConsoleCommandResponse),
    ),
    Route::new(
        "POST",
        "/test/corrupt_save",
        "Makes an unreadable copy of a save.",
        cite!("test-routes.save-copies"),
        endpoint!(saves::corrupt_save, TestSaveFileOpResponse),
    ),
    Route::new(
        "POST",
        "/test/force_save",
        "Saves without waiting for the night.",
        cite!("test-routes.save-copies"),
        endpoint!(saves::force_save, TestForceSaveResponse),
    ),
    Route::new(
        "GET",
        "/test/save_tmp_exists",
        "Whether a half-written file lies beside a save.",
        cite!("test-routes.save-copies"),
        endpoint!(saves::save_tmp_exists, TestSaveFileOpResponse),
    ),
    Route::new(
        "GET",
        "/test/wedding_state",
        "Where the host is, and a farmhand's spouse.",
        cite!("test-routes.reads", "marriage.wedding-morning"),
        endpoint!(reads::wedding_state, TestWeddingStateResponse),
    ),
    Route::new(
        "GET",
        "/test/npc_sprite_integrity",
        "Not modelled: villagers without a sprite.",
        cite!("test-routes.engine-probes"),
        endpoint!(probes::sprites, TestNpcSpriteIntegrityResponse),
    ),
    Route::new(
        "POST",
        "/test/break_npc_sprite",
        "Not modelled: removes a villager's sprite.",
        cite!("test-routes.engine-probes"),
        endpoint!(probes::sprites, TestBreakNpcSpriteResponse),
    ),
    Route::new(
        "POST",
        "/test/heal_npc_sprites",
        "Not modelled: restores villagers' sprites.",
        cite!("test-routes.engine-probes"),
        endpoint!(probes::sprites, TestHealNpcSpritesResponse),
    ),
    Route::new(
        "POST",
        "/test/pacing_probe_spawn",
        "Not modelled: sets a body in motion.",
        cite!("test-routes.engine-probes"),
        endpoint!(probes::pacing_probe_spawn, PacingProbeSpawnResponse),
    ),
    Route::new(
        "GET",
        "/test/pacing_probe_state",
        "Not modelled: measures that body's motion.",
        cite!("test-routes.engine-probes"),
        endpoint!(probes::pacing_probe_state, PacingProbeStateResponse),
    ),
];
