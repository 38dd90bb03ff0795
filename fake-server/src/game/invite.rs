//! When the game has an invite code to show.

use super::{Game, Grants};
use crate::INVITE_CODE_FILE;
use farm::{Command, Invite, Level};
use runtime::{Cites, cite};

impl Game {
    /// Back to the title screen of a game that has not hosted yet.
    pub fn stop_hosting(&mut self) {
        self.tell(Command::Unload);
        self.hosting = false;
        self.publish_invite();
    }

    pub fn grants(&self) -> &Grants {
        &self.grants
    }

    /// The code of the lobby that Galaxy has made, even if it has failed since.
    pub fn hosted_code(&self) -> Option<&str> {
        self.grants.galaxy_code.as_deref().filter(|_| self.hosting)
    }

    pub fn change_grants(&mut self, change: impl FnOnce(&mut Grants)) {
        change(&mut self.grants);
        self.publish_invite();
    }

    pub(super) fn publish_invite(&mut self) {
        const CITES: Cites = cite!("server.invite-code");
        let live =
            self.hosted_code().filter(|_| self.grants.galaxy_fault.is_none()).map(str::to_owned);
        let code = self.grants.stale_code.clone().or(live);
        let steam_lobby_published = code.is_some() && self.grants.steam_lobby.is_some();
        let invite = Invite { code, steam_lobby_published };
        if invite == *self.farm.network().invite() {
            return;
        }
        if invite.code != self.farm.network().invite().code && self.grants.stale_code.is_none() {
            let files = self.process.files();
            let written = match &invite.code {
                None => files.remove(INVITE_CODE_FILE),
                Some(code) => {
                    self.log.line(
                        Level::Debug,
                        CITES,
                        format!("Galaxy invite code generated: {code}"),
                    );
                    files.write(INVITE_CODE_FILE, code.clone())
                }
            };
            if let Err(error) = written {
                let text = format!("Failed to write invite code to '{INVITE_CODE_FILE}': {error}");
                self.log.line(Level::Error, CITES, text);
            }
        }
        self.step(Command::Invite(invite)).ok();
        if steam_lobby_published {
            self.stamp_galaxy_lobby();
            self.print_banner();
        }
    }

    /// Galaxy's lobby tells Steam's players which Steam lobby to enter.
    pub fn stamp_galaxy_lobby(&self) {
        let lobby =
            self.grants.steam_lobby.filter(|_| self.farm.network().invite().steam_lobby_published);
        if let Some(lobby) = lobby {
            let text = format!("Galaxy lobby updated with SteamLobbyId: {lobby}");
            self.log.line(Level::Info, cite!("server.invite-code"), text);
        }
    }

    pub fn print_banner(&mut self) {
        if !self.farm.network().is_banner_printed() && self.farm.world().is_some() {
            self.step(Command::Banner { steam_id: self.grants.server_id }).ok();
        }
    }
}
