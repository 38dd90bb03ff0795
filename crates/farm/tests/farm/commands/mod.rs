//! Chat, the console, the password lobby and the settings file.

mod chat;
mod console;
mod layouts;
mod login;
mod settings;

use farm::link::{ChatKind, FromServer, ToServer, Transport};
use farm::{Command, Config, Event, Farm, FarmerId, Level, Outcome, Password, Place, Start, Who};

const PASSWORD: &str = "blue parsnip";
const OPEN_TO_LAN: &str = r#"{"Server": {"AllowIpConnections": true}}"#;

/// A farm whose players sit on game links, so that their chat boxes can be read.
struct Server {
    farm: Farm,
    connections: u64,
}

#[derive(Clone, Copy)]
struct Client {
    connection: u64,
    id: FarmerId,
}

impl Server {
    fn at_title(password: &str, settings: Option<&str>) -> (Self, Outcome) {
        let config = Config { password: Password::new(password), ..Config::default() };
        Self::booted(config, settings)
    }

    fn booted(config: Config, settings: Option<&str>) -> (Self, Outcome) {
        let config = Config { test_mode: true, ..config };
        let mut farm = Farm::new(config);
        farm.apply(Command::SettingsFile { text: settings.map(String::from) });
        let boot = farm.apply(Command::Boot { saves: Vec::new(), active_save: None });
        (Self { farm, connections: 0 }, boot)
    }

    fn start(password: &str, settings: &str) -> Self {
        let (mut server, _) = Self::at_title(password, Some(settings));
        server.run(Command::Load(Start::sample()));
        server
    }

    fn open() -> Self {
        Self::start("", OPEN_TO_LAN)
    }

    fn protected() -> Self {
        Self::start(PASSWORD, OPEN_TO_LAN)
    }

    #[track_caller]
    fn run(&mut self, command: Command) -> Outcome {
        let outcome = self.farm.apply(command);
        assert!(outcome.result.is_ok(), "{:?}", outcome.result);
        outcome
    }

    fn link(&mut self, client: Client, message: ToServer) -> Outcome {
        self.farm.apply(Command::Link { connection: client.connection, message })
    }

    /// Takes a free slot, and stops at the character menu.
    fn arrive(&mut self) -> Client {
        self.connections += 1;
        let connection = self.connections;
        let message = ToServer::Hello { transport: Transport::Lan, invite_code: None };
        self.run(Command::Link { connection, message });
        let (id, _) = self.farm.roster().callers().last().unwrap().reserved.unwrap();
        self.run(Command::Link { connection, message: ToServer::Select { farmhand: id } });
        Client { connection, id }
    }

    fn name(&mut self, client: Client, name: &str) {
        let message = ToServer::Customize { name: name.into(), favorite_thing: "Tests".into() };
        self.link(client, message).result.unwrap();
    }

    fn join(&mut self, name: &str) -> Client {
        let client = self.arrive();
        self.name(client, name);
        client
    }

    fn join_as_admin(&mut self, name: &str) -> Client {
        let client = self.join(name);
        self.say(client, &format!("!login {PASSWORD}"));
        self.run(Command::GrantAdmin(Who::Id(client.id)));
        client
    }

    fn say(&mut self, client: Client, text: &str) -> Outcome {
        self.link(client, ToServer::Chat { text: text.into() })
    }

    /// The private lines that the speaker gets back.
    fn ask(&mut self, client: Client, text: &str) -> Vec<String> {
        client.reads(ChatKind::Private, &self.say(client, text))
    }

    /// The private lines that the client gets while the time passes.
    fn wait(&mut self, client: Client, ms: u64) -> Vec<String> {
        client.reads(ChatKind::Private, &self.run(Command::Advance { ms }))
    }

    fn pass_out(&mut self) {
        let date = self.world().date;
        self.run(Command::SetTime { time: 2600 });
        self.run(Command::Advance { ms: 8_000 });
        assert_eq!(self.world().date, date.next());
    }

    fn world(&self) -> &farm::World {
        self.farm.loaded().unwrap()
    }

    fn place(&self, client: Client) -> Place {
        self.farm.farmer(client.id).unwrap().place.clone()
    }

    fn role_of_location(&self, client: Client) -> farm::CabinRole {
        self.world().cabins.named(&self.place(client).location).unwrap().role()
    }

    fn is_online(&self, client: Client) -> bool {
        self.farm.player(client.id).is_some()
    }
}

impl Client {
    fn reads(self, kind: ChatKind, outcome: &Outcome) -> Vec<String> {
        let lines = outcome.events.iter().filter_map(|event| match event {
            Event::Send { connection, message: FromServer::Chat(line) }
                if *connection == self.connection && line.kind == kind =>
            {
                Some(line.text.clone())
            }
            _ => None,
        });
        lines.collect()
    }
}

fn logged(wanted: Level, outcome: &Outcome) -> Vec<String> {
    let lines = outcome.events.iter().filter_map(|event| match event {
        Event::Log { level, text, .. } | Event::SmapiLog { level, text, .. }
            if *level == wanted =>
        {
            Some(text.clone())
        }
        _ => None,
    });
    lines.collect()
}

fn reaches_websocket(outcome: &Outcome) -> bool {
    outcome.events.iter().any(|event| matches!(event, Event::Chat { .. }))
}

fn written_settings(outcome: &Outcome) -> Option<&str> {
    outcome.events.iter().find_map(|event| match event {
        Event::SettingsFile { text } => Some(text.as_str()),
        _ => None,
    })
}
