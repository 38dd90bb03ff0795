//! Where a server keeps its files. Nothing else knows a path that differs between images.
//!
//! An image's entry point may move or link any folder, and the mounts of the image that it was built
//! on remain, unused. So its settings only say where to look, and the files say which place it is.

use futures_util::future::join_all;
use jiff::Timestamp;
use junimo_save_file::Slot;

use super::saves::{DOWNLOAD_MARKER, SAVE_POINTER, stat};
use super::{Container, Mount};
use crate::reach::Budget;
use crate::reach::{Engine, FailureKind};

/// The usual paths, which are those of upstream's image.
pub const SAVES_FOLDER: &str = "/config/xdg/config/StardewValley";
pub const SETTINGS: &str = "/data/settings/server-settings.json";
const GAME_FOLDER: &str = "/data/game";
/// What upstream's `docker/modern` mounts.
const MODERN_SAVES_FOLDER: &str = "/data/Saves";
/// Pterodactyl and Pelican keep only this folder.
const EGG_HOME: &str = "/home/container";
/// Where the saves' folder may lie below a mount.
const BELOW_A_MOUNT: [&str; 6] = [
    SAVES_FOLDER,
    "/.config/StardewValley",
    "/xdg/config/StardewValley",
    "/config/StardewValley",
    "/StardewValley",
    "",
];
const MAX_PLACES: usize = 24;

#[derive(Clone, Debug, PartialEq)]
pub struct Layout {
    /// Holds `Saves` and `.smapi`.
    pub saves_folder: String,
    pub game_folder: String,
    pub settings: String,
    /// The image is unusual and no save was found, so a file's absence proves nothing.
    pub is_guessed: bool,
}

/// What shows that a folder holds the saves, the weightiest first.
#[derive(PartialEq, Eq, PartialOrd, Ord, Default)]
struct Signs {
    /// SMAPI writes its log beside the saves that it uses.
    logged: Option<Timestamp>,
    has_pointer: bool,
    has_saves: bool,
}

impl Default for Layout {
    fn default() -> Self {
        Self {
            saves_folder: SAVES_FOLDER.into(),
            game_folder: GAME_FOLDER.into(),
            settings: SETTINGS.into(),
            is_guessed: false,
        }
    }
}

impl Layout {
    pub(super) fn save_folder(&self, name: &str) -> String {
        format!("{}/Saves/{name}", self.saves_folder)
    }

    pub(super) fn save_file(&self, name: &str, slot: Slot) -> String {
        format!("{}/{}", self.save_folder(name), slot.file_name(name))
    }

    /// What the container's settings suggest. [`Layout::find`] also looks.
    pub fn of(server: &Container) -> Self {
        let mut expected = expected_places(server);
        let on_mount = expected.iter().position(|place| is_on_chosen_mount(server, place));
        Self {
            saves_folder: expected.swap_remove(on_mount.unwrap_or_default()),
            settings: server.variable("SETTINGS_PATH").unwrap_or(SETTINGS).into(),
            ..Self::default()
        }
    }

    pub async fn find(engine: &Engine, server: &Container, budget: &Budget) -> Self {
        let suggested = Self::of(server);
        let look = async |path: String| budget.step(stat(engine, server, path)).await;
        let first_with = async |places: Vec<String>, file: &str| {
            let looks = join_all(places.iter().map(|place| look(format!("{place}{file}")))).await;
            let is_missing = |it: &Result<_, crate::reach::Failure>| {
                it.as_ref().is_err_and(|failure| failure.kind == FailureKind::NotFound)
            };
            places.into_iter().zip(looks).find(|(_, it)| !is_missing(it)).map(|(place, _)| place)
        };
        let signs = async |place: &str| {
            let (log, pointer, saves) = tokio::join!(
                look(format!("{place}/ErrorLogs/SMAPI-latest.txt")),
                look(SAVE_POINTER.replace(SAVES_FOLDER, place)),
                look(format!("{place}/Saves"))
            );
            let logged = log.ok().and_then(|log| log.written);
            Signs { logged, has_pointer: pointer.is_ok(), has_saves: saves.is_ok() }
        };
        let is_plain = is_plain(server);
        let saves = async {
            let places = if is_plain { Vec::new() } else { possible_places(server) };
            let seen = join_all(places.iter().map(|place| signs(place))).await;
            // A link shows one folder in two places, of which the mount's is the true one.
            let seen = seen.into_iter().zip(places).filter(|(it, _)| *it != Signs::default());
            let ranked = seen.map(|(it, place)| ((it, is_on_chosen_mount(server, &place)), place));
            ranked.rev().max_by(|a, b| a.0.cmp(&b.0)).map(|(_, place)| place)
        };
        let game = async {
            let marker = DOWNLOAD_MARKER.trim_start_matches(GAME_FOLDER);
            first_with(if is_plain { Vec::new() } else { game_places(server) }, marker).await
        };
        let (saves, game, settings) =
            tokio::join!(saves, game, first_with(settings_places(server), ""));
        let is_elsewhere = suggested.saves_folder != SAVES_FOLDER || game.is_none();
        Self {
            is_guessed: !is_plain && saves.is_none() && is_elsewhere,
            saves_folder: saves.unwrap_or(suggested.saves_folder),
            game_folder: game.unwrap_or(suggested.game_folder),
            settings: settings.unwrap_or(suggested.settings),
        }
    }

