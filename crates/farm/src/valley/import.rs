//! Importing a save: as it is, or with its owner demoted to a farmhand.

use observations::{Cites, cite};
use serde::{Deserialize, Serialize};
use serde_json::json;

use crate::{Farm, Farmer, FarmerId, HOST_NAME, Identity, Level, Ownership, Refusal, World};

/// What a save holds after `POST /test/corrupt_save`.
pub const DAMAGED_SAVE_TEXT: &str = "<SaveGame><player>NOT WELL FORMED";
pub const DAMAGED_SAVE_CAUSE: &str = "Unexpected end of file has occurred. The following elements \
                                      are not closed: player, SaveGame. Line 1, position 34.";

/// The cause to give for a folder without its main file.
pub const MISSING_SAVE_CAUSE: &str = "the file is missing";

const AS_IS: Cites = cite!("import.as-is");
const SWAP: Cites = cite!("import.swap-host");
const REFUSALS: Cites = cite!("import.refusals");

/// The half of a host swap that waits for the next load. The mod keeps it beside the saves; here
/// it travels inside the swapped save, so that the two are written together or not at all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PendingSwap {
    pub owner: FarmerId,
    pub identity: Identity,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Imported {
    AsIs,
    Swapped {
        owner: FarmerId,
        owner_name: String,
    },
    /// The save was already swapped, for another id.
    Repointed {
        owner: FarmerId,
    },
    /// The save was already swapped, for the same id.
    Unchanged,
}

/// A single folder name, which cannot lead out of the saves folder.
pub fn is_bare_save_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains('/')
}

impl Farm {
    pub(super) fn import_save(
        &mut self,
        name: &str,
        swap_host_to: Option<&str>,
    ) -> Result<Imported, Refusal> {
        let result = match swap_host_to.map(str::trim).filter(|id| !id.is_empty()) {
            _ if name.trim().is_empty() => Err("No save name provided.".to_owned()),
            _ if !self.has_save_folder(name) => Err(format!("Save '{name}' not found.")),
            _ if self.is_loaded_save(name) => Err(format!(
                "'{name}' is the currently-loaded save; cannot import the active save. \
                 Import a different save, then restart."
            )),
            _ if self.main_file(name).err() == Some(MISSING_SAVE_CAUSE) => Err(format!(
                "Save '{name}' has no primary save file ('{name}/{name}'). If only a backup \
                 remains (interrupted overnight save), restore it first."
            )),
            None => self.import_as_is(name),
            Some(id) => self.import_with_swap(name, id),
        };
        result.map_err(|cause| {
            self.log(Level::Warn, REFUSALS, format!("saves import: {cause}"));
            Refusal::Other(cause)
        })
    }

    pub(crate) fn has_save_folder(&self, name: &str) -> bool {
        self.saves.contains_key(name) || self.happenings.damaged_saves.contains(name)
    }

    /// The mod reads a save's main file, and knows nothing of the game's fallback.
    pub(super) fn main_file(&self, name: &str) -> Result<&World, &str> {
        match (self.save_damage.get(name), self.saves.get(name)) {
            (Some(cause), _) => Err(cause),
            (None, Some(save)) => Ok(save),
            (None, None) => Err(DAMAGED_SAVE_CAUSE),
        }
    }

    pub(super) fn is_loaded_save(&self, name: &str) -> bool {
        self.world.as_ref().is_some_and(|world| world.save_name == name)
    }

