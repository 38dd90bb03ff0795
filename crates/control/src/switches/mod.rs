//! The switches that more than one fake has. Each of these fakes has a seam of its own for them.

use runtime::switch::Group;

/// Steam, as the fakes meet it.
pub const STEAM: Group = Group("steam");
/// What needs the game to run with its mod.
pub const MOD: Group = Group("mod");

runtime::switches! {
    freeze::Freeze,
    steam::Steam,
    steam_lobby::SteamLobby,
}
