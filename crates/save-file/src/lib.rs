//! A streaming reader of Stardew Valley's save files, of versions 1.5 and 1.6.
//!
//! [`read_save`] reads a file to its end, so an `Ok` also says that the file is whole. With the
//! feature `find`, `Source` finds the saves in a file, a folder or a zip.
//!
//! ```
//! let xml = "<SaveGame><player><farmName>Hill</farmName></player>\
//!     <currentSeason>fall</currentSeason><dayOfMonth>3</dayOfMonth><year>2</year>\
//!     <uniqueIDForThisGame>7</uniqueIDForThisGame></SaveGame>";
//! let save = junimo_save_file::read_save(xml.as_bytes())?;
//! assert_eq!(save.date.to_string(), "fall 3, year 2");
//! assert!(junimo_save_file::read_save(&xml.as_bytes()[..90]).is_err());
//! # Ok::<(), junimo_save_file::Error>(())
//! ```

mod collect;
mod error;
#[cfg(feature = "find")]
mod find;
mod input;
pub mod limits;
mod model;
mod outline;
mod slot;
mod xml;

use std::io::Read;

pub use error::Error;
#[cfg(feature = "find")]
pub use find::{Checked, FindError, Found, Source};
pub use input::other_archive;
pub use model::{Cabin, Date, Farmer, Save, SaveInfo, Season};
pub use outline::{Holds, Outline, read_outline};
pub use slot::{INFO_FILE, Loaded, Slot, load};

/// Reads a save, plain or compressed with zlib, to its end. `input` needs no buffer.
pub fn read_save(mut input: impl Read) -> Result<Save, Error> {
    collect::save(&mut input)
}

/// Reads a `SaveGameInfo`, the summary that the game's list of farms shows.
pub fn read_info(mut input: impl Read) -> Result<SaveInfo, Error> {
    collect::info(&mut input)
}
