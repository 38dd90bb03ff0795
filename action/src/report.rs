//! The last job. What it is given comes from a job that ran the pull request's code, and stays text.

use crate::{
    github::Job,
    outcome::Outcome,
    request::Request,
    sticky::{Run, Status, Sticky},
};
use anyhow::Result;

#[derive(clap::Args)]
pub struct ReportArgs {
    #[command(flatten)]
    job: Job,
    #[arg(long, env = "REQUEST")]
    request: Request,
    /// How the job that runs the plays ended
    #[arg(long, env = "RESULT")]
    result: JobResult,
    /// Empty if that job did not get so far
    #[arg(long, env = "OUTCOME", default_value = "")]
    outcome: String,
    /// Where its report was published, if it was
    #[arg(long, env = "REPORT_URL", default_value = "")]
    report_url: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum JobResult {
    Success,
    Failure,
    Cancelled,
    Skipped,
}

pub fn main(args: &ReportArgs) -> Result<()> {
    let Some(number) = args.request.pull_request else { return Ok(()) };
    let outcome = serde_json::from_str(&args.outcome).ok().map(Outcome::bounded);
    let status = match (args.result, &outcome) {
        (JobResult::Cancelled, _) => Status::Cancelled,
        (JobResult::Skipped, _) => Status::NotStarted,
        (JobResult::Success, Some(outcome)) if outcome.is_a_pass() => Status::Passed,
        (_, Some(outcome)) if outcome.failed > 0 => Status::Failed,
        _ => Status::NoResult,
    };
    let report = Some(args.report_url.clone()).filter(|url| crate::sticky::is_plain_link(url));
    let run = Run { outcome, report, ..Run::new(&args.request, &args.job, status) };
    let github = args.job.github();
    Sticky::find(&github, number)?.with(run).save(&github)
}
