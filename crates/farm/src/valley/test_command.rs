//! The changes that the `/test/*` routes make.

use observations::cite;
use serde::{Deserialize, Serialize};

use super::{CropCare, Imported};
use crate::calendar::{DAY_START, DAYS_PER_SEASON};
use crate::{Date, Farm, FarmerId, Level, Place, Refusal, Tile};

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

impl Farm {
    pub(crate) fn run_test_command(&mut self, command: TestCommand) -> Result<TestAnswer, Refusal> {
        match command {
            TestCommand::SetDate(date) => self.jump_to(date),
            TestCommand::QueueQiPlane => {
                self.happenings.qi_plane_tonight = true;
                let text = "Queued overnight farm event 'qiplane' for the next night via test API";
                self.log(Level::Info, cite!("night.qi-plane"), text);
                Ok(TestAnswer::Done)
            }
            TestCommand::EditCrop(edit) => self.edit_crop(&edit).map(TestAnswer::Crop),
            TestCommand::Debug { line } => {
                self.debug_as_host(&line).map(TestAnswer::HostHouseLevel)
            }
            TestCommand::SetIpConnections { enabled } => {
                self.ip_connections = enabled;
                Ok(TestAnswer::Done)
            }
            TestCommand::StampClaim { with_owner } => self.stamp_claim(with_owner),
            TestCommand::StampLobbyHome { villager } => self.stamp_lobby_home(&villager),
            TestCommand::SeedImportSource(source) => self.seed_import_source(*source),
            TestCommand::ForceSave => {
                let refusal = "Not in a loaded master game (gameMode=0, IsMasterGame=True)";
                let name = self.loaded().map_err(|_| Refusal::other(refusal))?.save_name.clone();
                self.save_now();
                Ok(TestAnswer::Save { name })
            }
            TestCommand::CopySave { source, damage } => {
                self.copy_save(&source, damage).map(|name| TestAnswer::Save { name })
            }
            TestCommand::Import { name, swap_host_to } => {
                self.import_save(&name, swap_host_to.as_deref()).map(TestAnswer::Imported)
            }
        }
    }

    fn jump_to(&mut self, date: Date) -> Result<TestAnswer, Refusal> {
        if !(1..=DAYS_PER_SEASON).contains(&date.day) || date.year == 0 {
            return Err(Refusal::other("A date needs a day from 1 to 28 and a year from 1"));
        }
        let world = self.loaded_mut()?;
        (world.date, world.time_of_day) = (date, DAY_START);
        self.clock_elapsed_ms = 0;
        self.happenings.festivities.forget_place();
        let Date { year, season, day } = date;
        let text = format!("Date set to {season:?} {day}, year {year} via test API");
        self.log(Level::Info, cite!("test-routes.set-date"), text);
        Ok(TestAnswer::Done)
    }
}
