//! Starts a case's stack, runs smoke through the proxies, and compares.

use crate::case::{Case, Expected, Target};
use crate::proxy::{Message, Proxy};
use crate::stage::Stage;
use e2e::Stack;
use regex_lite::{Regex, RegexBuilder};
use serde_json::Value;
use socket2::SockAddr;
use std::{collections::BTreeMap, fs, net::SocketAddr, path::Path};

const API_KEY: &str = "made-up-key-0123456789";
/// Warnings that any fake earns, and that say nothing about a case.
const INCIDENTAL: [&str; 2] = ["backup", "same-farm"];
const CACHEABLE: [&str; 2] = ["/status", "/health"];

pub struct Played {
    pub exit: i32,
    pub checks: Vec<Value>,
    /// All that smoke printed or wrote.
    pub written: String,
}

/// A stack that has been through a case's commands.
pub struct Set {
    stack: Stack,
    cache: BTreeMap<String, Message>,
}

impl Set {
    pub fn up(case: &Case) -> Self {
        let key = format!("API_KEY={API_KEY}");
        let mut flags = vec!["--env", &key, "--env", "VNC_PASSWORD=made-up"];
        match &case.fakectl {
            Some(own) => flags.extend(own.iter().map(String::as_str)),
            None => flags.extend(["--farm", "sample"]),
        }
        let stack = Stack::up(&flags);
        if case.good_run_first {
            smoke(&stack, case, "docker", &stack.at.docker);
        }
        let api: SocketAddr = stack.at.server.trim_start_matches("http://").parse().unwrap();
        let keep = |path: &str| {
            let mut request = Message::get(path);
            request.set_header("authorization", Some(&format!("Bearer {API_KEY}")));
            request.set_header("x-request-id", Some("an-earlier-caller"));
            Some((path.to_owned(), request.ask(&api.into()).ok()?))
        };
        let cache = CACHEABLE.into_iter().filter_map(keep).collect();
        for words in &case.then {
            match &words.iter().map(String::as_str).collect::<Vec<_>>()[..] {
                // The fake's time passes, and not the test's.
                ["wait", seconds] => {
                    stack.advance(&format!("{:.0}ms", seconds.parse::<f64>().unwrap() * 1000.0))
                }
                words => drop(stack.try_ctl(words).success()),
            }
        }
        Self { stack, cache }
    }

    /// Runs smoke on what `case` makes of the stack.
    pub fn play(&self, case: &Case) -> Played {
        let folder = tempfile::tempdir().unwrap();
        let socket = folder.path().join("docker.sock");
        let docker = Proxy::bind(&SockAddr::unix(&socket).unwrap());
        let api = Proxy::bind(&SocketAddr::from(([127, 0, 0, 1], 0)).into());
        let published = api.address().as_socket().unwrap();
        let mut stage = Stage::new(case.clone(), &self.stack.at, published.port());
        stage.cache.clone_from(&self.cache);
        let target = match case.target {
            Target::Docker => "docker".to_owned(),
            Target::Http => format!("http://{published}"),
        };
        let (on_api, on_docker) = (|it: &Message| stage.api(it), |it: &Message| stage.docker(it));
        std::thread::scope(|scope| {
            let _serving = [api.serve(scope, &on_api), docker.serve(scope, &on_docker)];
            smoke(&self.stack, case, &target, &format!("unix://{}", socket.display()))
        })
    }
}

fn smoke(stack: &Stack, case: &Case, target: &str, docker: &str) -> Played {
    let mut smoke = stack.smoke();
    smoke.args(["run", "--json", "--out", "out", "--target", target]).args(&case.smoke);
    smoke.env("DOCKER_HOST", docker).env("API_KEY", API_KEY);
    let output = smoke.env("SMOKE_STATE_DIR", stack.folder().join("state")).output().unwrap();
    let printed =
        String::from_utf8_lossy(&[&output.stdout[..], &output.stderr].concat()).into_owned();
    let summary: Value = serde_json::from_slice(&output.stdout).expect(&printed);
    let targets = summary["targets"].as_array().unwrap().iter();
    Played {
        exit: output.status.code().unwrap(),
        checks: targets.flat_map(|it| it["checks"].as_array().unwrap().clone()).collect(),
        written: printed + &all_text(&stack.folder().join(summary["run_dir"].as_str().unwrap())),
    }
}

fn all_text(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| all_text(&entry.unwrap().path())).collect(),
        Err(_) => String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned(),
    }
}

impl Played {
    /// The message and fix of the first check that fails, or else of the first that warns.
    pub fn alarm(&self) -> String {
        let with =
            |status: &'static str| self.checks.iter().filter(move |it| it["status"] == status);
        let warnings = with("warn").filter(|it| !INCIDENTAL.iter().any(|id| it["id"] == *id));
        with("fail").chain(warnings).next().map_or("no alarm".into(), |first| {
            ["message", "fix"].map(|key| first[key].as_str().unwrap()).join(" | ")
        })
    }

    #[track_caller]
    pub fn is(&self, expected: &Expected) {
        let (exit, alarm) = (self.exit, self.alarm());
        let wanted = RegexBuilder::new(&expected.alarm).case_insensitive(true).build().unwrap();
        let is_right = expected.exit.allow(exit) && wanted.is_match(&alarm);
        assert!(is_right, "exit {exit}, {alarm}\nwanted {expected:?}");
        let nowhere = expected.nowhere.iter().map(|pattern| Regex::new(pattern).unwrap());
        for found in nowhere.filter_map(|pattern| pattern.find(&self.written)) {
            assert_eq!(found.as_str(), "", "it was written");
        }
    }
}

#[track_caller]
pub fn assert_as_expected(case: Value) {
    let case: Case = serde_json::from_value(case).unwrap();
    Set::up(&case).play(&case).is(case.expected.as_ref().expect("a case says what it expects"));
}
