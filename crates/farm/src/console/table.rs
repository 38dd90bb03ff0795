//! Every console command, with what `help` and tab completion say of it.

use observations::cite;

use super::invocation::CITES;
use super::invocation::{Console, ConsoleCommand, ConsoleResult, Subcommand};
use super::{cabins, farmhand, host, invocation, saves, settings};
use crate::outcome::Level;
use crate::rules::host::RENDERING;

const fn sub(name: &'static str, flags: &'static str, description: &'static str) -> Subcommand {
    Subcommand { name, flags, description }
}

/// The one command here that is SMAPI's, not the mod's.
const HELP: ConsoleCommand = ConsoleCommand {
    name: "help",
    description: "Lists command documentation.",
    subcommands: &[],
    cites: CITES,
    run: help,
};

const COMMANDS: &[ConsoleCommand] = &[
    ConsoleCommand {
        name: "host-auto",
        description: "Toggles host auto mode on/off",
        subcommands: &[],
        cites: cite!("console.host-toggles"),
        run: host::toggle_automation,
    },
    ConsoleCommand {
        name: "host-visibility",
        description: "Toggles host visibility on/off",
        subcommands: &[],
        cites: cite!("console.host-toggles"),
        run: host::toggle_visibility,
    },
    ConsoleCommand {
        name: "rendering",
        description: "Set render rate: 'rendering <fps>' (0 to disable) or 'rendering status'",
        subcommands: &[sub("status", "", "Show the current render rate")],
        cites: RENDERING,
        run: host::rendering,
    },
    ConsoleCommand {
        name: "settings",
        description: "Server settings and game creation. Run 'settings' for subcommands.",
        subcommands: &[
            sub("show", "", "Show current configuration from server-settings.json"),
            sub("newgame", "--confirm", "Create a new game"),
            sub("validate", "", "Run configuration and state validation"),
            sub("verbose", "", "Show or set verbose logging [on|off]"),
        ],
        cites: cite!("console.settings"),
        run: settings::run,
    },
    ConsoleCommand {
        name: "cabins",
        description: "Cabin status and management. Run 'cabins' for list, 'cabins add' to create.",
        subcommands: &[sub("add", "", "Create a new cabin")],
        cites: cite!("console.cabins"),
        run: cabins::run,
    },
    ConsoleCommand {
        name: "saves",
        description: "Save management. Run 'saves' for list, 'saves info <name>', 'saves import \
                      <name> [--swap-host-to <id>] [--reload | --force-reload]', 'saves reload \
                      [--force]'.",
        subcommands: &[
            sub("info", "", "Show details for one save: saves info <name>"),
            sub(
                "import",
                "--swap-host-to --reload --force-reload",
                "Import a save: saves import <name> [--swap-host-to <id>] \
                 [--reload | --force-reload]",
            ),
            sub("reload", "--force", "Reload the active world in-process: saves reload [--force]"),
        ],
        cites: cite!("import.saves-command"),
        run: |console, args| saves::run(console.farm, args),
    },
    ConsoleCommand {
        name: "farmhand",
        description: "Farmhand ownership management. Run 'farmhand release <name|uid>' to make a \
                      slot claimable by the next player to select it, 'farmhand rebind <name|uid> \
                      <platformId>' to re-point ownership (platform id = the Steam64 or GOG Galaxy \
                      id shown in the server's connect log).",
        subcommands: &[
            sub("release", "", "Make a slot claimable: farmhand release <name|uid>"),
            sub("rebind", "", "Re-point ownership: farmhand rebind <name|uid> <platformId>"),
        ],
        cites: cite!("console.farmhand"),
        run: farmhand::run,
    },
    ConsoleCommand {
        name: "invitecode",
        description: "Shows the server invite code.",
        subcommands: &[],
        cites: cite!("console.invite-code"),
        run: host::invite_code,
    },
    ConsoleCommand {
        name: "info",
        description: "Displays server information.",
        subcommands: &[],
        cites: cite!("console.info"),
        run: host::info,
    },
];

pub(super) fn find(name: &str) -> Option<&'static ConsoleCommand> {
    COMMANDS.iter().chain([&HELP]).find(|command| command.name.eq_ignore_ascii_case(name))
}

/// The content of `/tmp/server-commands`, from which the console's shell completes commands.
pub fn catalogue() -> String {
    let mut text = String::new();
    for ConsoleCommand { name, subcommands, .. } in COMMANDS {
        text += &format!("{name}\tours\n");
        for subcommand in *subcommands {
            text += format!("{name} {}\t{}", subcommand.name, subcommand.flags).trim_end();
            text += "\n";
        }
    }
    text + "help\tsmapi\n"
}

fn help(console: &mut Console, args: &[&str]) -> ConsoleResult {
    let text = match args.first().map(|name| find(name)) {
        None => {
            let mut names: Vec<_> = COMMANDS.iter().map(|command| command.name).collect();
            names.sort_unstable();
            format!(
                "The following commands are registered. For more info about a command, type \
                 'help command_name'.\n\nSMAPI:\n  help\n\nJunimoServer:\n  {}",
                names.join("\n  ")
            )
        }
        Some(Some(ConsoleCommand { name, description, .. })) => {
            let origin = if *name == HELP.name { "" } else { "\n(Added by JunimoServer.)" };
            format!("{name}: {description}{origin}")
        }
        Some(None) => {
            let text = "There's no command with that name. Type 'help' by itself for more info.";
            return invocation::refuse_as_smapi(console.farm, text.into());
        }
    };
    invocation::log_as_smapi(console.farm, Level::Info, text);
    Ok(())
}
