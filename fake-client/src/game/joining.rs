//! From the co-op menu to the choice of a farmhand.

use super::{Destination, Effect, Game, NOT_IN_COOP_MENU, NOT_IN_FARMHAND_MENU, Screen, Step};
use farm::link::{FromServer, Slot, ToServer};

/// How far the farmhand menu has come.
pub enum Stage {
    /// Also while the host is busy, and has promised the list for later.
    Connecting,
    Listed(Vec<Slot>),
    /// One of these was picked. They come back if the server refuses.
    Approving(Vec<Slot>),
    TimedOut,
    Refused(String),
}

impl Stage {
    pub fn slots(&self) -> &[Slot] {
        match self {
            Self::Listed(slots) => slots,
            _ => &[],
        }
    }

    pub fn is_connecting(&self) -> bool {
        matches!(self, Self::Connecting | Self::Approving(_))
    }

    /// Why no farmhand will ever be offered.
    pub fn failure(&self) -> Option<String> {
        match self {
            Self::TimedOut => Some("Connection failed (timed out)".into()),
            Self::Refused(reason) => Some(format!("Connection failed: {reason}")),
            Self::Listed(slots) if slots.is_empty() => {
                Some("No cabins available (server has no farmhand slots)".into())
            }
            _ => None,
        }
    }

    pub(super) fn receive(&mut self, message: FromServer) {
        *self = match (&mut *self, message) {
            (_, FromServer::WaitingForHost) => Self::Connecting,
            (_, FromServer::Farmhands { slots, .. }) => Self::Listed(slots),
            (_, FromServer::Disconnected { reason }) => Self::Refused(reason),
            (Self::Approving(slots), FromServer::Done { refusal: Some(_) }) => {
                Self::Listed(std::mem::take(slots))
            }
            _ => return,
        };
    }
}

impl Game {
    fn dial(&mut self, destination: Destination) {
        self.open(Screen::Farmhands(Stage::Connecting));
        self.chat.clear();
        self.effects.push(Effect::Dial(destination));
    }

    pub fn connect_lan(&mut self, address: &str) -> Step {
        let address = if address.trim().is_empty() { "localhost" } else { address };
        self.dial(Destination::Lan(address.into()));
        Ok(format!("Connecting to {address}..."))
    }

    pub fn join_lan(&mut self, address: &str) -> Step {
        match self.screen {
            Screen::Coop => self.connect_lan(address),
            _ => Err(NOT_IN_COOP_MENU.into()),
        }
    }

    pub fn open_invite_menu(&mut self, has_networking: bool) -> Step {
        match self.screen {
            Screen::Coop if has_networking => {
                self.open(Screen::InviteCode);
                Ok("Invite code menu opened".into())
            }
            Screen::Coop => Err("Invite codes not supported".into()),
            _ => Err(NOT_IN_COOP_MENU.into()),
        }
    }

    pub fn submit_invite_code(&mut self, code: &str) -> Step {
        if !matches!(self.screen, Screen::InviteCode) {
            return Err("Not in text input menu".into());
        }
        self.dial(Destination::Invite(code.into()));
        Ok("Connecting to lobby...".into())
    }

    pub fn select_farmhand(&mut self, index: i32) -> Step {
        let Screen::Farmhands(stage) = &mut self.screen else {
            return Err(NOT_IN_FARMHAND_MENU.into());
        };
        let slots = stage.slots();
        let Some(slot) = usize::try_from(index).ok().and_then(|index| slots.get(index)) else {
            let last = slots.len().cast_signed() - 1;
            return Err(format!("Invalid slot index: {index}. Available: 0-{last}"));
        };
        self.effects.push(Effect::Send(ToServer::Select { farmhand: slot.id }));
        *stage = Stage::Approving(slots.to_vec());
        Ok(format!("Selected farmhand slot {index}, joining game..."))
    }
}
