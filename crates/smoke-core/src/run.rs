//! One run: every target side by side, under one deadline.

use std::time::Duration;

use futures_util::future::join_all;
use jiff::Timestamp;

use crate::command::{Error, interruption};
use crate::events::Events;
use crate::judge::{Outcome, Status};
use crate::mask::Judged;
use crate::options::{FailOn, Options};
use crate::reach::{Budget, Unreached};
use crate::report::Run;
use crate::target::check_target;
use crate::visit::{Shared, Visit};

/// The pause between the tries of `--wait` doubles from the first of these to the second.
const MIN_PAUSE: Duration = Duration::from_millis(250);
const MAX_PAUSE: Duration = Duration::from_secs(5);

pub async fn run(options: &Options) -> Result<Run, Error> {
    let interrupted = interruption().map_err(|error| Error::Failed(error.to_string()))?;
    let (started, budget) = (Timestamp::now(), Budget::new(options.timeout, interrupted));
    let shared = Shared::new(options, Events::new(started));
    let visits = options.targets.iter().zip(1..).map(|(target, position)| {
        until_verdict(Visit {
            shared: &shared,
            target,
            label: target.label(position),
            budget: budget.clone(),
        })
    });
    let mut judged: Vec<_> = join_all(visits).await.into_iter().flatten().collect();

    let Shared { mask, events, .. } = shared;
    let interrupted = budget.is_interrupted();
    if interrupted {
        events.emit("run_aborted", "smoke", "interrupted");
    } else if judged.iter().all(|it| it.outcome == Outcome::Unreachable) {
        events.emit("run_aborted", "smoke", "no target is left");
    }
    let budget = if options.wait.is_some() { budget.renewed(options.timeout) } else { budget };
    for one in &mut judged {
        mask.learn_facts(&one.facts);
        mask.learn_plays(&one.plays);
        mask.learn_probes(&one.facts, &budget);
        if options.fail_on == FailOn::Warn && one.checks.iter().any(|it| it.is(Status::Warn)) {
            one.outcome = one.outcome.max(Outcome::Failed);
        }
    }
    let checked = judged.into_iter().map(|it| mask.apply(it, &budget, options.reveal)).collect();
    let (duration_ms, events) = (budget.elapsed_ms(), events.finish());
    let (level, time_left, comparisons) = (options.level(), budget.left(), Vec::new());
    Ok(Run {
        started,
        duration_ms,
        time_left,
        level,
        interrupted,
        checked,
        comparisons,
        events,
        mask,
    })
}

async fn until_verdict(mut visit: Visit<'_>) -> Vec<Judged> {
    let options = visit.shared.options;
    let (end, mut pause) = (visit.budget.now() + options.wait.unwrap_or_default(), MIN_PAUSE);
    loop {
        let judged = check_target(&visit, &mut None).await;
        let left = end.saturating_duration_since(visit.budget.now());
        if left.is_zero() || !may_change(&judged) {
            return judged;
        }
        visit.emit("wait", format!("no verdict yet; asking again for up to {} s", left.as_secs()));
        if visit.budget.renewed(2 * MAX_PAUSE).pause(pause.min(left)).await.is_err() {
            return judged;
        }
        (visit.budget, pause) = (visit.budget.renewed(options.timeout), MAX_PAUSE.min(2 * pause));
    }
}

fn may_change(judged: &[Judged]) -> bool {
    // A refused login stays refused, and repeating it gets the caller banned.
    let is_refused = judged
        .iter()
        .any(|it| matches!(it.facts.unreached, Some(Unreached::Ssh(..) | Unreached::Sudo(_))));
    let worst = judged.iter().map(|it| it.outcome).max();
    !is_refused && matches!(worst, Some(Outcome::Unknown | Outcome::Unreachable))
}
