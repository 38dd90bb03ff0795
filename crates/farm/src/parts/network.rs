//! The ways into the game: by invite code or by address.

use crate::invite::Invite;
use crate::link::Transport;
use crate::outcome::Refusal;

#[derive(Clone, Debug, Default)]
pub struct Network {
    invite: Invite,
    accepts_ip: bool,
    is_banner_printed: bool,
}

impl Network {
    pub fn invite(&self) -> &Invite {
        &self.invite
    }

    pub fn accepts_ip(&self) -> bool {
        self.accepts_ip
    }

    /// The start-up banner, which names the ways in, comes once.
    pub fn is_banner_printed(&self) -> bool {
        self.is_banner_printed
    }

    pub(crate) fn admit(
        &self,
        transport: &Transport,
        invite_code: Option<&str>,
    ) -> Result<(), Refusal> {
        let codes = [self.invite.steam_code(), self.invite.gog_code()];
        let typed = invite_code.unwrap_or_default().trim();
        let invited = codes.iter().flatten().any(|code| code.eq_ignore_ascii_case(typed));
        match transport {
            Transport::Lan if !self.accepts_ip => {
                Err(Refusal::other("The server does not accept IP connections"))
            }
            Transport::Steam { .. } | Transport::Galaxy { .. } if !invited => {
                Err(Refusal::other("No lobby has this invite code"))
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn set_invite(&mut self, invite: Invite) {
        self.invite = invite;
    }

    pub(crate) fn set_accepts_ip(&mut self, accepts: bool) {
        self.accepts_ip = accepts;
    }

    pub(crate) fn note_banner(&mut self) {
        self.is_banner_printed = true;
    }
}
