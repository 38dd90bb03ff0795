//! Judges what was seen of one host, against what is remembered of it.

use crate::gather::Facts;
use crate::judge::{self, CheckResult, Outcome, Status};
use crate::mask::Judged;
use crate::memory::{Memory, Present};
use crate::reach::Address;
use crate::text::{Text, text};
use crate::visit::{Seen, Visit};

const SAME_FARM: &str = "same-farm";

impl Visit<'_> {
    /// `address` is how the target was reached, and `present` all that its host has.
    pub(crate) fn assess(
        &self,
        mut all: Vec<Seen>,
        address: &str,
        present: &Present,
    ) -> Vec<Judged> {
        let options = self.shared.options;
        let mut memory = self.memory(&all, address);
        let mut gone = Vec::new();
        if let Some(memory) = &mut memory {
            self.recall(memory, &mut all, address, present);
            if options.checks_whole_hosts() {
                gone = memory.gone(present);
            }
            if options.new_baseline {
                for (name, _) in gone.drain(..) {
                    memory.forget(&name);
                }
            }
        }
        let is_one_of_several = all.len() + gone.len() > 1;
        let mut judged = Vec::new();
        for Seen { name, facts, extras } in all {
            let mut checks = judge::judge(&facts);
            if options.disposable.is_some() && facts.deployment.is_none() {
                // No server was started, and the disposable steps say why.
                checks.retain(|check| check.holds_up() != Some("deployment"));
            }
            checks.extend(extras.checks);
            if let Some(memory) = memory.as_mut().filter(|_| may_replace_memory(&checks)) {
                memory.note(name.as_deref().unwrap_or_default(), &facts);
            }
            let named = name.as_deref().filter(|_| is_one_of_several);
            let key = self.key(address, name.as_deref().unwrap_or_default());
            judged.push(Judged {
                media: extras.media,
                plays: extras.plays,
                ..self.judged(named, key, facts, checks)
            });
        }
        for (name, farm) in gone {
            let checks = vec![CheckResult::new(SAME_FARM, Ok(judge::gone(&name, &farm)))];
            judged.push(self.judged(
                Some(&name),
                self.key(address, &name),
                Facts::default(),
                checks,
            ));
        }
        if let Some(Err(error)) = memory.map(Memory::store) {
            let folder = self.shared.state.path().display();
            self.shared.events.complain(format_args!(
                "the farm cannot be remembered in {folder}: {error}; set SMOKE_STATE_DIR"
            ));
        }
        judged
    }

    /// `None` where nothing was seen that could be compared.
    fn memory(&self, all: &[Seen], address: &str) -> Option<Memory<'_>> {
        if self.shared.options.disposable.is_some()
            || all.iter().any(|it| it.facts.unreached.is_some())
        {
            return None;
        }
        let facts = &all.first()?.facts;
        let identity = match (&facts.machine, facts.header(observations::FAKE_HOST_HEADER)) {
            (Some(machine), _) => format!("engine {}", machine.identity),
            (None, Some(fake)) => format!("fake {fake}"),
            (None, None) => address.replace("//localhost", "//127.0.0.1"),
        };
        // Loopback leads to another fake, or another tunnel, every day.
        let is_far =
            matches!(self.target.address, Address::Ssh(_)) && self.target.private_host().is_some();
        Some(Memory::of_host(&self.shared.state, identity, is_far.then(|| address.to_owned())))
    }

    fn recall(&self, memory: &mut Memory, all: &mut [Seen], address: &str, present: &Present) {
        let name =
            |seen: &Seen| seen.name.clone().or(seen.facts.machine.is_none().then(String::new));
        let names: Vec<_> = all.iter().map(name).collect();
        let seen =
            names.iter().zip(&*all).filter_map(|(name, it)| Some((name.as_deref()?, &it.facts)));
        let seen: Vec<_> = seen.collect();
        if let Some(old) = &self.shared.old_baselines {
            for (name, _) in &seen {
                memory.carry_over(name, old, address);
            }
        }
        memory.follow_renames(&seen, present);
        for (name, Seen { facts, .. }) in names.iter().zip(all) {
            let Some(name) = name else { continue };
            // A farm that cannot be told just now must not wipe out the memory of the last one.
            if self.shared.options.new_baseline && memory.recall(name, facts).0.is_some() {
                memory.forget(name);
            }
            (facts.farm, facts.baseline) = memory.recall(name, facts);
        }
    }

    /// Names a deployment in `flakiness.jsonl`, where earlier lines may have an old baseline's key.
    fn key(&self, address: &str, name: &str) -> String {
        match &self.shared.old_baselines {
            Some(old) => old.key(address, name),
            None => self.shared.state.salt().fingerprint(&format!("{address} {name}")),
        }
    }

    fn judged(
        &self,
        name: Option<&str>,
        key: String,
        facts: Facts,
        checks: Vec<CheckResult>,
    ) -> Judged {
        let target = Text::own(&self.label);
        let label = match name {
            Some(name) => text!("{target} ({name})", target, name = name.to_owned()),
            None => target,
        };
        let failed = checks.iter().filter(|check| check.is(Status::Fail)).count();
        self.emit("test_completed", format!("checked; failed: {failed}"));
        Judged {
            label,
            key,
            outcome: Outcome::of(&facts, &checks),
            facts,
            checks,
            media: Vec::new(),
            plays: Vec::new(),
        }
    }
}

/// A farm that `same-farm` refused, or was kept from looking at, may be the one after a loss.
fn may_replace_memory(checks: &[CheckResult]) -> bool {
    checks.iter().any(|check| check.id == SAME_FARM && check.holds_up().is_none())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::judge::{Restart, Verdict};

    #[test]
    fn only_a_first_farm_or_one_that_was_compared_replaces_the_memory() {
        let failure = || Ok(Verdict::fail("cause", "fix", Restart::DoesNotHelp));
        let crash_loop = CheckResult::new("restarts", failure());
        assert!(!may_replace_memory(&[CheckResult::held_up(SAME_FARM, &crash_loop)]));
        assert!(!may_replace_memory(&[CheckResult::new(SAME_FARM, failure())]));
        assert!(may_replace_memory(&[CheckResult::new(SAME_FARM, Err("a first run".into()))]));
        assert!(may_replace_memory(&[
            crash_loop,
            CheckResult::new(SAME_FARM, Ok(Verdict::pass("same")))
        ]));
    }
}
