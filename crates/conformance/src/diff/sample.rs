//! What a deployment showed, in the one form that is compared: HTTP, WebSocket and files alike.

use std::collections::BTreeMap;

use serde_json::{Map, Value, json};

use smoke_core::gather::probes::{are_refused, is_boot_responder, is_guardable};
use smoke_core::gather::{DOWNLOAD_MARKER, SAVE_POINTER};
use smoke_core::mask::recording::Entry;
use smoke_core::reach::{Answer, Exchange, Service};

pub const OPENAPI: &str = "GET /swagger/v1/swagger.json";
/// The settings file is the operator's own writing, so it says nothing about the build.
pub const FILES: [&str; 2] = [DOWNLOAD_MARKER, SAVE_POINTER];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Question {
    pub service: &'static str,
    /// As in `GET /status`, `WS ping` or `FILE /data/…`, without a query.
    pub request: String,
}

impl Question {
    pub fn to_server(request: impl Into<String>) -> Self {
        Self { service: "server", request: request.into() }
    }

    pub fn is_http(&self) -> bool {
        !["WS ", "FILE ", "LOG "].iter().any(|start| self.request.starts_with(start))
    }
}

impl std::fmt::Display for Question {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self.service {
            "server" => out.write_str(&self.request),
            service => write!(out, "{service} {}", self.request),
        }
    }
}

#[derive(Debug)]
pub struct Sample {
    pub question: Question,
    /// It was asked of a server that wants a key, without the right one.
    pub locked: bool,
    /// Or why there is nothing to compare.
    pub reply: Result<Reply, String>,
}

#[derive(Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: BTreeMap<String, String>,
    /// A body that is not JSON is one string.
    pub body: Value,
    pub text: String,
}

/// One deployment's part of a recording.
#[derive(Debug, Default)]
pub struct Seen {
    pub target: String,
    pub build_id: Option<String>,
    /// The build that a fake admitted to following.
    pub fake: Option<String>,
    pub samples: Vec<Sample>,
    pub log: Vec<String>,
    /// Why its API could not be compared at all, or hardly.
    pub obstacle: Option<String>,
}

impl Seen {
    pub fn each_of(entries: &[Entry]) -> Vec<Self> {
        let parts = entries.chunk_by(|_, next| !matches!(next, Entry::Target { .. }));
        parts.filter(|part| matches!(part[0], Entry::Target { .. })).map(Self::of).collect()
    }

    pub fn of(entries: &[Entry]) -> Self {
        let (mut seen, mut asked) = (Self::default(), Vec::new());
        for entry in entries {
            match entry {
                Entry::Target { target, build_id, fake } => {
                    (seen.target, seen.build_id) = (target.clone(), build_id.clone());
                    seen.fake = fake.then(String::new);
                }
                // A read with a filter, which a check may make, is not a question that the fake is asked.
                Entry::Http(read) if read.method == "GET" && read.path.contains('?') => {}
                Entry::Http(exchange) => asked.push((exchange, false)),
                Entry::Probe(probe) => asked.push((&probe.exchange, probe.keyless)),
                Entry::Log { line, .. } => seen.log.push(line.clone()),
                Entry::File { path, text } if FILES.contains(&path.as_str()) => {
                    let question = Question::to_server(format!("FILE {path}"));
                    let answer = Answer { status: 200, headers: Vec::new(), body: text.clone() };
                    let reply = Ok(Reply::of(&question, &answer));
                    seen.samples.push(Sample { question, locked: false, reply });
                }
                _ => {}
            }
        }
        seen.add(&asked);
        seen
    }

