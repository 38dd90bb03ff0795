//! The first job. It holds no secret, and runs none of the pull request's code.

use crate::{
    event::{self, Ask},
    github::{GitHub, Job, Reaction, User},
    request::{Commit, Filter, Request},
    runner,
    sticky::{Run, Status, Sticky},
};
use anyhow::{Context, Result, anyhow};
use std::path::PathBuf;

/// A fork's run waits in this environment until one of its reviewers approves.
const FORK_ENVIRONMENT: &str = "fork-pr";
const NO_PERMISSION: &str = "Only people with write permission can start the plays.";

#[derive(clap::Args)]
pub struct GateArgs {
    #[command(flatten)]
    job: Job,
    #[arg(long, env = "GITHUB_EVENT_NAME")]
    event_name: String,
    #[arg(long, env = "GITHUB_EVENT_PATH")]
    event_path: PathBuf,
    #[arg(long, env = "GITHUB_SHA")]
    branch_commit: String,
}

/// A request, or the sentence that refuses it.
type Decision = Result<Request, String>;

pub fn main(args: &GateArgs) -> Result<()> {
    let payload = std::fs::read(&args.event_path).context("cannot read GITHUB_EVENT_PATH")?;
    let github = args.job.github();
    let request = match event::read(&args.event_name, &payload)? {
        None => None,
        Some(Ask::Command { pull_request, by, comment, filter }) => {
            let decision = decide_for(&github, &by, pull_request, filter.try_into())?;
            let reaction = if decision.is_ok() { Reaction::Seen } else { Reaction::Refused };
            github.react(comment, reaction)?;
            tell(&github, &by, pull_request, decision)?
        }
        Some(Ask::Rerun { pull_request, by, comment }) => {
            rerun(&github, &by, pull_request, comment)?
        }
        Some(Ask::Dispatch { pull_request, filter }) => {
            let filter = Filter::try_from(filter).map_err(|why| anyhow!(why))?;
            Some(match pull_request {
                Some(number) => decide(&github, number, filter)?.map_err(|why| anyhow!(why))?,
                None => {
                    let commit = Commit::try_from(args.branch_commit.clone());
                    let commit = commit.map_err(|why| anyhow!(why))?;
                    Request { pull_request, commit, filter, is_fork: false }
                }
            })
        }
    };
    let Some(request) = request else {
        println!("Nothing is started.");
        return Ok(());
    };
    if let Some(number) = request.pull_request {
        let status = if request.is_fork { Status::AwaitingApproval } else { Status::Queued };
        Sticky::find(&github, number)?.with(Run::new(&request, &args.job, status)).save(&github)?;
    }
    runner::set_output("commit", request.commit.id())?;
    runner::set_output("approval", if request.is_fork { FORK_ENVIRONMENT } else { "" })?;
    runner::set_output("request", &serde_json::to_string(&request)?)
}

fn rerun(github: &GitHub, by: &User, number: u64, comment: u64) -> Result<Option<Request>> {
    let sticky = Sticky::find(github, number)?;
    let Some(filter) = sticky.last_filter().filter(|_| sticky.comment == Some(comment)) else {
        return Ok(None);
    };
    let decision = decide_for(github, by, number, Ok(filter))?;
    if decision.is_err() {
        // Writing it anew clears the box.
        sticky.save(github)?;
    }
    tell(github, by, number, decision)
}

fn decide_for(
    github: &GitHub,
    by: &User,
    number: u64,
    filter: Result<Filter, String>,
) -> Result<Decision> {
    if !github.may_write(by)? {
        return Ok(Err(NO_PERMISSION.into()));
    }
    match filter {
        Ok(filter) => decide(github, number, filter),
        Err(why) => Ok(Err(why)),
    }
}

fn decide(github: &GitHub, number: u64, filter: Filter) -> Result<Decision> {
    let pull_request = github.pull_request(number)?;
    let (commit, is_fork) = (pull_request.commit(), pull_request.is_fork());
    Ok(if !pull_request.is_open() {
        Err("This pull request is closed.".into())
    } else if is_fork && !github.has_reviewers(FORK_ENVIRONMENT)? {
        // GitHub would make the environment on first use, without a rule, and let the run through.
        Err(format!(
            "A fork's code needs an approval. Give the environment `{FORK_ENVIRONMENT}` a required reviewer in the repository's settings."
        ))
    } else {
        Ok(Request { pull_request: Some(number), commit, filter, is_fork })
    })
}

fn tell(github: &GitHub, by: &User, number: u64, decision: Decision) -> Result<Option<Request>> {
    if let Err(why) = &decision {
        github.comment(number, &format!("@{} Nothing was started. {why}", by.login))?;
    }
    Ok(decision.ok())
}
