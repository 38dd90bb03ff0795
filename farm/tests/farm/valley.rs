//! Festivals, weddings, crops, houses and save import.

mod crops;
mod festivals;
mod host;
mod import;
mod marriage;

use farm::link::{Action, FromServer, ToServer, Transport, View};
use farm::valley::{TestAnswer, TestCommand};
use farm::{
    Answer, Command, Config, Date, Event, Farm, FarmerId, Place, Season, Start, Tile, World,
};

/// A new farm, with every event that it has given.
struct Scene {
    farm: Farm,
    events: Vec<Event>,
    connections: u64,
}

#[derive(Clone, Copy)]
struct Client {
    connection: u64,
    id: FarmerId,
}

fn date(season: Season, day: u32) -> Date {
    Date { year: 1, season, day }
}

fn place(location: &str, x: i32, y: i32) -> Place {
    Place::new(location, Tile::new(x, y))
}

impl Scene {
    fn new() -> Self {
        let farm = Farm::new(Config { host_bedtime_ms: 0, ..Config::default() });
        let mut scene = Self { farm, events: Vec::new(), connections: 0 };
        let settings = r#"{"Server":{"AllowIpConnections":true}}"#;
        scene.run(Command::SettingsFile { text: Some(settings.into()) });
        scene.run(Command::Boot { saves: Vec::new(), active_save: None });
        scene.run(Command::Load(Start::New));
        scene
    }

    fn attempt(&mut self, command: Command) -> Result<Answer, String> {
        let before = self.farm.hash();
        let outcome = self.farm.apply(command);
        self.events.extend(outcome.events);
        outcome.result.map_err(|refusal| {
            assert_eq!(self.farm.hash(), before, "refused, yet changed: {refusal}");
            refusal.to_string()
        })
    }

    fn run(&mut self, command: Command) {
        let outcome = self.farm.apply(command);
        self.events.extend(outcome.events);
        outcome.result.unwrap();
    }

    fn test(&mut self, command: TestCommand) -> TestAnswer {
        match self.attempt(Command::Test(command)).unwrap() {
            Answer::Test(answer) => answer,
            other => panic!("{other:?}"),
        }
    }

    fn console(&mut self, line: &str) -> Result<Answer, String> {
        self.attempt(Command::Console { line: line.into() })
    }

    fn world(&self) -> &World {
        self.farm.loaded().unwrap()
    }

    fn join(&mut self, name: &str) -> Client {
        self.connections += 1;
        let connection = self.connections;
        let message = ToServer::Hello { transport: Transport::Lan, invite_code: None };
        self.run(Command::Link { connection, message });
        let id = self.received(connection).find_map(|message| match message {
            FromServer::Farmhands { slots, .. } => {
                slots.iter().find(|slot| slot.name == name || !slot.customized).map(|slot| slot.id)
            }
            _ => None,
        });
        let client = Client { connection, id: id.unwrap() };
        self.send(client, ToServer::Select { farmhand: client.id });
        if !self.view(client).me.customized {
            self.send(
                client,
                ToServer::Customize { name: name.into(), favorite_thing: "Tea".into() },
            );
        }
        client
    }

    fn send(&mut self, client: Client, message: ToServer) {
        self.run(Command::Link { connection: client.connection, message });
    }

    fn act(&mut self, client: Client, action: Action) -> Result<Answer, String> {
        self.attempt(Command::Link {
            connection: client.connection,
            message: ToServer::Act(action),
        })
    }

    /// Newest first.
    fn received(&self, to: u64) -> impl Iterator<Item = &FromServer> {
        self.events.iter().rev().filter_map(move |event| match event {
            Event::Send { connection, message } if *connection == to => Some(message),
            _ => None,
        })
    }

    fn view(&self, client: Client) -> &View {
        let view = self.received(client.connection).find_map(|message| match message {
            FromServer::View(view) => Some(view),
            _ => None,
        });
        view.unwrap()
    }

    fn has_heard(&self, client: Client, text: &str) -> bool {
        self.received(client.connection)
            .any(|message| matches!(message, FromServer::Chat(line) if line.text == text))
    }

    fn has_logged(&self, part: &str) -> bool {
        self.events
            .iter()
            .any(|event| matches!(event, Event::Log { text, .. } if text.contains(part)))
    }

    /// Lets everybody pass out, which works on an empty farm too.
    fn pass_night(&mut self) {
        let tomorrow = self.world().date.next();
        self.run(Command::SetTime { time: 2550 });
        self.run(Command::Advance { ms: 7000 });
        assert_eq!(self.world().date, tomorrow);
    }
}
