//! Life on the farm beyond its cabins: festivals, weddings, crops, houses and save import.

mod actions;
mod crops;
mod festival;
mod festival_calendar;
mod homes;
mod host;
mod import;
mod import_finalize;
mod marriage;
mod objects;
mod saves_command;
mod test_command;
mod test_setup;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use crops::{Crop, CropCare, CropSighting};
pub use festival::{FestivalView, ReadyCheck};
pub use host::HOST_PARKING_TILE;
pub use import::{
    DAMAGED_SAVE_CAUSE, DAMAGED_SAVE_TEXT, Imported, MISSING_SAVE_CAUSE, is_bare_save_name,
};
pub use marriage::Ceremony;
pub use test_command::{CropEdit, ImportSource, TestAnswer, TestCommand};

use crate::{Date, Farm, FarmerId};

/// The part of a save that these rules own.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Valley {
    /// By the unique name of their location.
    objects: BTreeMap<String, Vec<objects::Object>>,
    /// A farmer with a spouse and no entry here is married.
    wedding_dates: BTreeMap<FarmerId, Date>,
    /// Where the villagers are who have left their own house.
    moved_villagers: BTreeMap<String, String>,
    has_pet: bool,
    /// The host was made by a host swap, and owns nothing.
    host_is_blank: bool,
    pending_swap: Option<import::PendingSwap>,
}

impl Valley {
    pub fn is_host_blank(&self) -> bool {
        self.host_is_blank
    }
}

/// What these rules keep in the running process alone.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Happenings {
    festivities: festival::Festivities,
    qi_plane_tonight: bool,
    /// The ceremonies that each player has watched since joining.
    watched_weddings: BTreeMap<FarmerId, Vec<Ceremony>>,
    /// Folders whose main file cannot be read.
    pub damaged_saves: std::collections::BTreeSet<String>,
    /// `saveImportFinalizeCount`.
    pub finalized_imports: u32,
}

/// What one player's game knows of festivals and weddings.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct ValleyView {
    pub festival: FestivalView,
    pub weddings: Vec<Ceremony>,
}

impl Farm {
    pub(crate) fn valley_view(&self, id: FarmerId) -> ValleyView {
        let weddings = self.happenings.watched_weddings.get(&id).cloned().unwrap_or_default();
        ValleyView { festival: self.festival_view(), weddings }
    }

    pub(crate) fn valley_world_loading(&mut self) {
        self.finalize_import();
        self.heal_homes(homes::Occasion::SaveLoaded);
    }

    pub(crate) fn valley_world_unloading(&mut self) {
        self.happenings.festivities = festival::Festivities::default();
        self.happenings.qi_plane_tonight = false;
    }

    pub(crate) fn valley_player_leaving(&mut self, id: FarmerId) {
        self.happenings.watched_weddings.remove(&id);
        self.happenings.festivities.forget(id);
    }

    pub(crate) fn valley_night(&mut self) {
        self.happenings.festivities = festival::Festivities::default();
        self.play_night_event();
        self.bring_spouses_home();
    }

    pub(crate) fn valley_day_started(&mut self) {
        self.drop_objects_of_lost_cabins();
        self.heal_homes(homes::Occasion::DayStarted);
        self.post_festival_place();
        self.hold_weddings();
        self.park_host();
    }
}
