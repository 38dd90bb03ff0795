//! A world as JSON, with a version and a checksum. It travels inside the game's XML, and a file
//! that holds nothing else is a save of format 1.

use serde::Deserialize;
use serde_json::value::RawValue;

use crate::format::{FormatError, Versioned, digest, to_json, without_bom};
use crate::world::World;

const FORMAT: u64 = 1;

#[derive(Deserialize)]
struct SaveFile<W> {
    checksum: String,
    world: W,
}

pub fn encode(world: &World) -> String {
    let world = to_json(world);
    format!(r#"{{"format":{FORMAT},"checksum":"{}","world":{world}}}"#, checksum(&world))
}

pub fn decode(text: &str) -> Result<World, FormatError> {
    let text = without_bom(text);
    let at_key =
        |key: &str, cause: String| FormatError::at(text, text.find(key).unwrap_or(0), cause);
    read::<Versioned>(text)?.check(FORMAT).map_err(|cause| at_key("\"format\"", cause))?;
    let world = read::<SaveFile<World>>(text)?.world;
    let raw = read::<SaveFile<&RawValue>>(text)?;
    if raw.checksum != checksum(raw.world.get()) {
        let cause = "the checksum does not match: the save was changed or damaged".to_owned();
        return Err(at_key("\"checksum\"", cause));
    }
    Ok(world)
}

fn read<'a, T: Deserialize<'a>>(text: &'a str) -> Result<T, FormatError> {
    serde_json::from_str(text).map_err(|error| FormatError::from_json(&error))
}

/// White space does not count, so a copy with other line ends still loads.
fn checksum(json: &str) -> String {
    // Between its values and within its strings, JSON has no other. Each is far quicker to find alone.
    let pieces = json.split(' ').flat_map(|it| it.split('\n')).flat_map(|it| it.split('\r'));
    digest(pieces.flat_map(|it| it.split('\t')).collect::<String>().as_bytes())
}

/// What a save holds after `POST /test/corrupt_save`.
pub const DAMAGED_SAVE_TEXT: &str = "<SaveGame><player>NOT WELL FORMED";

pub const DAMAGED_SAVE_CAUSE: &str = "Unexpected end of file has occurred. The following elements \
                                      are not closed: player, SaveGame. Line 1, position 34.";

/// The cause to give for a folder without its main file.
pub const MISSING_SAVE_CAUSE: &str = "the file is missing";

/// A single folder name, which cannot lead out of the saves folder.
pub fn is_bare_save_name(name: &str) -> bool {
    !matches!(name, "" | "." | "..") && !name.contains('/')
}
