//! Admins and bans.

use observations::cite;
use serde_json::json;

use crate::link::Transport;
use crate::{Answer, Farm, FarmerId, Level, Refusal, Who, mask};

/// The game bans a LAN player's address. Fake clients share one, so here it bans the farmhand.
pub(super) fn user_id(farmhand: FarmerId, transport: &Transport) -> String {
    transport.identity().map_or_else(|| format!("lan:{farmhand}"), |identity| identity.id)
}

impl Farm {
    pub(crate) fn grant_admin(&mut self, who: Who) -> Result<Answer, Refusal> {
        let cites = cite!("farmhands.grant-admin");
        self.cite(cites);
        let Some(farmer) = self.loaded()?.farmers().find(|farmer| who.matches(farmer)) else {
            return Err(Refusal::PlayerNotFound(who));
        };
        let (id, name) = (farmer.id, farmer.name.clone());
        self.set_admin(id, true);
        let text = format!("Admin role granted to '{}' (ID: {id}) via API", mask(&name));
        self.log(Level::Info, cites, text);
        Ok(Answer::Farmer { id, name })
    }

    pub(crate) fn set_admin(&mut self, id: FarmerId, admin: bool) {
        let Some(world) = &mut self.world else { return };
        let data = json!({ "playerId": id, "role": "Admin" });
        if admin && world.admins.insert(id) {
            self.diagnostic("role_assigned", data);
        } else if !admin && id != world.host.id && world.admins.remove(&id) {
            self.diagnostic("role_unassigned", data);
        }
    }

    pub(super) fn promote_listed_admin(&mut self, id: FarmerId, transport: &Transport) {
        let Some(identity) = transport.identity() else { return };
        if self.settings.server.admin_steam_ids.contains(&identity.id) && !self.is_admin(id) {
            self.set_admin(id, true);
            let steam_id = identity.id;
            let text = format!("[Roles] Auto-promoted player {id} (Steam ID: {steam_id}) to admin");
            self.log(Level::Info, cite!("farmhands.listed-admins"), text);
        }
    }

    /// Bans and kicks a player, and gives the banned user id. One who is offline has none.
    pub(crate) fn ban(&mut self, id: FarmerId) -> Option<String> {
        self.cite(cite!("farmhands.ban"));
        let (user, name) = (user_id(id, &self.player(id)?.transport), self.name_of(id));
        self.world.as_mut()?.bans.insert(user.clone(), name);
        self.kick(id, super::KICKED);
        Some(user)
    }

    pub(super) fn is_banned(&self, user: &str) -> bool {
        self.world.as_ref().is_some_and(|world| world.bans.contains_key(user))
    }

    pub(super) fn check_not_banned(&mut self, user: &str) -> Result<(), Refusal> {
        if !self.is_banned(user) {
            return Ok(());
        }
        self.log(Level::Info, cite!("farmhands.ban"), format!("{user} is banned"));
        Err(Refusal::other("This player is banned"))
    }
}
