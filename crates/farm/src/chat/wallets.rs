//! `!changewallet`, which takes effect overnight.

use super::invocation::Invocation;
use crate::link::{ChatKind, ChatLine};
use crate::rules::messages;

pub(super) fn change(call: &mut Invocation, args: &[&str]) {
    let wants_separate = match args {
        [mode] if mode.eq_ignore_ascii_case("separate") => true,
        [mode] if mode.eq_ignore_ascii_case("shared") => false,
        _ => return call.reply("Usage: !changewallet shared or !changewallet separate"),
    };
    if call.farm.saves.is_saving() {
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
    messages::show_to_all(
        call.farm,
        &ChatLine { kind: ChatKind::Notice, from: String::new(), text },
    );
}
