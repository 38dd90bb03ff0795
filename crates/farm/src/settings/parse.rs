//! Reads the settings file as tolerantly as the mod's JSON library does.

use jsonc_parser::{ParseOptions, parse_to_serde_value};
use serde_json::Value;

use super::farm_type::FarmType;
use super::values::bool_word;
use super::values::{CabinStrategy, ExistingCabinBehavior, LobbyMode, Settings, dotnet_bool};

/// A file that could be read, and the values in it that were replaced by defaults.
#[derive(Clone, Debug, PartialEq)]
pub struct Loaded {
    pub settings: Settings,
    pub rejects: Vec<Reject>,
}

/// A value outside a setting's list of choices.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Reject {
    pub path: String,
    pub value: String,
    pub fallback: String,
}

/// Why a file cannot be used. The mod then logs an error and runs on the defaults.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingsError {
    /// The mod takes the defaults for this one without logging an error.
    #[error("The file holds no settings.")]
    Empty,
    #[error("{0}")]
    Syntax(String),
    #[error("Could not convert {found} to {expected}. Path '{path}'.")]
    WrongType { path: String, found: String, expected: &'static str },
}

impl Reject {
    /// The warning that the mod logs.
    pub fn warning(&self, file: &str) -> String {
        let Self { path, value, fallback } = self;
        format!("Invalid {path} in {file}: '{value}' is not recognized; using '{fallback}'.")
    }
}

impl Settings {
    /// Keys ignore case and unknown ones are skipped; a missing key keeps its default.
    pub fn parse(text: &str) -> Result<Loaded, SettingsError> {
        let options = ParseOptions { allow_missing_commas: false, ..ParseOptions::default() };
        let root: Option<Value> =
            parse_to_serde_value(text.trim_start_matches('\u{feff}'), &options)
                .map_err(|error| SettingsError::Syntax(error.to_string()))?;
        let root = root.ok_or(SettingsError::Empty)?;
        let mut loaded = Loaded { settings: Self::default(), rejects: Vec::new() };
        for (name, section) in (Field { path: String::new(), value: &root }).members()? {
            let read = match name.as_str() {
                "game" => Loaded::read_game,
                "server" => Loaded::read_server,
                _ => continue,
            };
            for (key, field) in section.members()? {
                read(&mut loaded, &key, &field)?;
            }
        }
        Ok(loaded)
    }
}

impl Loaded {
    fn read_game(&mut self, key: &str, field: &Field) -> Result<(), SettingsError> {
        let game = &mut self.settings.game;
        match key {
            "farmname" => game.farm_name = field.text_or_null()?,
            "farmtype" => {
                game.farm_type =
                    field.or_default(FarmType::from_json(field.value), &mut self.rejects);
            }
            "profitmargin" => game.profit_margin = field.finite_number()?,
            "startingcabins" => game.starting_cabins = field.number("integer")?,
            "spawnmonstersatnight" => game.spawn_monsters_at_night = field.text_or_null()?,
            "remixbundles" => game.remix_bundles = field.flag()?,
            "remixmines" => game.remix_mines = field.flag()?,
            "communitycenteryear1" => game.community_center_year1 = field.flag()?,
            "cabinlayoutnearby" => game.cabin_layout_nearby = field.flag()?,
            "uselegacyrandom" => game.use_legacy_random = field.flag()?,
            "randomseed" if field.value.is_null() || field.value == "" => game.random_seed = None,
            "randomseed" => game.random_seed = Some(field.number("unsigned integer")?),
            "petbreed" => game.pet_breed = field.number("integer")?,
            "petname" => game.pet_name = field.text()?,
            "mushroomcave" => game.mushroom_cave = field.flag()?,
            "buyjoja" => game.buy_joja = field.flag()?,
            _ => {}
        }
        Ok(())
    }

