//! Which elements a save has around its farmers and cabins, without any of their values.

use std::collections::BTreeMap;
use std::io::Read;

use quick_xml::events::BytesStart;
use serde::{Deserialize, Serialize};

use crate::Error;
use crate::collect::has_attribute;
use crate::xml::{self, Visitor};

/// The game's own saves have about 450, and no name of more than 50 bytes.
const MAX_ELEMENTS: usize = 4000;
const MAX_NAME_BYTES: usize = 100;
/// A longer text is no number and no version.
const MAX_WORD_BYTES: usize = 32;

/// Their children are listed. Below the others lie items and mods' data, which may be named anyhow.
const OPENED: [&str; 9] = [
    "/SaveGame",
    "/SaveGame/player",
    "/SaveGame/farmhands",
    "/SaveGame/farmhands/Farmer",
    "/SaveGame/locations",
    "/SaveGame/locations/GameLocation[Farm]",
    "/SaveGame/locations/GameLocation[Farm]/buildings",
    "/SaveGame/locations/GameLocation[Farm]/buildings/Building",
    "/SaveGame/locations/GameLocation[Farm]/buildings/Building/indoors[Cabin]",
];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Outline {
    /// The numbers of the game that wrote it.
    pub game_version: Vec<u32>,
    /// By path, as in `/SaveGame/player/name`. A farm and a cabin have their type in brackets.
    pub elements: BTreeMap<String, Holds>,
}

/// Where elements of one path differ, the later kind stands for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Holds {
    Nothing,
    Boolean,
    Integer,
    Text,
    Elements,
}

/// Any well-formed XML has an outline, also one that [`read_save`](crate::read_save) would refuse.
pub fn read_outline(mut input: impl Read) -> Result<Outline, Error> {
    let mut outliner = Outliner::default();
    xml::walk(&mut input, &mut outliner)?;
    Ok(outliner.outline)
}

#[derive(Default)]
struct Outliner {
    outline: Outline,
    path: String,
    text: String,
}

impl Outliner {
    fn note(&mut self, holds: Holds) {
        let elements = &mut self.outline.elements;
        if let Some(known) = elements.get_mut(&self.path) {
            *known = holds.max(*known);
        } else if elements.len() < MAX_ELEMENTS {
            elements.insert(self.path.clone(), holds);
        }
    }
}

impl Visitor for Outliner {
    fn enter(&mut self, tag: &BytesStart) -> Result<bool, Error> {
        let name = tag.name().into_inner();
        if !self.path.is_empty() {
            self.note(Holds::Elements);
            if !OPENED.contains(&self.path.as_str()) {
                return Ok(false);
            }
        }
        if name.len() > MAX_NAME_BYTES {
            return Ok(false);
        }
        self.path.extend(["/", name]);
        for kind in ["Farm", "Cabin"] {
            if has_attribute(tag, "xsi:type", kind) {
                self.path.extend(["[", kind, "]"]);
            }
        }
        self.text.clear();
        Ok(true)
    }

    fn text(&mut self, text: &str) -> Result<(), Error> {
        if self.text.len() <= MAX_WORD_BYTES {
            self.text.extend(text.trim_ascii().chars().take(MAX_WORD_BYTES + 1));
        }
        Ok(())
    }

    fn leave(&mut self) -> Result<(), Error> {
        let word = std::mem::take(&mut self.text);
        self.note(match word.as_str() {
            "" => Holds::Nothing,
            "true" | "false" => Holds::Boolean,
            _ if word.parse::<i128>().is_ok() => Holds::Integer,
            _ => Holds::Text,
        });
        if self.path == "/SaveGame/gameVersion" {
            self.outline.game_version = word.split('.').map_while(|it| it.parse().ok()).collect();
        }
        self.path.truncate(self.path.rfind('/').unwrap_or(0));
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_outline_has_the_kinds_of_values_and_nothing_from_below_the_farmers() {
        let xml = "<SaveGame><player><name>Ann</name><money> -5 </money><modData><Ann/></modData>\
            </player><farmhands><Farmer><name/></Farmer><Farmer><name>7</name></Farmer></farmhands>\
            <gameVersion>1.6.15</gameVersion></SaveGame>";
        let outline = read_outline(xml.as_bytes()).unwrap();
        let listed = outline.elements.iter().map(|(path, holds)| format!("{path} {holds:?}"));
        assert_eq!(
            listed.collect::<Vec<_>>().join("\n").replace("/SaveGame", ""),
            " Elements\n/farmhands Elements\n/farmhands/Farmer Elements\n\
             /farmhands/Farmer/name Integer\n/gameVersion Text\n/player Elements\n\
             /player/modData Elements\n/player/money Integer\n/player/name Text"
        );
        assert_eq!(outline.game_version, [1, 6, 15]);
        assert!(read_outline(&xml.as_bytes()[..90]).is_err());
    }
}
