//! A world as the game's XML: the elements that tools read, and the whole model in `CustomData`.

use base64::{Engine, prelude::BASE64_STANDARD};
use farm::{Cabin, Farmer, World};
use flate2::read::ZlibDecoder;
use memchr::memmem;
use quick_xml::escape::partial_escape;
use std::{
    borrow::Cow,
    fmt::{Display, from_fn},
    io::Read,
};

pub const STARTING_MONEY: i64 = 500;
const HEAD: &str = "\u{feff}<?xml version=\"1.0\" encoding=\"utf-8\"?>";
const NAMESPACES: &str = "xmlns:xsi=\"http://www.w3.org/2001/XMLSchema-instance\" \
                          xmlns:xsd=\"http://www.w3.org/2001/XMLSchema\"";
/// Starts a value that only a fake writes. No escaped name can look like it.
const MARK: &str = "<string>fake-junimo:";
const MODEL_KEY: &str = "smapi/mod-data/fakejunimo/world";
const TOOLS: &str = "<Item xsi:type=\"Axe\"><itemId>Axe</itemId></Item>\
                     <Item xsi:type=\"Hoe\"><itemId>Hoe</itemId></Item>\
                     <Item xsi:type=\"WateringCan\"><itemId>WateringCan</itemId></Item>\
                     <Item xsi:type=\"Pickaxe\"><itemId>Pickaxe</itemId></Item>";
/// Keeps a value within what the reader takes.
const MAX_LETTERS: usize = junimo_save_file::limits::MAX_VALUE_BYTES / 4;

pub fn save(world: &World, game_version: &str) -> String {
    let player = farmer(world, &world.host, game_version);
    let farmhands = from_fn(|out| {
        let mut all = world.farmhands.iter().map(|farmhand| farmer(world, farmhand, game_version));
        all.try_for_each(|farmhand| write!(out, "<Farmer>{farmhand}</Farmer>"))
    });
    let buildings = from_fn(|out| world.cabins.iter().try_for_each(|it| cabin(it).fmt(out)));
    let model = BASE64_STANDARD.encode(farm::save::encode(world));
    let model = marked_item(MODEL_KEY, &model);
    format!(
        "{HEAD}<SaveGame {NAMESPACES}><player>{player}</player><farmhands>{farmhands}</farmhands>\
         <locations><GameLocation xsi:type=\"Farm\"><buildings>{buildings}</buildings>\
         <name>Farm</name></GameLocation>\
         <GameLocation xsi:type=\"FarmHouse\"><name>FarmHouse</name></GameLocation></locations>\
         <currentSeason>{season}</currentSeason><dayOfMonth>{day}</dayOfMonth><year>{year}</year>\
         <uniqueIDForThisGame>{id}</uniqueIDForThisGame><CustomData>{model}</CustomData>\
         {map}{version}</SaveGame>",
        season = world.date.season.key(),
        day = world.date.day,
        year = world.date.year,
        id = world.game_id(),
        map = element("whichFarm", &world.map.as_saved()),
        version = element("gameVersion", game_version),
    )
}

/// `SaveGameInfo`.
pub fn info(world: &World, game_version: &str) -> String {
    let (host, mark) = (farmer(world, &world.host, game_version), marked_item("FakeJunimo", ""));
    format!("{HEAD}<Farmer {NAMESPACES}>{host}<modData>{mark}</modData></Farmer>")
}

