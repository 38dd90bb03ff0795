//! Is there a slot for a newcomer, and will everybody find their own farmer?

use std::collections::BTreeMap;

use crate::gather::Facts;
use crate::gather::views::{Cabins, Diagnostics};
use crate::judge::{Judged, Restart, Verdict};
use crate::text::{Text, text};

const CONSOLE: &str = "the server's console (`docker compose exec server attach-cli`)";

pub fn free_slots(facts: &Facts) -> Judged {
    facts.require("/status", &["playerCount", "maxPlayers"])?;
    let world = facts.status()?.world;
    let (online, most) = (world.player_count(), world.max_players);
    if online >= most {
        return Ok(Verdict::warn(
            text!("the server is full: {online} of {most} online", online, most),
            "Wait for somebody to leave, or raise MaxPlayers in server-settings.json.",
        ));
    }
    let free = facts.read::<Cabins>("/cabins")?.available_count as usize;
    let state = facts.read::<Diagnostics>("/diagnostics/state").unwrap_or_default();
    let abandoned = state.farmhand_data.iter().zip(1_u32..).filter(|(slot, _)| {
        slot.has_user_id
            && !slot.is_customized
            && !state.other_farmer_uids.contains(&slot.unique_multiplayer_id)
    });
    let add_one = text!("In {console}, type: cabins add", console = CONSOLE);
    Ok(match abandoned.clone().count() {
        0 if free > 0 => {
 // /cabins counts a locked slot as free.
 facts.require("/diagnostics/state", &["farmhandData"])?;
 Verdict::pass(text!("{online} of {most} online, free cabins: {free}", online, most, free))
}
        0 => Verdict::warn(
            "no cabin is free for a new farmer; those who have one can still join",
            add_one,
        ),
        locked => Verdict::warn(
            text!(
                "slots locked by somebody who left during character creation: {locked}; a newcomer can take {left}",
                locked, left = free.saturating_sub(locked)
            ),
            add_one,
        )
        .restart(Restart::DoesNotHelp)
        .evidence(abandoned.map(|(_, place)| {
            text!("GET /diagnostics/state: farmhand {place} has a user id and no character", place)
        })),
    })
}

pub fn owners(facts: &Facts) -> Judged {
    facts.require("/diagnostics/state", &["farmhandData"])?;
    let state = facts.read::<Diagnostics>("/diagnostics/state")?;
    let mut by_route = BTreeMap::new();
    for slot in state.farmhand_data.iter().filter(|slot| slot.is_customized) {
        let route = match slot.owner_platform.as_deref() {
            None => return Err("this build does not tell who owns a farmhand".into()),
            Some("steam") => "the Steam code",
            Some("galaxy") => "the GOG code",
            Some(_) => "address",
        };
        *by_route.entry(route).or_insert(0_u32) += 1;
    }
    let routes =
        by_route.into_iter().map(|(route, count)| text!("{count} by {route}", count, route));
    let routes = Text::join(routes, ", ");
    let server = facts.deployment.as_ref().map(|deployment| &deployment.server);
    Ok(match server.and_then(|server| server.last_entry_with("[Ownership] Rejected")) {
        Some(refusal) => Verdict::warn(
            text!(
                "a player was refused a farmhand that was made by another route ({routes})",
                routes
            ),
            text!(
                "Have them join as they first did, or use farmhand rebind in {console}.",
                console = CONSOLE
            ),
        )
        .restart(Restart::DoesNotHelp)
        .evidence([&refusal.text]),
        None if routes.is_empty() => Verdict::pass("nobody has made a farmer yet"),
        None => Verdict::pass(text!(
            "a farmer shows only on the route that made it, unless farmhand rebind moves it: {routes}",
            routes
        )),
    })
}
