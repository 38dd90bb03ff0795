//! Walks a document, and adds the rules of well-formed XML that quick-xml leaves to its caller.

use std::io::{BufRead, Read};

use quick_xml::Reader;
use quick_xml::errors::{Error as XmlError, IllFormedError};
use quick_xml::escape::{resolve_xml_entity, unescape};
use quick_xml::events::{BytesRef, BytesStart, Event};

use crate::Error;
use crate::input::{Input, is_control};
use crate::limits::{MAX_DEPTH, MAX_VALUE_BYTES};

/// Takes the elements that it asks for. All others are only checked.
pub trait Visitor {
    /// Whether to go into this element. If not, nothing more is said of it or its children.
    fn enter(&mut self, tag: &BytesStart) -> Result<bool, Error>;
    fn text(&mut self, text: &str) -> Result<(), Error>;
    fn leave(&mut self) -> Result<(), Error>;
}

pub fn walk(source: &mut dyn Read, visitor: &mut impl Visitor) -> Result<(), Error> {
    let mut reader = Reader::from_reader(Input::open(source)?);
    let mut walk = Walk { visitor, depth: 0, entered: 0, has_root: false };
    let mut buffer = Vec::new();
    let mut is_first = true;
    loop {
        buffer.clear();
        let event = reader.read_event_into(&mut buffer);
        let is_tag = matches!(event, Ok(Event::Start(_) | Event::End(_) | Event::Empty(_)));
        let step = match event {
            Ok(Event::Start(tag)) => walk.start(&tag),
            Ok(Event::End(_)) => walk.end(),
            Ok(Event::Empty(tag)) => walk.start(&tag).and_then(|()| walk.end()),
            Ok(Event::Text(text)) => walk.text(&text),
            Ok(Event::CData(text)) => walk.text(&text),
            Ok(Event::GeneralRef(reference)) => walk.reference(&reference),
            Ok(Event::DocType(_)) => Err(Error::Entities.into()),
            Ok(Event::Decl(_)) if !is_first => {
                Err(Stop::Malformed("an XML declaration that is not at the very start"))
            }
            Ok(Event::Decl(_) | Event::Comment(_) | Event::PI(_)) => Ok(()),
            Ok(Event::Eof) if walk.has_root && walk.depth == 0 => return Ok(()),
            Ok(Event::Eof) => Err(Error::Cut { at: reader.get_ref().position() }.into()),
            Err(error) => Err(explain(error, reader.get_mut())),
        };
        match step {
            Ok(()) => reader.get_mut().event_ended(),
            Err(Stop::Refused(error)) => return Err(error),
            Err(Stop::Malformed(what)) => {
                return Err(Error::Malformed { at: reader.get_ref().position(), what });
            }
        }
        is_first = false;
        // After a tag the parser holds nothing back, so whole elements can pass it by.
        if is_tag && (walk.entered + 1..MAX_DEPTH).contains(&walk.depth) {
            let input = reader.get_mut();
            while let Some(length) = plain_leaf(input.buffered()) {
                input.consume(length);
            }
        }
    }
}

/// The length of a leading `<name>ASCII text</name>`. Most of a save is such elements, and they
/// cost the parser three events each. Anything else is left to it, to be read or refused.
fn plain_leaf(bytes: &[u8]) -> Option<usize> {
    let rest = bytes.strip_prefix(b"<")?;
    let (name, rest) = rest.split_at(rest.iter().position(|&byte| !is_ascii_in_name(byte))?);
    if !name.first()?.is_ascii_alphabetic() || name.len() > MAX_VALUE_BYTES {
        return None;
    }
    let rest = rest.strip_prefix(b">")?;
    let text = rest.iter().position(|&byte| matches!(byte, b'<' | b'&' | 0x80..))?;
    let rest = rest[text..].strip_prefix(b"</")?.strip_prefix(name)?.strip_prefix(b">")?;
    Some(bytes.len() - rest.len())
}

