//! `--backup-to`: a verified backup after each new save.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use jiff::Timestamp;
use smoke_core::backup::{Backup, Destination, Error, back_up, has_new_save};
use smoke_core::events::complain;
use smoke_core::gather::{Choice, Facts, OwnCopy, discover};
use smoke_core::mask::Mask;
use smoke_core::reach::{Budget, Host};
use smoke_core::state::StateDir;
use smoke_core::text::quote;

use super::finding::{Finding, Kind, Proof, Sign};

/// As for `smoke backup`.
const TIMEOUT: Duration = Duration::from_secs(10 * 60);

/// A save's size and time.
type Stamp = (i64, Timestamp);

pub struct Backups<'a> {
    to: &'a Destination,
    choice: &'a Choice,
    state: &'a StateDir,
    /// By deployment, the save that needs no copy. It spares reading the folder in each round.
    copied: BTreeMap<String, Stamp>,
    /// The deployments whose last try gave no copy.
    failed: BTreeSet<String>,
}

impl<'a> Backups<'a> {
    pub fn new(to: &'a Destination, choice: &'a Choice, state: &'a StateDir) -> Self {
        Self { to, choice, state, copied: BTreeMap::new(), failed: BTreeSet::new() }
    }

    pub async fn keep_up(
        &mut self,
        host: &Host,
        facts: &Facts,
        mask: &Mask,
        budget: &Budget,
    ) -> Sign {
        let Some(deployment) = &facts.deployment else { return Sign::Unseen };
        let active = deployment.saves.active.as_ref();
        // A new server has nothing to copy until its world is up.
        if active.is_none() && !facts.status().is_ok_and(|status| status.is_online) {
            return Sign::Unseen;
        }
        let stamp =
            active.and_then(|save| save.as_ref().ok()).and_then(|it| Some((it.bytes, it.written?)));
        let is_copied = stamp.is_some() && self.copied.get(&deployment.name) == stamp.as_ref();
        if is_copied && !matches!(facts.own_copy, Some(OwnCopy::Gone)) {
            return Sign::Unseen;
        }
        let had_failed = self.failed.remove(&deployment.name);
        let sign = match self.copy(host, &deployment.name, &budget.renewed(TIMEOUT)).await {
            Ok(Some(backup)) => report(&backup, mask),
            // Somebody may have made up for a failed one with `smoke backup`.
            Ok(None) => match facts.own_copy {
                Some(OwnCopy::There { saved }) if had_failed && saved == stamp.map(|it| it.1) => {
                    Sign::Good
                }
                _ => Sign::Unseen,
            },
            Err(error) => {
                self.failed.insert(deployment.name.clone());
                return failed(&error, mask);
            }
        };
        self.copied.extend(stamp.map(|stamp| (deployment.name.clone(), stamp)));
        sign
    }

    /// `None` if the game has not saved since the last copy.
    async fn copy(
        &self,
        host: &Host,
        name: &str,
        budget: &Budget,
    ) -> Result<Option<Backup>, Error> {
        let (all, _) = budget.step(discover(&host.engine, self.choice)).await?;
        let Some(found) = all.iter().find(|it| it.name == name) else { return Err(Error::Changed) };
        if !has_new_save(host, found, &self.to.folder, budget).await? {
            return Ok(None);
        }
        back_up(host, found, self.to, self.state, budget).await.map(Some)
    }
}

fn report(backup: &Backup, mask: &Mask) -> Sign {
    for warning in &backup.warnings {
        complain(format_args!("backup: {}", mask.quoted(warning)));
    }
    if backup.ok {
        let name = backup.file.file_name().unwrap_or_default().to_string_lossy();
        // The save's name is private, and with a mask in it the file could not be found.
        let date = name.rmatch_indices('-').nth(2).map_or("", |(at, _)| &name[at..]);
        complain(format_args!("backed up and verified *{}", mask.quoted(date)));
        return Sign::Good;
    }
    let cause = format!("the copy is damaged: {}", mask.text(&quote(backup.damage.join("; "))));
    let fix = "It is kept in the backups' folder, under damaged, and no older backup was deleted. Let the players sleep, which saves the farm anew.";
    bad("backup-damaged", cause, fix, Proof::Final)
}

fn failed(error: &Error, mask: &Mask) -> Sign {
    let fix = match error {
        Error::Disk(_) => {
            "Free some space where --backup-to leads, and see that smoke may write there."
        }
        _ => "It is tried again in each round. To see more, run: smoke backup",
    };
    bad("backup-failed", mask.text(&quote(error)), fix, Proof::Strong)
}

fn bad(check: &str, cause: String, fix: &str, proof: Proof) -> Sign {
    let finding =
        Finding { check: check.into(), kind: Kind::Failure, cause, fix: fix.into(), restart: None };
    Sign::Bad(vec![finding], proof)
}
