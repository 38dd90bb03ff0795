//! Stage 3: one list of small, pure checks over the facts.

mod advice;
mod checks;
mod errors;
mod extra;
mod outcome;
mod playable;
mod questions;
pub mod signatures;
#[cfg(test)]
mod tests;
mod verdict;

pub use advice::fit;
pub use checks::{CHECKS, gone};
pub use extra::Extra;
pub use outcome::{Outcome, first_unseen};
pub use playable::unproven;
pub use questions::{Answer, answers};
pub use verdict::{CheckResult, Restart, Status, Verdict};

use crate::gather::{Facts, NotChecked};
use crate::text::Text;

pub struct Check {
    pub id: &'static str,
    /// Earlier checks. If one of them failed, or was itself held up, this one is skipped.
    pub needs: &'static [&'static str],
    pub judge: fn(&Facts) -> Judged,
}

/// An error is a skip, so that `?` turns a missing fact into one and never into a pass.
pub type Judged = Result<Verdict, NotChecked>;

/// The results come in the list's order, which puts causes before their effects.
pub fn judge(facts: &Facts) -> Vec<CheckResult> {
    let mut results: Vec<CheckResult> = Vec::new();
    for check in CHECKS {
        let needed = results.iter().filter(|result| check.needs.contains(&result.id.as_str()));
        let root_cause = needed.filter_map(CheckResult::holds_up).next().map(str::to_owned);
        let result = match root_cause.and_then(|id| results.iter().find(|it| it.id == id)) {
            Some(cause) => CheckResult::held_up(check.id, cause),
            None => CheckResult::new(check.id, (check.judge)(facts).map(|it| fit(it, facts))),
        };
        results.push(result);
    }
    results
}

/// As in `40 s`, `12 min` or `3 h`.
pub fn span(seconds: i64) -> Text {
    Text::own(match seconds {
        ..120 => format!("{seconds} s"),
        120..7_200 => format!("{} min", (seconds + 30) / 60),
        7_200..172_800 => format!("{} h", seconds / 3_600),
        _ => format!("{} days", seconds / 86_400),
    })
}
