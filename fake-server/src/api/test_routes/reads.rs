//! The test routes that look at the live world.

use super::{
    failure::{Tried, refused},
    shapes::*,
};
use crate::api::call::ApiRequest;
use dotnet::ListenerRequest;
use farm::{
    CropSighting, FARM, Farm, FarmerId, HOST_PARKING_TILE, Place, Tile, calendar::DAY_START,
};

async fn look<T>(call: &mut ApiRequest, read: impl FnOnce(&Farm) -> T) -> Tried<T> {
    let read_now = |game: &mut crate::game::Game| {
        game.catch_up();
        read(&game.farm)
    };
    Ok(call.on_game_thread(read_now).await?)
}

fn location(call: &ApiRequest) -> String {
    call.request.query("location").unwrap_or_else(|| FARM.to_owned())
}

pub async fn crops(call: &mut ApiRequest) -> Tried<TestCropsResponse> {
    let row =
        |CropSighting { location, tile, crop, is_season_immune }: CropSighting<'_>| TestCrop {
            location_name: location.to_owned(),
            tile_x: tile.x,
            tile_y: tile.y,
            is_alive: crop.care.is_some(),
            is_in_pot: true,
            seed_item_id: crop.seed_id.clone(),
            is_managed: crop.care.is_some(),
            is_season_immune,
        };
    let crops =
        look(call, |farm| farm.world().into_iter().flat_map(|it| it.crops()).map(row).collect());
    Ok(TestCropsResponse { success: true, crops: crops.await?, error: None })
}

pub async fn farmers(call: &mut ApiRequest) -> Tried<TestFarmersResponse> {
    let location = location(call);
    let farmers = look(call, |farm| {
        (farm.world().into_iter().map(|world| &world.host).chain(farm.online()))
            .filter(|farmer| farmer.place.location.eq_ignore_ascii_case(&location))
            .map(|farmer| {
                let Tile { x, y } = farmer.place.tile;
                TestFarmer { id: farmer.id, tile_x: x, tile_y: y }
            })
            .collect()
    });
    Ok(TestFarmersResponse { success: true, farmers: farmers.await?, error: None })
}

pub async fn object_at_tile(call: &mut ApiRequest) -> Tried<TestObjectAtTileResponse> {
    let (location, Some(x), Some(y)) = (location(call), call.number("x"), call.number("y")) else {
        return refused("x and y query parameters are required integers");
    };
    let present = look(call, |farm| {
        farm.world().is_some_and(|world| world.objects.is_taken(&location, Tile::new(x, y)))
    });
    Ok(TestObjectAtTileResponse { success: true, present: present.await?, error: None })
}

pub async fn festival_state(call: &mut ApiRequest) -> Tried<TestFestivalStateResponse> {
    look(call, |farm| {
        let festival = farm.festival_view();
        TestFestivalStateResponse {
            success: true,
            error: None,
            is_festival_day: farm.is_festival_day(),
            where_is_todays_fest: festival.location,
            is_festival_active: festival.is_running,
            festival_start_ready: festival.start.ready,
            festival_start_required: festival.start.required,
            festival_end_ready: festival.end.ready,
            festival_end_required: festival.end.required,
            time_of_day: farm.world().map_or(DAY_START, |world| world.time_of_day),
        }
    })
    .await
}

/// A ceremony is over within the command that starts it, so none is ever seen under way.
pub async fn wedding_state(call: &mut ApiRequest) -> Tried<TestWeddingStateResponse> {
    let farmhand = call.number::<FarmerId>("farmhandId").filter(|&id| id != 0);
    let villager = call.text("npc").filter(|_| farmhand.is_some());
    look(call, |farm| {
        let blank = TestWeddingStateResponse { success: true, ..Default::default() };
        let Some(world) = farm.world() else { return blank };
        let mut online = std::iter::once(&world.host).chain(farm.online());
        let farmhand = online.find(|farmer| Some(farmer.id) == farmhand);
        let (host, is_at_festival) = (&world.host.place, farm.festival_view().is_running);
        TestWeddingStateResponse {
            farmhand_spouse: farmhand.and_then(|farmer| farmer.spouse.clone()),
            spouse_current_location: villager
                .and_then(|name| world.villagers.location(&name).map(String::from)),
            event_up: is_at_festival,
            host_location_is_temporary: is_at_festival,
            host_current_location: Some(host.location.clone()),
            host_tile_x: host.tile.x,
            host_tile_y: host.tile.y,
            host_at_farm_park_spot: *host == Place::new(FARM, HOST_PARKING_TILE),
            ..blank
        }
    })
    .await
}
