//! Takes a fake through the states that change what its answers hold, and records it as a target is.

use std::time::Duration;

use fake_junimo::{Builder, Error, Farm, Stack};
use observations::Profile;
use serde_json::{Value, json};
use tokio::sync::watch;

use super::sample::FILES;
use smoke_core::gather::{SIDECAR_ROUTES, probes};
use smoke_core::mask::recording::Entry;
use smoke_core::reach::{Api, Budget, JoinAddress, Probe, Service};

const KEY: &str = "the-reference-key";
const LIMIT: Duration = Duration::from_secs(60);
const WRITES: [&str; 3] = ["/rendering?fps=1", "/rendering?fps=0", "/auth/timeout?value=121"];
/// Until the clock has taken a bot to bed, there is no ready check to see.
const EVENING_STEP: Duration = Duration::from_secs(5);
const MAX_EVENING_STEPS: usize = 30;

/// What the client is told to do, and then asked about.
const CLIENT_STEPS: [&str; 5] = [
    "/navigate",
    "/connect/lan",
    "/farmhands/select",
    "/character/customize",
    "/character/confirm",
];

pub fn api(service: Service, url: &str) -> Api {
    Api::at(service, url.parse().expect("a stack gives URLs"))
}

pub fn budget() -> Budget {
    Budget::new(LIMIT, watch::channel(false).1)
}

pub struct Tour {
    pub stack: Stack,
    server: Api,
    budget: Budget,
    entries: Vec<Entry>,
}

impl Tour {
    pub fn start(
        profile: &Profile,
        set_up: impl FnOnce(Builder) -> Builder,
    ) -> Result<Self, Error> {
        let builder = Stack::builder().profile(profile.clone()).farm(Farm::Sample).clients(0);
        let stack = set_up(builder.env("API_KEY", KEY).manual_clock()).start()?;
        let server = api(Service::Server, stack.server_url()).with_key(Some(KEY));
        Ok(Self { stack, server, budget: budget(), entries: Vec::new() })
    }

    /// With players, frozen, without Steam and without a save.
    pub async fn running(&mut self) -> Result<Vec<Entry>, Error> {
        self.get("/farmhands").await;
        self.stack.bots(7)?;
        self.server.post(&self.budget, "/time?value=2200", "").await;
        for _ in 0..MAX_EVENING_STEPS {
            self.stack.advance(EVENING_STEP)?;
            let state = self.server.get(&self.budget, "/diagnostics/state").await.json::<Value>();
            if state.map_or(true, |state| is_anybody_in_bed(&state)) {
                break;
            }
        }
        self.ask_everything(true).await;
        self.read_files();
        let game = self.stack.game_address();
        let game = JoinAddress { host: game.ip().to_string(), port: game.port() };
        self.entries.push(Entry::GamePort { outcome: game.ask().await });
        for path in WRITES {
            self.entries.push(Entry::Http(self.server.post(&self.budget, path, "").await));
        }
        self.stack.set("freeze", "on")?;
        self.stack.advance(Duration::from_secs(6))?;
        self.get("/health").await;
        self.get("/wait/health").await;
        self.stack.set("freeze", "off")?;
        self.stack.set("steam", "off")?;
        self.stack.set("boot", "loading")?;
        self.ask_everything(false).await;
        Ok(std::mem::take(&mut self.entries))
    }

    /// Before the first tick, some answers come only when their wait runs out.
    pub async fn launching(&self) -> Result<Vec<Entry>, Error> {
        self.stack.set("boot", "launching")?;
        let mut asking = Box::pin(probes::ask(&self.server, &self.budget, true, 1));
        loop {
            match tokio::time::timeout(Duration::from_millis(10), &mut asking).await {
                Ok(probes) => return Ok(probes.into_iter().map(Entry::Probe).collect()),
                Err(_) => self.stack.advance(Duration::from_secs(1))?,
            }
        }
    }

    pub async fn booting(&self) -> Result<Vec<Entry>, Error> {
        self.stack.set("boot", "downloading")?;
        let probes = probes::ask_responder(&self.server, &self.budget, true).await;
        Ok(probes.into_iter().map(Entry::Probe).collect())
    }

    /// At the title, in the menus of a join, and on the farm.
    pub async fn client(&self) -> Result<Vec<Entry>, Error> {
        let client = api(Service::Client, self.stack.client_url(0));
        let order = json!({ "target": "coop", "address": self.stack.game_address(), "slotIndex": 0,
 "name": "Ann", "favoriteThing": "Tea" });
        let mut probes = probes::ask_client(&client, &self.budget).await;
        for path in CLIENT_STEPS {
            client.post(&self.budget, path, &order.to_string()).await;
            self.stack.advance(Duration::from_secs(1))?;
            probes.extend(probes::ask_client(&client, &self.budget).await);
        }
        Ok(probes.into_iter().map(Entry::Probe).collect())
    }

    async fn get(&mut self, path: &str) {
        self.entries.push(Entry::Http(self.server.get(&self.budget, path).await));
    }

    async fn ask_everything(&mut self, also_without_key: bool) {
        let mut probes = probes::ask(&self.server, &self.budget, also_without_key, 1).await;
        // Without a request that lacks the key, the questions take the server for one that needs none.
        probes.retain(|Probe { exchange, .. }| also_without_key || exchange.method != "WS");
        self.entries.extend(probes.into_iter().map(Entry::Probe));
        let sidecar = api(Service::Steam, self.stack.steam_url());
        for path in SIDECAR_ROUTES {
            self.entries.push(Entry::Http(sidecar.get(&self.budget, path).await));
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
