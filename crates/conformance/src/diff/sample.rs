//! What one deployment showed, sorted into questions and their answers.

use junimo_save_file::Outline;
use serde::Deserialize;
use serde_json::{Value, json};

use super::question::{BOOT, DISCOVERY, Question};
use super::reply::Reply;
use smoke_core::gather::probes::{are_refused, is_boot_responder, is_guardable};
use smoke_core::gather::{DOWNLOAD_MARKER, SAVE_POINTER};
use smoke_core::mask::recording::{Entry, SettingsFile};
use smoke_core::reach::{Answer, Exchange, Failure, FailureKind, Greeting, Service};

/// Those that only the build writes.
pub const FILES: [&str; 2] = [DOWNLOAD_MARKER, SAVE_POINTER];

#[derive(Debug)]
pub struct Sample<'a> {
    pub question: Question,
    /// It was asked of a server that wants a key, without the right one.
    pub locked: bool,
    pub reply: Result<Reply<'a>, NoReply>,
}

/// Why there is nothing to compare.
#[derive(Debug)]
pub enum NoReply {
    /// Any build would have given none.
    Excused(String),
    Lost(String),
    /// The run had no time or room for it.
    LeftOut(String),
}

/// One deployment's part of a recording.
#[derive(Debug, Default)]
pub struct Seen<'a> {
    pub target: String,
    pub build_id: Option<String>,
    /// The build that a fake admitted to following.
    pub fake: Option<String>,
    pub samples: Vec<Sample<'a>>,
    pub log: Vec<String>,
    pub settings: Option<&'a SettingsFile>,
    pub save: Option<&'a Result<Outline, Failure>>,
    /// Why its API could not be compared at all, or hardly.
    pub obstacle: Option<String>,
    /// The boot responder held the API's port.
    pub is_booting: bool,
    /// The run began before the game's first tick.
    pub is_launching: bool,
}

impl<'a> Seen<'a> {
    pub fn each_of(entries: &'a [Entry]) -> Vec<Self> {
        let parts = entries.chunk_by(|_, next| !matches!(next, Entry::Target { .. }));
        parts.filter(|part| matches!(part[0], Entry::Target { .. })).map(Self::of).collect()
    }

