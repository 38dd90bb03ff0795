//! A sidecar in this process, on the manual clock.

use replay::{Wire, WireAnswer};
use runtime::{
    Background, ClockMode, Container, ContainerSpec, Deployment, Files, Port, PortRole, Setting,
    Shared, Volume,
};
use serde_json::Value;
use std::{
    collections::BTreeMap,
    net::{SocketAddr, TcpStream},
    sync::Arc,
    time::Duration,
};

pub const PASSWORD: &[(&str, &str)] =
    &[("STEAM_USERNAME", "farmer_one"), ("STEAM_PASSWORD", "made-up-password")];
pub const MARKER: &str = "/data/game/.download-manifest-413150";

pub struct Sidecar {
    pub fakes: Background,
}

pub fn volumes() -> Files {
    Files::default()
        .mount("/data/game", Volume::in_memory())
        .mount("/data/steam-session", Volume::in_memory())
}

/// The switches that put our Steam into the state of a recording's stub.
pub fn stubbed(state: &str, env: &BTreeMap<String, String>) -> Vec<String> {
    let mut switches = vec![
        format!("steam={}", if state == "steam-unreachable" { "off" } else { "on" }),
        format!("steam-login={}", if state == "token-rejected" { "rejected" } else { "accepted" }),
    ];
    let stubs = env.iter().filter_map(|(name, value)| Some((name.strip_prefix("STUB_")?, value)));
    switches.extend(stubs.map(|(name, value)| {
        format!("steam-{}={value}", name.to_lowercase().replace("license", "licence"))
    }));
    switches
}

impl Sidecar {
    pub fn start(env: &[(&str, &str)], switches: &[&str]) -> Self {
        Self::on(volumes(), env.iter().copied().collect(), switches)
    }

    pub fn on(files: Files, env: runtime::Env, switches: &[impl AsRef<str>]) -> Self {
        let settings: Vec<Setting> =
            switches.iter().map(|switch| switch.as_ref().parse().unwrap()).collect();
        let fakes = Background::start(async move {
            let shared = Shared::new(ClockMode::Manual, 0, observations::DEFAULT_BUILD);
            let ports = vec![(PortRole::Api, Port::reserve(([127, 0, 0, 1], 0).into())?)];
            let spec = ContainerSpec {
                name: "steam".into(),
                program: fake_steam::program(),
                env,
                files,
                ports,
            };
            let container = Container::new(&shared, spec);
            Deployment::start(shared, vec![container], settings).await
        });
        Self { fakes: fakes.unwrap() }
    }

    pub fn container(&self) -> &Arc<Container> {
        &self.fakes.deployment().containers[0]
    }

    pub fn address(&self) -> SocketAddr {
        self.container().address(PortRole::Api).unwrap()
    }

    pub fn is_listening(&self) -> bool {
        TcpStream::connect(self.address()).is_ok()
    }

    /// Gives the seconds that passed until the port opened.
    pub fn wait_for_port(&self) -> u64 {
        let opened = (0..300).find(|_| {
            self.is_listening() || {
                self.advance(1);
                false
            }
        });
        opened.expect("the port never opened")
    }

    pub fn advance(&self, seconds: u64) {
        self.pass(Duration::from_secs(seconds));
    }

    pub fn pass(&self, time: Duration) {
        self.fakes.run(|deployment| async move { deployment.advance(time).await }).unwrap();
    }

    pub fn set(&self, switch: &str) {
        let setting: Setting = switch.parse().unwrap();
        self.fakes.run(|deployment| async move { deployment.set(&setting).await }).unwrap();
    }

    pub fn send(&self, request: &str) -> WireAnswer {
        Wire::exchange(&self.fakes, self.address(), request).expect("no answer")
    }

    pub fn call(&self, method_and_path: &str, headers: &str, body: &str) -> WireAnswer {
        let length = body.len();
        self.send(&format!("{method_and_path} HTTP/1.1\r\nHost: steam\r\n{headers}Content-Length: {length}\r\n\r\n{body}"))
    }

    pub fn get(&self, path: &str) -> Value {
        self.call(&format!("GET {path}"), "", "").json()
    }

    pub fn post(&self, path: &str, body: &str) -> Value {
        self.call(&format!("POST {path}"), "Content-Type: application/json\r\n", body).json()
    }

    pub fn is_logged_in(&self) -> bool {
        self.get("/health")["logged_in"] == true
    }

    pub fn account_state(&self) -> Value {
        self.fakes.deployment().state()["steam"]["accounts"][0].clone()
    }

    pub fn log(&self) -> String {
        self.container().log.since(0).iter().map(|line| format!("{}\n", line.text)).collect()
    }

    #[track_caller]
    pub fn assert_logged(&self, text: &str) {
        assert!(self.log().contains(text), "no {text:?} in:\n{}", self.log());
    }
}
