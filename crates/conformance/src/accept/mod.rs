//! `smoke accept`: a recording becomes evidence, and its build's profile follows it.

mod build_id;
mod follow;
mod grade;
mod store;

pub use follow::follow;
pub use grade::StatedGrade;

use std::io::Write;
use std::path::{Path, PathBuf};

use observations::{Findings, Grade, Profile, builds};

use crate::diff::recorded::{self, Recorded};
use crate::diff::{Comparer, Listed, Seen};
use smoke_core::command::{Error, block_on};
use smoke_core::escape::printable;
use smoke_core::mask::recording;

/// More than any build could differ by: something else has answered.
const MAX_DISCREPANCIES: usize = 2000;
/// As they call themselves in the header `Server`.
const PROXIES: [&str; 6] = ["apache", "caddy", "cloudflare", "envoy", "nginx", "openresty"];

#[derive(clap::Args)]
pub struct AcceptArgs {
    /// The folder that `smoke diff` or `smoke run` wrote
    pub run_dir: PathBuf,
    /// The ledger's folder; it is made if it is missing
    #[arg(long, value_name = "DIR", default_value = "observations")]
    pub observations: PathBuf,
    /// The BUILD_ID, where the recording does not show it
    #[arg(long, value_name = "ID")]
    pub build: Option<String>,
    /// What ran, where the recording does not show it
    #[arg(long, ignore_case = true)]
    pub grade: Option<StatedGrade>,
    /// Only show what would change
    #[arg(long)]
    pub dry_run: bool,
}

pub fn main(args: AcceptArgs) -> Result<u8, Error> {
    let show = |line: String| drop(writeln!(std::io::stdout(), "{}", printable(&line)));
    block_on(accept(&args, show))?.map(|()| 0)
}

pub async fn accept(args: &AcceptArgs, mut show: impl FnMut(String)) -> Result<(), Error> {
    let AcceptArgs { run_dir, observations, .. } = args;
    let run = recorded::read_run(run_dir)?;
    let seen = the_deployment(&run).map_err(|why| {
        Error::Failed(format!("{}: {why}; nothing was written", run_dir.display()))
    })?;
    let build = build_id::of(&seen, args.build.as_deref())?;
    let grade = grade::of(&seen, args.grade)?;
    let mut comparer = Comparer::open(Some(observations))?;
    let earlier: Vec<_> = comparer.findings.iter().filter(|it| it.build == build).collect();
    let is_this = |it: &Findings| {
        recorded::read_accepted(observations, &it.recording).is_ok_and(|it| it.text() == run.text())
    };
    if let Some(same) = earlier.iter().find(|it| is_this(it)) {
        show(format!("This run is already in the ledger, as {}.", same.recording));
        return Ok(());
    }
    let number = earlier.iter().map(|it| it.number).max().unwrap_or(0) + 1;

    let is_known = builds::find(&comparer.profiles, &build).is_ok();
    let compared = comparer.compare(&seen, is_known.then_some(&*build)).await?;
    if compared.comparison.changed.len() > MAX_DISCREPANCIES {
        let why = format!("more than {MAX_DISCREPANCIES} discrepancies; nothing was written");
        return Err(Error::Failed(why));
    }
    let base = &compared.profile;
    let mut profile = Profile::plain(&build);
    profile.changes.clone_from(&base.changes);
    let left = follow::follow(&mut comparer, &seen, &mut profile).await?;
    let list = |it, profile| Listed::of("", it, &comparer.witnesses(profile)).to_string();

    let date = run.started.strftime("%Y-%m-%d").to_string();
    let folder =
        store::free_folder(observations, &build, &format!("{date}-{}", Grade::from(grade)));
    let findings = Findings {
        format: observations::FORMAT,
        reported_as: seen.build_id.clone().unwrap_or_default(),
        recording: folder.join(recording::FILE).display().to_string(),
        confirms: comparer.witnesses(base).confirmed(&compared.comparison),
        open: left.changed.iter().map(|it| list(it, &profile)).collect(),
        changes: profile.changes[if is_known { base.changes.len() } else { 0 }..].to_vec(),
        build,
        number,
        date,
        grade,
    };

    let Findings { build, confirms, open, .. } = &findings;
    if !is_known {
        show(format!("Build {build} is new, and starts from {}.", base.build));
    }
    let mut section = |heading: &str, lines: Vec<String>| {
        if !lines.is_empty() {
            show(format!("{heading}:"));
        }
        for line in lines {
            show(format!("  {line}"));
        }
    };
    let (changed, flaky) = (&compared.comparison.changed, &compared.comparison.flaky);
    let new_changes = &profile.changes[base.changes.len()..];
    section(&format!("Confirmed as {}", Grade::from(grade)), confirms.clone());
    section("Contradicted", changed.iter().map(|it| list(it, base)).collect());
    section(
        &format!("The profile of {build} will change"),
        new_changes.iter().map(ToString::to_string).collect(),
    );
    section("Open until the fakes' code follows", open.clone());
    section("Flaky, and left alone", flaky.iter().map(|it| list(it, base)).collect());

    let folder = observations.join(folder);
    if args.dry_run {
        show(format!("Without --dry-run, this goes into {}.", folder.display()));
        return Ok(());
    }
    store::add(&folder, &findings, &run.text()).map_err(|error| {
        Error::Failed(format!("{}: {error}; nothing was written", folder.display()))
    })?;
    show(format!("Wrote {}.", folder.display()));
    show(format!(
        "Serve it with: fakectl up --observations {} --build {build}",
        observations.display()
    ));
    Ok(())
}

