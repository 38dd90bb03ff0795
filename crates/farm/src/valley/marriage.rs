//! Engagements, weddings, and where villagers are.

use observations::cite;
use serde::{Deserialize, Serialize};

use crate::{Date, FARM, Farm, Farmer, FarmerId, Level, Refusal, World};

const TEN_HEARTS: i32 = 2500;

/// Each house, with the villagers who live in it.
const HOUSEHOLDS: &[(&str, &[&str])] = &[
    ("AnimalShop", &["Jas", "Marnie", "Shane"]),
    ("Blacksmith", &["Clint"]),
    ("ElliottHouse", &["Elliott"]),
    ("FishShop", &["Willy"]),
    ("HaleyHouse", &["Emily", "Haley"]),
    ("HarveyRoom", &["Harvey"]),
    ("JoshHouse", &["Alex", "Evelyn", "George"]),
    ("LeahHouse", &["Leah"]),
    ("ManorHouse", &["Lewis"]),
    ("Mine", &["Dwarf"]),
    ("Saloon", &["Gus"]),
    ("SamHouse", &["Jodi", "Sam", "Vincent"]),
    ("SandyHouse", &["Sandy"]),
    ("ScienceHouse", &["Demetrius", "Maru", "Robin"]),
    ("SebastianRoom", &["Sebastian"]),
    ("SeedShop", &["Abigail", "Caroline", "Pierre"]),
    ("Sewer", &["Krobus"]),
    ("Tent", &["Linus"]),
    ("Trailer", &["Pam", "Penny"]),
    ("WizardHouse", &["Wizard"]),
];

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Ceremony {
    pub groom_id: FarmerId,
    pub groom_name: String,
    pub spouse: String,
}

impl Ceremony {
    /// The name of the ready check that ends it.
    pub fn gate(&self) -> String {
        format!("weddingEnd{}", self.groom_id)
    }
}

pub(super) fn own_house(villager: &str) -> Option<&'static str> {
    HOUSEHOLDS.iter().find(|(_, names)| names.contains(&villager)).map(|(house, _)| *house)
}

impl Farmer {
    /// The game has no map for a couple's house at level 0.
    pub(super) fn take_partner(&mut self, villager: &str) {
        self.house_upgrade_level = self.house_upgrade_level.max(1);
        self.spouse = Some(villager.to_owned());
        self.friendships.entry(villager.to_owned()).or_insert(TEN_HEARTS);
    }
}

impl World {
    /// None for a name that no villager has.
    pub fn villager_location(&self, villager: &str) -> Option<&str> {
        let house = own_house(villager)?;
        Some(self.valley.moved_villagers.get(villager).map_or(house, String::as_str))
    }

    pub(super) fn married_to(&self, villager: &str) -> Option<&Farmer> {
        self.married_couples().find(|(_, spouse)| *spouse == villager).map(|(farmer, _)| farmer)
    }

    fn married_couples(&self) -> impl Iterator<Item = (&Farmer, &str)> {
        self.farmers()
            .filter(|farmer| !self.valley.wedding_dates.contains_key(&farmer.id))
            .filter_map(|farmer| Some((farmer, farmer.spouse.as_deref()?)))
    }
}

impl Farm {
    pub(super) fn engage(
        &mut self,
        id: FarmerId,
        villager: &str,
        days: i32,
    ) -> Result<(), Refusal> {
        if villager.is_empty() {
            return Err(Refusal::other("Missing npc name"));
        }
        let world = self.loaded_mut()?;
        let days = world.date.total_days().saturating_add(days.max(0).unsigned_abs());
        world.farmer_mut(id).ok_or(Refusal::NotReady)?.take_partner(villager);
        world.valley.wedding_dates.insert(id, Date::from_total_days(days));
        Ok(())
    }

    pub(super) fn hold_weddings(&mut self) {
        let Some(world) = self.world.as_ref().filter(|_| self.todays_festival().is_none()) else {
            return;
        };
        let is_due = |id| world.valley.wedding_dates.get(&id).is_some_and(|&day| day <= world.date);
        let ceremonies: Vec<_> = (self.online().filter(|farmer| is_due(farmer.id)))
            .filter_map(|farmer| {
                let spouse = farmer.spouse.clone().filter(|name| own_house(name).is_some())?;
                Some(Ceremony { groom_id: farmer.id, groom_name: farmer.name.clone(), spouse })
            })
            .collect();
        for ceremony in ceremonies {
            self.hold_wedding(&ceremony);
        }
    }

    fn hold_wedding(&mut self, ceremony: &Ceremony) {
        let Some(world) = &mut self.world else { return };
        world.valley.wedding_dates.remove(&ceremony.groom_id);
        world.valley.moved_villagers.insert(ceremony.spouse.clone(), FARM.to_owned());
        for player in &self.players {
            let watched = self.happenings.watched_weddings.entry(player.id).or_default();
            watched.retain(|earlier| earlier.groom_id != ceremony.groom_id);
            watched.push(ceremony.clone());
        }
        let text = format!(
            "Readied wedding wait gate [{}] (other players ready) and finished the host's \
             ceremony copy (spouse warped home, host event ended, fade cleared).",
            ceremony.gate()
        );
        let cites =
            cite!("marriage.wedding-morning", "marriage.postponed", "marriage.spouse-at-home");
        self.log(Level::Info, cites, text);
    }

    /// Spouses wake in their farmer's home, and everybody else in their own.
    pub(super) fn bring_spouses_home(&mut self) {
        let Some(world) = &mut self.world else { return };
        world.valley.moved_villagers = (world.married_couples())
            .map(|(farmer, spouse)| (spouse.to_owned(), farmer.home.clone()))
            .collect();
    }
}
