//! The state as its hash sees it. Records hold these hashes, so keys and their order are fixed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Serialize, Serializer};

use crate::config::Config;
use crate::format::{digest, to_json};
use crate::invite::Invite;
use crate::parts::{Caller, Faults, Festivals, Lobby, Player, Weddings};
use crate::rng::Rng;
use crate::settings::{CabinStrategy, Settings};
use crate::state::Farm;
use crate::world::World;

#[derive(Serialize)]
struct Hashed<'a> {
    config: &'a Config,
    now_ms: u64,
    rng: &'a Rng,
    settings: &'a Settings,
    settings_file: Option<&'a str>,
    world: Option<&'a World>,
    saves: &'a BTreeMap<String, Arc<World>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    other_saves: Option<&'a str>,
    active_save: Option<&'a str>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    save_damage: &'a BTreeMap<String, String>,
    callers: &'a [Caller],
    players: &'a [Player],
    invite: &'a Invite,
    fps: u32,
    ms_per_game_minute: u32,
    clock_elapsed_ms: u64,
    paused: bool,
    saving: bool,
    host_automation: bool,
    ip_connections: bool,
    bots_wanted: u32,
    banner_printed: bool,
    happenings: Happenings<'a>,
    toggles: Toggles,
    lobby: &'a Lobby,
    has_hosted: bool,
    bedtime_ms: Option<u64>,
    #[serde(skip_serializing_if = "Faults::are_off")]
    faults: &'a Faults,
}

#[derive(Serialize)]
struct Happenings<'a> {
    festivities: &'a Festivals,
    qi_plane_tonight: bool,
    watched_weddings: &'a Weddings,
    damaged_saves: &'a BTreeSet<String>,
    finalized_imports: u32,
}

#[derive(Serialize)]
struct Toggles {
    host_visible: bool,
    joja_run: bool,
    previous_cabin_strategy: CabinStrategy,
}

impl Farm {
    /// A digest of the whole state. The same seed and commands give the same one in any process.
    pub fn hash(&self) -> String {
        digest(to_json(self).as_bytes())
    }
}

/// Hashes the steps of a record. The saves of other farms seldom change, so their digest stands in for them.
/// Without such saves it gives [`Farm::hash`].
#[derive(Debug, Default)]
pub(crate) struct StepHasher {
    others: Vec<Arc<World>>,
    of_the_others: Option<String>,
}

impl StepHasher {
    pub fn hash(&mut self, farm: &Farm) -> String {
        let saves = farm.saves.worlds();
        let own = farm.world().and_then(|world| saves.get_key_value(&world.save_name));
        let others =
            || saves.values().filter(|save| own.is_none_or(|own| !Arc::ptr_eq(own.1, save)));
        if !others().map(Arc::as_ptr).eq(self.others.iter().map(Arc::as_ptr)) {
            self.others = others().cloned().collect();
            self.of_the_others =
                (!self.others.is_empty()).then(|| digest(to_json(&self.others).as_bytes()));
        }
        let saves = &own.map(|(name, save)| (name.clone(), save.clone())).into_iter().collect();
        let other_saves = self.of_the_others.as_deref();
        digest(to_json(&Hashed { saves, other_saves, ..farm.hashed() }).as_bytes())
    }
}

impl Serialize for Farm {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.hashed().serialize(serializer)
    }
}

impl Farm {
    fn hashed(&self) -> Hashed<'_> {
        // Names every part, so that a new one cannot be forgotten here.
        let Self {
            config,
            rng,
            repeats_ids: _,
            world,
            settings,
            saves,
            clock,
            roster,
            lobby,
            festivals,
            weddings,
            host,
            network,
            faults,
            outbox: _,
        } = self;
        Hashed {
            config,
            now_ms: clock.now_ms(),
            rng,
            settings: settings.current(),
            settings_file: settings.file(),
            world: world.as_ref(),
            saves: saves.worlds(),
            other_saves: None,
            active_save: saves.active(),
            save_damage: saves.damage(),
            callers: roster.callers(),
            players: roster.players(),
            invite: network.invite(),
            fps: host.fps(),
            ms_per_game_minute: clock.ms_per_game_minute(),
            clock_elapsed_ms: clock.step_elapsed_ms(),
            paused: clock.is_paused(),
            saving: saves.is_saving(),
            host_automation: host.is_automated(),
            ip_connections: network.accepts_ip(),
            bots_wanted: roster.bots_wanted(),
            banner_printed: network.is_banner_printed(),
            happenings: Happenings {
                festivities: festivals,
                qi_plane_tonight: host.is_qi_plane_queued(),
                watched_weddings: weddings,
                damaged_saves: saves.damaged(),
                finalized_imports: saves.finalized_imports(),
            },
            toggles: Toggles {
                host_visible: host.is_visible(),
                joja_run: host.is_joja_run(),
                previous_cabin_strategy: saves.loaded_strategy(),
            },
            lobby,
            has_hosted: host.has_hosted(),
            bedtime_ms: clock.bedtime_ms(),
            faults,
        }
    }
}
