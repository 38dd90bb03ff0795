//! The settings and their defaults.

use serde::{Deserialize, Serialize};

use super::farm_type::FarmType;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default, deny_unknown_fields)]
pub struct Settings {
    pub game: GameSettings,
    pub server: ServerSettings,
}

/// Applied once, when a farm is made.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default, deny_unknown_fields)]
pub struct GameSettings {
    /// A null is kept, since the API leaves such a field out.
    pub farm_name: Option<String>,
    pub farm_type: FarmType,
    pub profit_margin: f32,
    pub starting_cabins: i32,
    /// As typed; [`GameSettings::monsters_at_night`] gives its meaning.
    pub spawn_monsters_at_night: Option<String>,
    pub remix_bundles: bool,
    pub remix_mines: bool,
    pub community_center_year1: bool,
    pub cabin_layout_nearby: bool,
    pub use_legacy_random: bool,
    pub random_seed: Option<u64>,
    pub pet_breed: i32,
    pub pet_name: String,
    pub mushroom_cave: bool,
    pub buy_joja: bool,
}

/// Applied at every start and reload.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase", default, deny_unknown_fields)]
pub struct ServerSettings {
    pub max_players: i32,
    pub cabin_strategy: CabinStrategy,
    pub separate_wallets: bool,
    pub existing_cabin_behavior: ExistingCabinBehavior,
    pub verbose_logging: bool,
    pub allow_ip_connections: bool,
    pub enforce_farmhand_ownership: bool,
    pub lobby_mode: LobbyMode,
    pub active_lobby_layout: String,
    pub admin_steam_ids: Vec<String>,
    /// As typed; [`ServerSettings::broadcast_period`] gives the value in use.
    pub network_broadcast_period: i32,
}

impl Default for GameSettings {
    fn default() -> Self {
        Self {
            farm_name: Some("Junimo".into()),
            farm_type: FarmType::default(),
            profit_margin: 1.0,
            starting_cabins: 1,
            spawn_monsters_at_night: Some("auto".into()),
            remix_bundles: false,
            remix_mines: false,
            community_center_year1: false,
            cabin_layout_nearby: false,
            use_legacy_random: false,
            random_seed: None,
            pet_breed: 1,
            pet_name: "Apples".into(),
            mushroom_cave: true,
            buy_joja: false,
        }
    }
}

impl Default for ServerSettings {
    fn default() -> Self {
        Self {
            max_players: 10,
            cabin_strategy: CabinStrategy::default(),
            separate_wallets: false,
            existing_cabin_behavior: ExistingCabinBehavior::default(),
            verbose_logging: false,
            allow_ip_connections: false,
            enforce_farmhand_ownership: true,
            lobby_mode: LobbyMode::default(),
            active_lobby_layout: "default".into(),
            admin_steam_ids: Vec::new(),
            network_broadcast_period: 1,
        }
    }
}

impl Settings {
    /// The file as the mod writes it: indented, in PascalCase, with no final newline.
    pub fn to_file_text(&self) -> String {
        serde_json::to_string_pretty(self).expect("settings hold only strings, numbers and lists")
    }
}

impl GameSettings {
    pub fn farm_name(&self) -> &str {
        self.farm_name.as_deref().unwrap_or_default()
    }

    /// `None` leaves the choice to the farm type, as `auto` and any unknown word do.
    pub fn monsters_at_night(&self) -> Option<bool> {
        bool_word(self.spawn_monsters_at_night.as_deref()?)
    }
}

impl ServerSettings {
    pub fn broadcast_period(&self) -> i32 {
        self.network_broadcast_period.clamp(1, 60)
    }

    /// The warning that the mod logs when it has to clamp the period.
    pub fn broadcast_period_warning(&self) -> Option<String> {
        let (typed, used) = (self.network_broadcast_period, self.broadcast_period());
        (typed != used).then(|| {
            format!("NetworkBroadcastPeriod={typed} out of range [1,60]; clamped to {used}.")
        })
    }
}

/// A flag as .NET prints it.
pub(crate) const fn dotnet_bool(flag: bool) -> &'static str {
    if flag { "True" } else { "False" }
}

/// Declares a setting with a closed list of names, of which the first is the default.
macro_rules! choice {
    ($(#[$doc:meta])* $name:ident { $default:ident $(, $other:ident)+ }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        pub enum $name {
            #[default]
            $default,
            $($other),+
        }

        impl $name {
            pub const ALL: &[Self] = &[Self::$default, $(Self::$other),+];

            pub const fn name(self) -> &'static str {
                match self {
                    Self::$default => stringify!($default),
                    $(Self::$other => stringify!($other)),+
                }
            }

            /// Reads a name in any letter case, or its number, as .NET reads an enum.
            pub fn parse(text: &str) -> Option<Self> {
                let text = text.trim();
                match text.parse::<usize>() {
                    Ok(number) => Self::ALL.get(number).copied(),
                    Err(_) => Self::ALL.iter().copied().find(|c| c.name().eq_ignore_ascii_case(text)),
                }
            }
        }

        impl std::fmt::Display for $name {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.pad(self.name())
            }
        }
    };
}

choice! {
    /// Where cabins stand: hidden in a stack (the first two) or on the farm.
    CabinStrategy { CabinStack, FarmhouseStack, None }
}

choice! {
    /// What a stacking strategy does with cabins that already stand on the farm.
    ExistingCabinBehavior { KeepExisting, MoveToStack }
}

choice! {
    /// Whether players who have not logged in wait together or alone.
    LobbyMode { Shared, Individual }
}

pub(super) fn bool_word(text: &str) -> Option<bool> {
    text.trim().to_ascii_lowercase().parse().ok()
}
