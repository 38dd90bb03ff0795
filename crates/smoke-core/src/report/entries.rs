//! How a report leads from a check's name to its entry in the manual.

use maud::{Markup, PreEscaped, html};

use super::Summary;
use crate::explain;
use crate::judge::{CheckResult, Status};

const ANCHOR: &str = "check-";

/// The command that prints the entry of a check which failed or warned.
pub(super) fn command(check: &CheckResult<String>) -> Option<String> {
    (check.is(Status::Fail) || check.is(Status::Warn))
        .then(|| format!("smoke explain {}", check.id))
}

pub(super) fn link(id: &str, words: &str) -> Markup {
    html! { a href={ "#" (ANCHOR) (id) } { (words) } }
}

/// The entries of the run's checks. The page shows only the one whose link was followed.
pub(super) fn html(summary: &Summary) -> Markup {
    let checks = summary.targets.iter().flat_map(|target| &target.checks);
    // A discrepancy's id is that of its check, and then says where it is.
    let is_made = |id| checks.clone().any(|check| check.id.split(':').next() == Some(id));
    html! {
        @for entry in explain::entries().filter(|entry| is_made(entry.id)) {
            aside.entry id={ (ANCHOR) (entry.id) } {
                h2 { (entry.id) }
                (PreEscaped(entry.html()))
                p { a href="#top" { "Back to the report" } }
            }
        }
    }
}