fn the_deployment(run: &Recorded) -> Result<Seen<'_>, String> {
    let mut all = Seen::each_of(&run.entries);
    if all.iter().any(|seen| seen.fake.is_some()) {
        return Err("this is a recording of a fake, which can never be evidence".into());
    }
    if let Some(header) = all.iter().find_map(mark_of_a_proxy) {
        return Err(format!(
            "its {header} header shows that a proxy answered, whose headers would be taken for the \
             build's; compare over ssh://, or at the server's own port"
        ));
    }
    match (all.pop(), all.len()) {
        (Some(Seen { obstacle: Some(why), .. }), 0) => Err(format!("it shows too little: {why}")),
        (Some(seen), 0) => Ok(seen),
        _ => Err("a run of exactly one deployment is needed; see --target and --deployment".into()),
    }
}

fn mark_of_a_proxy(seen: &Seen) -> Option<&'static str> {
    let is_a_proxy = |server: &String| PROXIES.iter().any(|it| server.to_lowercase().contains(it));
    seen.replies().find_map(|(_, reply)| {
        let via = reply.headers.contains_key("via").then_some("Via");
        via.or(reply.headers.get("server").is_some_and(is_a_proxy).then_some("Server"))
    })
}

/// Compares every recording that was accepted into `observations` with its build's fake as it is today. Only the
/// latest of a build counts for a request, since a later recording has replaced what an earlier one showed.
pub async fn open_discrepancies(observations: &Path) -> Result<Vec<String>, Error> {
    let mut comparer = Comparer::open(Some(observations))?;
    let (mut open, mut settled) = (Vec::new(), std::collections::BTreeSet::new());
    let mut accepted = comparer.findings.clone();
    accepted.retain(|findings| observations.join(&findings.recording).exists());
    for Findings { build, recording, .. } in accepted.into_iter().rev() {
        for seen in Seen::each_of(&recorded::read_accepted(observations, &recording)?.entries) {
            let compared = comparer.compare(&seen, Some(&build)).await?;
            let witnesses = comparer.witnesses(&compared.profile);
            let changed = compared.comparison.changed.iter();
            let current =
                changed.filter(|it| !settled.contains(&(build.clone(), it.question.clone())));
            open.extend(
                current.map(|it| format!("{recording}: {}", Listed::of("", it, &witnesses))),
            );
            settled.extend(seen.replies().map(|(it, _)| (build.clone(), it.question.clone())));
        }
    }
    Ok(open)
}
