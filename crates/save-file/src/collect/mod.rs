//! Gathers a farm's values as the elements pass, in whatever order they come.

mod paths;

use std::io::Read;
use std::mem::take;

use quick_xml::events::BytesStart;

use self::paths::{Field, Node};
use crate::limits::{MAX_FARMHANDS, MAX_VALUE_BYTES};
use crate::xml::{self, Visitor};
use crate::{Cabin, Date, Error, Farmer, Save, SaveInfo, Season};

pub fn save(source: &mut dyn Read) -> Result<Save, Error> {
    let mut all = Collector::default();
    xml::walk(source, &mut all)?;
    let host = all.host.take().ok_or(Error::Lacks("player"))?;
    Ok(Save {
        date: all.date(["currentSeason", "dayOfMonth", "year"])?,
        id: all.id.ok_or(Error::Lacks("uniqueIDForThisGame"))?,
        farm_name: all.farm_name,
        farm_type: all.farm_type.unwrap_or_else(|| "0".to_owned()),
        game_version: all.game_version,
        money: host.money,
        host,
        farmhands: all.farmhands,
        cabins: all.cabins,
    })
}

pub fn info(source: &mut dyn Read) -> Result<SaveInfo, Error> {
    let mut all = Collector { is_summary: true, ..Collector::default() };
    xml::walk(source, &mut all)?;
    Ok(SaveInfo {
        date: all.date(["seasonForSaveGame", "dayOfMonthForSaveGame", "yearForSaveGame"]).ok(),
        farm_name: all.farm_name,
        game_version: all.game_version,
        host: all.host.unwrap_or_default(),
    })
}

#[derive(Default)]
struct Collector {
    is_summary: bool,
    path: Vec<Node>,
    // The value, the farmer and the building that are being read.
    text: String,
    farmer: Option<Farmer>,
    building: Cabin,
    is_cabin: bool,

    id: Option<u64>,
    farm_name: String,
    farm_type: Option<String>,
    game_version: Option<String>,
    season: Option<Season>,
    day: Option<u32>,
    year: Option<u32>,
    host: Option<Farmer>,
    farmhands: Vec<Farmer>,
    cabins: Vec<Cabin>,
}

impl Collector {
    fn date(&self, [season, day, year]: [&'static str; 3]) -> Result<Date, Error> {
        Ok(Date {
            season: self.season.ok_or(Error::Lacks(season))?,
            day: self.day.ok_or(Error::Lacks(day))?,
            year: self.year.ok_or(Error::Lacks(year))?,
        })
    }

    fn root(&self, name: &str) -> Result<Node, Error> {
        match (self.is_summary, name) {
            (false, "SaveGame") => Ok(Node::SaveGame),
            (true, "Farmer") => Ok(Node::Host),
            (false, "Farmer") => {
                Err(Error::NotASave("it is a SaveGameInfo, the summary that lies beside a save"))
            }
            _ => Err(Error::NotASave("it is XML of another kind")),
        }
    }

    fn farmer(&mut self) -> &mut Farmer {
        self.farmer.get_or_insert_default()
    }

    /// `None` if the text is no value of the field's type.
    fn set(&mut self, field: Field, text: &str) -> Option<()> {
        let word = text.trim_ascii();
        match field {
            Field::GameId => self.id = Some(word.parse().ok()?),
            Field::FarmType => self.farm_type = Some(word.to_owned()),
            Field::GameVersion => self.game_version = Some(word.to_owned()),
            Field::FarmName => self.farm_name = text.to_owned(),
            Field::Season => self.season = Some(Season::named(word)?),
            Field::SeasonNumber => {
                self.season = Some(*Season::ALL.get(word.parse::<usize>().ok()?)?);
            }
            Field::Day => self.day = Some(word.parse().ok()?),
            Field::Year => self.year = Some(word.parse().ok()?),
            Field::FarmerId => self.farmer().id = word.parse().ok()?,
            Field::FarmerName => self.farmer().name = text.to_owned(),
            Field::UserId => self.farmer().user_id = word.to_owned(),
            Field::IsCustomized => self.farmer().is_customized = boolean(word)?,
            Field::Home => self.farmer().home = word.to_owned(),
            Field::Money => self.farmer().money = word.parse().ok()?,
            // 1.5 has "Log Cabin", "Plank Cabin" and "Stone Cabin".
            Field::BuildingType => {
                self.is_cabin |= word == "Cabin" || word.ends_with(" Cabin");
                self.building.building_type = word.to_owned();
            }
            Field::TileX => self.building.tile_x = word.parse().ok()?,
            Field::TileY => self.building.tile_y = word.parse().ok()?,
            Field::CabinName => self.building.name = word.to_owned(),
            Field::CabinOwner if matches!(word, "" | "0") => {}
            Field::CabinOwner => self.building.owner = Some(word.parse().ok()?),
        }
        Some(())
    }
}

impl Visitor for Collector {
    fn enter(&mut self, tag: &BytesStart) -> Result<bool, Error> {
        let name = tag.name().into_inner();
        let node = if self.path.is_empty() {
            Some(self.root(name)?)
        } else {
            paths::child(&self.path, name)
        };
        let Some(node) = node.filter(|_| !has_attribute(tag, "xsi:nil", "true")) else {
            return Ok(false);
        };
        match node {
            Node::Host => self.farmer = Some(Farmer::default()),
            Node::Indoors => self.is_cabin |= has_attribute(tag, "xsi:type", "Cabin"),
            _ => {}
        }
        self.path.push(node);
        Ok(true)
    }

    fn text(&mut self, text: &str) -> Result<(), Error> {
        if let Some(Node::Value(..)) = self.path.last() {
            if self.text.len() + text.len() > MAX_VALUE_BYTES {
                return Err(Error::ValueTooLong);
            }
            self.text.push_str(text);
        }
        Ok(())
    }

    fn leave(&mut self) -> Result<(), Error> {
        match self.path.pop() {
            Some(Node::Value(field, name)) => {
                let text = take(&mut self.text);
                self.set(field, &text).ok_or(Error::BadValue(name))?;
            }
            Some(Node::Host) => self.host = self.farmer.take(),
            Some(Node::Farmhand) => {
                if let Some(farmhand) = self.farmer.take() {
                    if self.path.last() == Some(&Node::Indoors) {
                        self.building.owner = Some(farmhand.id);
                        self.building.holds_farmhand = true;
                    }
                    self.farmhands.push(farmhand);
                }
            }
            Some(Node::Building) => {
                let building = take(&mut self.building);
                if take(&mut self.is_cabin) {
                    self.cabins.push(building);
                }
            }
            _ => {}
        }
        if self.farmhands.len().max(self.cabins.len()) > MAX_FARMHANDS {
            return Err(Error::TooManyFarmhands);
        }
        Ok(())
    }
}

pub fn has_attribute(tag: &BytesStart, name: &str, value: &str) -> bool {
    matches!(tag.try_get_attribute(name), Ok(Some(attribute)) if attribute.value == value)
}

fn boolean(word: &str) -> Option<bool> {
    match word {
        "true" | "1" => Some(true),
        "false" | "0" => Some(false),
        _ => None,
    }
}
