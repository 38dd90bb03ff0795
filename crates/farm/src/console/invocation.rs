//! What a console command is, and one run of it.

use observations::{Cites, cite};

use crate::outcome::{Event, Level, Refusal};
use crate::state::Farm;

/// The behaviours behind reading a console line, and behind the catalogue.
pub const CITES: Cites = cite!("console.lines", "console.catalogue");

pub(super) struct ConsoleCommand {
    pub name: &'static str,
    pub description: &'static str,
    pub subcommands: &'static [Subcommand],
    pub cites: Cites,
    pub run: fn(&mut Console, &[&str]) -> ConsoleResult,
}

pub(super) struct Subcommand {
    pub name: &'static str,
    /// Separated by spaces.
    pub flags: &'static str,
    pub description: &'static str,
}

/// One run of a console command.
pub(super) struct Console<'a> {
    pub farm: &'a mut Farm,
    pub command: &'static ConsoleCommand,
}

/// A command that refuses has changed nothing, and has logged why.
pub(super) type ConsoleResult = Result<(), Refusal>;

impl Console<'_> {
    pub fn log(&mut self, level: Level, text: impl Into<String>) {
        self.farm.log(level, self.command.cites, text);
    }

    pub fn info(&mut self, text: impl Into<String>) {
        self.log(Level::Info, text);
    }

    pub fn warn(&mut self, text: impl Into<String>) {
        self.log(Level::Warn, text);
    }

    pub fn refuse<T>(&mut self, level: Level, text: impl Into<String>) -> Result<T, Refusal> {
        let text = text.into();
        self.log(level, &text);
        Err(Refusal::Other(text))
    }

    pub fn list_subcommands(&mut self) {
        self.info("Available subcommands:");
        for subcommand in self.command.subcommands {
            let usage = format!("{} {}", self.command.name, subcommand.name);
            self.info(format!("  {usage:<19} -- {}", subcommand.description));
        }
    }
}

pub(crate) fn log_as_smapi(farm: &mut Farm, level: Level, text: String) {
    farm.outbox.emit(Event::SmapiLog { level, text, cites: CITES });
}

pub(crate) fn refuse_as_smapi(farm: &mut Farm, text: String) -> ConsoleResult {
    log_as_smapi(farm, Level::Error, text.clone());
    Err(Refusal::Other(text))
}
