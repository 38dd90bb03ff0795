//! Log lines that mean something: the stages of a boot, known faults, and known noise.

use super::{Restart, Verdict};
use crate::gather::LogLine;

pub const DOWNLOAD: &str = "docker compose run --rm -it steam-auth download";
pub const SETUP: &str = "docker compose run --rm -it steam-auth setup";
pub const NO_SPACE: &str = "No space left on device";

/// The text that marks a stage, and the stage's name.
pub const BOOT_STAGES: [(&str, &str); 9] = [
    ("Initializing SMAPI...", "running its start script"),
    ("Synchronizing system time", "setting the clock"),
    ("aiting for game files", WAITING_FOR_FILES),
    ("Game files detected!", "preparing SMAPI"),
    ("Game already initialized", "preparing SMAPI"),
    ("Installing SMAPI", "installing SMAPI from github.com"),
    ("Starting SMAPI...", "starting the game"),
    ("Loading services...", "loading the mod"),
    ("API server listening", "loading the save"),
];
pub const WAITING_FOR_FILES: &str = "waiting for the game's files";

/// Errors that a working server prints.
const NOISE: [&str; 2] = ["XACT", "Server is not running."];

pub struct Signature {
    pub text: &'static str,
    pub cause: &'static str,
    pub fix: &'static str,
    pub restart: Restart,
}

/// Why a server stops, or never gets as far as its API.
pub const FATAL: &[Signature] = &[
    Signature {
        text: "Refusing to start with insecure configuration",
        cause: "the server refuses to start without VNC_PASSWORD and API_KEY",
        fix: "Set both in .env, then run: docker compose up -d",
        restart: Restart::DoesNotHelp,
    },
    Signature {
        text: "Steam credentials are required for first-time setup",
        cause: "the image is older than the compose file; this is not a password problem",
        fix: "Set IMAGE_VERSION=preview in .env, then run: docker compose pull && docker compose up -d",
        restart: Restart::DoesNotHelp,
    },
    Signature {
        text: "Broken code in JunimoServer.dll",
        cause: "the server's mod does not fit this version of the game",
        fix: "Update the image: docker compose pull && docker compose up -d",
        restart: Restart::DoesNotHelp,
    },
    Signature {
        text: "Press any key to delete the crash data",
        cause: "after a crash, SMAPI waits for a key press that cannot come",
        fix: "Run: docker compose exec server rm /data/game/smapi-internal/StardewModdingAPI.crash.marker && docker compose restart server",
        restart: Restart::DoesNotHelp,
    },
    Signature {
        text: "Network unreachable for 2+ minutes",
        cause: "the server gave up because the host had no network",
        fix: "Restore the host's connection, then run: docker compose up -d",
        restart: Restart::Helps,
    },
];

/// Damage to the game's own files.
pub const DAMAGED_FILES: &[Signature] = &[
    Signature {
        text: "does not appear to be a valid XNB file",
        cause: "a file of the game is damaged",
        fix: "Run: docker compose run --rm -it -e FORCE_REDOWNLOAD=1 steam-auth download",
        restart: Restart::DoesNotHelp,
    },
    Signature {
        text: "Steam SDK not found",
        cause: "the Steamworks SDK was never downloaded, so Steam players cannot join",
        fix: "Run: docker compose run --rm -it steam-auth download",
        restart: Restart::DoesNotHelp,
    },
];

/// The failure for the latest line that has one of `signatures`.
pub fn find<'a>(
    signatures: &[Signature],
    lines: impl DoubleEndedIterator<Item = &'a LogLine>,
) -> Option<Verdict> {
    lines.rev().find_map(|line| {
        let known = signatures.iter().find(|known| line.text.contains(known.text))?;
        Some(Verdict::fail(known.cause, known.fix, known.restart).evidence([&line.text]))
    })
}

pub fn is_noise(line: &LogLine) -> bool {
    NOISE.iter().any(|text| line.text.contains(text))
}

/// Whether a line may go into the recording. Others can hold chat, and names that nobody knows.
pub fn is_recorded(line: &LogLine) -> bool {
    let faults = FATAL.iter().chain(DAMAGED_FILES).map(|known| known.text);
    let mut texts = BOOT_STAGES.iter().map(|(text, _)| *text).chain(faults);
    line.is_error() || texts.any(|text| line.text.contains(text))
}
