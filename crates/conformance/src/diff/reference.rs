//! What a build should show: the answers of its fake, in several states.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use fake_junimo::{Farm, Stack};
use observations::Profile;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::sample::{FILES, Question, Reply, Seen};
use super::shape::Shape;
use smoke_core::command::Error;
use smoke_core::gather::SIDECAR_ROUTES;
use smoke_core::gather::probes;
use smoke_core::mask::recording::Entry;
use smoke_core::reach::Budget;
use smoke_core::reach::{Api, Probe, Service};

const KEY: &str = "the-reference-key";
const LIMIT: Duration = Duration::from_secs(60);
const WRITES: [&str; 3] = ["/rendering?fps=1", "/rendering?fps=0", "/auth/timeout?value=121"];
/// Until the clock has taken a bot to bed, there is no ready check to see.
const EVENING_STEP: Duration = Duration::from_secs(5);
const MAX_EVENING_STEPS: usize = 30;

#[derive(Debug, Default)]
pub struct Expected {
    /// An object of each header's text.
    pub headers: Shape,
    pub body: Shape,
}

#[derive(Debug)]
pub struct Reference {
    pub profile: Profile,
    /// By question, and whether it was asked without the key.
    pub statuses: BTreeMap<(Question, bool), BTreeSet<u16>>,
    pub answers: BTreeMap<(Question, u16), Expected>,
    pub log: Vec<String>,
}

impl Reference {
    pub async fn of(profile: &Profile) -> Result<Self, Error> {
        let builder = Stack::builder().profile(profile.clone()).farm(Farm::Sample).clients(0);
        let builder = builder.env("API_KEY", KEY).env("SERVER_PASSWORD", "the-reference-password");
        let failed = |error| Error::Failed(format!("the fake of {}: {error}", profile.build));
        let stack = builder.manual_clock().start().map_err(failed)?;
        let seen = Seen::of(&Tour::new(&stack).take().await.map_err(failed)?);
        let mut reference = Self {
            profile: profile.clone(),
            statuses: BTreeMap::new(),
            answers: BTreeMap::new(),
            log: stack.log(fake_junimo::Service::Server),
        };
        for (sample, Reply { status, headers, body, .. }) in seen.replies() {
            let question = &sample.question;
            reference
                .statuses
                .entry((question.clone(), sample.locked))
                .or_default()
                .insert(*status);
            let expected = reference.answers.entry((question.clone(), *status)).or_default();
            expected.headers.learn(&json!(headers));
            expected.body.learn(body);
        }
        Ok(reference)
    }
}

/// Takes the fake through the states that change what its answers hold.
struct Tour<'a> {
    stack: &'a Stack,
    server: Api,
    sidecar: Api,
    budget: Budget,
    entries: Vec<Entry>,
}

impl<'a> Tour<'a> {
    fn new(stack: &'a Stack) -> Self {
        let api = |service, url: &str| Api::at(service, url.parse().expect("a stack gives URLs"));
        Self {
            stack,
            server: api(Service::Server, stack.server_url()).with_key(Some(KEY)),
            sidecar: api(Service::Steam, stack.steam_url()),
            budget: Budget::new(LIMIT, watch::channel(false).1),
            entries: Vec::new(),
        }
    }

    async fn take(mut self) -> Result<Vec<Entry>, fake_junimo::Error> {
        let stack = self.stack;
        self.get("/farmhands").await;
        stack.bots(7)?;
        self.server.post(&self.budget, "/time?value=2200", "").await;
        for _ in 0..MAX_EVENING_STEPS {
            stack.advance(EVENING_STEP)?;
            let state = self.server.get(&self.budget, "/diagnostics/state").await.json::<Value>();
            if state.map_or(true, |state| is_anybody_in_bed(&state)) {
                break;
            }
        }
        self.ask_everything(true).await;
        self.read_files();
        for path in WRITES {
            self.entries.push(Entry::Http(self.server.post(&self.budget, path, "").await));
        }
        stack.set("freeze", "on")?;
        stack.advance(Duration::from_secs(6))?;
        self.get("/health").await;
        self.get("/wait/health").await;
        stack.set("freeze", "off")?;
        stack.set("steam", "off")?;
        stack.set("boot", "loading")?;
        self.ask_everything(false).await;
        Ok(self.entries)
    }

    async fn get(&mut self, path: &str) {
        self.entries.push(Entry::Http(self.server.get(&self.budget, path).await));
    }

    async fn ask_everything(&mut self, also_without_key: bool) {
        let mut probes = probes::ask(&self.server, &self.budget, also_without_key, 1).await;
        // Without a request that lacks the key, the questions take the server for one that needs none.
        probes.retain(|Probe { exchange, .. }| also_without_key || exchange.method != "WS");
        self.entries.extend(probes.into_iter().map(Entry::Probe));
        for path in SIDECAR_ROUTES {
            self.entries.push(Entry::Http(self.sidecar.get(&self.budget, path).await));
        }
    }

    fn read_files(&mut self) {
        let read = |path| self.stack.read_file(fake_junimo::Service::Server, path);
        self.entries.extend(FILES.into_iter().filter_map(|path| {
            let text = String::from_utf8_lossy(&read(path)?).into();
            Some(Entry::File { path: path.into(), text })
        }));
    }
}

/// A profile may have renamed the list of ready checks, or a field of theirs.
fn is_anybody_in_bed(state: &Value) -> bool {
    state.to_string().contains(r#""sleep""#)
}
