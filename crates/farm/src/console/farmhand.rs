//! `farmhand release` and `farmhand rebind`: an operator's edits to who owns a farmhand.

use super::invocation::{Console, ConsoleResult};
use crate::outcome::{Level, Refusal, mask};
use crate::rules::{ownership, storage};
use crate::world::{Farmer, FarmerId, Identity, Ownership};

pub(super) fn run(console: &mut Console, args: &[&str]) -> ConsoleResult {
    let [subcommand, args @ ..] = args else {
        console.list_subcommands();
        return Ok(());
    };
    let complaint = match (subcommand.to_lowercase().as_str(), args) {
        ("release", [who, ..]) => return release(console, who),
        ("rebind", [who, platform_id, ..]) => return rebind(console, who, platform_id),
        ("release", _) => "Usage: farmhand release <name|uid>".into(),
        ("rebind", _) => "Usage: farmhand rebind <name|uid> <platformId>".into(),
        _ => format!("Unknown farmhand subcommand: {subcommand}. Use: farmhand [release|rebind]"),
    };
    console.refuse(Level::Warn, complaint)
}

fn release(console: &mut Console, who: &str) -> ConsoleResult {
    let farmhand = resolve(console, who)?;
    let (id, name, had_stamp) = (farmhand.id, mask(&farmhand.name), !farmhand.user_id.is_empty());
    let text = if farmhand.customized {
        let ownership = match farmhand.ownership {
            Ownership::Owned { .. } => "cleared",
            Ownership::Released => "was already released",
            Ownership::None => "was absent",
        };
        let stamp = if had_stamp { "cleared" } else { "was absent" };
        let note = hand_over(console, id, Ownership::Released);
        format!(
            "Released farmhand '{name}' (uid={id}): ownership {ownership}, stamp {stamp}. The next \
             Steam/GOG player to select it becomes the owner (a direct-IP claim returns it to the \
             shared LAN pool instead). {note}"
        )
    } else if had_stamp || farmhand.ownership != Ownership::None {
        let note = hand_over(console, id, Ownership::None);
        format!(
            "Released uncustomized farmhand slot (uid={id}): claim markers cleared, slot open \
             again. {note}"
        )
    } else {
        format!(
            "Farmhand '{name}' (uid={id}) had no ownership record or stamp — nothing to release."
        )
    };
    console.info(text);
    Ok(())
}

fn rebind(console: &mut Console, who: &str, platform_id: &str) -> ConsoleResult {
    let Some(identity) = Identity::parse(platform_id) else {
        let text = format!(
            "'{platform_id}' is not a valid platform id (expected a decimal Steam64 or GOG Galaxy \
             id — the value shown in the server's connect log)."
        );
        return console.refuse(Level::Warn, text);
    };
    let Farmer { id, name, .. } = resolve(console, who)?;
    let (name, platform) = (mask(&name), identity.platform.key());
    let note = hand_over(console, id, Ownership::Owned { identity, by_operator: true });
    console.info(format!("Rebound farmhand '{name}' (uid={id}) to a {platform} identity. {note}"));
    Ok(())
}

/// Gives the note on when the change reaches the disk: the game can be saved only while empty.
fn hand_over(console: &mut Console, id: FarmerId, ownership: Ownership) -> &'static str {
    if let Some(farmhand) = console.farm.farmer_mut(id) {
        farmhand.user_id.clear();
    }
    ownership::set(console.farm, id, ownership);
    if console.farm.roster.players().is_empty() {
        storage::save_now(console.farm);
        "Persisted."
    } else {
        "Live now; hits disk at the next day-save."
    }
}

fn resolve(console: &mut Console, who: &str) -> Result<Farmer, Refusal> {
    let Some(world) = &console.farm.world else {
        return console
            .refuse(Level::Warn, "No world loaded — farmhand command needs a loaded save.");
    };
    if let Some(farmhand) = world.farmhands.iter().find(|farmhand| who.parse() == Ok(farmhand.id)) {
        return Ok(farmhand.clone());
    }
    let name = who.to_lowercase();
    let named: Vec<_> =
        world.farmhands.iter().filter(|farmhand| farmhand.name.to_lowercase() == name).collect();
    let complaint = match named.as_slice() {
        [farmhand] => return Ok((*farmhand).clone()),
        [] => format!("No farmhand matches '{who}' (by uid or name)."),
        several => {
            let ids: Vec<_> = several.iter().map(|farmhand| farmhand.id.to_string()).collect();
            format!(
                "Multiple farmhands are named '{who}' — use the uid instead ({}).",
                ids.join(", ")
            )
        }
    };
    console.refuse(Level::Warn, complaint)
}