    fn import_as_is(&mut self, name: &str) -> Result<Imported, String> {
        let save = self.main_file(name).map_err(|cause| {
            format!("Save '{name}' could not be parsed: {cause}. Restore a backup, then import.")
        })?;
        if save.valley.pending_swap.is_some() {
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
        self.log(Level::Warn, AS_IS, text);
        self.drop_pending_swaps();
        self.set_active_save(Some(name.to_owned()));
        self.diagnostic("save_import_executed", json!({ "saveName": name, "swapped": false }));
        let text = format!("Imported '{name}' as-is. Restart the server to load it.");
        self.log(Level::Info, AS_IS, text);
        Ok(Imported::AsIs)
    }

    fn import_with_swap(&mut self, name: &str, id: &str) -> Result<Imported, String> {
        let text = format!(
            "`saves import` rewrites the save in place — back up '{name}' first if you haven't."
        );
        self.log(Level::Warn, SWAP, text);
        let identity = Identity::parse(id).ok_or_else(|| {
            format!(
                "--swap-host-to value '{id}' is not a valid platform id \
                 (expected a non-empty decimal Steam64 or GOG Galaxy id)."
            )
        })?;
        if self.invite.code.is_none() {
            let text = "This server is LAN-only — --swap-host-to binds the demoted owner's \
                        farmhand to a platform identity no LAN client can present, so the slot \
                        will be locked until `farmhand release <name>` re-opens it (or the server \
                        gains Steam/GOG connectivity).";
            self.log(Level::Warn, SWAP, text);
        }
        let save = self.main_file(name).cloned();
        let mut save =
            save.map_err(|cause| format!("Save '{name}' could not be parsed: {cause}"))?;
        if save.valley.host_is_blank {
            return self.repoint_swap(save, identity);
        }
        self.warn_if_id_is_in_use(&save, id);
        let (owner, owner_name) = (save.host.id, save.host.name.clone());
        save.demote_host(self.rng.number().cast_signed());
        save.valley.pending_swap = Some(PendingSwap { owner, identity });
        self.drop_pending_swaps();
        // In this order, so that a failed write can still take the choice of save back.
        self.set_active_save(Some(name.to_owned()));
        self.store_save(save);
        let data =
            json!({ "saveName": name, "swapped": true, "ownerUid": owner, "hasUserId": true });
        self.diagnostic("save_import_executed", data);
        let text = format!(
            "Imported '{name}' with host swap: former owner '{owner_name}' demoted to a cabin \
             farmhand bound to the provided id. Restart the server to finalize."
        );
        self.log(Level::Info, SWAP, text);
        Ok(Imported::Swapped { owner, owner_name })
    }

    fn warn_if_id_is_in_use(&mut self, save: &World, id: &str) {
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
        self.log(Level::Warn, SWAP, text);
    }

    fn repoint_swap(&mut self, mut save: World, identity: Identity) -> Result<Imported, String> {
        let name = save.save_name.clone();
        let pending = save.valley.pending_swap.as_mut().ok_or_else(|| {
            format!(
                "'{name}' is already host-swapped and the bind is already applied. To change it, \
                 use `farmhand rebind <name> <id>` (or `farmhand release <name>`), or restore a \
                 backup and re-import."
            )
        })?;
        if pending.identity == identity {
            let text = format!("'{name}' is already host-swapped with this id — nothing to do.");
            self.log(Level::Warn, REFUSALS, text);
            return Ok(Imported::Unchanged);
        }
        pending.identity = identity;
        let owner = pending.owner;
        self.store_save(save);
        self.set_active_save(Some(name.clone()));
        self.log(
            Level::Warn,
            REFUSALS,
            format!("Updated pending bind for '{name}' to the new id."),
        );
        Ok(Imported::Repointed { owner })
    }

    /// A swap that never reached the disk must not be loaded, for its owner would be the host.
    pub(crate) fn abandon_unwritten_swap(&mut self, name: &str, kept: Option<&World>) {
        let is_swapped = |save: &World| save.valley.host_is_blank;
        let was_swap = self.saves.get(name).is_some_and(|save| is_swapped(save));
        if was_swap && !kept.is_some_and(is_swapped) && self.active_save.as_deref() == Some(name) {
            self.set_active_save(self.world.as_ref().map(|world| world.save_name.clone()));
        }
    }

    /// The mod remembers one swap at a time. Gives the name of the save that had it.
    pub(super) fn drop_pending_swaps(&mut self) -> Option<String> {
        let pending = self.saves.values().find(|save| save.valley.pending_swap.is_some())?;
        let mut save = World::clone(pending);
        save.valley.pending_swap = None;
        let name = save.save_name.clone();
        self.store_save(save);
        Some(name)
    }

    /// Copies a save under a new game id. Unlike the mod, it never replaces an earlier copy.
    pub(super) fn copy_save(&mut self, source: &str, damage: bool) -> Result<String, Refusal> {
        if !is_bare_save_name(source) {
            let cause = format!("Invalid source save name '{source}' (Parameter 'sourceName')");
            return Err(Refusal::Other(cause));
        }
        if !self.has_save_folder(source) {
            return Err(Refusal::other(format!("Source save '{source}' not found")));
        }
        let mut copy = self.main_file(source).map_err(Refusal::other)?.clone();
        copy.odd_game_id = None;
        let (farm_name, game_id) = source.rsplit_once('_').unwrap_or((source, ""));
        let mut game_id: u64 = game_id.parse().unwrap_or(1_000_000_000);
        while self.has_save_folder(&copy.save_name) || self.is_loaded_save(&copy.save_name) {
            game_id = game_id.wrapping_add(1 + self.rng.below(1_000_000));
            copy.save_name = format!("{farm_name}_{game_id}");
        }
        let name = copy.save_name.clone();
        copy.valley.pending_swap = None;
        if damage {
            self.happenings.damaged_saves.insert(name.clone());
        } else {
            self.store_save(copy);
        }
        Ok(name)
    }
}

impl World {
    /// The new host keeps what the world's state hangs on, and nothing personal.
    fn demote_host(&mut self, new_id: FarmerId) {
        let blank = Farmer {
            id: new_id,
            name: HOST_NAME.to_owned(),
            user_id: String::new(),
            ownership: Ownership::None,
            last_sleep_location: String::new(),
            house_upgrade_level: 0,
            spouse: None,
            ..self.host.clone()
        };
        let owner = std::mem::replace(&mut self.host, blank);
        self.farmhands.push(Farmer { customized: true, user_id: String::new(), ..owner });
        self.valley.host_is_blank = true;
    }
}
