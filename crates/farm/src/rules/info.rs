//! What `info` and `invitecode` say, in chat and on the console alike.

use crate::state::Farm;

pub(crate) const HEADING: &str = "--- Server Info ---";

/// `None` while no world is hosted. Only a player has a ping.
pub(crate) fn facts(farm: &Farm, ping_ms: Option<u32>) -> Option<Vec<String>> {
    let world = farm.world.as_ref()?;
    let (date, time) = (world.date, clock_face(world.time_of_day));
    let rendering =
        if farm.host.fps() > 0 { format!("On ({} fps)", farm.host.fps()) } else { "Off".into() };
    let mut facts = vec![
        format!("Name: {} Farm", world.farm_name),
        format!("Version: {}", farm.config.server_version),
        format!("Uptime: {}", uptime(farm.clock.now_ms())),
        format!("In-Game: {:?} {}, Year {} - {time}", date.season, date.day, date.year),
        format!("Players: {}/{}", farm.roster.players().len(), world.max_players),
    ];
    facts.extend(ping_ms.map(|ping| format!("Ping: {ping}ms")));
    facts.extend([
        format!("Status: {}", if farm.is_ready() { "Ready" } else { "Busy" }),
        format!("Rendering: {rendering}"),
        format!("Invite Code: {}", farm.network.invite().code.as_deref().unwrap_or("N/A")),
    ]);
    Some(facts)
}

pub(crate) fn invite_code(farm: &Farm) -> Result<String, &'static str> {
    let code = farm.network.invite().code.as_ref().ok_or("No invite code available.")?;
    Ok(format!("Invite code: {code}"))
}

fn uptime(ms: u64) -> String {
    let minutes = ms / 60_000;
    match (minutes / (24 * 60), minutes / 60 % 24, minutes % 60) {
        (0, 0, minutes) => format!("{minutes}m"),
        (0, hours, minutes) => format!("{hours}h {minutes}m"),
        (days, hours, minutes) => format!("{days}d {hours}h {minutes}m"),
    }
}

fn clock_face(time_of_day: u32) -> String {
    let hour = time_of_day / 100 % 24;
    let half = if hour < 12 { "AM" } else { "PM" };
    format!("{}:{:02} {half}", (hour + 11) % 12 + 1, time_of_day % 100)
}
