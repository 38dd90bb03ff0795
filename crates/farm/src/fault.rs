//! What the fault switches ask of the farm.

use serde::{Deserialize, Serialize};

use crate::calendar::Date;
use crate::world::Platform;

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

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum OtherFarm {
    /// Without a name it takes the one in the settings, as after a lost volume.
    New {
        name: Option<String>,
    },
    RolledBack {
        days: u32,
    },
}
