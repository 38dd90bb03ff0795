//! `fakectl builds`: the profiles, and what differs between two.

use crate::{failure::Failure, output::Output};
use fake_junimo::Error;
use observations::{Change, Findings, Folder, Grade, Ledger, Profile, builds};
use serde::Serialize;
use std::path::Path;

#[derive(Serialize)]
struct Listed<'a> {
    build: &'a str,
    summary: &'a str,
    changes: usize,
}

#[derive(Serialize)]
struct Difference<'a> {
    /// The one of the two builds that differs from the default in this way.
    only_in: &'a str,
    says: String,
    /// That of its weakest behaviour.
    grade: Grade,
    change: &'a Change,
}

pub fn profiles(observations: Option<&Path>) -> Result<Vec<Profile>, Failure> {
    Folder::open(observations).and_then(|folder| folder.profiles()).map_err(Failure::failed)
}

/// One id is compared with the default.
pub fn run(ids: &[String], observations: Option<&Path>, output: Output) -> Result<(), Failure> {
    let profiles = profiles(observations)?;
    let find = |id| builds::resolve(&profiles, id).map_err(Error::Usage);
    let (first, second) = match ids {
        [] => {
            list(&profiles, output);
            return Ok(());
        }
        [only] => (find(observations::DEFAULT_BUILD)?, find(only)?),
        [first, second, ..] => (find(first)?, find(second)?),
    };
    let folder = Folder::open(observations).map_err(Failure::failed)?;
    let ledger = Ledger::of(&folder).map_err(Failure::failed)?;
    let findings = folder.findings().map_err(Failure::failed)?;
    let mut differences = only_in(first, second, &ledger, &findings);
    differences.extend(only_in(second, first, &ledger, &findings));
    output.show(&differences, |differences| {
        let groups = differences.chunk_by(|one, next| one.only_in == next.only_in).map(|group| {
            let lines = group.iter().map(|it| format!("  {} [{}]\n", it.says, it.grade));
            format!("Only in {}:\n{}", group[0].only_in, lines.collect::<String>())
        });
        groups.reduce(|all, next| all + &next).unwrap_or("They do not differ.".into())
    });
    Ok(())
}

fn list(profiles: &[Profile], output: Output) {
    let listed = profiles.iter().map(|Profile { build, summary, changes, .. }| Listed {
        build,
        summary,
        changes: changes.len(),
    });
    output.show(&listed.collect::<Vec<_>>(), |listed| {
        listed.iter().map(|it| format!("{:<26} {}\n", it.build, it.summary)).collect()
    });
}

fn only_in<'a>(
    profile: &'a Profile,
    other: &Profile,
    ledger: &Ledger,
    findings: &[Findings],
) -> Vec<Difference<'a>> {
    let own = profile.changes.iter().filter(|change| !other.changes.contains(change));
    own.map(|change| {
        let grades = change.behaviours.iter().filter_map(|id| Some(ledger.get(id)?.grade()));
        // A change without behaviours was accepted from a recording, of this build or of the one it started from.
        let accepted = findings.iter().filter(|it| it.changes.contains(change));
        let recorded = accepted.map(|it| (it.build == profile.build, it.grade)).max();
        let grade = grades.min().or(recorded.map(|(_, it)| it.into())).unwrap_or(Grade::Guess);
        Difference { only_in: &profile.build, says: change.to_string(), grade, change }
    })
    .collect()
}
