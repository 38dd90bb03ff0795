//! The commands with which admins manage other players.

use super::invocation::Invocation;
use crate::rules::leaving::KICKED;
use crate::rules::{leaving, roles};
use crate::world::FarmerId;

pub(super) fn admin(call: &mut Invocation, args: &[&str]) {
    if let Some(id) = target(call, "admin", args) {
        roles::set_admin(call.farm, id, true);
        call.reply(format!("Assigned Admin to: {}", call.farm.name_of(id)));
    }
}

pub(super) fn unadmin(call: &mut Invocation, args: &[&str]) {
    if let Some(id) = farmhand_target(call, "unadmin", args) {
        roles::set_admin(call.farm, id, false);
        call.reply(format!("Took away admin from: {}", call.farm.name_of(id)));
    }
}

pub(super) fn kick(call: &mut Invocation, args: &[&str]) {
    if let Some(id) = farmhand_target(call, "kick", args) {
        call.reply(format!("Kicked: {}", call.farm.name_of(id)));
        leaving::kick(call.farm, id, KICKED);
    }
}

pub(super) fn ban(call: &mut Invocation, args: &[&str]) {
    if let Some(id) = farmhand_target(call, "ban", args) {
        call.reply(format!("Banned: {}", call.farm.name_of(id)));
        roles::ban(call.farm, id);
    }
}

pub(super) fn unban(call: &mut Invocation, args: &[&str]) {
    let Some(name) = only_argument(call, "unban", args) else { return };
    let Some(world) = &mut call.farm.world else { return };
    let lifted = world.bans.extract_if(.., |id, user| id == name || user == name).next();
    call.reply(match lifted {
        Some((id, user)) => format!("Unbanned: {id} | {user}"),
        None => format!("Player not found: {name}"),
    });
}

pub(super) fn list_admins(call: &mut Invocation, _: &[&str]) {
    let farm = &*call.farm;
    let admins = farm.world.iter().flat_map(|world| &world.admins);
    let line =
        |&id| format!("{} | {}", farm.name_of(id), roles::user_name(farm, id).unwrap_or_default());
    let lines: Vec<String> = admins.map(line).collect();
    call.reply("Admins:");
    for line in lines {
        call.reply(line);
    }
}

pub(super) fn list_bans(call: &mut Invocation, _: &[&str]) {
    let Some(world) = &call.farm.world else { return };
    let heading = if world.bans.is_empty() { "There are 0 banned users." } else { "Banned users:" };
    let lines: Vec<_> = world.bans.iter().map(|(id, user)| format!("{id} | {user} ")).collect();
    call.reply(heading);
    for line in lines {
        call.reply(line);
    }
}

fn only_argument<'a>(call: &mut Invocation, command: &str, args: &[&'a str]) -> Option<&'a str> {
    let [argument] = args else {
        call.reply(format!("Invalid use of command. Correct format is !{command} name"));
        return None;
    };
    Some(argument)
}

/// The farmer, online or not, with exactly this name or user name.
fn target(call: &mut Invocation, command: &str, args: &[&str]) -> Option<FarmerId> {
    let name = only_argument(call, command, args)?;
    let farm = &*call.farm;
    let found = farm.world.as_ref()?.farmers().find(|farmer| {
        farmer.name == name || roles::user_name(farm, farmer.id).is_some_and(|user| user == name)
    });
    let id = found.map(|farmer| farmer.id);
    if id.is_none() {
        call.reply(format!("Player not found: {name}"));
    }
    id
}

fn farmhand_target(call: &mut Invocation, command: &str, args: &[&str]) -> Option<FarmerId> {
    let id = target(call, command, args)?;
    if call.farm.world.as_ref()?.host.id == id {
        call.reply(format!("You can't {command} the server host."));
        return None;
    }
    Some(id)
}
