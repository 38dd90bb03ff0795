//! The faults that are on. None of it reaches a save.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Serialize;

use crate::fault::{During, Fault, OtherFarm, Stuck};
use crate::world::{Platform, World};

#[derive(Clone, Debug, Default, Serialize)]
pub struct Faults {
    stuck: Option<Stuck>,
    runaway_clock: bool,
    abandoned_claims: u32,
    dead_lobby: Option<Platform>,
    loss: Loss,
    set_aside: Option<Box<TrueFarm>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    slow_night: Option<SlowNight>,
}

/// What a restart fails to bring up.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Loss {
    pub farm: Option<OtherFarm>,
    pub farmhands: u32,
    pub cabins: bool,
}

/// What a loss has set aside. It comes back whole.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct TrueFarm {
    pub world: World,
    pub saves: BTreeMap<String, Arc<World>>,
    pub active_save: Option<String>,
}

#[derive(Clone, Copy, Debug, Serialize)]
struct SlowNight {
    takes_ms: u64,
    /// Set while a night is under way.
    ends_at_ms: Option<u64>,
}

impl Faults {
    pub fn stuck(&self) -> Option<&Stuck> {
        self.stuck.as_ref()
    }

    pub fn dead_lobby(&self) -> Option<Platform> {
        self.dead_lobby
    }

    /// While this holds, saves stay in memory.
    pub fn is_true_farm_set_aside(&self) -> bool {
        self.set_aside.is_some()
    }

    /// The game's `newDay`: everybody sleeps, and the morning has not come.
    pub fn is_night_held(&self) -> bool {
        self.morning_due().is_some()
    }

    /// So that a farm whose faults have ended hashes like one that never had any.
    pub(crate) fn are_off(&self) -> bool {
        self.stuck.is_none()
            && !self.runaway_clock
            && self.abandoned_claims == 0
            && self.dead_lobby.is_none()
            && self.slow_night.is_none()
            && self.loss == Loss::default()
    }

    pub(crate) fn stuck_during(&self) -> During {
        self.stuck.as_ref().map_or(During::Play, |stuck| stuck.during)
    }

    pub(crate) fn is_clock_running_away(&self) -> bool {
        self.runaway_clock
    }

    /// How many free slots are locked.
    pub(crate) fn abandoned_claims(&self) -> usize {
        self.abandoned_claims as usize
    }

    pub fn morning_due(&self) -> Option<u64> {
        self.slow_night?.ends_at_ms
    }

    /// A loss that has been asked for, and has not happened yet.
    pub(crate) fn pending_loss(&self) -> Option<&Loss> {
        Some(&self.loss).filter(|loss| **loss != Loss::default() && self.set_aside.is_none())
    }

    pub(crate) fn set(&mut self, fault: Fault, now_ms: u64) {
        match fault {
            Fault::Stuck(stuck) => self.stuck = stuck,
            Fault::RunawayClock(on) => self.runaway_clock = on,
            Fault::AbandonedClaims(count) => self.abandoned_claims = count,
            Fault::DeadLobby(platform) => self.dead_lobby = platform,
            Fault::OtherFarm(other) => self.loss.farm = other,
            Fault::LostFarmhands(count) => self.loss.farmhands = count,
            Fault::CabinsReverted(on) => self.loss.cabins = on,
            Fault::SlowNight(takes_ms) => {
                let ends_at_ms = self.morning_due().map(|_| now_ms.saturating_add(takes_ms));
                self.slow_night = (takes_ms > 0).then_some(SlowNight { takes_ms, ends_at_ms });
            }
        }
    }

    /// Puts off the morning, if nights are slow.
    pub(crate) fn hold_night(&mut self, now_ms: u64) {
        if let Some(night) = &mut self.slow_night {
            night.ends_at_ms = Some(now_ms.saturating_add(night.takes_ms));
        }
    }

    pub(crate) fn release_night(&mut self) {
        if let Some(night) = &mut self.slow_night {
            night.ends_at_ms = None;
        }
    }

    pub(crate) fn set_aside(&mut self, farm: TrueFarm) {
        self.set_aside = Some(Box::new(farm));
    }

    pub(crate) fn take_true_farm(&mut self) -> Option<TrueFarm> {
        self.set_aside.take().map(|farm| *farm)
    }
}
