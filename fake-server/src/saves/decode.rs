//! From the bytes of one save file to the farm's model.

use super::{edits, xml};
use farm::{
    FormatError, World,
    save::{DAMAGED_SAVE_CAUSE, DAMAGED_SAVE_TEXT},
};
use junimo_save_file::read_save;
use sha2::{Digest, Sha256};

pub struct Decoded {
    pub world: World,
    pub origin: Origin,
}

pub enum Origin {
    Fake,
    /// The JSON that the fakes once wrote.
    Format1,
    Real {
        digest: String,
    },
}

#[derive(Debug, thiserror::Error)]
pub enum Flaw {
    /// The game could not read it either.
    #[error("{0}")]
    Damaged(String),
    #[error(transparent)]
    Format1(FormatError),
    /// The XML is whole, but not what the fake keeps in it.
    #[error("Fake Junimo's part of it, in <CustomData>, cannot be read: {0}")]
    Model(String),
}

impl From<junimo_save_file::Error> for Flaw {
    fn from(error: junimo_save_file::Error) -> Self {
        Self::Damaged(format!("the file {error}"))
    }
}

/// The save goes by `name`, its folder's, or a copy would be written over the original.
pub fn decode(content: &[u8], name: &str) -> Result<Decoded, Flaw> {
    let (mut world, game_id, origin) = match read_save(content) {
        Ok(save) => {
            let stored = xml::model_in(content).map_err(Flaw::Model)?;
            let origin = if stored.is_some() { Origin::Fake } else { real(content) };
            (edits::apply(stored, &save), save.id, origin)
        }
        Err(junimo_save_file::Error::Json) => {
            let text = String::from_utf8_lossy(content);
            let world = farm::save::decode(&text).map_err(Flaw::Format1)?;
            let game_id = world.game_id();
            (world, game_id, Origin::Format1)
        }
        Err(_) if content == DAMAGED_SAVE_TEXT.as_bytes() => {
            return Err(Flaw::Damaged(DAMAGED_SAVE_CAUSE.into()));
        }
        Err(error) => return Err(error.into()),
    };
    world.file_under(name, game_id);
    world.renumber_twins();
    Ok(Decoded { world, origin })
}

fn real(content: &[u8]) -> Origin {
    let digest = Sha256::digest(content)[..8].iter().map(|byte| format!("{byte:02x}")).collect();
    Origin::Real { digest }
}
