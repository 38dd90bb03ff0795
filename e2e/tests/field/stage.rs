//! The fake stack's API and Docker socket, as a case changes them.

use crate::case::{Case, Changes, File, Rule, Word, merge};
use crate::log::{self, seconds, stamp};
use crate::proxy::{Message, Reaction};
use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use regex_lite::Regex;
use serde_json::{Map, Value, json};
use socket2::SockAddr;
use std::{collections::BTreeMap, io, net::SocketAddr, sync::Mutex};
use url::Url;

type Query = BTreeMap<String, String>;

pub struct Stage {
    pub case: Case,
    pub docker: SockAddr,
    pub api: SocketAddr,
    /// The proxy's port, which Docker is made to show in place of the API's.
    pub published: u16,
    /// The answers for the rule `cached`, by path.
    pub cache: BTreeMap<String, Message>,
    /// The compose service of each container's id.
    services: BTreeMap<String, String>,
    /// The rule for each `curl` that is played in the stack's stead. Its place is its id.
    execs: Mutex<Vec<Rule>>,
}

fn url(target: &str) -> Url {
    Url::parse("http://localhost").unwrap().join(target).unwrap()
}

fn canned(rule: &Rule) -> Option<Message> {
    let Rule::Canned { status, body, r#type } = rule else { return None };
    let body = body.as_ref().map(|it| it.as_str().map_or(it.to_string(), str::to_owned));
    let kind = r#type.as_deref().unwrap_or("application/json");
    Some(Message::answer(status.unwrap_or(200), kind, body.unwrap_or_default()))
}

/// What a rule does that needs no answer of the stack's.
fn in_its_stead(rule: &Rule) -> Option<Reaction> {
    match rule {
        // Docker's own proxy accepts, and then closes.
        Rule::Word(Word::Refused) => Some(Reaction::Close),
        Rule::Word(Word::Silent) => Some(Reaction::Silence),
        _ => canned(rule).map(Reaction::Answer),
    }
}

impl Stage {
    pub fn new(case: Case, stack: &e2e::Addresses, published: u16) -> Self {
        let docker = SockAddr::unix(stack.docker.trim_start_matches("unix://")).unwrap();
        let listed = Message::get("/containers/json?all=1").ask(&docker).unwrap().json();
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let services = (listed.as_array().unwrap().iter())
            .map(|it| (text(&it["Id"]), text(&it["Labels"]["com.docker.compose.service"])))
            .collect();
        let api = stack.server.trim_start_matches("http://").parse().unwrap();
        let (cache, execs) = Default::default();
        Self { case, docker, api, published, cache, services, execs }
    }

    fn changes(&self, id: &str) -> Changes {
        let service = self.services.get(id);
        service.and_then(|it| self.case.containers.get(it)).cloned().unwrap_or_default()
    }

    fn rule(&self, service: &str, target: &str) -> Option<&Rule> {
        let rules = self.case.http.get(service)?;
        rules.get(url(target).path()).or(rules.get("*"))
    }

    pub fn api(&self, request: &Message) -> io::Result<Reaction> {
        let rule = self.rule("server", request.target());
        if let Some(reaction) = rule.and_then(in_its_stead) {
            return Ok(reaction);
        }
        if request.header("upgrade").is_some() {
            return Ok(Reaction::Tunnel(self.api.into()));
        }
        let mut answer = match (rule, self.cache.get(request.target())) {
            (Some(Rule::Word(Word::Cached)), Some(kept)) => kept.clone(),
            _ => request.ask(&self.api.into())?,
        };
        if let (Some(Rule::Merge { merge: patch, headers }), "200") = (rule, answer.target()) {
            let mut body = answer.json();
            merge(&mut body, patch);
            answer.body = body.to_string().into();
            for (name, value) in headers {
                answer.set_header(name, value.as_deref());
            }
        }
        Ok(Reaction::Answer(answer))
    }

    pub fn docker(&self, request: &Message) -> io::Result<Reaction> {
        let url = url(request.target());
        let query: Query = url.query_pairs().into_owned().collect();
        let is_version = |part: &&str| part.starts_with("v1.");
        let parts: Vec<_> = url.path_segments().unwrap().skip_while(is_version).collect();
        if let ["containers", id, call] = parts[..]
            && let Some(reaction) = self.changes(id).calls.get(call).and_then(in_its_stead)
        {
            return Ok(reaction);
        }
        let played = |id: &str| {
            let place: usize = id.strip_prefix("played")?.parse().ok()?;
            self.execs.lock().unwrap().get(place).cloned()
        };
        Ok(Reaction::Answer(match parts[..] {
            ["containers", "json"] => Message::of(200, &self.listing()?),
            ["containers", id, "json"] => Message::of(200, &self.inspect(id)?),
            ["containers", id, "logs"] => {
                Message::answer(200, "application/vnd.docker.raw-stream", self.log(id, &query)?)
            }
            ["containers", id, "archive"] if let Some(file) = self.file(id, &query["path"]) => file,
            ["containers", _, "exec"]
                if let Some(rule) = self.curl_rule(&request.json()["Cmd"]) =>
            {
                let mut execs = self.execs.lock().unwrap();
                execs.push(rule.clone());
                Message::of(201, &json!({ "Id": format!("played{}", execs.len() - 1) }))
            }
            ["exec", id, "start"] if let Some(rule) = played(id) => {
                return Ok(Reaction::Stream(curl(&rule).1));
            }
            ["exec", id, "json"] if let Some(rule) = played(id) => {
                Message::of(200, &json!({ "Running": false, "ExitCode": curl(&rule).0 }))
            }
            _ if request.header("upgrade").is_some() => {
                return Ok(Reaction::Tunnel(self.docker.clone()));
            }
            _ => request.ask(&self.docker)?,
        }))
    }

    fn inspect(&self, id: &str) -> io::Result<Value> {
        let changes = self.changes(id);
        let mut found = Message::get(&format!("/containers/{id}/json")).ask(&self.docker)?.json();
        found["State"]["StartedAt"] = stamp(started(&found) - seconds(changes.started_ago)).into();
        let pairs = found["Config"]["Env"].as_array().unwrap().iter();
        let pairs = pairs.filter_map(|it| it.as_str()?.split_once('='));
        let mut env: Value = pairs.collect();
        merge(&mut env, &changes.env.into());
        let line = |(name, value): (&String, &Value)| format!("{name}={}", value.as_str().unwrap());
        found["Config"]["Env"] = env.as_object().unwrap().iter().map(line).collect();
        let ports = found["NetworkSettings"]["Ports"].as_object_mut();
        let bindings = ports.into_iter().flat_map(Map::values_mut).filter_map(Value::as_array_mut);
        let api_port = self.api.port().to_string();
        for binding in bindings.flatten().filter(|it| it["HostPort"] == api_port) {
            *binding = json!({ "HostIp": "127.0.0.1", "HostPort": self.published.to_string() });
        }
        merge(&mut found, &changes.inspect.into());
        Ok(found)
    }

    fn listing(&self) -> io::Result<Value> {
        let shown = (self.services.iter()).filter(|(id, service)| {
            !service.starts_with("test-client") && !self.changes(id).absent
        });
        let summary = |(id, _): (&String, _)| {
            let it = self.inspect(id)?;
            Ok(json!({
                "Id": it["Id"], "Names": [it["Name"]], "Image": it["Config"]["Image"],
                "Labels": it["Config"]["Labels"], "State": it["State"]["Status"],
                "NetworkSettings": { "Networks": it["NetworkSettings"]["Networks"] },
            }))
        };
        shown.map(summary).collect()
    }

    fn log(&self, id: &str, query: &Query) -> io::Result<String> {
        let changes = self.changes(id);
        let path = format!("/containers/{id}/logs?stdout=1&stderr=1&timestamps=1");
        let own = String::from_utf8(Message::get(&path).ask(&self.docker)?.body).unwrap();
        let line = |row: &str| {
            let (at, text) = row.split_once(' ')?;
            Some((at.parse::<Timestamp>().ok()? - seconds(changes.started_ago), text.to_owned()))
        };
        let own = own.split("\r\n").filter_map(line).collect();
        let mut lines = log::edit(own, &changes.log, started(&self.inspect(id)?) + seconds(0.001));
        if self.services[id] == "server" && changes.log.supervised != Some(false) {
            log::supervise(&mut lines);
        }
        if let Some(tail) = query.get("tail").and_then(|tail| tail.parse().ok()) {
            lines.drain(..lines.len().saturating_sub(tail));
        }
        let time = |name: &str| query.get(name)?.parse::<f64>().ok().filter(|it| *it > 0.0);
        let asked = time("since").unwrap_or(0.0)..=time("until").unwrap_or(f64::INFINITY);
        lines.retain(|(at, _)| asked.contains(&at.as_duration().as_secs_f64()));
        Ok(lines.iter().map(|(at, text)| format!("{} {text}\r\n", stamp(*at))).collect())
    }

    fn file(&self, id: &str, path: &str) -> Option<Message> {
        let mut files = self.changes(id).files.into_iter();
        let (_, change) = files.find(|(pattern, _)| Regex::new(pattern).unwrap().is_match(path))?;
        let Some(File { size, text }) = serde_json::from_value(change).unwrap() else {
            let message = format!("Could not find the file {path}");
            return Some(Message::of(404, &json!({ "message": message })));
        };
        let (name, mut content) = (path.rsplit('/').next()?, text.into_bytes());
        content.resize(size.max(content.len()), 0);
        let (mut archive, mut header) = (tar::Builder::new(Vec::new()), tar::Header::new_gnu());
        header.set_size(content.len() as u64);
        header.set_mode(0o644);
        archive.append_data(&mut header, name, &content[..]).unwrap();
        // A time that moved between two looks would mean a file that is being written.
        static BEGAN: std::sync::LazyLock<Timestamp> = std::sync::LazyLock::new(Timestamp::now);
        let stat = json!({
            "name": name, "size": content.len(), "mode": 0o644, "linkTarget": "",
            "mtime": stamp(*BEGAN - seconds(600.0)),
        });
        let mut answer = Message::answer(200, "application/x-tar", archive.into_inner().unwrap());
        let stat = BASE64_STANDARD.encode(stat.to_string());
        answer.set_header("x-docker-container-path-stat", Some(&stat));
        Some(answer)
    }

    fn curl_rule(&self, command: &Value) -> Option<&Rule> {
        let target = command.as_array().filter(|it| it[0] == "curl")?.last()?.as_str()?;
        let is_local = matches!(url(target).host_str(), Some("localhost" | "127.0.0.1"));
        let rule = self.rule(if is_local { "server" } else { "steam-auth" }, target);
        rule.filter(|rule| in_its_stead(rule).is_some())
    }
}

fn started(inspected: &Value) -> Timestamp {
    inspected["State"]["StartedAt"].as_str().unwrap().parse().unwrap()
}

/// curl's exit status, and Docker's answer with its output.
fn curl(rule: &Rule) -> (u8, Vec<u8>) {
    let (code, stream, output) = match (canned(rule), rule) {
        (Some(answer), _) => (0, 1, answer.bytes()),
        (_, Rule::Word(Word::Silent)) => (28, 2, b"curl: (28) Operation timed out\n".to_vec()),
        _ => (7, 2, b"curl: (7) Failed to connect: Could not connect to server\n".to_vec()),
    };
    let head = b"HTTP/1.1 101 UPGRADED\r\nConnection: Upgrade\r\nUpgrade: tcp\r\n\r\n";
    (code, [&head[..], &[stream, 0, 0, 0], &(output.len() as u32).to_be_bytes(), &output].concat())
}
