//! Reading a farm file, and pointing at the line that is wrong.

use std::collections::BTreeSet;

use toml::de::DeTable;

use super::{FarmFile, FarmhandEntry};
use crate::calendar::{DAY_START, DAYS_PER_SEASON, PASS_OUT_TIME, Season};
use crate::format::{FormatError, Versioned, without_bom};
use crate::settings::CabinStrategy;
use crate::start_date::LAST_START_YEAR;
use crate::world::check_name;

const FORMAT: u64 = 1;
const MAX_BYTES: usize = 1 << 20;
/// The game's farmhand list counts its entries in one byte.
const MAX_FARMHANDS: usize = 255;

/// The key at fault, and why.
type BadKey = (&'static str, String);

pub(crate) fn parse(text: &str) -> Result<FarmFile, FormatError> {
    let text = without_bom(text);
    if text.len() > MAX_BYTES {
        return Err(FormatError::at(text, 0, "a farm file may hold at most 1 MiB"));
    }
    let from_toml = |error: toml::de::Error| {
        FormatError::at(text, error.span().map_or(0, |span| span.start), error.message())
    };
    let table = DeTable::parse(text).map_err(from_toml)?.into_inner();
    let at_key = |table: &DeTable<'_>, fallback: usize, (key, cause): BadKey| {
        FormatError::at(text, table.get(key).map_or(fallback, |value| value.span().start), cause)
    };
    let version: Versioned = toml::from_str(text).map_err(from_toml)?;
    version.check(FORMAT).map_err(|cause| at_key(&table, 0, ("format", cause)))?;
    let file: FarmFile = toml::from_str(text).map_err(from_toml)?;
    check_farm(&file).map_err(|bad| at_key(&table, 0, bad))?;

    let entries = table.get("farmhand").and_then(|list| list.get_ref().as_array());
    let mut taken: BTreeSet<_> = file.host_id.iter().map(|id| ("id", id.to_string())).collect();
    for (farmhand, entry) in file.farmhands.iter().zip(entries.into_iter().flatten()) {
        check_farmhand(farmhand, &mut taken).map_err(|bad| {
            at_key(entry.get_ref().as_table().unwrap_or(&table), entry.span().start, bad)
        })?;
    }
    Ok(file)
}

fn require(holds: bool, key: &'static str, expected: &str) -> Result<(), BadKey> {
    if holds { Ok(()) } else { Err((key, format!("`{key}` must be {expected}"))) }
}

fn check_farm(file: &FarmFile) -> Result<(), BadKey> {
    let is_season = |name: &str| Season::parse(name).is_some();
    require(
        file.season.as_deref().is_none_or(is_season),
        "season",
        "spring, summer, fall or winter",
    )?;
    require(file.day.is_none_or(|day| (1..=DAYS_PER_SEASON).contains(&day)), "day", "1 to 28")?;
    require(
        file.year.is_none_or(|year| (1..=LAST_START_YEAR).contains(&year)),
        "year",
        "1 to 9999",
    )?;
    let is_time = |time| (DAY_START..PASS_OUT_TIME).contains(&time) && time % 100 < 60;
    require(file.time.is_none_or(is_time), "time", "a time from 600 to 2550, such as 1330")?;
    require(file.max_players.is_none_or(|limit| limit > 0), "max_players", "1 or more")?;
    let online = file.online().count();
    let has_room = file.max_players.is_none_or(|limit| limit.unsigned_abs() as usize >= online);
    require(has_room, "max_players", &format!("at least {online}, as that many are online"))?;
    require(file.host_id != Some(0), "host_id", "other than 0")?;
    let is_strategy = |name: &str| CabinStrategy::parse(name).is_some();
    let strategies = "CabinStack, FarmhouseStack or None";
    require(file.cabin_strategy.as_deref().is_none_or(is_strategy), "cabin_strategy", strategies)?;
    let is_map = file.farm_type.as_ref().is_none_or(|map| map.resolve(&[] as &[&str]).is_ok());
    let maps = "0 to 7, Standard, Riverland, Forest, Hilltop, Wilderness, FourCorners, Beach or \
                MeadowlandsFarm";
    require(is_map, "type", maps)?;
    let is_code = |code: &str| {
        (2..=32).contains(&code.len())
            && code.starts_with(['S', 'G'])
            && code.chars().all(|letter| letter.is_ascii_alphanumeric())
    };
    let codes = "S or G and up to 31 letters and digits";
    require(file.invite_code.as_deref().is_none_or(is_code), "invite_code", codes)?;
    require(file.farmhands.len() <= MAX_FARMHANDS, "farmhand", "given at most 255 times")
}

fn check_farmhand(
    farmhand: &FarmhandEntry,
    taken: &mut BTreeSet<(&'static str, String)>,
) -> Result<(), BadKey> {
    if let Some(name) = &farmhand.name {
        check_name(name).map_err(|cause| ("name", cause))?;
    }
    require(farmhand.name.is_some() || !farmhand.online, "online", "left out of a free slot")?;
    require(farmhand.id != Some(0), "id", "other than 0")?;
    let has_one_owner = farmhand.steam_id.is_none() || farmhand.gog_id.is_none();
    require(has_one_owner, "gog_id", "left out beside `steam_id`")?;
    let on_map = |tile: [i32; 2]| tile.iter().all(|axis| (0..1000).contains(axis));
    require(farmhand.cabin.is_none_or(on_map), "cabin", "a tile on the farm, such as [41, 18]")?;
    let is_home = |home: &str| home.strip_prefix("FarmHouse").is_some_and(|rest| !rest.is_empty());
    require(farmhand.home.as_deref().is_none_or(is_home), "home", "FarmHouse and a suffix")?;
    let unique = [
        ("id", farmhand.id.map(|id| id.to_string())),
        ("name", farmhand.name.as_deref().map(str::to_lowercase)),
        ("home", farmhand.home.clone()),
        ("cabin", farmhand.cabin.map(|tile| format!("{tile:?}"))),
    ];
    for (key, value) in unique {
        let is_new = value.is_none_or(|value| taken.insert((key, value)));
        require(is_new, key, "different for each farmer")?;
    }
    Ok(())
}
