//! A server and its sidecar on the manual clock.

use control::actions::{self, Action};
use fake_server::{Options, SAVES_DIR, SETTINGS_DIR};
use replay::{Case, Wire, WireAnswer};
use runtime::{
    Background, CallFilter, ClockMode, Container, ContainerSpec, Deployment, Env, Error, Files,
    Port, PortRole, Service, Setting, Shared, Volume,
};
use serde_json::Value;
use std::{net::SocketAddr, sync::Arc, time::Duration};

pub struct Setup {
    pub env: Env,
    pub files: Files,
    pub options: Options,
    pub switches: Vec<Setting>,
}

impl Setup {
    /// The sample farm.
    pub fn new() -> Self {
        let env = [
            ("ALLOW_INSECURE_SETUP", "true"),
            ("STEAM_USERNAME", "farmer"),
            ("STEAM_PASSWORD", "made-up"),
        ];
        Self {
            env: env.into_iter().collect(),
            files: Files::default()
                .mount(SETTINGS_DIR, Volume::in_memory())
                .mount(SAVES_DIR, Volume::in_memory()),
            options: Options { start: farm::Start::sample(), record: None },
            switches: Vec::new(),
        }
    }

    pub fn env(mut self, name: &str, value: &str) -> Self {
        self.env.set(name, value);
        self
    }

    pub fn switch(mut self, name: &str, value: &str) -> Self {
        self.switches.push(Setting::new(name, value));
        self
    }

    pub fn saves(self, volume: Arc<Volume>) -> Self {
        Self { files: Files::default().mount(SAVES_DIR, volume), ..self }
    }

    pub fn start(self) -> Rig {
        self.try_start().unwrap()
    }

    pub fn try_start(mut self) -> Result<Rig, Error> {
        let port = || Port::reserve(([127, 0, 0, 1], 0).into()).unwrap();
        let shared = Shared::new(ClockMode::Manual, 7, observations::DEFAULT_BUILD);
        let steam_port = port();
        if !self.env.iter().any(|(name, _)| name == "STEAM_AUTH_URL") {
            self.env.set("STEAM_AUTH_URL", format!("http://{}", steam_port.address()));
        }
        let steam = ContainerSpec {
            name: "steam".into(),
            program: fake_steam::program(),
            env: self.env.clone(),
            files: Files::default(),
            ports: vec![(PortRole::Api, steam_port)],
        };
        fake_steam::install_game(&steam.files).unwrap();
        let server = ContainerSpec {
            name: "server".into(),
            program: fake_server::program(self.options),
            env: self.env,
            files: self.files,
            ports: vec![(PortRole::Api, port()), (PortRole::Game, port())],
        };
        let containers = [steam, server].map(|spec| Container::new(&shared, spec));
        let server = containers[1].clone();
        let fakes = Background::start(Deployment::start(shared, containers.into(), self.switches))?;
        Ok(Rig { fakes, server })
    }
}

pub struct Rig {
    pub fakes: Background,
    pub server: Arc<Container>,
}

pub fn request(line: &str) -> String {
    format!("{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: 0\r\n\r\n")
}

impl Rig {
    /// In the state that a recording starts from.
    pub fn for_case(case: &Case, stalled_for_ms: Option<u64>) -> Self {
        let rig = case
            .env
            .iter()
            .fold(Setup::new(), |setup, (name, value)| setup.env(name, value))
            .start();
        match case.state.as_str() {
            "loaded" => {}
            "one-player" => rig.join("Alice"),
            "no-save" => rig.set("boot", "loading"),
            "stalled" => rig.set("freeze", "on"),
            other => panic!("unknown state {other}"),
        }
        rig.advance(stalled_for_ms.unwrap_or(0));
        rig
    }

    pub fn api(&self) -> SocketAddr {
        self.server.address(PortRole::Api).unwrap()
    }

    pub fn send(&self, raw: &str) -> Wire {
        let mut wire = Wire::connect(self.api()).unwrap();
        wire.send(raw);
        wire.receive(&self.fakes);
        wire
    }

    /// `line` is like `POST /time?value=900`.
    pub fn call(&self, line: &str) -> WireAnswer {
        Wire::exchange(&self.fakes, self.api(), &request(line))
            .unwrap_or_else(|| panic!("no answer to {line}"))
    }

    pub fn get(&self, path: &str) -> Value {
        self.call(&format!("GET {path}")).json()
    }

    pub fn set(&self, name: &str, value: &str) {
        self.apply(Setting::new(name, value));
    }

    pub fn apply(&self, setting: Setting) {
        self.fakes.run(|fakes| async move { fakes.set(&setting).await }).unwrap();
    }

    pub fn act(&self, action: Action) -> Result<Vec<String>, Error> {
        self.fakes.run(|fakes| async move { actions::act(&fakes, action).await })
    }

    pub fn join(&self, name: &str) {
        self.act(Action::Join { name: name.into() }).unwrap();
    }

    pub fn say(&self, name: &str, text: &str) {
        self.act(Action::Say { name: name.into(), text: text.into() }).unwrap();
    }

    pub fn advance(&self, ms: u64) {
        self.fakes
            .run(|fakes| async move { fakes.advance(Duration::from_millis(ms)).await })
            .unwrap();
    }

    /// The host passes out at 2:00, and the game saves.
    pub fn end_the_day(&self) {
        self.call("POST /time?value=2550");
        self.advance(10_000);
    }

    pub fn restart(&self) {
        let server = self.server.clone();
        self.fakes.run(|fakes| async move {
            server.stop(0);
            fakes.shared.clock.settle().await;
            server.start().unwrap();
            fakes.shared.clock.settle().await;
        });
    }

    pub fn state(&self) -> Value {
        self.fakes.run(|fakes| async move { fakes.state() })
    }

    pub fn log(&self) -> String {
        self.server.log.since(0).iter().map(|line| format!("{}\n", line.text)).collect()
    }

    #[track_caller]
    pub fn assert_logged(&self, text: &str) {
        let log = self.log();
        assert!(log.contains(text), "{text:?} is not in:\n{log}");
    }

    pub fn calls(&self, service: Service) -> Vec<runtime::Call> {
        let filter = CallFilter { service: Some(service), ..CallFilter::default() };
        self.fakes.deployment().shared.journal.calls(&filter)
    }
}