    fn add(&mut self, asked: &[(&Exchange, bool)]) {
        let answers = || asked.iter().filter_map(|(exchange, _)| exchange.answer());
        let admitted = answers().find_map(|answer| answer.header(observations::FAKE_HEADER));
        self.fake = admitted.map(str::to_owned).or(self.fake.take());
        let locked = [false, true]
            .map(|keyless| are_refused(asked.iter().filter(|it| it.1 == keyless).map(|it| it.0)));
        let of_server = || asked.iter().map(|it| it.0).filter(|it| it.service == Service::Server);
        let unusable = unusable(&of_server().collect::<Vec<_>>());
        let has_accounts = !answers().any(|answer| answer.body.contains(r#""accounts":[]"#));
        for &(exchange, keyless) in asked {
            let service = match exchange.service {
                Service::Server if unusable.is_some() => continue,
                Service::Server => "server",
                Service::Steam => "steam",
                Service::Client => "client",
            };
            let request = exchange.request().split('?').next().unwrap_or_default().to_owned();
            let question = Question { service, request };
            let reply = match &exchange.outcome {
                Err(failure) => Err(failure.to_string()),
                Ok(answer) if is_busy(&question, answer) => Err("the game was busy".into()),
                Ok(answer) if service == "steam" && answer.status == 500 && !has_accounts => {
                    Err("the sidecar has no account".into())
                }
                Ok(answer) => Ok(Reply::of(&question, answer)),
            };
            let locked = locked[usize::from(keyless)] && is_guardable(exchange);
            self.samples.push(Sample { question, locked, reply });
        }
        let refused = locked[0].then(|| "the server wants a key; set the right API_KEY".to_owned());
        self.obstacle = unusable.or(refused);
        // `smoke run` finds no BUILD_ID in a `/status` that has drifted too far for its checks.
        let version = |at| self.value("GET /status", at)?.as_str().filter(|it| !it.is_empty());
        let reported =
            || Some(format!("{}_{}", version("/serverVersion")?, version("/gameVersion")?));
        self.build_id = self.build_id.clone().or_else(reported);
    }

    pub fn replies(&self) -> impl Iterator<Item = (&Sample, &Reply)> {
        self.samples.iter().filter_map(|sample| Some((sample, sample.reply.as_ref().ok()?)))
    }

    /// From the first of the server's answers to `request` that was a 200.
    pub fn value(&self, request: &str, at: &str) -> Option<&Value> {
        let question = Question::to_server(request);
        let mut replies = self.replies().filter(|(sample, _)| sample.question == question);
        replies.find(|(_, reply)| reply.status == 200)?.1.body.pointer(at)
    }
}

impl Reply {
    fn of(question: &Question, answer: &Answer) -> Self {
        let mut headers = BTreeMap::<String, String>::new();
        // The echo of a request's id is smoke's own word.
        for (name, value) in answer.headers.iter().filter(|(name, _)| name != "x-request-id") {
            match headers.get_mut(name) {
                Some(earlier) if earlier != value && name != "date" => {
                    *earlier += &format!(", {value}")
                }
                _ => drop(headers.insert(name.clone(), value.clone())),
            }
        }
        let text = answer.body.clone();
        let mut body = serde_json::from_str(&text).unwrap_or_else(|_| Value::from(text.as_str()));
        if question.request == OPENAPI && answer.status == 200 && body.is_object() {
            body = routes_of(&body);
        }
        Self { status: answer.status, headers, body, text }
    }
}

/// The document's prose is the fake's own, and `/test/*` comes and goes with `SDVD_ENV`.
fn routes_of(document: &Value) -> Value {
    let sorted = |mut fields: Map<_, _>| {
        fields.sort_keys();
        Value::Object(fields)
    };
    let methods = |item: &Value| {
        let names = item.as_object().into_iter().flat_map(Map::keys);
        sorted(names.map(|name| (name.clone(), json!({}))).collect())
    };
    let paths = document["paths"].as_object().into_iter().flatten();
    let paths = paths.filter(|(path, _)| !path.starts_with("/test/"));
    json!({ "paths": sorted(paths.map(|(path, item)| (path.clone(), methods(item))).collect()) })
}

fn is_busy(question: &Question, answer: &Answer) -> bool {
    match answer.status {
        408 => question.request.starts_with("GET /wait/"),
        503 => question.request.starts_with("POST ") && answer.body.contains(r#""retry":true"#),
        _ => false,
    }
}

/// Why nothing that the server's port said can be taken for the mod's answers.
fn unusable(exchanges: &[&Exchange]) -> Option<String> {
    let mut answers = exchanges.iter().filter_map(|exchange| exchange.answer()).peekable();
    let Some(&first) = answers.peek() else {
        let failure = exchanges.first().and_then(|exchange| exchange.outcome.as_ref().err());
        return Some(failure.map_or("its API was not reached".into(), ToString::to_string));
    };
    if is_boot_responder(first) {
        return Some("the server is still booting".into());
    }
    let is_down = answers.all(|answer| answer.status == 404 || answer.status >= 500);
    is_down.then(|| format!("every request failed, the first with {}", first.status))
}
