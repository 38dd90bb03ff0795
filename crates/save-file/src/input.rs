//! The bytes on their way to the parser: unpacked, counted, and searched for what XML forbids.

use std::io::{self, BufRead, Read};

use flate2::read::ZlibDecoder;

use crate::Error;
use crate::limits::{MAX_FILE_BYTES, MAX_TEXT_BYTES};

const CHUNK_BYTES: usize = 64 * 1024;
/// The game takes a file that starts with this byte for zlib.
const ZLIB: u8 = 0x78;
const BOM: &[u8] = b"\xEF\xBB\xBF";

pub struct Input<'a> {
    source: Box<dyn Read + 'a>,
    packed: bool,
    chunk: Box<[u8]>,
    start: usize,
    end: usize,
    /// The bytes read so far, with the whole of `chunk`.
    total: u64,
    total_at_event: u64,
}

impl<'a> Input<'a> {
    pub fn open(source: &'a mut dyn Read) -> Result<Self, Error> {
        let mut first = Vec::new();
        source.take(1).read_to_end(&mut first)?;
        let packed = first == [ZLIB];
        let source = io::Cursor::new(first).chain(source);
        let mut input = Self {
            source: if packed { Box::new(ZlibDecoder::new(source)) } else { Box::new(source) },
            packed,
            chunk: vec![0; CHUNK_BYTES].into(),
            start: 0,
            end: 0,
            total: 0,
            total_at_event: 0,
        };
        input.read_chunk()?;
        if packed && input.end == 0 {
            return Err(Error::Cut { at: 0 });
        }
        refuse_other_formats(&input.chunk[..input.end])?;
        input.check_chunk()?;
        Ok(input)
    }

    /// Tells that the parser has let go of what it read so far.
    pub fn event_ended(&mut self) {
        self.total_at_event = self.total;
    }

    /// What is at hand without another read.
    pub fn buffered(&self) -> &[u8] {
        &self.chunk[self.start..self.end]
    }

    pub fn position(&self) -> u64 {
        self.total - (self.end - self.start) as u64
    }

    /// Fills the chunk to the brim, so that no result depends on how the bytes arrive.
    fn read_chunk(&mut self) -> Result<(), Error> {
        (self.start, self.end) = (0, 0);
        while self.end < CHUNK_BYTES {
            match self.source.read(&mut self.chunk[self.end..]) {
                Ok(0) => break,
                Ok(count) => {
                    self.end += count;
                    self.total += count as u64;
                }
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) if self.packed && error.kind() == io::ErrorKind::UnexpectedEof => {
                    return Err(Error::Cut { at: self.total });
                }
                Err(error) => return Err(error.into()),
            }
        }
        Ok(())
    }

    fn check_chunk(&self) -> Result<(), Error> {
        if self.total > MAX_FILE_BYTES {
            return Err(Error::TooLarge);
        }
        if self.total - self.total_at_event > MAX_TEXT_BYTES {
            return Err(Error::TextTooLong);
        }
        let chunk = &self.chunk[..self.end];
        // Without an early exit, the search of a clean chunk compiles to vector instructions.
        if !chunk.iter().fold(false, |found, &byte| found | is_control(byte)) {
            return Ok(());
        }
        let index = chunk.iter().take_while(|&&byte| !is_control(byte)).count();
        let at = self.position() + index as u64;
        if chunk[index] == 0 {
            return Err(Error::Zeros { at });
        }
        Err(Error::Malformed { at, what: "a control character" })
    }

    #[cold]
    fn refill(&mut self) -> io::Result<()> {
        self.read_chunk().and_then(|()| self.check_chunk()).map_err(io::Error::other)
    }
}

/// The characters below the space that XML forbids. quick-xml lets them pass.
pub fn is_control(byte: u8) -> bool {
    (byte < b' ') & (byte != b'\t') & (byte != b'\n') & (byte != b'\r')
}

/// The kind of archive, other than a zip, that starts with these bytes. It looks at the first 262.
pub fn other_archive(head: &[u8]) -> Option<&'static str> {
    const MARKS: [(usize, &[u8], &str); 4] = [
        (0, b"\x1F\x8B", "gzip"),
        (0, b"7z\xBC\xAF", "7-Zip"),
        (0, b"Rar!\x1A", "RAR"),
        (257, b"ustar", "tar"),
    ];
    let is_at = |at: usize, mark: &[u8]| head.get(at..).is_some_and(|rest| rest.starts_with(mark));
    MARKS.into_iter().find(|(at, mark, _)| is_at(*at, mark)).map(|(.., kind)| kind)
}

fn refuse_other_formats(head: &[u8]) -> Result<(), Error> {
    if head.is_empty() {
        return Err(Error::Empty);
    }
    if BOM.starts_with(head) {
        return Err(Error::Cut { at: head.len() as u64 });
    }
    match head.strip_prefix(BOM).unwrap_or(head).trim_ascii_start() {
        [] | [b'<' | 0, ..] => Ok(()),
        [b'{', ..] => Err(Error::Json),
        [b'P', b'K', ..] => Err(Error::NotASave("it is a zip")),
        [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => {
            Err(Error::NotASave("it is UTF-16 text, and the game writes UTF-8"))
        }
        _ => Err(other_archive(head).map_or(Error::NotASave("it is not XML"), Error::Archive)),
    }
}

impl BufRead for Input<'_> {
    #[inline]
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        if self.start == self.end {
            self.refill()?;
        }
        Ok(&self.chunk[self.start..self.end])
    }

    #[inline]
    fn consume(&mut self, count: usize) {
        self.start += count;
    }
}

impl Read for Input<'_> {
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        let count = self.fill_buf()?.read(into)?;
        self.consume(count);
        Ok(count)
    }
}
