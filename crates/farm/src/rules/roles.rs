//! Admins and bans.

use observations::cite;
use serde_json::json;

use super::leaving;
use super::leaving::KICKED;
use crate::command::Who;
use crate::link::Transport;
use crate::outcome::{Answer, Level, Refusal, mask};
use crate::state::Farm;
use crate::world::FarmerId;

/// The game bans a LAN player's address. Fake clients share one, so here it bans the farmhand.
pub(crate) fn user_id(farmhand: FarmerId, transport: &Transport) -> String {
    transport.identity().map_or_else(|| format!("lan:{farmhand}"), |identity| identity.id)
}

pub(crate) fn grant_admin(farm: &mut Farm, who: Who) -> Result<Answer, Refusal> {
    let cites = cite!("farmhands.grant-admin");
    farm.cite(cites);
    let Some(farmer) = farm.loaded()?.farmers().find(|farmer| who.matches(farmer)) else {
        return Err(Refusal::PlayerNotFound(who));
    };
    let (id, name) = (farmer.id, farmer.name.clone());
    set_admin(farm, id, true);
    let text = format!("Admin role granted to '{}' (ID: {id}) via API", mask(&name));
    farm.log(Level::Info, cites, text);
    Ok(Answer::Farmer { id, name })
}

pub(crate) fn set_admin(farm: &mut Farm, id: FarmerId, admin: bool) {
    let Some(world) = &mut farm.world else { return };
    let data = json!({ "playerId": id, "role": "Admin" });
    if admin && world.admins.insert(id) {
        farm.diagnostic("role_assigned", data);
    } else if !admin && id != world.host.id && world.admins.remove(&id) {
        farm.diagnostic("role_unassigned", data);
    }
}

pub(crate) fn promote_listed_admin(farm: &mut Farm, id: FarmerId, transport: &Transport) {
    let Some(identity) = transport.identity() else { return };
    if farm.settings.current().server.admin_steam_ids.contains(&identity.id) && !farm.is_admin(id) {
        set_admin(farm, id, true);
        let steam_id = identity.id;
        let text = format!("[Roles] Auto-promoted player {id} (Steam ID: {steam_id}) to admin");
        farm.log(Level::Info, cite!("farmhands.listed-admins"), text);
    }
}

/// Bans and kicks a player, and gives the banned user id. One who is offline has none.
pub(crate) fn ban(farm: &mut Farm, id: FarmerId) -> Option<String> {
    farm.cite(cite!("farmhands.ban"));
    let (user, name) = (user_id(id, &farm.player(id)?.transport), farm.name_of(id));
    farm.world.as_mut()?.bans.insert(user.clone(), name);
    leaving::kick(farm, id, KICKED);
    Some(user)
}

pub(crate) fn is_banned(farm: &Farm, user: &str) -> bool {
    farm.world.as_ref().is_some_and(|world| world.bans.contains_key(user))
}

pub(crate) fn check_not_banned(farm: &mut Farm, user: &str) -> Result<(), Refusal> {
    if !is_banned(farm, user) {
        return Ok(());
    }
    farm.log(Level::Info, cite!("farmhands.ban"), format!("{user} is banned"));
    Err(Refusal::other("This player is banned"))
}

/// The name by which its transport knows an online player.
pub(crate) fn user_name(farm: &Farm, id: FarmerId) -> Option<String> {
    let identity = farm.player(id)?.transport.identity();
    Some(identity.map_or_else(|| "127.0.0.1".into(), |identity| identity.id))
}
