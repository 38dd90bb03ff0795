//! Where the villagers are, and who is engaged to one.

use std::collections::BTreeMap;

use super::farmer::{Farmer, FarmerId};
use crate::calendar::Date;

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

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Villagers {
    /// A farmer with a spouse and no entry here is married.
    wedding_dates: BTreeMap<FarmerId, Date>,
    /// Where the villagers are who have left their own house.
    moved: BTreeMap<String, String>,
}

pub(crate) fn own_house(villager: &str) -> Option<&'static str> {
    HOUSEHOLDS.iter().find(|(_, names)| names.contains(&villager)).map(|(house, _)| *house)
}

impl Villagers {
    pub(super) fn new(
        wedding_dates: BTreeMap<FarmerId, Date>,
        moved: BTreeMap<String, String>,
    ) -> Self {
        Self { wedding_dates, moved }
    }

    /// None for a name that no villager has.
    pub fn location(&self, villager: &str) -> Option<&str> {
        let house = own_house(villager)?;
        Some(self.moved.get(villager).map_or(house, String::as_str))
    }

    pub(crate) fn moved(&self) -> &BTreeMap<String, String> {
        &self.moved
    }

    pub(super) fn wedding_dates(&self) -> &BTreeMap<FarmerId, Date> {
        &self.wedding_dates
    }

    pub(crate) fn is_wedding_due(&self, id: FarmerId, today: Date) -> bool {
        self.wedding_dates.get(&id).is_some_and(|day| *day <= today)
    }

    /// The villager to whom the farmer is married, and not merely engaged.
    pub(crate) fn spouse_of<'a>(&self, farmer: &'a Farmer) -> Option<&'a str> {
        farmer.spouse.as_deref().filter(|_| !self.wedding_dates.contains_key(&farmer.id))
    }

    pub(crate) fn engage(&mut self, id: FarmerId, wedding: Date) {
        self.wedding_dates.insert(id, wedding);
    }

    pub(crate) fn end_engagement(&mut self, id: FarmerId) {
        self.wedding_dates.remove(&id);
    }

    pub(crate) fn move_to(&mut self, villager: String, location: String) {
        self.moved.insert(villager, location);
    }

    /// Spouses wake in their farmer's home, and everybody else in their own.
    pub(crate) fn wake_up<'a>(&mut self, farmers: impl Iterator<Item = &'a Farmer>) {
        self.moved = farmers
            .filter_map(|farmer| Some((self.spouse_of(farmer)?.to_owned(), farmer.home.clone())))
            .collect();
    }
}
