//! What a play waits for the server to show.

use super::wait::{BOOT_LIMIT, MENU_LIMIT, NIGHT_LIMIT, exited, until};
use crate::disposable::containers::{Rig, Side};
use crate::gather::views::{Date, Farmhands, Health, Status, World};
use crate::gather::{Log, server_api};
use crate::reach::{Api, Budget, Failure};

async fn world_when(
    server: &Api,
    budget: &Budget,
    is_wanted: impl Fn(&World) -> bool,
) -> Result<World, String> {
    let Status { is_online, world, .. } = server.get(budget, "/status").await.json()?;
    let is_settled = is_online && world.is_ready && !world.is_night_in_progress();
    if is_settled && is_wanted(&world) {
        Ok(world)
    } else {
        Err(format!("{}, {} online, settled: {is_settled}", world.moment(), world.player_count()))
    }
}

/// Waits for the server to have a farm, and gives up at once if it never will.
pub async fn online(rig: &Rig<'_>, budget: &Budget) -> Result<(Api, World), Failure> {
    let (container, world) = until(budget, BOOT_LIMIT, async || {
        let container = rig.inspect(Side::Server, budget).await?;
        if !container.is_running() {
            return Err(exited(Side::Server, &container));
        }
        let (server, _) = server_api(rig.host, &container, budget).await;
        let world = world_when(&server, budget, |_| true).await;
        if world.is_err()
            && !rig.has_sidecar
            && (Log::read(&rig.host.engine, &container, budget).await.entries.last())
                .is_some_and(|entry| entry.contains("aiting for game files"))
        {
            return Err(Failure::other("it waits for the game's files"));
        }
        Ok(world.map(|world| (container, world)))
    })
    .await?;
    // The last try may have found the published port closed, a moment before the API opened.
    Ok((server_api(rig.host, &container, budget).await.0, world))
}

pub async fn ticks(server: &Api, budget: &Budget) -> Result<(), Failure> {
    let count = async || Ok(server.get(budget, "/health").await.json::<Health>()?.tick_count);
    let first = until(budget, MENU_LIMIT, async || Ok(count().await)).await?;
    let is_later = |now| if now > first { Ok(()) } else { Err(format!("still tick {first}")) };
    until(budget, MENU_LIMIT, async || Ok(count().await.and_then(is_later))).await
}

/// A real server has a new farmer's name and looks only some seconds after the join.
pub async fn lists(server: &Api, farmer: i64, budget: &Budget) -> Result<(), Failure> {
    let is_listed = async || {
        let Farmhands { farmhands } = server.get(budget, "/farmhands").await.json()?;
        let found = farmhands.iter().any(|it| it.id == farmer && it.is_customized);
        found.then_some(()).ok_or_else(|| "the server does not list the new farmer".to_owned())
    };
    until(budget, MENU_LIMIT, async || Ok(is_listed().await)).await
}

pub async fn with_a_player(server: &Api, budget: &Budget) -> Result<World, Failure> {
    let played = async || Ok(world_when(server, budget, |it| it.player_count() > 0).await);
    until(budget, MENU_LIMIT, played).await
}

pub async fn day_after(evening: &Date, server: &Api, budget: &Budget) -> Result<World, Failure> {
    let next_day = async || Ok(world_when(server, budget, |it| it.date != *evening).await);
    until(budget, NIGHT_LIMIT, next_day).await
}

/// Only gives the lobby its time. If no code comes, the invite-code check says so.
pub async fn wait_for_invite_code(server: &Api, budget: &Budget) {
    let has_code = async || {
        let Status { joining, .. } = server.get(budget, "/status").await.json()?;
        joining.has_steam_code().then_some(()).ok_or_else(|| "no code".to_owned())
    };
    until(budget, MENU_LIMIT, async || Ok(has_code().await)).await.ok();
}
