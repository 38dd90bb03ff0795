//! Saves in the game's shape, written for these tests.

use std::io::{Cursor, Write};

use junimo_save_file::{Error, Save, read_save};
use zip::write::SimpleFileOptions;

pub const HEAD: &str = "\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?>";
const XSI: &str = r#"xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance""#;

pub fn farmer(name: &str, id: i64, home: &str) -> String {
    let (user, is_made) = if name.is_empty() { ("", false) } else { ("765", true) };
    format!(
        "<name>{name}</name><items><Item xsi:type=\"Axe\"><name>Axe</name></Item>\
         <Item xsi:nil=\"true\" /></items><userID>{user}</userID><farmName>Öl &amp; Hügel</farmName>\
         <isCustomized>{is_made}</isCustomized><homeLocation>{home}</homeLocation>\
         <dayOfMonthForSaveGame>9</dayOfMonthForSaveGame><seasonForSaveGame>3</seasonForSaveGame>\
         <yearForSaveGame>4</yearForSaveGame><gameVersion>1.6.8</gameVersion>\
         <UniqueMultiplayerID>{id}</UniqueMultiplayerID><money>1250</money>"
    )
}

pub fn building(kind: &str, x: i32, indoors: &str) -> String {
    format!(
        "<Building><indoors>{indoors}</indoors><tileX>{x}</tileX><tileY>14</tileY>\
         <buildingType>{kind}</buildingType></Building>"
    )
}

pub fn farm(buildings: &[String]) -> String {
    format!(
        "<locations><GameLocation xsi:type=\"Farm\"><buildings>{}</buildings><name>Farm</name>\
         </GameLocation></locations>",
        buildings.concat()
    )
}

/// The root's children in a save of 1.6.
pub fn parts() -> Vec<String> {
    let cabin = |name, owner: i64| {
        format!("<uniqueName>{name}</uniqueName><farmhandReference>{owner}</farmhandReference>")
    };
    vec![
        format!("<player>{}</player>", farmer("Server", i64::MIN, "FarmHouse")),
        format!(
            "<farmhands><Farmer>{}</Farmer><Farmer>{}</Farmer></farmhands>",
            farmer("Аня &lt;3", -5, "FarmHouseA"),
            farmer("", 6, "FarmHouseB")
        ),
        farm(&[
            building("Cabin", 50, &cabin("FarmHouseA", -5)),
            building("Coop", 9, "<uniqueName>Coop1</uniqueName>"),
            building("Cabin", -20, &cabin("FarmHouseB", 6)),
        ]),
        "<currentSeason>fall</currentSeason>".into(),
        "<dayOfMonth>17</dayOfMonth>".into(),
        "<year>2</year>".into(),
        "<uniqueIDForThisGame>18446744073709551615</uniqueIDForThisGame>".into(),
        "<whichFarm>MeadowlandsFarm</whichFarm>".into(),
        "<gameVersion>1.6.15</gameVersion>".into(),
    ]
}

pub fn document(parts: &[String]) -> String {
    format!("{HEAD}<SaveGame {XSI}>{}</SaveGame>", parts.concat())
}

pub fn save() -> String {
    document(&parts())
}

/// The save with `more` as its last elements.
pub fn save_with(more: &str) -> String {
    document(&[parts().concat(), more.to_owned()])
}

pub fn info() -> String {
    format!("{HEAD}<Farmer {XSI}>{}</Farmer>", farmer("Server", 1, "FarmHouse"))
}

pub fn read(bytes: impl AsRef<[u8]>) -> Result<Save, Error> {
    read_save(bytes.as_ref())
}

pub fn zlib(text: &str) -> Vec<u8> {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    packer.write_all(text.as_bytes()).unwrap();
    packer.finish().unwrap()
}

pub fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}
