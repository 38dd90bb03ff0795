//! What a server prints when it is up and something in it is broken.

use super::{Restart, Signature};

const DAMAGED: Signature = Signature {
    text: "does not appear to be a valid XNB file",
    cause: "a file of the game is damaged",
    fix: "Run: docker compose run --rm -it -e FORCE_REDOWNLOAD=1 steam-auth download",
    restart: Restart::DoesNotHelp,
};
const MISSING: Signature = Signature {
    text: "Could not find file '/data/game/Content/",
    cause: "a file of the game is missing",
    ..DAMAGED
};

/// Damage to the game's own files.
pub const DAMAGED_FILES: &[Signature] = &[
    DAMAGED,
    DAMAGED.or("Decompression of content file failed"),
    DAMAGED.or("Invalid XNB version"),
    DAMAGED.or("BadImageFormatException"),
    MISSING,
    MISSING.or("Could not find a part of the path '/data/game/Content/"),
];

/// Followed by an asset's name, which for a font ends in its language.
pub const CONTENT_FOLDER: &str = "/data/game/Content/";

const NO_SDK: Signature = Signature {
    text: "Steam SDK not found",
    cause: "the Steamworks SDK was never downloaded, so Steam players cannot join",
    fix: "Run: docker compose run --rm -it steam-auth download, then restart the server.",
    restart: Restart::DoesNotHelp,
};

/// The first line is soon pushed out of the log by the last.
pub const MISSING_SDK: &[Signature] = &[
    NO_SDK,
    NO_SDK.or("GameServer.Init() failed"),
    NO_SDK.or("Callback dispatcher is not initialized"),
];

pub const MOD_NOT_LOADED: [&str; 5] = [
    "Skipped mods",
    "Broken code in",
    "Mod crashed on entry",
    "Can't apply patch",
    "no longer compatible",
];

const NEW_DAY: Signature = Signature {
    text: "Error on new day",
    cause: "the change of day crashed, as it does when a player drops during the night",
    fix: "Copy the saves first: docker compose cp server:/config/xdg/config/StardewValley ./saves-copy. Then run: docker compose restart server",
    restart: Restart::HelpsButLosesTheDay,
};

/// Errors that stop the world, however seldom they come.
pub const IN_THE_WORLD: &[Signature] = &[
    NEW_DAY,
    NEW_DAY.or("_newDayTask failed"),
    Signature {
        text: "performTenMinuteClockUpdate",
        cause: "the clock's ten-minute update throws, so time stands still for every player",
        fix: "Look for a villager's sprite that did not load: remove the content pack that the log names, or update the image for its image decoder.",
        restart: Restart::DoesNotHelp,
    },
];