    fn read_server(&mut self, key: &str, field: &Field) -> Result<(), SettingsError> {
        let (server, rejects) = (&mut self.settings.server, &mut self.rejects);
        match key {
            "maxplayers" => server.max_players = field.number("integer")?,
            "cabinstrategy" => server.cabin_strategy = field.choice(CabinStrategy::parse, rejects),
            "separatewallets" => server.separate_wallets = field.flag()?,
            "existingcabinbehavior" => {
                server.existing_cabin_behavior =
                    field.choice(ExistingCabinBehavior::parse, rejects);
            }
            "verboselogging" => server.verbose_logging = field.flag()?,
            "allowipconnections" => server.allow_ip_connections = field.flag()?,
            "enforcefarmhandownership" => server.enforce_farmhand_ownership = field.flag()?,
            "lobbymode" => server.lobby_mode = field.choice(LobbyMode::parse, rejects),
            "activelobbylayout" => server.active_lobby_layout = field.text()?,
            "adminsteamids" => server.admin_steam_ids = field.texts()?,
            "networkbroadcastperiod" => {
                server.network_broadcast_period = field.number("integer")?
            }
            _ => {}
        }
        Ok(())
    }
}

/// A value in the file, with its path as the operator spelled it.
struct Field<'a> {
    path: String,
    value: &'a Value,
}

impl Field<'_> {
    /// An object's members, each with its key in lower case.
    fn members(&self) -> Result<Vec<(String, Self)>, SettingsError> {
        let object = self.value.as_object().ok_or_else(|| self.wrong_type("object"))?;
        let dot = if self.path.is_empty() { "" } else { "." };
        let field = |key, value| Self { path: format!("{}{dot}{key}", self.path), value };
        Ok(object.iter().map(|(key, value)| (key.to_lowercase(), field(key, value))).collect())
    }

    fn text(&self) -> Result<String, SettingsError> {
        match self.value {
            Value::Null => Ok(String::new()),
            Value::String(text) => Ok(text.clone()),
            Value::Bool(_) | Value::Number(_) => Ok(self.value.to_string()),
            Value::Array(_) | Value::Object(_) => Err(self.wrong_type("string")),
        }
    }

    fn text_or_null(&self) -> Result<Option<String>, SettingsError> {
        (!self.value.is_null()).then(|| self.text()).transpose()
    }

    fn texts(&self) -> Result<Vec<String>, SettingsError> {
        match self.value {
            Value::Null => Ok(Vec::new()),
            Value::Array(items) => {
                items.iter().map(|value| Self { path: self.path.clone(), value }.text()).collect()
            }
            _ => Err(self.wrong_type("array")),
        }
    }

    fn number<T: std::str::FromStr>(&self, expected: &'static str) -> Result<T, SettingsError> {
        let number = self.text().ok().and_then(|text| text.trim().parse().ok());
        number.ok_or_else(|| self.wrong_type(expected))
    }

    fn finite_number(&self) -> Result<f32, SettingsError> {
        let number: f32 = self.number("number")?;
        if number.is_finite() { Ok(number) } else { Err(self.wrong_type("number")) }
    }

    fn flag(&self) -> Result<bool, SettingsError> {
        let flag = match self.value {
            Value::Bool(flag) => Some(*flag),
            Value::Number(number) => Some(number.as_f64() != Some(0.0)),
            Value::String(text) => bool_word(text),
            _ => None,
        };
        flag.ok_or_else(|| self.wrong_type("boolean"))
    }

    fn choice<T>(&self, parse: fn(&str) -> Option<T>, rejects: &mut Vec<Reject>) -> T
    where
        T: Default + ToString,
    {
        self.or_default(self.text().ok().and_then(|text| parse(&text)), rejects)
    }

    fn or_default<T: Default + ToString>(&self, read: Option<T>, rejects: &mut Vec<Reject>) -> T {
        read.unwrap_or_else(|| {
            let fallback = T::default().to_string();
            rejects.push(Reject { path: self.path.clone(), value: self.describe(), fallback });
            T::default()
        })
    }

    fn describe(&self) -> String {
        match self.value {
            Value::String(text) => text.clone(),
            Value::Bool(flag) => dotnet_bool(*flag).into(),
            Value::Array(_) => "an array".into(),
            Value::Object(_) => "an object".into(),
            Value::Null | Value::Number(_) => self.value.to_string(),
        }
    }

    fn wrong_type(&self, expected: &'static str) -> SettingsError {
        let found = if self.value.is_string() { self.value.to_string() } else { self.describe() };
        SettingsError::WrongType { path: self.path.clone(), found, expected }
    }
}
