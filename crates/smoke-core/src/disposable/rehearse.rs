//! `--from`: does the farm of a backup come up as the backup has it?

use std::collections::BTreeSet;
use std::path::Path;

use junimo_save_file::Save;

use super::containers::Rig;
use crate::backup::Restorable;
use crate::gather::views::{Farmhands, Status, World};
use crate::gather::{SAVE_POINTER, save_name};
use crate::reach::Budget;
use crate::reach::{Api, Failure};
use crate::text::{Text, text};

pub fn open(path: &Path) -> Result<(Restorable, Text), Failure> {
    let backup = Restorable::open(path).map_err(Failure::other)?;
    let seen =
        text!("the backup is whole, and has a farm on {date}", date = Text::own(backup.farm.date));
    Ok((backup, seen))
}

pub async fn same_farm(
    rig: &Rig<'_>,
    server: &Api,
    backup: &Restorable,
    budget: &Budget,
) -> Result<((), Text), Failure> {
    let id = rig.maker.name("server");
    let pointer = budget.step(rig.host.engine.read_text(&id, SAVE_POINTER)).await?;
    if save_name(&pointer).as_ref() != Some(&backup.name) {
        return Err(Failure::other("the server has started another save"));
    }
    let Status { world, .. } =
        server.get(budget, "/status").await.json().map_err(Failure::other)?;
    let Farmhands { farmhands } =
        server.get(budget, "/farmhands").await.json().map_err(Failure::other)?;
    let listed = farmhands.iter().filter(|it| it.is_customized).map(|it| it.id.to_string());
    let count = compare(&backup.farm, &world, &listed.collect()).map_err(Failure::other)?;
    let date = Text::own(backup.farm.date);
    Ok(((), text!("the same farm came up, on {date}; farmhands: {count}", date, count)))
}

/// Gives the number of farmhands that somebody has created.
fn compare(saved: &Save, world: &World, listed: &BTreeSet<String>) -> Result<usize, String> {
    let date = saved.date;
    if world.farm_name != saved.farm_name {
        return Err("a farm of another name came up".into());
    }
    if world.date.order() != Some((date.year, date.season as usize, date.day)) {
        return Err(format!("saved on {date}, it came up on {}", world.date));
    }
    let created: Vec<_> = saved.farmhands.iter().filter(|it| it.is_customized).collect();
    match created.iter().filter(|it| !listed.contains(&it.id.to_string())).count() {
        0 => Ok(created.len()),
        gone => Err(format!("of the backup's {} farmhands, {gone} did not come up", created.len())),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn another_name_another_day_and_a_lost_farmhand_are_each_noticed() {
        let xml = "<SaveGame><player><farmName>Hill</farmName></player><farmhands>\
            <Farmer><name>Ann</name><UniqueMultiplayerID>-5</UniqueMultiplayerID>\
            <isCustomized>true</isCustomized></Farmer>\
            <Farmer><name/><UniqueMultiplayerID>6</UniqueMultiplayerID>\
            <isCustomized>false</isCustomized></Farmer></farmhands>\
            <currentSeason>fall</currentSeason><dayOfMonth>3</dayOfMonth><year>2</year>\
            <uniqueIDForThisGame>7</uniqueIDForThisGame></SaveGame>";
        let saved = junimo_save_file::read_save(xml.as_bytes()).unwrap();
        let seen = |name: &str, day: u32, id: &str| {
            let status = json!({"isOnline": true, "farmName": name, "year": 2, "season": "fall", "day": day});
            let Status { world, .. } = serde_json::from_value(status).unwrap();
            compare(&saved, &world, &[id.to_owned()].into())
        };
        assert_eq!(seen("Hill", 3, "-5"), Ok(1));
        assert!(seen("Junimo", 3, "-5").unwrap_err().contains("another name"));
        assert!(seen("Hill", 2, "-5").unwrap_err().contains("came up on fall 2"));
        assert!(seen("Hill", 3, "6").unwrap_err().contains("1 did not come up"));
    }
}
