//! What the fault switches do to the farm. None of it reaches a save.

mod loss;

use observations::cite;
use serde::{Deserialize, Serialize};

pub use loss::OtherFarm;

use crate::link::Transport;
use crate::{Date, Farm, FarmerId, Platform, Refusal};

/// Each sets one fault, or ends it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Fault {
    Stuck(Option<Stuck>),
    RunawayClock(bool),
    /// How many free slots are locked.
    AbandonedClaims(u32),
    /// The platform whose lobby is gone, though its code is still shown.
    DeadLobby(Option<Platform>),
    OtherFarm(Option<OtherFarm>),
    LostFarmhands(u32),
    CabinsReverted(bool),
    /// How many milliseconds a night takes. 0 also ends the one that is under way.
    SlowNight(u64),
}

/// The game ticks and its clock stands still.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Stuck {
    pub during: During,
    /// A ready check that never completes.
    pub check: Option<String>,
    /// It waits for a player, and so also for the host, who is ready last.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub lacks_a_player: bool,
    /// What the host has open.
    pub menu: Option<String>,
    /// Shown in place of the world's own, which so stay as they are.
    pub date: Option<Date>,
    pub time_of_day: Option<u32>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum During {
    /// Players can still join.
    #[default]
    Play,
    /// A festival or a wedding.
    Scene,
    Night,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Faults {
    pub stuck: Option<Stuck>,
    pub(crate) runaway_clock: bool,
    abandoned_claims: u32,
    dead_lobby: Option<Platform>,
    loss: loss::Loss,
    set_aside: Option<Box<loss::TrueFarm>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) slow_night: Option<crate::night::SlowNight>,
}

impl Faults {
    pub fn dead_lobby(&self) -> Option<Platform> {
        self.dead_lobby
    }

    /// So that a farm whose faults have ended hashes like one that never had any.
    pub(crate) fn are_off(&self) -> bool {
        self.stuck.is_none()
            && !self.runaway_clock
            && self.abandoned_claims == 0
            && self.dead_lobby.is_none()
            && self.slow_night.is_none()
            && self.loss == loss::Loss::default()
    }

    pub(crate) fn stuck_during(&self) -> During {
        self.stuck.as_ref().map_or(During::Play, |stuck| stuck.during)
    }
}

impl Farm {
    pub(crate) fn set_fault(&mut self, fault: Fault) {
        match fault {
            Fault::Stuck(stuck) => self.faults.stuck = stuck,
            Fault::RunawayClock(on) => self.faults.runaway_clock = on,
            Fault::AbandonedClaims(count) => self.faults.abandoned_claims = count,
            Fault::DeadLobby(platform) => self.faults.dead_lobby = platform,
            Fault::OtherFarm(other) => self.change_loss(|loss| loss.farm = other),
            Fault::LostFarmhands(count) => self.change_loss(|loss| loss.farmhands = count),
            Fault::CabinsReverted(on) => self.change_loss(|loss| loss.cabins = on),
            Fault::SlowNight(ms) => self.set_night_length(ms),
        }
    }

    /// The date and the time of day that the API shows.
    pub fn shown_moment(&self) -> Option<(Date, u32)> {
        let (world, stuck) = (self.world.as_ref()?, self.faults.stuck.as_ref());
        Some((
            stuck.and_then(|stuck| stuck.date).unwrap_or(world.date),
            stuck.and_then(|stuck| stuck.time_of_day).unwrap_or(world.time_of_day),
        ))
    }

    pub fn is_night_in_progress(&self) -> bool {
        self.saving || self.is_new_day() || self.faults.stuck_during() == During::Night
    }

    /// Somebody picked this slot and never made a character.
    pub fn is_claim_abandoned(&self, id: FarmerId) -> bool {
        let farmhands = self.world.iter().flat_map(|world| &world.farmhands);
        let free = farmhands.filter(|slot| !slot.customized && self.player(slot.id).is_none());
        free.take(self.faults.abandoned_claims as usize).any(|slot| slot.id == id)
    }

    pub(crate) fn require_lobby(&mut self, transport: &Transport) -> Result<(), Refusal> {
        let platform = transport.identity().map(|identity| identity.platform);
        if platform.is_none() || platform != self.faults.dead_lobby {
            return Ok(());
        }
        self.cite(cite!("fault.stale-lobby"));
        Err(Refusal::other("The lobby behind this invite code no longer exists"))
    }
}
