//! Chooses the profile that a deployment is compared with.

use std::collections::BTreeMap;
use std::path::Path;
use std::time::{Duration, Instant};

use observations::{DEFAULT_BUILD, Findings, Folder, Profile, builds};

use super::compare::{Comparison, compare};
use super::leeway::Ruling;
use super::reference::{Reference, Scope};
use super::sample::Seen;
use super::witness::Witnesses;
use smoke_core::command::Error;

/// The default build lies between this preview and the next.
const DEFAULT_PREVIEW: u32 = 127;

/// A ledger, ready to compare deployments with.
pub struct Comparer {
    pub profiles: Vec<Profile>,
    pub findings: Vec<Findings>,
    ruling: Ruling,
    /// What is not compared by then counts as not checked.
    pub deadline: Option<Instant>,
    references: BTreeMap<(String, Scope), Reference>,
}

pub struct Compared {
    pub profile: Profile,
    /// Why this profile, if it is not simply that of the target's BUILD_ID.
    pub note: Option<String>,
    pub comparison: Comparison,
}

/// Every image that was built from a commit reports this version.
pub fn names_no_commit(build_id: &str) -> bool {
    build_id.starts_with("1.4.1_")
}

/// Orders builds in time, in half previews. A release comes after its previews.
fn age(build_id: &str) -> u32 {
    let preview = build_id.split_once("-preview.").and_then(|(_, rest)| rest.split('_').next());
    match preview.and_then(|number| number.parse::<u16>().ok()) {
        Some(number) => 2 * u32::from(number),
        None if names_no_commit(build_id) || !build_id.starts_with(char::is_numeric) => {
            2 * DEFAULT_PREVIEW + 1
        }
        None => u32::MAX,
    }
}

impl Comparer {
    pub fn open(observations: Option<&Path>) -> Result<Self, Error> {
        let unusable = |error: observations::LedgerError| Error::Failed(error.to_string());
        let folder = Folder::open(observations).map_err(unusable)?;
        observations::Ledger::of(&folder).map_err(unusable)?;
        Ok(Self {
            profiles: folder.profiles().map_err(unusable)?,
            findings: folder.findings().map_err(unusable)?,
            ruling: Ruling::new(folder.rules().map_err(unusable)?).map_err(Error::Failed)?,
            deadline: None,
            references: BTreeMap::new(),
        })
    }

    pub fn witnesses<'a>(&'a self, profile: &'a Profile) -> Witnesses<'a> {
        Witnesses { listed: &self.ruling.rules.witnesses, profile }
    }

    pub async fn with_profile(
        &mut self,
        seen: &Seen<'_>,
        profile: &Profile,
    ) -> Result<Comparison, Error> {
        let key = (profile.build.clone(), Scope::of(seen));
        if self.references.get(&key).is_none_or(|it| it.profile != *profile) {
            let left = self
                .deadline
                .map_or(Duration::MAX, |it| it.saturating_duration_since(Instant::now()));
            let Ok(made) = tokio::time::timeout(left, Reference::of(profile, key.1)).await else {
                return Ok(Comparison { is_cut_short: true, ..Comparison::default() });
            };
            let failed = |error| Error::Failed(format!("the fake of {}: {error}", profile.build));
            self.references.insert(key.clone(), made.map_err(failed)?);
        }
        Ok(compare(&self.ruling, &self.references[&key], seen, self.deadline).await)
    }

    /// Of the profiles that the target may follow, the one with the fewest discrepancies, and then the one
    /// nearest in time.
    pub async fn compare(
        &mut self,
        seen: &Seen<'_>,
        asked: Option<&str>,
    ) -> Result<Compared, Error> {
        let reported = seen.build_id.as_deref().unwrap_or_default();
        let own = builds::find(&self.profiles, asked.unwrap_or(reported));
        let mut candidates = match own {
            Ok(profile) => vec![profile.clone()],
            Err(unknown) if asked.is_some() => return Err(Error::Usage(unknown)),
            Err(_) => {
                self.profiles.iter().filter(|it| self.may_be(reported, it)).cloned().collect()
            }
        };
        candidates.sort_by_key(|profile| age(&profile.build).abs_diff(age(reported)));
        let mut best: Option<(Profile, Comparison)> = None;
        for profile in candidates {
            if best.as_ref().is_some_and(|(_, best)| best.changed.is_empty() || best.is_cut_short) {
                break;
            }
            let comparison = self.with_profile(seen, &profile).await?;
            let is_better = |best: &Comparison| {
                !comparison.is_cut_short && comparison.changed.len() < best.changed.len()
            };
            if best.as_ref().is_none_or(|(_, best)| is_better(best)) {
                best = Some((profile, comparison));
            }
        }
        let (profile, comparison) = best.expect("the default is always a candidate");
        let nearest = &profile.build;
        let note = match reported {
            _ if asked.is_some() || reported == nearest => None,
            "" => Some(format!("The server gave no BUILD_ID; the nearest profile is {nearest}.")),
            _ if names_no_commit(reported) => Some(format!(
                "Version 1.4.1 stands for an unknown commit, so the {} profile is used: {nearest}.",
                if nearest == DEFAULT_BUILD { "default" } else { "nearest" }
            )),
            _ => Some(format!("Build {reported} is unknown; the nearest profile is {nearest}.")),
        };
        Ok(Compared { profile, note, comparison })
    }

    /// A server that names no commit was built from one, or is like a server that was accepted before.
    fn may_be(&self, reported: &str, profile: &Profile) -> bool {
        let reports_alike = |it: &Findings| it.build == profile.build && it.reported_as == reported;
        !names_no_commit(reported)
            || profile.build.starts_with("git-")
            || self.findings.iter().any(reports_alike)
    }
}
