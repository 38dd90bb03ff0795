//! Where in the two documents each value stands.

/// An element that is read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Node {
    SaveGame,
    Host,
    Farmhands,
    Farmhand,
    Locations,
    Location,
    Buildings,
    Building,
    Indoors,
    /// With the element's name.
    Value(Field, &'static str),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Field {
    GameId,
    FarmType,
    GameVersion,
    FarmName,
    Season,
    SeasonNumber,
    Day,
    Year,
    FarmerId,
    FarmerName,
    UserId,
    IsCustomized,
    Home,
    Money,
    BuildingType,
    TileX,
    TileY,
    CabinName,
    CabinOwner,
}

type Fields = &'static [(&'static str, Field)];

const GAME: Fields = &[
    ("uniqueIDForThisGame", Field::GameId),
    ("whichFarm", Field::FarmType),
    ("gameVersion", Field::GameVersion),
    ("currentSeason", Field::Season),
    ("dayOfMonth", Field::Day),
    ("year", Field::Year),
];
const FARMER: Fields = &[
    ("UniqueMultiplayerID", Field::FarmerId),
    ("name", Field::FarmerName),
    ("userID", Field::UserId),
    ("isCustomized", Field::IsCustomized),
    ("homeLocation", Field::Home),
    ("money", Field::Money),
];
const HOST: Fields = &[("farmName", Field::FarmName)];
/// A save's host has these too, but there the game goes by those of `GAME`.
const SUMMARY: Fields = &[
    ("gameVersion", Field::GameVersion),
    ("seasonForSaveGame", Field::SeasonNumber),
    ("dayOfMonthForSaveGame", Field::Day),
    ("yearForSaveGame", Field::Year),
];
const BUILDING: Fields =
    &[("buildingType", Field::BuildingType), ("tileX", Field::TileX), ("tileY", Field::TileY)];
const INDOORS: Fields =
    &[("uniqueName", Field::CabinName), ("farmhandReference", Field::CabinOwner)];

/// What the element `name` is, within the open elements `path`.
pub fn child(path: &[Node], name: &str) -> Option<Node> {
    let fields: &[Fields] = match (path.last()?, name) {
        (Node::SaveGame, "player") => return Some(Node::Host),
        (Node::SaveGame, "farmhands") => return Some(Node::Farmhands),
        (Node::SaveGame, "locations") => return Some(Node::Locations),
        // Before 1.6, a farmhand stands inside its cabin.
        (Node::Farmhands, "Farmer") | (Node::Indoors, "farmhand") => return Some(Node::Farmhand),
        (Node::Locations, "GameLocation") => return Some(Node::Location),
        (Node::Location, "buildings") => return Some(Node::Buildings),
        (Node::Buildings, "Building") => return Some(Node::Building),
        (Node::Building, "indoors") => return Some(Node::Indoors),
        (Node::SaveGame, _) => &[GAME],
        (Node::Host, _) if path.len() == 1 => &[FARMER, HOST, SUMMARY],
        (Node::Host, _) => &[FARMER, HOST],
        (Node::Farmhand, _) => &[FARMER],
        (Node::Building, _) => &[BUILDING],
        (Node::Indoors, _) => &[INDOORS],
        _ => return None,
    };
    let &(name, field) = fields.iter().copied().flatten().find(|(known, _)| *known == name)?;
    Some(Node::Value(field, name))
}