enum Stop {
    /// Still lacks its position.
    Malformed(&'static str),
    Refused(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Refused(error)
    }
}

fn explain(error: XmlError, input: &mut Input) -> Stop {
    let what = match error {
        XmlError::Io(error) => return Error::from(&*error).into(),
        XmlError::IllFormed(
            IllFormedError::MismatchedEndTag { .. } | IllFormedError::UnmatchedEndTag(_),
        ) => return Stop::Malformed("an end tag that matches no start tag"),
        XmlError::IllFormed(IllFormedError::UnclosedReference) => "a bare &",
        XmlError::Encoding(_) => "bytes that are not UTF-8",
        _ => "broken markup",
    };
    if input.fill_buf().is_ok_and(<[u8]>::is_empty) {
        return Error::Cut { at: input.position() }.into();
    }
    Stop::Malformed(what)
}

struct Walk<'a, V> {
    visitor: &'a mut V,
    depth: usize,
    /// How many of the open elements the visitor went into.
    entered: usize,
    has_root: bool,
}

impl<V: Visitor> Walk<'_, V> {
    fn start(&mut self, tag: &BytesStart) -> Result<(), Stop> {
        if self.depth == 0 && std::mem::replace(&mut self.has_root, true) {
            return Err(Stop::Malformed("more after the end of the save"));
        }
        if self.depth == MAX_DEPTH {
            return Err(Error::TooDeep.into());
        }
        check_tag(tag)?;
        if self.entered == self.depth && self.visitor.enter(tag)? {
            self.entered += 1;
        }
        self.depth += 1;
        Ok(())
    }

    fn end(&mut self) -> Result<(), Stop> {
        if self.entered == self.depth {
            self.visitor.leave()?;
            self.entered -= 1;
        }
        self.depth -= 1;
        Ok(())
    }

    fn text(&mut self, text: &str) -> Result<(), Stop> {
        if self.depth == 0 {
            if !text.trim_ascii().is_empty() {
                return Err(Stop::Malformed("text outside the save"));
            }
        } else if self.entered == self.depth {
            self.visitor.text(text)?;
        }
        Ok(())
    }

    fn reference(&mut self, reference: &BytesRef) -> Result<(), Stop> {
        match reference.resolve_char_ref() {
            Ok(None) => self.text(resolve_xml_entity(reference).ok_or(Error::Entities)?),
            Ok(Some(character)) if !u8::try_from(character).is_ok_and(is_control) => {
                self.text(character.encode_utf8(&mut [0; 4]))
            }
            _ => Err(Stop::Malformed("a reference to a character that XML forbids")),
        }
    }
}

fn check_tag(tag: &BytesStart) -> Result<(), Stop> {
    if tag.len() > MAX_VALUE_BYTES {
        return Err(Error::ValueTooLong.into());
    }
    if !is_name(tag.name().into_inner()) {
        return Err(Stop::Malformed("a broken tag"));
    }
    if tag.attributes_raw().trim_ascii().is_empty() {
        return Ok(());
    }
    for attribute in tag.attributes() {
        let is_sound = attribute.is_ok_and(|attribute| {
            is_name(attribute.key.into_inner())
                && !attribute.value.contains('<')
                && unescape(&attribute.value).is_ok()
        });
        if !is_sound {
            return Err(Stop::Malformed("a broken attribute"));
        }
    }
    Ok(())
}

/// XML's rule for names, but that it takes every character beyond ASCII.
fn is_name(name: &str) -> bool {
    !matches!(name.as_bytes(), [] | [b'0'..=b'9' | b'-' | b'.', ..])
        && name.bytes().all(|byte| is_ascii_in_name(byte) || !byte.is_ascii())
}

fn is_ascii_in_name(byte: u8) -> bool {
    static IN_NAME: [bool; 256] = {
        let mut table = [false; 256];
        let mut byte = 0u8;
        while byte.is_ascii() {
            table[byte as usize] =
                byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b':' | b'-' | b'.');
            byte += 1;
        }
        table
    };
    IN_NAME[usize::from(byte)]
}
