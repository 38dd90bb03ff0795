//! `!changewallet`, which takes effect overnight.

use super::Call;
use crate::Farm;
use crate::link::{ChatKind, ChatLine};

pub(super) fn change(call: &mut Call, args: &[&str]) {
    let wants_separate = match args {
        [mode] if mode.eq_ignore_ascii_case("separate") => true,
        [mode] if mode.eq_ignore_ascii_case("shared") => false,
        _ => return call.reply("Usage: !changewallet shared or !changewallet separate"),
    };
    if call.farm.saving {
        return call.reply("Cannot change wallet mode during a day transition. Try again shortly.");
    }
    let admin = call.farm.name_of(call.caller);
    let Some(world) = &mut call.farm.world else { return };
    let (mode, changed) =
        if world.separate_wallets { ("separate", "merged") } else { ("shared", "separated") };
    let wants_change = wants_separate != world.separate_wallets;
    let was_scheduled = std::mem::replace(&mut world.wallets_change_tonight, wants_change);
    let text = match (wants_change, was_scheduled) {
        (false, false) => return call.reply(format!("Wallets are already {mode}.")),
        (true, true) => {
            return call.reply(format!("Wallets are already scheduled to be {changed} tonight."));
        }
        (true, false) => format!("{admin} has asked for wallets to be {changed} tonight."),
        (false, true) => format!("{admin} has cancelled the change. Wallets stay {mode}."),
    };
    call.farm.show_to_all(&ChatLine { kind: ChatKind::Notice, from: String::new(), text });
}

impl Farm {
    pub(crate) fn change_wallets_if_scheduled(&mut self) {
        if let Some(world) = &mut self.world {
            world.separate_wallets ^= std::mem::take(&mut world.wallets_change_tonight);
        }
    }
}
