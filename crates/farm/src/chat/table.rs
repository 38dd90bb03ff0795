//! Every chat command, in the order in which `!help` lists them.

use observations::{Cites, cite};

use super::invocation::Invocation;
use super::{layout_commands, login, moderation, wallets};
use crate::rules::{cabin_placement, festivals, info, messages};
use crate::state::Farm;
use crate::world::FarmerId;

pub(super) struct ChatCommand {
    name: &'static str,
    description: &'static str,
    pub admins_only: bool,
    pub cites: Cites,
    pub run: fn(&mut Invocation, &[&str]),
}

const COMMANDS: &[ChatCommand] = &[
    ChatCommand {
        name: "help",
        description: "Displays available commands.",
        admins_only: false,
        cites: cite!("chat.help"),
        run: help,
    },
    ChatCommand {
        name: "event",
        description: "Starts the current festival's event.",
        admins_only: true,
        cites: cite!("festival.countdown"),
        run: |call, _| festivals::event_command(call.farm),
    },
    ChatCommand {
        name: "cabin",
        description: "Moves or resets your cabin (!cabin reset).",
        admins_only: false,
        cites: cite!("chat.dispatch"),
        run: cabin,
    },
    ChatCommand {
        name: "admin",
        description: "Grant <player> admin status.",
        admins_only: true,
        cites: cite!("chat.roles"),
        run: moderation::admin,
    },
    ChatCommand {
        name: "unadmin",
        description: "Remove <player>'s admin status.",
        admins_only: true,
        cites: cite!("chat.roles"),
        run: moderation::unadmin,
    },
    ChatCommand {
        name: "ban",
        description: "Ban <player> from the server.",
        admins_only: true,
        cites: cite!("chat.bans"),
        run: moderation::ban,
    },
    ChatCommand {
        name: "kick",
        description: "Kick <player> from the server.",
        admins_only: true,
        cites: cite!("chat.kick"),
        run: moderation::kick,
    },
    ChatCommand {
        name: "listadmins",
        description: "Lists server admins.",
        admins_only: true,
        cites: cite!("chat.roles", "chat.user-names"),
        run: moderation::list_admins,
    },
    ChatCommand {
        name: "listbans",
        description: "Lists banned players.",
        admins_only: true,
        cites: cite!("chat.bans"),
        run: moderation::list_bans,
    },
    ChatCommand {
        name: "unban",
        description: "Unban <player> (see !listbans).",
        admins_only: true,
        cites: cite!("chat.bans"),
        run: moderation::unban,
    },
    ChatCommand {
        name: "changewallet",
        description: "Set shared or separate wallets.",
        admins_only: true,
        cites: cite!("chat.change-wallet", "chat.wallet-notices"),
        run: wallets::change,
    },
    ChatCommand {
        name: "joja",
        description: "Permanently enable the Joja route.",
        admins_only: true,
        cites: cite!("chat.joja"),
        run: joja,
    },
    ChatCommand {
        name: "invitecode",
        description: "Shows the server invite code.",
        admins_only: false,
        cites: cite!("console.invite-code"),
        run: |call, _| call.reply(info::invite_code(call.farm).unwrap_or_else(String::from)),
    },
    ChatCommand {
        name: "info",
        description: "Displays server information.",
        admins_only: false,
        cites: cite!("console.info"),
        run: server_info,
    },
    ChatCommand {
        name: "login",
        description: "Log in with the server password.",
        admins_only: false,
        cites: cite!("login.command", "login.attempts"),
        run: login::login,
    },
    ChatCommand {
        name: "authstatus",
        description: "Shows player auth status.",
        admins_only: true,
        cites: cite!("login.auth-status", "chat.user-names"),
        run: login::auth_status,
    },
    ChatCommand {
        name: "lobby",
        description: "Manage lobby layouts (see !lobby help).",
        admins_only: true,
        cites: cite!("lobby.layouts"),
        run: layout_commands::command,
    },
];

impl ChatCommand {
    pub fn is_open_to(&self, farm: &Farm, player: FarmerId) -> bool {
        !self.admins_only || farm.is_admin(player)
    }
}

pub(super) fn find(name: &str) -> Option<&'static ChatCommand> {
    COMMANDS.iter().find(|command| command.name.eq_ignore_ascii_case(name))
}

fn help(call: &mut Invocation, names: &[&str]) {
    for command in COMMANDS {
        let is_asked_for =
            names.is_empty() || names.iter().any(|name| name.eq_ignore_ascii_case(command.name));
        if is_asked_for && command.is_open_to(call.farm, call.caller) {
            call.reply(format!("!{}: {}", command.name, command.description));
        }
    }
}

fn cabin(call: &mut Invocation, args: &[&str]) {
    let reset = args.first().is_some_and(|word| word.eq_ignore_ascii_case("reset"));
    if let Some(reply) = cabin_placement::command(call.farm, call.caller, reset) {
        call.reply(reply);
    }
}

fn joja(call: &mut Invocation, args: &[&str]) {
    if args == ["IRREVERSIBLY_ENABLE_JOJA_RUN"] {
        call.farm.host.enable_joja_run();
        messages::announce(call.farm, "Joja run permanently enabled!");
    } else {
        call.reply(
            r#"Invalid use of command. You must type "!joja IRREVERSIBLY_ENABLE_JOJA_RUN" exactly."#,
        );
    }
}

fn server_info(call: &mut Invocation, _: &[&str]) {
    call.reply(info::HEADING);
    // The game link has no latency to speak of.
    for fact in info::facts(call.farm, Some(0)).unwrap_or_default() {
        call.reply(fact);
    }
}
