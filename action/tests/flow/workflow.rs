//! Plays the runner's part: events in, outputs out.

use crate::github::{BOT, GitHub, TOKEN, user};
use serde_json::{Value, json};
use std::{cell::Cell, collections::HashMap, fs};
use tempfile::TempDir;

pub struct Workflow {
    pub github: GitHub,
    pub run_id: Cell<u32>,
}

pub struct Step {
    pub is_success: bool,
    pub log: String,
    pub summary: String,
    pub outputs: HashMap<String, String>,
}

impl Step {
    #[track_caller]
    pub fn started_nothing(&self) {
        assert!(self.is_success && self.outputs.is_empty(), "{:?}\n{}", self.outputs, self.log);
    }

    pub fn request(&self) -> Value {
        serde_json::from_str(self.outputs.get("request").expect(&self.log)).unwrap()
    }
}

impl Workflow {
    pub fn new() -> Self {
        Self { github: GitHub::start(), run_id: 0.into() }
    }

    pub fn step(&self, name: &str, variables: &[(&str, &str)]) -> Step {
        let folder = TempDir::new().unwrap();
        let [output, summary] = ["output", "summary"].map(|name| folder.path().join(name));
        let ran = assert_cmd::Command::new(env!("CARGO_BIN_EXE_smoke-pr"))
            .env_clear()
            .envs([("PATH", std::env::var("PATH").unwrap())])
            .envs([("GITHUB_OUTPUT", &output), ("GITHUB_STEP_SUMMARY", &summary)])
            .envs([("RESULTS", folder.path().join("results"))])
            .envs([("SMOKE_STATE_DIR", folder.path().join("state"))])
            .envs([("GITHUB_API_URL", self.github.url.as_str()), ("GITHUB_TOKEN", TOKEN)])
            .envs([
                ("GITHUB_SERVER_URL", "https://github.test"),
                ("GITHUB_REPOSITORY", "owner/server"),
            ])
            .envs([
                ("GITHUB_RUN_ID", self.run_id.get().to_string()),
                ("GITHUB_SHA", "b".repeat(40)),
            ])
            .envs([("GITHUB_RUN_ATTEMPT", "1")])
            .envs(variables.iter().copied())
            .arg(name)
            .timeout(e2e::PATIENCE * 4)
            .output()
            .unwrap();
        let log = String::from_utf8([ran.stdout, ran.stderr].concat()).unwrap();
        assert!(!log.contains(TOKEN), "{log}");
        let [output, summary] =
            [output, summary].map(|it| fs::read_to_string(it).unwrap_or_default());
        let outputs = output.lines().map(|line| line.split_once('=').unwrap());
        let outputs = outputs.map(|(name, value)| (name.into(), value.into())).collect();
        Step { is_success: ran.status.success(), log, summary, outputs }
    }

    pub fn gate(&self, name: &str, event: &Value) -> Step {
        self.run_id.update(|id| id + 1);
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, event.to_string()).unwrap();
        let path = file.path().to_str().unwrap();
        self.step("gate", &[("GITHUB_EVENT_NAME", name), ("GITHUB_EVENT_PATH", path)])
    }

    /// Each user is named after its role.
    pub fn comment(&self, login: &str, body: &str) -> Step {
        let comment = self.github.repository().add_comment(login, body);
        self.gate("issue_comment", &comment_event("created", login, &comment))
    }

    pub fn edit(&self, login: &str, id: usize, change: impl Fn(&str) -> String) -> Step {
        let event = {
            let comment = &mut self.github.repository().comments[id];
            let before = comment["body"].take();
            comment["body"] = change(before.as_str().unwrap()).into();
            let mut event = comment_event("edited", login, comment);
            event["changes"] = json!({"body": {"from": before}});
            event
        };
        self.gate("issue_comment", &event)
    }

    pub fn report(&self, gate: &Step, result: &str, outcome: &str, url: &str) {
        let given = [("RESULT", result), ("OUTCOME", outcome), ("REPORT_URL", url)];
        let step =
            self.step("report", &[&given[..], &[("REQUEST", &gate.outputs["request"])]].concat());
        assert!(step.is_success, "{}", step.log);
    }

    pub fn replies(&self) -> Vec<String> {
        let comments = &self.github.repository().comments;
        let ours = comments.iter().filter(|comment| comment["user"]["login"] == BOT);
        ours.map(|comment| comment["body"].as_str().unwrap().into()).collect()
    }

    /// What readers see of the one comment with the results.
    #[track_caller]
    pub fn sticky(&self) -> String {
        let mut stickies = self.replies();
        stickies.retain(|body| body.starts_with("<!--"));
        assert_eq!(stickies.len(), 1, "{stickies:?}");
        stickies[0].split_once("-->\n").unwrap().1.into()
    }
}

pub fn comment_event(action: &str, sender: &str, comment: &Value) -> Value {
    let issue = json!({"number": 7, "pull_request": {"url": "…"}});
    json!({"action": action, "issue": issue, "comment": comment, "sender": user(sender)})
}

pub fn tick(body: &str) -> String {
    body.replace("- [ ]", "- [x]").replace('\n', "\r\n")
}
