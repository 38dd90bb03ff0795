use fake_junimo::{Builder, Farm, Stack};
use replay::{Wire, WireAnswer};
use runtime::{
    Background, ClockMode, Container, ContainerSpec, Deployment, Env, Files, Port, PortRole,
    Setting, Shared,
};
use serde_json::{Value, json};
use std::{net::SocketAddr, time::Duration};

pub const ONE_CHARACTER: &str =
    "format = 1\ninvite_code = 'SABCDEF12345'\n[[farmhand]]\nname = 'Alice'\n[[farmhand]]\n";
pub const TWO_ACCOUNTS: &str =
    r#"[{"user":"host","pass":"host-secret"},{"user":"guest","pass":"guest-secret"}]"#;

pub fn free_port() -> Port {
    Port::reserve(([127, 0, 0, 1], 0).into()).unwrap()
}

/// A client with no server. Its default game port is held closed.
pub struct Lone {
    fakes: Background,
    address: SocketAddr,
    closed: Port,
}

impl Lone {
    pub fn start(mut env: Env) -> Self {
        let (api, closed) = (free_port(), free_port());
        env.set("FAKE_GAME_PORT", closed.address().port().to_string());
        let address = api.address();
        let shared = Shared::new(ClockMode::Manual, 0, observations::DEFAULT_BUILD);
        let (program, files, ports) =
            (fake_client::program(), Files::default(), vec![(PortRole::Api, api)]);
        let client = Container::new(
            &shared,
            ContainerSpec { name: "client".into(), program, env, files, ports },
        );
        let fakes = Background::start(Deployment::start(shared, vec![client], Vec::new())).unwrap();
        Self { fakes, address, closed }
    }

    pub fn api(&self) -> Api<'_> {
        Api { fakes: &self.fakes, address: self.address, game: self.closed.address() }
    }
}

/// Starts a stack on the farm that this text describes.
pub fn stack_on(farm: &str, builder: Builder) -> Stack {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, farm).unwrap();
    builder.farm(Farm::File(file.path().into())).manual_clock().start().unwrap()
}

pub fn stack() -> Stack {
    stack_on(ONE_CHARACTER, Stack::builder())
}

#[derive(Clone, Copy)]
pub struct Api<'a> {
    pub fakes: &'a Background,
    pub address: SocketAddr,
    pub game: SocketAddr,
}

impl<'a> Api<'a> {
    fn at(stack: &'a Stack, url: &str) -> Self {
        let address = url.trim_start_matches("http://").parse().unwrap();
        Self { fakes: stack.fakes(), address, game: stack.game_address() }
    }

    pub fn client(stack: &'a Stack, index: usize) -> Self {
        Self::at(stack, stack.client_url(index))
    }

    pub fn server(stack: &'a Stack) -> Self {
        Self::at(stack, stack.server_url())
    }

    pub fn send(&self, request: &str) -> Wire {
        let mut wire = Wire::connect(self.address).unwrap();
        wire.send(request);
        wire
    }

    pub fn exchange(&self, method: &str, path: &str, body: &str) -> WireAnswer {
        Wire::exchange(self.fakes, self.address, &request(method, path, body)).unwrap()
    }

    pub fn get(&self, path: &str) -> Value {
        self.exchange("GET", path, "").json()
    }

    pub fn post(&self, path: &str, body: Value) -> Value {
        self.exchange("POST", path, &body.to_string()).json()
    }

    #[track_caller]
    pub fn step(&self, path: &str, body: Value) {
        let answer = self.post(path, body);
        assert_eq!(answer["success"], true, "{path}: {answer}");
    }

    pub fn dial(&self) {
        self.step("/connect/lan", json!({ "address": self.game }));
    }

    pub fn dial_invite(&self, code: &str) {
        self.step("/navigate", json!({ "target": "coop" }));
        self.step("/coop/invite-code/open", json!({}));
        self.step("/coop/invite-code/submit", json!({ "inviteCode": code }));
    }

    /// Picks the free slot, which comes last.
    pub fn make_character(&self, name: &str) {
        let last = self.offered().len() - 1;
        self.step("/farmhands/select", json!({ "slotIndex": last }));
        self.step("/character/customize", json!({ "name": name, "favoriteThing": "Tea" }));
        self.step("/character/confirm", json!({}));
    }

    pub fn join_as(&self, name: &str) {
        self.dial();
        self.make_character(name);
    }

    pub fn offered(&self) -> Vec<String> {
        texts(&self.get("/farmhands")["farmhands"], "name")
    }

    pub fn chat(&self) -> Vec<String> {
        texts(&self.get("/chat/history?count=100")["messages"], "text")
    }

    pub fn players(&self) -> Vec<String> {
        texts(&self.get("/players")["players"], "name")
    }

    pub fn advance(&self, duration: Duration) {
        self.fakes.run(|deployment| async move { deployment.advance(duration).await }).unwrap();
    }

    pub fn set(&self, setting: Setting) {
        self.fakes.run(|deployment| async move { deployment.set(&setting).await }).unwrap();
    }
}

pub fn request(method: &str, path: &str, body: &str) -> String {
    format!(
        "{method} {path} HTTP/1.1\r\nHost: fake\r\nContent-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

fn texts(list: &Value, key: &str) -> Vec<String> {
    list.as_array().unwrap().iter().map(|item| item[key].as_str().unwrap().to_owned()).collect()
}
