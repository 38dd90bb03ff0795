//! A save: everything that survives the night.

mod cabin;
mod cabins;
mod crop;
mod farmer;
mod host_swap;
mod households;
mod layout;
mod layouts;
mod naming;
mod objects;
mod place;
mod stored;
mod villagers;

use std::collections::{BTreeMap, BTreeSet};

use crate::calendar::Date;
use crate::settings::{CabinStrategy, FarmMap};

pub use cabin::{Cabin, CabinRole, Contents, OlderCabins};
pub use cabins::Cabins;
pub use crop::{Crop, CropCare, CropSighting};
pub(crate) use crop::{OUTDOORS, Seed};
pub(crate) use farmer::check_name;
pub use farmer::{Farmer, FarmerId, HOST_NAME, Identity, Ownership, Platform};
pub use host_swap::HostSwap;
pub(crate) use host_swap::PendingSwap;
pub(crate) use layout::{DEFAULT_LAYOUT, Layout, name_error};
pub use layouts::Layouts;
pub use objects::Objects;
pub(crate) use objects::{Object, ObjectKind};
pub(crate) use place::HOST_CELLAR;
pub use place::{FARM, FARMHOUSE, HOST_PARKING_TILE, Place, Tile};
pub use villagers::Villagers;
pub(crate) use villagers::own_house;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    /// The save's folder name, `<farm name>_<game id>`.
    pub save_name: String,
    /// The game's id, where `save_name` does not end with it.
    pub odd_game_id: Option<u64>,
    pub farm_name: String,
    pub map: FarmMap,
    pub date: Date,
    pub time_of_day: u32,
    /// In force now. A new game sets these two; each load takes them from the settings.
    pub max_players: i32,
    pub cabin_strategy: CabinStrategy,
    pub separate_wallets: bool,
    pub profit_margin: f32,
    pub monsters_at_night: bool,
    pub host: Farmer,
    pub farmhouse: Contents,
    /// Claimed and free slots, oldest first.
    pub farmhands: Vec<Farmer>,
    pub cabins: Cabins,
    /// Only in a save that has not been loaded since 1.6.
    pub older_cabins: Option<OlderCabins>,
    pub admins: BTreeSet<FarmerId>,
    /// Banned user ids, with the name that each had.
    pub bans: BTreeMap<String, String>,
    pub ever_joined: BTreeSet<FarmerId>,
    pub objects: Objects,
    pub villagers: Villagers,
    pub has_pet: bool,
    pub host_swap: HostSwap,
    pub layouts: Layouts,
    pub wallets_change_tonight: bool,
}

impl World {
    /// The host, then every farmhand.
    pub fn farmers(&self) -> impl Iterator<Item = &Farmer> {
        std::iter::once(&self.host).chain(&self.farmhands)
    }

    /// The host or a farmhand.
    pub fn farmer(&self, id: FarmerId) -> Option<&Farmer> {
        self.farmers().find(|farmer| farmer.id == id)
    }

    pub fn farmer_mut(&mut self, id: FarmerId) -> Option<&mut Farmer> {
        std::iter::once(&mut self.host).chain(&mut self.farmhands).find(|farmer| farmer.id == id)
    }

    /// As if the host had played every day up to that one.
    pub(crate) fn start_on(&mut self, date: Date) {
        self.date = date;
        self.host.days_played = date.total_days().saturating_add(1);
    }

    /// Builds a cabin around a farmhand, who gets it as a home.
    pub(crate) fn move_in(&mut self, mut farmhand: Farmer, tile: Tile, indoors: String) {
        // The gift box of seeds waits for the first player.
        let contents = Contents { objects: (!farmhand.customized).into(), ..Contents::default() };
        farmhand.home.clone_from(&indoors);
        farmhand.wake_up_at_home();
        self.cabins.add(Cabin { tile, indoors, owner: Some(farmhand.id), contents });
        self.farmhands.push(farmhand);
    }

    /// The game's `Name` of a location, which all cabins share.
    pub(crate) fn location_kind<'a>(&self, location: &'a str) -> &'a str {
        if self.cabins.named(location).is_some() { "Cabin" } else { location }
    }

    /// The name is that of a cabin's interior, but the cabin has been torn down.
    pub(crate) fn is_lost_cabin(&self, location: &str) -> bool {
        location != FARMHOUSE
            && location.starts_with(FARMHOUSE)
            && self.cabins.named(location).is_none()
    }

    /// Replaces whatever stood on the tile.
    pub(crate) fn put_object(&mut self, location: &str, object: Object) {
        self.take_objects(location, |tile| tile == object.tile);
        self.objects.put(location, object);
        if let Some(count) = self.object_count_mut(location) {
            *count = count.saturating_add(1);
        }
    }

    /// Removes the objects on the chosen tiles.
    pub(crate) fn take_objects(&mut self, location: &str, is_chosen: impl Fn(Tile) -> bool) {
        let taken = self.objects.take(location, is_chosen);
        if let Some(count) = self.object_count_mut(location) {
            *count = count.saturating_sub(taken as u32);
        }
    }

    fn object_count_mut(&mut self, location: &str) -> Option<&mut u32> {
        match location {
            FARMHOUSE => Some(&mut self.farmhouse.objects),
            HOST_CELLAR => Some(&mut self.farmhouse.cellar_objects),
            _ => Some(&mut self.cabins.contents_mut(location)?.objects),
        }
    }

    pub(crate) fn drop_objects_of_lost_cabins(&mut self) {
        let mut objects = std::mem::take(&mut self.objects);
        objects.retain(|location| !self.is_lost_cabin(location));
        self.objects = objects;
    }

    pub fn crops(&self) -> impl Iterator<Item = CropSighting<'_>> {
        let crops = self.objects.crops().filter(|(name, ..)| !self.is_lost_cabin(name));
        crops.map(|(name, tile, crop)| CropSighting {
            location: self.location_kind(name),
            tile,
            crop,
            is_season_immune: !OUTDOORS.contains(&name),
        })
    }
}
