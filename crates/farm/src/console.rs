//! The server's console: SMAPI's command line, with the mod's commands.

mod cabins;
mod farmhand;
mod host;
mod invocation;
mod saves;
mod settings;
mod table;
mod validate;

use crate::outcome::{Answer, Refusal};
use crate::state::Farm;
use invocation::Console;

pub use invocation::CITES;
pub use table::catalogue;

/// The real console has these too, from SMAPI and its bundled cheats.
const UNMODELLED_PREFIXES: [&str; 6] =
    ["debug", "harmony_summary", "list_item", "player_", "reload_i18n", "world_"];

/// The real console knows a command of this name, which is in lower case, but ours cannot run it.
pub fn is_unmodelled(name: &str) -> bool {
    UNMODELLED_PREFIXES.iter().any(|prefix| name.starts_with(prefix))
}

pub fn is_registered(name: &str) -> bool {
    table::find(name).is_some()
}

pub(crate) fn run_line(farm: &mut Farm, line: &str) -> Result<Answer, Refusal> {
    farm.cite(CITES);
    let words = split(line);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let [name, args @ ..] = words.as_slice() else { return Ok(Answer::Done) };
    let name = name.trim().to_lowercase();
    match table::find(&name) {
        Some(command) => {
            farm.cite(command.cites);
            (command.run)(&mut Console { farm, command }, args)?;
        }
        None if is_unmodelled(&name) => {
            return Err(Refusal::NotModelled(format!(
                "SMAPI's own commands, such as '{name}', are not modelled; \
                 type 'help' for those that are."
            )));
        }
        None => invocation::refuse_as_smapi(
            farm,
            format!("Unknown command '{name}'; type 'help' for a list of available commands."),
        )?,
    }
    Ok(Answer::Done)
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
