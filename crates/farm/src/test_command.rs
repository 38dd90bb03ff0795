//! What the `/test/*` routes ask of the farm, and its answers.

use serde::{Deserialize, Serialize};

use crate::calendar::Date;
use crate::world::{CropCare, FarmerId, Place, Tile};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TestCommand {
    SetDate(Date),
    QueueQiPlane,
    EditCrop(CropEdit),
    /// One of the game's debug commands, typed by the host.
    Debug {
        line: String,
    },
    SetIpConnections {
        enabled: bool,
    },
    /// Makes the first free slot look as if somebody picked it and left before making a character.
    StampClaim {
        with_owner: bool,
    },
    /// Marries the first farmhand to a villager, and homes both in the lobby.
    StampLobbyHome {
        villager: String,
    },
    SeedImportSource(Box<ImportSource>),
    ForceSave,
    CopySave {
        source: String,
        damage: bool,
    },
    Import {
        name: String,
        swap_host_to: Option<String>,
    },
}

/// What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CropEdit {
    pub at: Place,
    pub extra_days: Option<i32>,
    pub owner: Option<FarmerId>,
    pub planted: Option<Date>,
}

/// What to give the host, so that its save looks like one that a person has played.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ImportSource {
    pub owner_name: String,
    pub house_upgrade_level: Option<u32>,
    pub cave_choice: Option<u32>,
    pub days_played: Option<u32>,
    pub spouse: Option<String>,
    pub mail_flag: Option<String>,
    pub event_seen: Option<String>,
    /// A villager, and the points with them.
    pub friendship: Option<(String, i32)>,
    pub chest: Option<Tile>,
    pub fridge_item: bool,
    pub pet: bool,
    pub cellar_item: bool,
    /// Stamped on the first free slot.
    pub farmhand_user_id: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum TestAnswer {
    Done,
    Crop(CropCare),
    HostHouseLevel(u32),
    Claim { farmhand: FarmerId, user_id: &'static str, home: String },
    LobbyHome { farmhand: FarmerId, lobby: String, original_home: String },
    Seeded { owner: FarmerId, is_slot_stamped: bool },
    Save { name: String },
    Imported(Imported),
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
