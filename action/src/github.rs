//! The calls that we make about one repository.

use crate::{request::Commit, rest::Rest};
use anyhow::{Context, Result};
use serde::{Deserialize, de::IgnoredAny};
use serde_json::json;
use ureq::http::Method;

#[derive(clap::Args)]
pub struct Job {
    #[arg(long, env = "GITHUB_API_URL")]
    api_url: String,
    #[arg(long, env = "GITHUB_TOKEN", hide_env_values = true)]
    token: String,
    #[arg(long, env = "GITHUB_REPOSITORY")]
    repository: String,
    #[arg(long, env = "GITHUB_SERVER_URL")]
    server_url: String,
    #[arg(long, env = "GITHUB_RUN_ID")]
    run_id: u64,
    #[arg(long, env = "GITHUB_RUN_ATTEMPT")]
    run_attempt: u32,
    /// Whose comments the token writes
    #[arg(long, env = "COMMENTER", default_value = "github-actions[bot]")]
    commenter: String,
}

#[derive(Deserialize)]
pub struct User {
    pub login: String,
    #[serde(rename = "type")]
    kind: String,
}

impl User {
    pub fn is_bot(&self) -> bool {
        self.kind == "Bot"
    }
}

#[derive(Deserialize)]
pub struct Comment {
    pub id: u64,
    #[serde(default)]
    pub body: String,
    /// `None` once the account is deleted.
    user: Option<User>,
}

#[derive(Deserialize)]
pub struct PullRequest {
    state: String,
    head: Branch,
    base: Branch,
}

#[derive(Deserialize)]
struct Branch {
    sha: Commit,
    /// `None` once the fork is deleted.
    repo: Option<Repository>,
}

#[derive(Deserialize, PartialEq)]
struct Repository {
    id: u64,
}

impl PullRequest {
    pub fn is_open(&self) -> bool {
        self.state == "open"
    }

    pub fn is_fork(&self) -> bool {
        self.head.repo.is_none() || self.head.repo != self.base.repo
    }

    pub fn commit(&self) -> Commit {
        self.head.sha.clone()
    }
}

#[derive(Deserialize)]
struct Permission {
    permission: String,
}

#[derive(Deserialize)]
struct Environment {
    #[serde(default)]
    protection_rules: Vec<ProtectionRule>,
}

#[derive(Deserialize)]
struct ProtectionRule {
    #[serde(default)]
    reviewers: Vec<IgnoredAny>,
}

#[derive(Clone, Copy, serde::Serialize)]
pub enum Reaction {
    #[serde(rename = "eyes")]
    Seen,
    #[serde(rename = "-1")]
    Refused,
}

pub struct GitHub<'a> {
    rest: Rest,
    job: &'a Job,
}

impl Job {
    pub fn github(&self) -> GitHub<'_> {
        GitHub { rest: Rest::new(&self.api_url, &self.token), job: self }
    }

    /// The page of this attempt of the workflow's run.
    pub fn url(&self) -> String {
        let Self { server_url, repository, run_id, run_attempt, .. } = self;
        format!("{server_url}/{repository}/actions/runs/{run_id}/attempts/{run_attempt}")
    }
}

impl GitHub<'_> {
    fn path(&self, rest: std::fmt::Arguments) -> String {
        format!("repos/{}/{rest}", self.job.repository)
    }

    /// GitHub gives the role `maintain` as `write` here, and `triage` as `read`.
    pub fn may_write(&self, user: &User) -> Result<bool> {
        let path = self.path(format_args!("collaborators/{}/permission", user.login));
        let found = self.rest.get::<Permission>(&path)?;
        Ok(found.is_some_and(|found| ["admin", "write"].contains(&found.permission.as_str())))
    }

    pub fn pull_request(&self, number: u64) -> Result<PullRequest> {
        let found = self.rest.get(&self.path(format_args!("pulls/{number}")))?;
        found.with_context(|| format!("there is no pull request {number}"))
    }

    pub fn has_reviewers(&self, environment: &str) -> Result<bool> {
        let found = self.rest.get(&self.path(format_args!("environments/{environment}")))?;
        let rules = found.map(|it: Environment| it.protection_rules).unwrap_or_default();
        Ok(rules.iter().any(|rule| !rule.reviewers.is_empty()))
    }

    /// Anybody can write a comment that starts like ours, so its author counts too.
    pub fn own_comment(&self, number: u64, start: &str) -> Result<Option<Comment>> {
        self.rest.find(&self.path(format_args!("issues/{number}/comments")), |it: &Comment| {
            it.body.starts_with(start)
                && it.user.as_ref().is_some_and(|user| user.login == self.job.commenter)
        })
    }

    pub fn comment(&self, number: u64, body: &str) -> Result<()> {
        let path = self.path(format_args!("issues/{number}/comments"));
        self.rest.send(Method::POST, &path, &json!({ "body": body }))
    }

    pub fn rewrite(&self, comment: u64, body: &str) -> Result<()> {
        let path = self.path(format_args!("issues/comments/{comment}"));
        self.rest.send(Method::PATCH, &path, &json!({ "body": body }))
    }

    pub fn react(&self, comment: u64, reaction: Reaction) -> Result<()> {
        let path = self.path(format_args!("issues/comments/{comment}/reactions"));
        self.rest.send(Method::POST, &path, &json!({ "content": reaction }))
    }
}