    /// Where this server has what upstream's image has at `usual`.
    pub fn path(&self, usual: &str) -> String {
        let moves = [
            (SAVES_FOLDER, &self.saves_folder),
            (GAME_FOLDER, &self.game_folder),
            (SETTINGS, &self.settings),
        ];
        let moved =
            |(from, to): (&str, &String)| Some(format!("{to}{}", usual.strip_prefix(from)?));
        moves.into_iter().find_map(moved).unwrap_or_else(|| usual.to_owned())
    }
}

/// As upstream's compose file has it. Nothing is searched then, so that a mounted backup is not
/// taken for a farm that is lost.
fn is_plain(server: &Container) -> bool {
    expected_places(server)[0] == SAVES_FOLDER && is_on_chosen_mount(server, SAVES_FOLDER)
}

/// Never empty.
fn expected_places(server: &Container) -> Vec<String> {
    let has_mount = |path| server.mounts.iter().any(|mount| mount.destination == path);
    let home = server.variable("HOME").unwrap_or("/root").trim_end_matches('/');
    let in_home = format!("{home}/.config/StardewValley");
    if let Some(folder) = server.variable("XDG_CONFIG_HOME") {
        vec![format!("{}/StardewValley", folder.trim_end_matches('/'))]
    } else if has_mount(EGG_HOME) {
        vec![format!("{EGG_HOME}{SAVES_FOLDER}"), in_home, SAVES_FOLDER.into()]
    } else if has_mount(MODERN_SAVES_FOLDER) && !has_mount(SAVES_FOLDER) {
        vec![MODERN_SAVES_FOLDER.into(), in_home]
    } else {
        vec![SAVES_FOLDER.into(), in_home]
    }
}

fn possible_places(server: &Container) -> Vec<String> {
    let mut places = expected_places(server);
    let is_for_other_files = |path: &str| {
        let path = path.to_lowercase();
        ["/data/game", "/data/mods", "/data/settings", "/run/", "/etc/", "/dev/"]
            .iter()
            .any(|start| path.starts_with(start))
            || path.contains("backup")
    };
    let mounts = server.mounts.iter().filter(|it| it.is_chosen());
    for mount in mounts.filter(|it| !is_for_other_files(&it.destination)) {
        for place in BELOW_A_MOUNT.map(|below| format!("{}{below}", mount.destination)) {
            if !places.contains(&place) && places.len() < MAX_PLACES {
                places.push(place);
            }
        }
    }
    places
}

fn game_places(server: &Container) -> Vec<String> {
    let named = server.variable("GAME_DIR").map(str::to_owned);
    let in_egg = [format!("{EGG_HOME}{GAME_FOLDER}"), format!("{EGG_HOME}/game")];
    named.into_iter().chain([GAME_FOLDER.into()]).chain(in_egg).collect()
}

/// Without `SETTINGS_PATH` the mod uses its own folder, but an entry point may have set it.
fn settings_places(server: &Container) -> Vec<String> {
    if server.variable("SETTINGS_PATH").is_some() {
        return Vec::new();
    }
    let mods = server.variable("SMAPI_MODS_PATH").unwrap_or("/data/Mods");
    let beside_the_mod = format!("{mods}/JunimoServer/server-settings.json");
    vec![beside_the_mod, SETTINGS.into(), format!("{EGG_HOME}{SETTINGS}")]
}

fn is_on_chosen_mount(server: &Container, path: &str) -> bool {
    server.mount_over(path).is_some_and(Mount::is_chosen)
}
