//! Is there a slot for a newcomer, and will everybody find their own farmer?

use std::collections::BTreeMap;

use crate::gather::Facts;
use crate::gather::views::{Cabins, Diagnostics};
use crate::judge::{Judged, Restart, Verdict};

const CONSOLE: &str = "the server's console (docker compose exec server attach-cli)";

pub fn free_slots(facts: &Facts) -> Judged {
    let world = facts.status()?.world;
    let (online, most) = (world.player_count(), world.max_players);
    if online >= most {
        return Ok(Verdict::warn(
            format!("the server is full: {online} of {most} online"),
            "Wait for somebody to leave, or raise MaxPlayers in server-settings.json.",
        ));
    }
    let free = facts.read::<Cabins>("/cabins")?.available_count as usize;
    let state = facts.read::<Diagnostics>("/diagnostics/state").unwrap_or_default();
    let abandoned = state.farmhand_data.iter().zip(1..).filter(|(slot, _)| {
        slot.has_user_id
            && !slot.is_customized
            && !state.other_farmer_uids.contains(&slot.unique_multiplayer_id)
    });
    let add_one = format!("In {CONSOLE}, type: cabins add");
    Ok(match abandoned.clone().count() {
        0 if free > 0 => Verdict::pass(format!("{online} of {most} online, free cabins: {free}")),
        0 => Verdict::warn(
            "no cabin is free for a new farmer; those who have one can still join",
            add_one,
        ),
        locked => Verdict::warn(
            format!(
                "slots locked by somebody who left during character creation: {locked}; a newcomer can take {}",
                free.saturating_sub(locked)
            ),
            add_one,
        )
        .restart(Restart::DoesNotHelp)
        .evidence(abandoned.map(|(_, place)| {
            format!("GET /diagnostics/state: farmhand {place} has a user id and no character")
        })),
    })
}

pub fn owners(facts: &Facts) -> Judged {
    let state = facts.read::<Diagnostics>("/diagnostics/state")?;
    if state.farmhand_data.is_empty() && !state.failed_fields.is_empty() {
        return Err("the server could not read its farmhands".into());
    }
    let mut by_route = BTreeMap::new();
    for slot in state.farmhand_data.iter().filter(|slot| slot.is_customized) {
        let route = match slot.owner_platform.as_deref() {
            None => return Err("this build does not tell who owns a farmhand".into()),
            Some("steam") => "the Steam code",
            Some("galaxy") => "the GOG code",
            Some(_) => "address",
        };
        *by_route.entry(route).or_insert(0) += 1;
    }
    let routes: Vec<_> =
        by_route.iter().map(|(route, count)| format!("{count} by {route}")).collect();
    let routes = routes.join(", ");
    let server = facts.deployment.as_ref().map(|deployment| &deployment.server);
    Ok(match server.and_then(|server| server.last_entry_with("[Ownership] Rejected")) {
        Some(refusal) => Verdict::warn(
            format!("a player was refused a farmhand that was made by another route ({routes})"),
            format!("Have them join as they first did, or use farmhand rebind in {CONSOLE}."),
        )
        .restart(Restart::DoesNotHelp)
        .evidence([&refusal.text]),
        None if routes.is_empty() => Verdict::pass("nobody has made a farmer yet"),
        None => Verdict::pass(format!(
            "a farmer shows only on the route that made it, unless farmhand rebind moves it: {routes}"
        )),
    })
}