    pub fn of(entries: impl IntoIterator<Item = &'a Entry>) -> Self {
        let (mut seen, mut asked) = (Self::default(), Vec::new());
        for entry in entries {
            let mut add =
                |question, reply| seen.samples.push(Sample { question, locked: false, reply });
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
                    add(Question::of_file(path), Ok(Reply::of_text(text)));
                }
                Entry::GamePort { outcome } => {
                    add(Question::to_server(DISCOVERY), greeting(outcome))
                }
                Entry::Settings(file) => seen.settings = Some(file),
                Entry::Save { outcome } => seen.save = Some(outcome),
                _ => {}
            }
        }
        seen.add(&asked);
        seen.read_status();
        seen
    }

    fn add(&mut self, asked: &[(&'a Exchange, bool)]) {
        let answers = || asked.iter().filter_map(|(exchange, _)| exchange.answer());
        let admitted = answers().find_map(|answer| answer.header(observations::FAKE_HEADER));
        self.fake = admitted.map(str::to_owned).or(self.fake.take());
        let locked = [false, true]
            .map(|keyless| are_refused(asked.iter().filter(|it| it.1 == keyless).map(|it| it.0)));
        let of_server = asked.iter().map(|it| it.0).filter(|it| it.service == Service::Server);
        let of_server: Vec<_> = of_server.collect();
        self.is_booting =
            of_server.iter().find_map(|it| it.answer()).is_some_and(is_boot_responder);
        let booting = self.is_booting.then(|| "the server is still booting".to_owned());
        let unusable = booting.or_else(|| unusable(&of_server));
        let of_sidecar = asked.iter().filter(|it| it.0.service == Service::Steam);
        let mut of_sidecar = of_sidecar.filter_map(|it| it.0.answer());
        let has_accounts = !of_sidecar.any(|answer| answer.body.contains(r#""accounts":[]"#));
        for &(exchange, keyless) in asked {
            // The mod may take the port over at any moment.
            let is_responder = self.is_booting && exchange.answer().is_some_and(is_boot_responder);
            let (service, prefix) = match exchange.service {
                Service::Server if is_responder => ("server", BOOT),
                Service::Server if unusable.is_some() => continue,
                Service::Server => ("server", ""),
                Service::Steam => ("steam", ""),
                Service::Client => ("client", ""),
            };
            let path = exchange.path.split('?').next().unwrap_or_default();
            let question =
                Question { service, request: format!("{prefix}{} {path}", exchange.method) };
            let reply = match &exchange.outcome {
                Err(it) if it.kind == FailureKind::LeftOut => Err(NoReply::LeftOut(it.to_string())),
                Err(failure) => Err(NoReply::Lost(failure.to_string())),
                Ok(answer) => match excuse(&question, answer, has_accounts) {
                    Some(why) => Err(NoReply::Excused(why.into())),
                    None => Ok(Reply::of(answer)),
                },
            };
            let locked = locked[usize::from(keyless)] && is_guardable(exchange);
            self.samples.push(Sample { question, locked, reply });
        }
        let refused = locked[0].then(|| "the server wants a key; set the right API_KEY".to_owned());
        self.obstacle = unusable.or(refused);
    }

    fn read_status(&mut self) {
        #[derive(Default, Deserialize)]
        #[serde(default, rename_all = "camelCase")]
        struct Versions {
            server_version: String,
            game_version: String,
        }
        let status = self.first("GET /status").map(|reply| serde_json::from_str(&reply.text));
        let Versions { server_version, game_version } =
            status.and_then(Result::ok).unwrap_or_default();
        // `smoke run` finds no BUILD_ID in a `/status` that has drifted too far for its checks.
        if self.build_id.is_none() && !server_version.is_empty() && !game_version.is_empty() {
            self.build_id = Some(format!("{server_version}_{game_version}"));
        }
        self.is_launching = self.value("GET /status", "/version") == Some(json!(0))
            || self.value("GET /health", "/tickCount") == Some(json!(0));
    }

    pub fn replies(&self) -> impl Iterator<Item = (&Sample<'a>, &Reply<'a>)> {
        self.samples.iter().filter_map(|sample| Some((sample, sample.reply.as_ref().ok()?)))
    }

    /// The first of the server's answers to `request` that was a 200.
    fn first(&self, request: &str) -> Option<&Reply<'a>> {
        let question = Question::to_server(request);
        let replies = self.replies().filter(|(sample, _)| sample.question == question);
        replies.map(|(_, reply)| reply).find(|reply| reply.status == 200)
    }

    /// From that answer, which is parsed anew.
    pub fn value(&self, request: &str, at: &str) -> Option<Value> {
        let mut body = self.first(request)?.body(&Question::to_server(request));
        body.pointer_mut(at).map(Value::take)
    }
}

fn greeting(outcome: &Result<Greeting, Failure>) -> Result<Reply<'static>, NoReply> {
    match outcome {
        Ok(Greeting { version, name, more_bytes }) => {
            let body = json!({ "protocol": version, "game": name, "moreBytes": more_bytes });
            Ok(Reply::of_text(body.to_string()))
        }
        Err(failure) if failure.kind == FailureKind::Malformed => {
            Ok(Reply::of_text(failure.to_string()))
        }
        Err(_) => Err(NoReply::Excused(
            "the game's port was silent, as it is without AllowIpConnections or a running farm"
                .into(),
        )),
    }
}

fn excuse(question: &Question, answer: &Answer, has_accounts: bool) -> Option<&'static str> {
    let (request, says) = (question.request.as_str(), |words| answer.body.contains(words));
    match answer.status {
        408 if request.starts_with("GET /wait/") => Some("the game was busy"),
        503 if request.starts_with("POST ") && says(r#""retry":true"#) => Some("the game was busy"),
        500 if question.service == "steam" && !has_accounts => Some("the sidecar has no account"),
        500 if request == "GET /settings" && says("Internal server error") => {
            Some("it failed, as it does when a whole section of the settings is null")
        }
        _ => None,
    }
}

/// Why nothing that the server's port said can be taken for the mod's answers.
fn unusable(exchanges: &[&Exchange]) -> Option<String> {
    let mut answers = exchanges.iter().filter_map(|exchange| exchange.answer()).peekable();
    let Some(&first) = answers.peek() else {
        let failure = exchanges.first().and_then(|exchange| exchange.outcome.as_ref().err());
        return Some(failure.map_or("its API was not reached".into(), ToString::to_string));
    };
    let is_down = answers.all(|answer| answer.status == 404 || answer.status >= 500);
    is_down.then(|| format!("every request failed, the first with {}", first.status))
}
