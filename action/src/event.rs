//! What the event that started the workflow asks for, if anything.

use crate::{
    github::{Comment, User},
    sticky,
};
use anyhow::{Context, Result};
use serde::{Deserialize, de::IgnoredAny};

/// The second is the one that JunimoServer's own workflow takes.
const COMMANDS: [&str; 2] = ["/run-tests-e2e", "!run-tests-e2e"];

pub enum Ask {
    Command {
        pull_request: u64,
        by: User,
        comment: u64,
        filter: String,
    },
    Rerun {
        pull_request: u64,
        by: User,
        comment: u64,
    },
    /// From the Actions tab, which takes write permission, or a schedule.
    Dispatch {
        pull_request: Option<u64>,
        filter: String,
    },
}

#[derive(Deserialize)]
struct CommentEvent {
    action: String,
    issue: Issue,
    comment: Comment,
    /// For an edit this is who edited, and not the comment's author.
    sender: User,
    changes: Option<Changes>,
}

#[derive(Deserialize)]
struct Issue {
    number: u64,
    pull_request: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct Changes {
    body: Option<Before>,
}

#[derive(Deserialize)]
struct Before {
    from: String,
}

#[derive(Deserialize)]
struct DispatchEvent {
    inputs: Option<Inputs>,
}

#[derive(Default, Deserialize)]
struct Inputs {
    filter: Option<String>,
    pr: Option<String>,
}

pub fn read(name: &str, payload: &[u8]) -> Result<Option<Ask>> {
    match name {
        "issue_comment" => Ok(in_comment(serde_json::from_slice(payload)?)),
        "workflow_dispatch" | "schedule" => {
            let event: DispatchEvent = serde_json::from_slice(payload)?;
            let Inputs { filter, pr } = event.inputs.unwrap_or_default();
            let number = pr.as_deref().map(str::trim).filter(|number| !number.is_empty());
            let number = number.map(|number| number.trim_start_matches('#').parse()).transpose();
            let pull_request = number.context("the input pr is not a pull request's number")?;
            Ok(Some(Ask::Dispatch { pull_request, filter: filter.unwrap_or_default() }))
        }
        // `pull_request` and its kin would run a stranger's code unasked.
        _ => {
            anyhow::bail!("a run starts by a comment, by hand or on a schedule, and not by {name}")
        }
    }
}

fn in_comment(event: CommentEvent) -> Option<Ask> {
    let CommentEvent { action, issue, comment, sender: by, changes } = event;
    if issue.pull_request.is_none() || by.is_bot() {
        return None;
    }
    let pull_request = issue.number;
    match action.as_str() {
        "created" => {
            let line = comment.body.trim_start().lines().next()?;
            let (word, filter) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
            COMMANDS.iter().find(|command| command.eq_ignore_ascii_case(word))?;
            let filter = filter.trim().into();
            Some(Ask::Command { pull_request, by, comment: comment.id, filter })
        }
        "edited" => {
            let was_ticked = sticky::is_ticked(&changes?.body?.from);
            let is_asked = sticky::is_ticked(&comment.body) && !was_ticked;
            is_asked.then_some(Ask::Rerun { pull_request, by, comment: comment.id })
        }
        _ => None,
    }
}
