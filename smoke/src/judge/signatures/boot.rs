//! What a server prints on its way up.

use super::{Restart, Signature};

/// The text that marks a stage, and the stage's name.
pub const BOOT_STAGES: [(&str, &str); 10] = [
    ("Initializing SMAPI...", "running its start script"),
    ("Synchronizing system time", "setting the clock"),
    ("aiting for game files", WAITING_FOR_FILES),
    ("Game files detected!", "preparing SMAPI"),
    ("Game already initialized", "preparing SMAPI"),
    ("Installing SMAPI", INSTALLING_SMAPI),
    ("Starting SMAPI...", "starting the game"),
    ("Loading mods...", "loading the mods"),
    ("Loading services...", "loading the mod"),
    ("API server listening", "loading the save"),
];
pub const WAITING_FOR_FILES: &str = "waiting for the game's files";
pub const INSTALLING_SMAPI: &str = "installing SMAPI from github.com";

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
    Signature {
        text: "cannot stat '/data/game/Mods/",
        cause: "the start script dies on an empty Mods folder in the game's volume",
        fix: "Remove the empty folder /data/game/Mods from the volume, or update the image.",
        restart: Restart::DoesNotHelp,
    },
    Signature {
        text: "/etc/cont-env.d/",
        cause: "the container's init fails before the game starts: this copy of the image is broken",
        fix: "Remove the image, then run: docker compose pull && docker compose up -d",
        restart: Restart::DoesNotHelp,
    },
    Signature {
        text: "Loaded 0 mods",
        cause: "the game runs without the server's mod, so nothing listens behind the port",
        fix: "Mount your mods in a folder below /data/Mods, not over it. Then run: docker compose up -d",
        restart: Restart::DoesNotHelp,
    },
    Signature {
        text: "exec format error",
        cause: "the image is built for another processor than this host's",
        fix: "Move the server to an x86-64 host.",
        restart: Restart::DoesNotHelp,
    },
];
