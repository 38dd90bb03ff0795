//! Importing a save: as it is, or with its owner demoted to a farmhand.

use observations::{Cites, cite};
use serde_json::json;

use super::storage;
use crate::outcome::{Level, Refusal};
use crate::save::MISSING_SAVE_CAUSE;
use crate::state::Farm;
use crate::test_command::Imported;
use crate::world::{Farmer, HostSwap, Identity, PendingSwap, World};

const AS_IS: Cites = cite!("import.as-is");
const SWAP: Cites = cite!("import.swap-host");
const REFUSALS: Cites = cite!("import.refusals");

pub(crate) fn import_save(
    farm: &mut Farm,
    name: &str,
    swap_host_to: Option<&str>,
) -> Result<Imported, Refusal> {
    let result = match swap_host_to.map(str::trim).filter(|id| !id.is_empty()) {
        _ if name.trim().is_empty() => Err("No save name provided.".to_owned()),
        _ if !farm.saves.has_folder(name) => Err(format!("Save '{name}' not found.")),
        _ if is_loaded_save(farm, name) => Err(format!(
            "'{name}' is the currently-loaded save; cannot import the active save. \
             Import a different save, then restart."
        )),
        _ if farm.saves.main_file(name).err() == Some(MISSING_SAVE_CAUSE) => Err(format!(
            "Save '{name}' has no primary save file ('{name}/{name}'). If only a backup \
             remains (interrupted overnight save), restore it first."
        )),
        None => import_as_is(farm, name),
        Some(id) => import_with_swap(farm, name, id),
    };
    result.map_err(|cause| {
        farm.log(Level::Warn, REFUSALS, format!("saves import: {cause}"));
        Refusal::Other(cause)
    })
}

pub(crate) fn is_loaded_save(farm: &Farm, name: &str) -> bool {
    farm.world.as_ref().is_some_and(|world| world.save_name == name)
}

fn import_as_is(farm: &mut Farm, name: &str) -> Result<Imported, String> {
    let save = farm.saves.main_file(name).map_err(|cause| {
        format!("Save '{name}' could not be parsed: {cause}. Restore a backup, then import.")
    })?;
    if save.host_swap.pending().is_some() {
        return Err(format!(
            "'{name}' has a pending host-swap awaiting finalize; an as-is import would strand \
             it. Restart the server to finalize the swap, or restore a backup to revert to a \
             plain as-is import."
        ));
    }
    let text = format!(
        "Importing '{name}' as-is: its owner '{}' becomes the automated headless host and can \
         no longer play as that farmer. Re-run with --swap-host-to <id> if you meant to keep \
         them as a player.",
        save.host.name
    );
    farm.log(Level::Warn, AS_IS, text);
    drop_pending_swaps(farm);
    storage::set_active_save(farm, Some(name.to_owned()));
    farm.diagnostic("save_import_executed", json!({ "saveName": name, "swapped": false }));
    let text = format!("Imported '{name}' as-is. Restart the server to load it.");
    farm.log(Level::Info, AS_IS, text);
    Ok(Imported::AsIs)
}

fn import_with_swap(farm: &mut Farm, name: &str, id: &str) -> Result<Imported, String> {
    let text = format!(
        "`saves import` rewrites the save in place — back up '{name}' first if you haven't."
    );
    farm.log(Level::Warn, SWAP, text);
    let identity = Identity::parse(id).ok_or_else(|| {
        format!(
            "--swap-host-to value '{id}' is not a valid platform id \
             (expected a non-empty decimal Steam64 or GOG Galaxy id)."
        )
    })?;
    if farm.network.invite().code.is_none() {
        let text = "This server is LAN-only — --swap-host-to binds the demoted owner's \
                    farmhand to a platform identity no LAN client can present, so the slot \
                    will be locked until `farmhand release <name>` re-opens it (or the server \
                    gains Steam/GOG connectivity).";
        farm.log(Level::Warn, SWAP, text);
    }
    let save = farm.saves.main_file(name).cloned();
    let mut save = save.map_err(|cause| format!("Save '{name}' could not be parsed: {cause}"))?;
    if save.host_swap.is_host_blank() {
        return repoint_swap(farm, save, identity);
    }
    warn_if_id_is_in_use(farm, &save, id);
    let (owner, owner_name) = (save.host.id, save.host.name.clone());
    save.demote_host(farm.rng.number().cast_signed(), identity);
    drop_pending_swaps(farm);
    // In this order, so that a failed write can still take the choice of save back.
    storage::set_active_save(farm, Some(name.to_owned()));
    storage::store_save(farm, save);
    let data = json!({ "saveName": name, "swapped": true, "ownerUid": owner, "hasUserId": true });
    farm.diagnostic("save_import_executed", data);
    let text = format!(
        "Imported '{name}' with host swap: former owner '{owner_name}' demoted to a cabin \
         farmhand bound to the provided id. Restart the server to finalize."
    );
    farm.log(Level::Info, SWAP, text);
    Ok(Imported::Swapped { owner, owner_name })
}

fn warn_if_id_is_in_use(farm: &mut Farm, save: &World, id: &str) {
    let is_bound = |farmhand: &Farmer| farmhand.owner().is_some_and(|owner| owner.id == id);
    let who = match save.farmhands.iter().find(|farmhand| farmhand.user_id == id) {
        Some(stamped) if stamped.name.is_empty() => " ('(unnamed)')".to_owned(),
        Some(stamped) => format!(" ('{}')", stamped.name),
        None if save.farmhands.iter().any(is_bound) => String::new(),
        None => return,
    };
    let text = format!(
        "Note: id '{id}' already identifies another farmhand in this save{who}. Are you sure \
         it's the right id? If not, correct it after boot with `farmhand rebind <name> <id>`."
    );
    farm.log(Level::Warn, SWAP, text);
}

fn repoint_swap(farm: &mut Farm, mut save: World, identity: Identity) -> Result<Imported, String> {
    let name = save.save_name.clone();
    let pending = save.host_swap.pending().ok_or_else(|| {
        format!(
            "'{name}' is already host-swapped and the bind is already applied. To change it, \
             use `farmhand rebind <name> <id>` (or `farmhand release <name>`), or restore a \
             backup and re-import."
        )
    })?;
    if pending.identity == identity {
        let text = format!("'{name}' is already host-swapped with this id — nothing to do.");
        farm.log(Level::Warn, REFUSALS, text);
        return Ok(Imported::Unchanged);
    }
    let owner = pending.owner;
    save.host_swap = HostSwap::new(true, Some(PendingSwap { owner, identity }));
    storage::store_save(farm, save);
    storage::set_active_save(farm, Some(name.clone()));
    farm.log(Level::Warn, REFUSALS, format!("Updated pending bind for '{name}' to the new id."));
    Ok(Imported::Repointed { owner })
}

/// The mod remembers one swap at a time. Gives the name of the save that had it.
pub(crate) fn drop_pending_swaps(farm: &mut Farm) -> Option<String> {
    let pending = farm.saves.worlds().values().find(|save| save.host_swap.pending().is_some())?;
    let mut save = World::clone(pending);
    save.host_swap.take_pending();
    let name = save.save_name.clone();
    storage::store_save(farm, save);
    Some(name)
}
