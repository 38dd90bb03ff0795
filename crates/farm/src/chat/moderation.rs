//! The commands with which admins manage other players.

use super::Call;
use crate::players::KICKED;
use crate::{Farm, FarmerId};

impl Farm {
    /// The name by which its transport knows an online player.
    pub(crate) fn user_name(&self, id: FarmerId) -> Option<String> {
        let identity = self.player(id)?.transport.identity();
        Some(identity.map_or_else(|| "127.0.0.1".into(), |identity| identity.id))
    }
}

pub(super) fn admin(call: &mut Call, args: &[&str]) {
    if let Some(id) = target(call, "admin", args) {
        call.farm.set_admin(id, true);
        call.reply(format!("Assigned Admin to: {}", call.farm.name_of(id)));
    }
}

pub(super) fn unadmin(call: &mut Call, args: &[&str]) {
    if let Some(id) = farmhand_target(call, "unadmin", args) {
        call.farm.set_admin(id, false);
        call.reply(format!("Took away admin from: {}", call.farm.name_of(id)));
    }
}

pub(super) fn kick(call: &mut Call, args: &[&str]) {
    if let Some(id) = farmhand_target(call, "kick", args) {
        call.reply(format!("Kicked: {}", call.farm.name_of(id)));
        call.farm.kick(id, KICKED);
    }
}

pub(super) fn ban(call: &mut Call, args: &[&str]) {
    if let Some(id) = farmhand_target(call, "ban", args) {
        call.reply(format!("Banned: {}", call.farm.name_of(id)));
        call.farm.ban(id);
    }
}

pub(super) fn unban(call: &mut Call, args: &[&str]) {
    let Some(name) = only_argument(call, "unban", args) else { return };
    let Some(world) = &mut call.farm.world else { return };
    let lifted = world.bans.extract_if(.., |id, user| id == name || user == name).next();
    call.reply(match lifted {
        Some((id, user)) => format!("Unbanned: {id} | {user}"),
        None => format!("Player not found: {name}"),
    });
}

pub(super) fn list_admins(call: &mut Call, _: &[&str]) {
    let farm = &*call.farm;
    let admins = farm.world.iter().flat_map(|world| &world.admins);
    let line = |&id| format!("{} | {}", farm.name_of(id), farm.user_name(id).unwrap_or_default());
    call.replies.push("Admins:".into());
    call.replies.extend(admins.map(line));
}

pub(super) fn list_bans(call: &mut Call, _: &[&str]) {
    let Some(world) = &call.farm.world else { return };
    let heading = if world.bans.is_empty() { "There are 0 banned users." } else { "Banned users:" };
    call.replies.push(heading.into());
    call.replies.extend(world.bans.iter().map(|(id, user)| format!("{id} | {user} ")));
}

fn only_argument<'a>(call: &mut Call, command: &str, args: &[&'a str]) -> Option<&'a str> {
    let [argument] = args else {
        call.reply(format!("Invalid use of command. Correct format is !{command} name"));
        return None;
    };
    Some(argument)
}

/// The farmer, online or not, with exactly this name or user name.
fn target(call: &mut Call, command: &str, args: &[&str]) -> Option<FarmerId> {
    let name = only_argument(call, command, args)?;
    let farm = &*call.farm;
    let found = farm.world.as_ref()?.farmers().find(|farmer| {
        farmer.name == name || farm.user_name(farmer.id).is_some_and(|user| user == name)
    });
    let id = found.map(|farmer| farmer.id);
    if id.is_none() {
        call.reply(format!("Player not found: {name}"));
    }
    id
}

fn farmhand_target(call: &mut Call, command: &str, args: &[&str]) -> Option<FarmerId> {
    let id = target(call, command, args)?;
    if call.farm.world.as_ref()?.host.id == id {
        call.reply(format!("You can't {command} the server host."));
        return None;
    }
    Some(id)
}
