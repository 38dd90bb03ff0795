use std::io::{Read, repeat};

use junimo_save_file::limits::{MAX_DEPTH, MAX_FARMHANDS, MAX_VALUE_BYTES};
use junimo_save_file::{Error, read_save};

use crate::support::*;

/// `<SaveGame>`, then `piece` for ever.
fn endless(piece: String) -> impl Read {
    struct Cycle(Vec<u8>, usize);
    impl Read for Cycle {
        fn read(&mut self, into: &mut [u8]) -> std::io::Result<usize> {
            let count = (&self.0[self.1..]).read(into)?;
            self.1 = (self.1 + count) % self.0.len();
            Ok(count)
        }
    }
    b"<SaveGame>".chain(Cycle(piece.into_bytes(), 0))
}

#[test]
fn entities_are_never_expanded() {
    let declared = save().replace("<SaveGame", "<!DOCTYPE a [<!ENTITY b \"bb\">]><SaveGame");
    assert_eq!(read(declared), Err(Error::Entities));
    assert_eq!(read(save_with("<a>&b;</a>")), Err(Error::Entities));
}

#[test]
fn nesting_ends_at_the_limit() {
    let nested = |depth| save_with(&("<a>".repeat(depth) + &"</a>".repeat(depth)));
    assert!(read(nested(MAX_DEPTH - 1)).is_ok());
    assert_eq!(read(nested(MAX_DEPTH)), Err(Error::TooDeep));
}

#[test]
fn endless_input_is_refused() {
    assert_eq!(read_save(endless("<a>".into())), Err(Error::TooDeep));
    assert_eq!(read_save(b"<SaveGame>".chain(repeat(b' '))), Err(Error::TextTooLong));
    let comment = format!("<!--{}-->", " ".repeat(60_000));
    assert_eq!(read_save(endless(comment)), Err(Error::TooLarge));
}

#[test]
fn what_is_kept_is_bounded() {
    let long = "n".repeat(MAX_VALUE_BYTES + 1);
    assert_eq!(read(save().replace("Server", &long)), Err(Error::ValueTooLong));
    assert_eq!(read(save_with(&format!("<{long}/>"))), Err(Error::ValueTooLong));
    assert!(read(save_with(&format!("<modData>{long}</modData>"))).is_ok());
    let crowd = "<Farmer><name>A</name></Farmer>".repeat(MAX_FARMHANDS);
    let crowded = save_with(&format!("<farmhands>{crowd}</farmhands>"));
    assert_eq!(read(crowded), Err(Error::TooManyFarmhands));
}
