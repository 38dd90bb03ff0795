//! A farm with a seat for the test at it.

use farm::link::{FromServer, Slot, ToServer, Transport, View};
use farm::settings::Settings;
use farm::*;

pub const INVITE: &str = "S1A2B3C4D5E6";
pub const ALICE: FarmerId = 2_000_000_000_000_000_002;
pub const ALICE_ON_STEAM: Transport = Transport::Steam { id: 76_561_198_000_000_002 };
pub const STRANGER: Transport = Transport::Steam { id: 76_561_198_000_000_099 };
pub const STEP_MS: u64 = 7_000;
pub const DAY_MS: u64 = 120 * STEP_MS;

pub struct Table {
    pub farm: Farm,
    pub events: Vec<Event>,
}

pub fn settings_file(edit: impl FnOnce(&mut Settings)) -> Command {
    let mut settings = Settings::default();
    settings.server.allow_ip_connections = true;
    edit(&mut settings);
    Command::SettingsFile { text: Some(settings.to_file_text()) }
}

pub fn boot(start: Start, edit: impl FnOnce(&mut Settings)) -> Vec<Command> {
    vec![
        settings_file(edit),
        Command::Boot { saves: vec![], active_save: None },
        Command::Load(start),
        Command::Invite(Invite { code: Some(INVITE.into()), steam_lobby_published: true }),
    ]
}

pub fn hello(transport: Transport) -> ToServer {
    ToServer::Hello { transport, invite_code: Some(INVITE.into()) }
}

impl Table {
    pub fn of(config: Config, commands: Vec<Command>) -> Self {
        let mut table = Self { farm: Farm::new(config), events: vec![] };
        for command in commands {
            table.ok(command);
        }
        table
    }

    pub fn with(edit: impl FnOnce(&mut Settings)) -> Self {
        Self::of(Config::default(), boot(Start::New, edit))
    }

    pub fn new() -> Self {
        Self::with(|_| {})
    }

    pub fn sample() -> Self {
        Self::of(Config::default(), boot(Start::sample(), |_| {}))
    }

    pub fn run(&mut self, command: Command) -> Result<Answer, String> {
        let outcome = self.farm.apply(command);
        self.events.extend(outcome.events);
        outcome.result.map_err(|refusal| refusal.to_string())
    }

    #[track_caller]
    pub fn ok(&mut self, command: Command) -> Answer {
        self.run(command).unwrap()
    }

    #[track_caller]
    pub fn refused(&mut self, command: Command) -> String {
        self.run(command).unwrap_err()
    }

    pub fn world(&self) -> &World {
        self.farm.loaded().unwrap()
    }

    pub fn advance(&mut self, ms: u64) {
        self.ok(Command::Advance { ms });
    }

    #[track_caller]
    pub fn join(&mut self, name: &str) -> FarmerId {
        match self.ok(Command::PlayerJoin { name: name.into() }) {
            Answer::Farmer { id, .. } => id,
            other => panic!("{other:?}"),
        }
    }

    pub fn leave(&mut self, name: &str) {
        self.ok(Command::PlayerLeave { name: name.into() });
    }

    pub fn send(&mut self, connection: u64, message: ToServer) -> Result<Answer, String> {
        self.run(Command::Link { connection, message })
    }

    /// What a connection was sent, newest first.
    pub fn inbox(&self, connection: u64) -> impl Iterator<Item = &FromServer> {
        self.events.iter().rev().filter_map(move |event| match event {
            Event::Send { connection: to, message } if *to == connection => Some(message),
            _ => None,
        })
    }

    #[track_caller]
    pub fn list(&mut self, connection: u64, transport: Transport) -> Vec<Slot> {
        self.send(connection, hello(transport)).unwrap();
        let list = self.inbox(connection).find_map(|message| match message {
            FromServer::Farmhands { slots, .. } => Some(slots.clone()),
            _ => None,
        });
        list.unwrap()
    }

    #[track_caller]
    pub fn pick_free_slot(&mut self, connection: u64, transport: Transport) -> FarmerId {
        let farmhand = self.list(connection, transport).last().unwrap().id;
        self.send(connection, ToServer::Select { farmhand }).unwrap();
        farmhand
    }

    #[track_caller]
    pub fn play(&mut self, connection: u64, transport: Transport, name: &str) -> FarmerId {
        let id = self.pick_free_slot(connection, transport);
        let customize = ToServer::Customize { name: name.into(), favorite_thing: "Tea".into() };
        self.send(connection, customize).unwrap();
        id
    }

    pub fn view(&self, connection: u64) -> &View {
        let view = self.inbox(connection).find_map(|message| match message {
            FromServer::View(view) => Some(view),
            _ => None,
        });
        view.unwrap()
    }

    /// Says something, and gives the last chat line that came back.
    pub fn say(&mut self, connection: u64, text: &str) -> String {
        self.send(connection, ToServer::Chat { text: text.into() }).unwrap();
        self.last_chat(connection)
    }

    pub fn last_chat(&self, connection: u64) -> String {
        let line = self.inbox(connection).find_map(|message| match message {
            FromServer::Chat(line) => Some(line.text.clone()),
            _ => None,
        });
        line.unwrap_or_default()
    }

    pub fn logged(&self, part: &str) -> usize {
        let has_part =
            |event: &&Event| matches!(event, Event::Log { text, .. } if text.contains(part));
        self.events.iter().filter(has_part).count()
    }

    /// A new process that finds this one's saves on disk.
    pub fn restarted(&self) -> Self {
        let on_disk = |world| save::decode(&save::encode(world)).unwrap().into();
        let saves = self.farm.saves().worlds().values().map(|world| on_disk(world)).collect();
        let commands = vec![
            Command::SettingsFile { text: self.farm.settings_file().map(String::from) },
            Command::Boot { saves, active_save: self.farm.saves().active().map(String::from) },
            Command::Load(Start::New),
        ];
        Self::of(self.farm.config().clone(), commands)
    }
}
