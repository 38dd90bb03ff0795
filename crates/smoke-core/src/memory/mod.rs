//! The farms that earlier runs saw on one host, whatever it and its deployments were called then.

#[cfg(test)]
mod tests;

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::gather::{Baseline, Facts, FarmMark};
use crate::salt::Salt;
use crate::state::{self, Record, StateDir};

#[derive(Default, Serialize, Deserialize)]
struct Farms {
    farms: Vec<Remembered>,
}

impl Record for Farms {
    const FOLDER: &str = "hosts";
    const FORMAT: u32 = 2;
}

#[derive(Serialize, Deserialize)]
struct Remembered {
    /// Empty for an `http://` target.
    deployment: String,
    /// The server's container, which a run without `--container` may not take for one.
    container: Option<String>,
    /// That of the mark's fingerprints. A baseline that was carried over brings its own.
    salt: Salt,
    #[serde(flatten)]
    farm: FarmMark,
}

/// The host that an address last led to. Installing Docker anew changes its identity, and that is
/// just when the volumes are lost.
#[derive(Serialize, Deserialize)]
struct LastHost {
    identity: String,
}

impl Record for LastHost {
    const FOLDER: &str = "addresses";
    const FORMAT: u32 = 1;
}

/// Marks an old baseline as taken in: its target's name may lead to another host tomorrow.
#[derive(Serialize, Deserialize)]
struct CarriedOver {}

impl Record for CarriedOver {
    const FOLDER: &str = "carried-over";
    const FORMAT: u32 = 1;
}

pub struct Memory<'a> {
    state: &'a StateDir,
    identity: String,
    address: Option<String>,
    farms: Vec<Remembered>,
    /// The keys of the old baselines that this run has met.
    carried_over: Vec<String>,
    /// Why what is stored cannot be read. It is then left alone.
    unreadable: Option<String>,
}

impl<'a> Memory<'a> {
    pub fn of_host(state: &'a StateDir, identity: String, address: Option<String>) -> Self {
        let former = || state.load::<LastHost>(address.as_ref()?)?.ok();
        let stored = state.load::<Farms>(&identity).or_else(|| state.load(&former()?.identity));
        let (farms, unreadable) = match stored.transpose() {
            Ok(stored) => (stored.unwrap_or_default().farms, None),
            Err(why) => (Vec::new(), Some(why)),
        };
        Self { state, identity, address, farms, carried_over: Vec::new(), unreadable }
    }

    /// Takes in a baseline of format 1, unless this deployment is remembered already.
    pub fn carry_over(&mut self, deployment: &str, old: &OldBaselines, target: &str) {
        let key = old.key(target, deployment);
        if self.position(deployment).is_some() || self.state.load::<CarriedOver>(&key).is_some() {
            return;
        }
        let stored = state::read::<FarmMark>(&old.folder.join(format!("{key}.json")));
        self.carried_over.extend(stored.is_some().then_some(key));
        match stored {
            Some(Ok(farm)) => self.farms.push(Remembered {
                deployment: deployment.to_owned(),
                container: None,
                salt: old.salt.clone(),
                farm,
            }),
            Some(Err(why)) => self.unreadable = Some(why),
            None => {}
        }
    }

    /// Gives each new name the memory of one that is gone: of the same farm if there is one, and
    /// else of any, since a renamed compose project starts on new, empty volumes.
    pub fn follow_renames(&mut self, seen: &[(&str, &Facts)], present: &Present) {
        for must_be_same in [true, false] {
            for &(name, facts) in seen {
                let is_it = |old: &Remembered| {
                    let is_same =
                        || FarmMark::of(facts, &old.salt).is_some_and(|it| it.is_of(&old.farm));
                    present.lacks(old) && (!must_be_same || is_same())
                };
                if self.position(name).is_none()
                    && let Some(old) = self.farms.iter_mut().find(|old| is_it(old))
                {
                    old.deployment = name.to_owned();
                }
            }
        }
    }

    /// The farm as it is now, and what to compare it with.
    pub fn recall(&self, deployment: &str, facts: &Facts) -> (Option<FarmMark>, Baseline) {
        let old = self.position(deployment).map(|index| &self.farms[index]);
        let salt = old.map_or_else(|| self.state.salt(), |old| old.salt.clone());
        let baseline = match (old, &self.unreadable) {
            (Some(old), _) => Baseline::Known(old.farm.clone()),
            (None, Some(why)) => Baseline::Unreadable(why.clone()),
            (None, None) if self.state.is_writable() => Baseline::First,
            (None, None) => Baseline::NotKept,
        };
        (FarmMark::of(facts, &salt), baseline)
    }

    /// Remembers the farm that [`Self::recall`] gave.
    pub fn note(&mut self, deployment: &str, facts: &Facts) {
        let Some(mut farm) = facts.farm.clone() else { return };
        let container = facts.deployment.as_ref().map(|it| it.server.name.clone());
        if let Some(index) = self.position(deployment) {
            let old = &mut self.farms[index];
            // A pointer that cannot be read just now must not wipe out which save it was.
            farm.save = farm.save.or(old.farm.save.take());
            (old.farm, old.container) = (farm, container);
        } else {
            let (deployment, salt) = (deployment.to_owned(), self.state.salt());
            self.farms.push(Remembered { deployment, container, salt, farm });
        }
    }

    /// The remembered deployments that the host no longer has.
    pub fn gone(&self, present: &Present) -> Vec<(String, FarmMark)> {
        let gone = self.farms.iter().filter(|old| present.lacks(old));
        gone.map(|old| (old.deployment.clone(), old.farm.clone())).collect()
    }

    pub fn forget(&mut self, deployment: &str) {
        self.farms.retain(|old| old.deployment != deployment);
        self.unreadable = None;
    }

    pub fn store(self) -> io::Result<()> {
        if self.unreadable.is_some() {
            return Ok(());
        }
        self.state.store(&self.identity, &Farms { farms: self.farms })?;
        for key in &self.carried_over {
            self.state.store(key, &CarriedOver {})?;
        }
        let host = LastHost { identity: self.identity };
        self.address.map_or(Ok(()), |address| self.state.store(&address, &host))
    }

    fn position(&self, deployment: &str) -> Option<usize> {
        self.farms.iter().position(|old| old.deployment == deployment)
    }
}

/// What a host has now, whether or not this run checks it.
#[derive(Default)]
pub struct Present {
    pub deployments: Vec<String>,
    /// The names of the containers that belong to none of those.
    pub other_containers: Vec<String>,
}

impl Present {
    fn lacks(&self, old: &Remembered) -> bool {
        !self.deployments.contains(&old.deployment)
            && old.container.as_ref().is_none_or(|name| !self.other_containers.contains(name))
    }
}

/// Baselines of format 1 lie in the results folder, under the target as it was typed.
pub struct OldBaselines {
    folder: std::path::PathBuf,
    salt: Salt,
}

impl Record for FarmMark {
    const FOLDER: &str = "baselines";
    const FORMAT: u32 = 1;
}

impl OldBaselines {
    pub fn find(results: &Path) -> Option<Self> {
        let folder = results.join(FarmMark::FOLDER);
        Some(Self { salt: std::fs::read_to_string(folder.join("salt")).ok()?.into(), folder })
    }

    pub fn key(&self, target: &str, deployment: &str) -> String {
        self.salt.fingerprint(&format!("{target} {deployment}"))
    }
}
