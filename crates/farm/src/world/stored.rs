//! A world as saves and records hold it. Keys and their order are fixed: hashes depend on them.

use std::borrow::Cow::{self, Borrowed};
use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::World;
use super::cabin::{Cabin, Contents, OlderCabins};
use super::cabins::Cabins;
use super::farmer::{Farmer, FarmerId};
use super::host_swap::{HostSwap, PendingSwap};
use super::layouts::Layouts;
use super::objects::Objects;
use super::place::Tile;
use super::villagers::Villagers;
use crate::calendar::Date;
use crate::settings::{CabinStrategy, FarmMap};

#[derive(Serialize, Deserialize)]
#[serde(expecting = "a world")]
struct Stored<'a> {
    save_name: Cow<'a, str>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    odd_game_id: Option<u64>,
    farm_name: Cow<'a, str>,
    map: Cow<'a, FarmMap>,
    date: Date,
    time_of_day: u32,
    max_players: i32,
    cabin_strategy: CabinStrategy,
    separate_wallets: bool,
    profit_margin: f32,
    monsters_at_night: bool,
    host: Cow<'a, Farmer>,
    farmhouse: Contents,
    farmhands: Cow<'a, [Farmer]>,
    cabins: Cow<'a, [Cabin]>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    older_cabins: Option<OlderCabins>,
    admins: Cow<'a, BTreeSet<FarmerId>>,
    bans: Cow<'a, BTreeMap<String, String>>,
    ever_joined: Cow<'a, BTreeSet<FarmerId>>,
    placed_cabins: Cow<'a, BTreeMap<FarmerId, Tile>>,
    #[serde(rename = "valley")]
    optional: Optional<'a>,
    layouts: Cow<'a, Layouts>,
    wallets_change_tonight: bool,
}

/// The keys that a file may leave out.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Optional<'a> {
    objects: Cow<'a, Objects>,
    wedding_dates: Cow<'a, BTreeMap<FarmerId, Date>>,
    moved_villagers: Cow<'a, BTreeMap<String, String>>,
    has_pet: bool,
    host_is_blank: bool,
    pending_swap: Option<PendingSwap>,
}

impl Serialize for World {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            save_name: Borrowed(&self.save_name),
            odd_game_id: self.odd_game_id,
            farm_name: Borrowed(&self.farm_name),
            map: Borrowed(&self.map),
            date: self.date,
            time_of_day: self.time_of_day,
            max_players: self.max_players,
            cabin_strategy: self.cabin_strategy,
            separate_wallets: self.separate_wallets,
            profit_margin: self.profit_margin,
            monsters_at_night: self.monsters_at_night,
            host: Borrowed(&self.host),
            farmhouse: self.farmhouse,
            farmhands: Borrowed(&self.farmhands),
            cabins: Borrowed(&self.cabins),
            older_cabins: self.older_cabins.clone(),
            admins: Borrowed(&self.admins),
            bans: Borrowed(&self.bans),
            ever_joined: Borrowed(&self.ever_joined),
            placed_cabins: Borrowed(self.cabins.placed()),
            optional: Optional {
                objects: Borrowed(&self.objects),
                wedding_dates: Borrowed(self.villagers.wedding_dates()),
                moved_villagers: Borrowed(self.villagers.moved()),
                has_pet: self.has_pet,
                host_is_blank: self.host_swap.is_host_blank(),
                pending_swap: self.host_swap.pending().cloned(),
            },
            layouts: Borrowed(&self.layouts),
            wallets_change_tonight: self.wallets_change_tonight,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for World {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = Stored::deserialize(deserializer)?;
        let optional = stored.optional;
        Ok(Self {
            save_name: stored.save_name.into_owned(),
            odd_game_id: stored.odd_game_id,
            farm_name: stored.farm_name.into_owned(),
            map: stored.map.into_owned(),
            date: stored.date,
            time_of_day: stored.time_of_day,
            max_players: stored.max_players,
            cabin_strategy: stored.cabin_strategy,
            separate_wallets: stored.separate_wallets,
            profit_margin: stored.profit_margin,
            monsters_at_night: stored.monsters_at_night,
            host: stored.host.into_owned(),
            farmhouse: stored.farmhouse,
            farmhands: stored.farmhands.into_owned(),
            cabins: Cabins::new(stored.cabins.into_owned(), stored.placed_cabins.into_owned()),
            older_cabins: stored.older_cabins,
            admins: stored.admins.into_owned(),
            bans: stored.bans.into_owned(),
            ever_joined: stored.ever_joined.into_owned(),
            objects: optional.objects.into_owned(),
            villagers: Villagers::new(
                optional.wedding_dates.into_owned(),
                optional.moved_villagers.into_owned(),
            ),
            has_pet: optional.has_pet,
            host_swap: HostSwap::new(optional.host_is_blank, optional.pending_swap),
            layouts: stored.layouts.into_owned(),
            wallets_change_tonight: stored.wallets_change_tonight,
        })
    }
}
