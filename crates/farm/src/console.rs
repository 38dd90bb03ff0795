//! The server's console: SMAPI's command line, with the mod's commands.

mod cabins;
mod farmhand;
mod host;
mod settings;
mod table;
mod validate;

use observations::{Cites, cite};
use serde::{Deserialize, Serialize};

use crate::settings::CabinStrategy;
use crate::{Answer, Event, Farm, Level, Refusal};

pub use table::catalogue;

/// The behaviours behind reading a console line, and behind [`catalogue`].
pub const CITES: Cites = cite!("console.lines", "console.catalogue");

/// The real console has these too, from SMAPI and its bundled cheats.
const UNMODELLED_PREFIXES: [&str; 6] =
    ["debug", "harmony_summary", "list_item", "player_", "reload_i18n", "world_"];

/// What the mod keeps in memory for its commands. A restart forgets it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Toggles {
    pub host_visible: bool,
    /// Set by `!joja`.
    pub joja_run: bool,
    /// The strategy that the loaded save had, before the settings were applied to it.
    pub previous_cabin_strategy: CabinStrategy,
}

/// One run of a console command.
pub(crate) struct Console<'a> {
    pub farm: &'a mut Farm,
    command: &'static table::ConsoleCommand,
}

/// A command that refuses has changed nothing, and has logged why.
pub(crate) type Ran = Result<(), Refusal>;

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
}

/// The real console knows a command of this name, which is in lower case, but ours cannot run it.
pub fn is_unmodelled(name: &str) -> bool {
    UNMODELLED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

pub fn is_registered(name: &str) -> bool {
    table::find(name).is_some()
}

impl Farm {
    pub(crate) fn note_previous_cabin_strategy(&mut self) {
        if let Some(world) = &self.world {
            self.toggles.previous_cabin_strategy = world.cabin_strategy;
        }
    }

    pub(crate) fn run_console_line(&mut self, line: &str) -> Result<Answer, Refusal> {
        self.cite(CITES);
        let words = split(line);
        let words: Vec<&str> = words.iter().map(String::as_str).collect();
        let [name, args @ ..] = words.as_slice() else { return Ok(Answer::Done) };
        let name = name.trim().to_lowercase();
        match table::find(&name) {
            Some(command) => {
                self.cite(command.cites);
                (command.run)(&mut Console { farm: self, command }, args)?;
            }
            None if is_unmodelled(&name) => {
                return Err(Refusal::NotModelled(format!(
                    "SMAPI's own commands, such as '{name}', are not modelled; \
                     type 'help' for those that are."
                )));
            }
            None => self.refuse_as_smapi(format!(
                "Unknown command '{name}'; type 'help' for a list of available commands."
            ))?,
        }
        Ok(Answer::Done)
    }

    fn log_as_smapi(&mut self, level: Level, text: String) {
        self.emit(Event::SmapiLog { level, text, cites: CITES });
    }

    fn refuse_as_smapi(&mut self, text: String) -> Ran {
        self.log_as_smapi(Level::Error, text.clone());
        Err(Refusal::Other(text))
    }
}

/// White space separates words, except between double quotes.
fn split(line: &str) -> Vec<String> {
    let mut is_quoted = false;
    let pieces = line.split(|letter: char| {
        is_quoted ^= letter == '"';
        letter.is_whitespace() && !is_quoted
    });
    pieces.map(|piece| piece.replace('"', "")).filter(|word| !word.trim().is_empty()).collect()
}
