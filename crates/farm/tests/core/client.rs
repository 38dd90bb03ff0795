//! A player on a game link, and shortcuts for tests that need one.

use farm::link::{Action, FromServer, ToServer, Transport, View};
use farm::test_command::{TestAnswer, TestCommand};
use farm::{Answer, Command, Date, FarmerId, Place, Season, Tile};

use crate::table::{STEP_MS, Table};

#[derive(Clone, Copy)]
pub struct Client {
    pub connection: u64,
    pub id: FarmerId,
}

pub fn date(season: Season, day: u32) -> Date {
    Date { year: 1, season, day }
}

pub fn place(location: &str, x: i32, y: i32) -> Place {
    Place::new(location, Tile::new(x, y))
}

impl Table {
    #[track_caller]
    pub fn test(&mut self, command: TestCommand) -> TestAnswer {
        match self.ok(Command::Test(command)) {
            Answer::Test(answer) => answer,
            other => panic!("{other:?}"),
        }
    }

    pub fn console(&mut self, line: &str) -> Result<Answer, String> {
        self.run(Command::Console { line: line.into() })
    }

    pub fn new_client(&mut self, name: &str) -> Client {
        let connection = self.events.len() as u64;
        Client { connection, id: self.play(connection, Transport::Lan, name) }
    }

    #[track_caller]
    pub fn tell(&mut self, client: Client, message: ToServer) {
        self.send(client.connection, message).unwrap();
    }

    pub fn act(&mut self, client: Client, action: Action) -> Result<Answer, String> {
        self.send(client.connection, ToServer::Act(action))
    }

    pub fn seen_by(&self, client: Client) -> &View {
        self.view(client.connection)
    }

    pub fn has_heard(&self, client: Client, text: &str) -> bool {
        self.inbox(client.connection)
            .any(|message| matches!(message, FromServer::Chat(line) if line.text == text))
    }

    pub fn has_logged(&self, part: &str) -> bool {
        self.logged(part) > 0
    }

    /// Lets everybody pass out, which works on an empty farm too.
    pub fn pass_night(&mut self) {
        let tomorrow = self.world().date.next();
        self.ok(Command::SetTime { time: 2550 });
        self.advance(STEP_MS);
        assert_eq!(self.world().date, tomorrow);
    }
}
