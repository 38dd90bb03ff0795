//! Turns discrepancies into a profile's changes, and tries them on the fake.

use std::collections::BTreeSet;

use observations::{Change, Edit, Profile};

use crate::diff::{Comparer, Comparison, Discrepancy, Seen};
use smoke_core::command::Error;

/// A new status shows new headers and a new body, and a renamed field shows what is in it.
const MAX_ROUNDS: usize = 5;
/// A header with more values than this, over all routes, is taken to be a counter or an id.
const MAX_FIXED_VALUES: usize = 4;

/// Adds changes to `profile` for as long as that helps, and gives what still differs then.
pub async fn follow(
    comparer: &mut Comparer,
    seen: &Seen<'_>,
    profile: &mut Profile,
) -> Result<Comparison, Error> {
    let had = profile.changes.len();
    let mut left = comparer.with_profile(seen, profile).await?;
    for _ in 0..MAX_ROUNDS {
        let mut next = changes(seen, &left);
        next.retain(|change| !profile.changes[had..].contains(change));
        if next.is_empty() {
            break;
        }
        profile.changes.append(&mut next);
        left = comparer.with_profile(seen, profile).await?;
    }
    Ok(left)
}

fn changes(seen: &Seen, comparison: &Comparison) -> Vec<Change> {
    let mut changes: Vec<Change> = Vec::new();
    let mut made = BTreeSet::new();
    for Discrepancy { question, status, finding } in &comparison.changed {
        let Some(mut edit) = finding.edit.clone() else { continue };
        let is_served = question.is_http() || question.request.starts_with("WS ");
        // The items of one list may each ask for the same edit.
        let place = edit.pointer().unwrap_or(&finding.place).to_owned();
        if !is_served || !made.insert((question, status, place, finding.kind)) {
            continue;
        }
        if let Edit::Header { name, value, varies } = &mut edit {
            let values = || {
                seen.replies().filter_map(|(it, reply)| Some((it, reply, reply.headers.get(name)?)))
            };
            let mut own = values()
                .filter(|(it, reply, _)| it.question == *question && reply.status == *status);
            let distinct: BTreeSet<_> = values().map(|(.., value)| value).collect();
            *varies = own.any(|(.., other)| other != value) || distinct.len() > MAX_FIXED_VALUES;
            // One value for all routes, so that they can share one change.
            if let Some(first) = distinct.first().filter(|_| *varies) {
                value.clone_from(first);
            }
        }
        let is_of_route = matches!(edit, Edit::RouteGone | Edit::RoutePublic | Edit::RouteGuarded);
        let (service, status) = (question.service.to_owned(), (!is_of_route).then_some(*status));
        let is_twin =
            |it: &&mut Change| it.service == service && it.status == status && it.edit == edit;
        match changes.iter_mut().find(is_twin) {
            Some(twin) => twin.requests.push(question.request.clone()),
            None => {
                let requests = vec![question.request.clone()];
                changes.push(Change { service, requests, status, edit, behaviours: Vec::new() });
            }
        }
    }
    widen(changes, comparison)
}

/// What every answer shows, or every error of one status, is taken to hold for routes that were not asked too.
fn widen(changes: Vec<Change>, comparison: &Comparison) -> Vec<Change> {
    let mut widened = Vec::new();
    for change in &changes {
        let alike =
            || changes.iter().filter(|it| it.service == change.service && it.edit == change.edit);
        let is_everywhere = |only: Option<u16>| {
            let answers = comparison.compared.iter().filter(|(question, status, _)| {
                question.service == change.service
                    && question.is_http()
                    && *status != 101
                    && only.is_none_or(|only| only == *status)
            });
            let mut shown = answers.map(|(question, status, _)| {
                alike().any(|it| it.covers(question.service, &question.request, *status))
            });
            shown.next() == Some(true) && shown.all(|is_shown| is_shown)
        };
        let is_header = matches!(change.edit, Edit::Header { .. } | Edit::HeaderDropped { .. });
        let is_error = change.status.is_some_and(|status| status >= 400);
        let change = match change.clone() {
            it if is_header && it.status != Some(101) && is_everywhere(None) => {
                Change { requests: Vec::new(), status: None, ..it }
            }
            it if is_error && is_everywhere(it.status) => Change { requests: Vec::new(), ..it },
            it => it,
        };
        if !widened.contains(&change) {
            widened.push(change);
        }
    }
    widened
}