fn farmer(world: &World, farmer: &Farmer, game_version: &str) -> impl Display {
    // The mod knows a host that it has swapped in by the empty pockets.
    let is_blank = farmer.id == world.host.id && world.host_swap.is_host_blank();
    let items = if is_blank { "" } else { TOOLS };
    let spouse =
        from_fn(|out| farmer.spouse.iter().try_for_each(|it| element("spouse", it).fmt(out)));
    from_fn(move |out| {
        write!(
            out,
            "{name}<items>{items}</items>{farm_name}{user_id}{version}\
             <houseUpgradeLevel>{level}</houseUpgradeLevel>{spouse}\
             <dayOfMonthForSaveGame>{day}</dayOfMonthForSaveGame>\
             <seasonForSaveGame>{season}</seasonForSaveGame><yearForSaveGame>{year}</yearForSaveGame>\
             <isCustomized>{customized}</isCustomized>{home}\
             <useSeparateWallets>{wallets}</useSeparateWallets>\
             <UniqueMultiplayerID>{id}</UniqueMultiplayerID><money>{money}</money>",
            name = element("name", &farmer.name),
            farm_name = element("farmName", &world.farm_name),
            user_id = element("userID", &farmer.user_id),
            version = element("gameVersion", game_version),
            level = farmer.house_upgrade_level,
            day = world.date.day,
            season = world.date.season as usize,
            year = world.date.year,
            customized = farmer.customized,
            home = element("homeLocation", &farmer.home),
            wallets = world.separate_wallets,
            id = farmer.id,
            money = farmer.money.unwrap_or(STARTING_MONEY),
        )
    })
}

fn cabin(cabin: &Cabin) -> impl Display {
    let owner = from_fn(|out| {
        cabin
            .owner
            .iter()
            .try_for_each(|id| write!(out, "<farmhandReference>{id}</farmhandReference>"))
    });
    from_fn(move |out| {
        write!(
            out,
            "<Building><indoors xsi:type=\"Cabin\">{name}<name>Cabin</name>{owner}</indoors>\
             <tileX>{x}</tileX><tileY>{y}</tileY><tilesWide>5</tilesWide><tilesHigh>3</tilesHigh>\
             <buildingType>Cabin</buildingType></Building>",
            name = element("uniqueName", &cabin.indoors),
            x = cabin.tile.x,
            y = cabin.tile.y,
        )
    })
}

fn element(name: &str, text: &str) -> impl Display {
    let is_plain = |byte| matches!(byte, b' '..=b'~') && !b"<>&".contains(&byte);
    from_fn(move |out| match text {
        "" => write!(out, "<{name} />"),
        _ if text.len() <= MAX_LETTERS && text.bytes().all(is_plain) => {
            ["<", name, ">", text, "</", name, ">"].iter().try_for_each(|part| out.write_str(part))
        }
        _ => write!(out, "<{name}>{}</{name}>", partial_escape(as_written(text))),
    })
}

/// XML holds no control characters.
pub fn as_written(text: &str) -> String {
    let is_barred = |letter: char| letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}');
    let letters = text.chars().take(MAX_LETTERS);
    letters.map(|letter| if is_barred(letter) { '\u{fffd}' } else { letter }).collect()
}

fn marked_item(key: &str, value: &str) -> impl Display {
    from_fn(move |out| {
        write!(
            out,
            "<item><key><string>{key}</string></key><value>{MARK}{value}</string></value></item>"
        )
    })
}

/// Whether a fake wrote this file, and it was neither cut nor zero-filled since.
pub fn is_ours_and_whole(content: &[u8]) -> bool {
    let ends = [&b"</SaveGame>"[..], b"</Farmer>"];
    ends.iter().any(|end| content.trim_ascii_end().ends_with(end))
        && memmem::find(content, MARK.as_bytes()).is_some()
        && !content.contains(&0)
}

/// The model in a save that is known to be whole. A real save has none.
pub fn model_in(content: &[u8]) -> Result<Option<World>, String> {
    let mut content = Cow::Borrowed(content);
    if content.starts_with(b"x") {
        let mut unpacked = Vec::new();
        ZlibDecoder::new(&*content).read_to_end(&mut unpacked).map_err(|it| it.to_string())?;
        content = unpacked.into();
    }
    let Some(mark) = memmem::find(&content, MARK.as_bytes()) else { return Ok(None) };
    let value = content[mark + MARK.len()..].split(|byte| *byte == b'<').next().unwrap_or_default();
    let json = BASE64_STANDARD.decode(value.trim_ascii()).map_err(|error| error.to_string())?;
    farm::save::decode(&String::from_utf8_lossy(&json)).map(Some).map_err(|error| error.cause)
}
