//! SMAPI's list of the mods that it did not load, with its reasons.

use crate::gather::{Container, LogEntry};
use crate::judge::signatures::PULL;
use crate::judge::{Restart, Verdict};
use crate::text::{Text, quote, text};

const OWN_MOD: &str = "JunimoServer";
const MAX_NAMED: usize = 3;
pub(super) const RENEW_SMAPI: &str =
    "Delete /data/game/StardewModdingAPI in the container and restart, to install it anew.";

/// One line of the list: `- Example Mod 1.0.0 because it's no longer compatible.`
pub(super) struct SkippedMod<'a> {
    /// With its version.
    name: &'a str,
    reason: &'a str,
    entry: &'a LogEntry,
}

pub(super) fn skipped_mods(server: &Container) -> Vec<SkippedMod<'_>> {
    let of_smapi = server.entries().filter(|it| it.source.as_deref() == Some("SMAPI"));
    of_smapi.filter(|entry| !entry.is_chatter()).flat_map(listed_in).collect()
}

fn listed_in(entry: &LogEntry) -> impl Iterator<Item = SkippedMod<'_>> {
    let lines = [entry.message()].into_iter().chain(entry.rest.iter().map(String::as_str));
    lines.filter_map(move |line| {
        let (name, reason) = line.strip_prefix("- ")?.split_once(" because ")?;
        Some(SkippedMod { name, reason, entry })
    })
}

impl SkippedMod<'_> {
    pub fn is_the_servers_own(&self) -> bool {
        let version = self.name.strip_prefix(OWN_MOD).map(str::trim_start);
        version.is_some_and(|it| !it.starts_with(char::is_alphabetic))
    }

    fn describe(&self) -> Text {
        let error = self.entry.rest.iter().find(|line| line.starts_with('('));
        let said = [self.name, "because", self.reason].into_iter().chain(error.map(String::as_str));
        quote(said.collect::<Vec<_>>().join(" "))
    }

    fn fix(&self) -> Text {
        let says = |words| self.reason.contains(words);
        if says("needs SMAPI") || says("update SMAPI") {
            let renew = RENEW_SMAPI;
            text!("SMAPI stays in the game's volume when the image is updated. {renew}", renew)
        } else if says("multiple copies") {
            "Keep one copy of that mod below /data/Mods, then restart the server.".into()
        } else if self.is_the_servers_own() {
            text!(
                "Remove any mount or mod that replaces a part of it, and run: {pull}",
                pull = PULL
            )
        } else if says("requires mods") || says("needs the '") || says("newer versions") {
            "Install or update the mods that it needs, then restart the server.".into()
        } else {
            "Update or remove that mod, then restart the server.".into()
        }
    }

    pub fn failure(&self) -> Verdict {
        let cause = text!(
            "the game runs without the server's mod: SMAPI skipped {why}",
            why = self.describe()
        );
        Verdict::fail(cause, self.fix(), Restart::DoesNotHelp).evidence(self.entry.lines())
    }
}

pub(super) fn warning(skipped: &[SkippedMod]) -> Option<Verdict> {
    let fix = skipped.first()?.fix();
    let named = Text::join(skipped.iter().take(MAX_NAMED).map(SkippedMod::describe), " Also ");
    let cause = match skipped.len() {
        1 => text!("SMAPI skipped a mod: {named}", named),
        count => text!("SMAPI skipped {count} mods: {named}", count, named),
    };
    let lines = skipped.iter().flat_map(|it| it.entry.lines().take(2));
    Some(Verdict::warn(cause, fix).restart(Restart::DoesNotHelp).evidence(lines))
}
