//! What a viewer sends once it is logged in.

/// TigerVNC skips longer text, and we would have to hold it.
const MAX_CLIPBOARD_BYTES: usize = 256 << 10;

#[derive(Debug)]
pub struct Malformed;

#[derive(Debug, PartialEq)]
pub enum Message {
    SetPixelFormat(PixelFormat),
    UpdateRequest {
        is_incremental: bool,
        area: Area,
    },
    /// Encodings, since every viewer must take raw pixels, and keys, the pointer and the clipboard.
    Ignored,
}

/// Its right and bottom edges are not part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub left: u16,
    pub top: u16,
    pub right: u16,
    pub bottom: u16,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PixelFormat {
    bytes: usize,
    is_big_endian: bool,
    /// The greatest value and the shift of red, green and blue.
    channels: [(u16, u8); 3],
}

impl PixelFormat {
    /// The server's own, as it is announced: 32 bits, of which 24 are colour.
    pub const NATIVE: [u8; 16] = [32, 24, 0, 1, 0, 255, 0, 255, 0, 255, 16, 8, 0, 0, 0, 0];

    pub fn parse(wire: &[u8; 16]) -> Result<Self, Malformed> {
        let [bits, _depth, big_endian, true_colour, ..] = *wire;
        let channels = [0, 1, 2].map(|at| (number(wire, 4 + 2 * at), wire[10 + at]));
        let fits = |&(max, shift): &(u16, u8)| {
            u16::BITS - max.leading_zeros() + u32::from(shift) <= bits.into() && shift < bits
        };
        if ![8, 16, 32].contains(&bits) || true_colour == 0 || !channels.iter().all(fits) {
            return Err(Malformed);
        }
        Ok(Self { bytes: usize::from(bits / 8), is_big_endian: big_endian != 0, channels })
    }

    pub fn pixel(&self, colour: [u8; 3]) -> Vec<u8> {
        let channel = |(level, (max, shift)): (u8, (u16, u8))| {
            ((u32::from(level) * u32::from(max) + 127) / 255) << shift
        };
        let value = colour.into_iter().zip(self.channels).map(channel).fold(0, |all, it| all | it);
        let mut bytes = value.to_le_bytes()[..self.bytes].to_vec();
        if self.is_big_endian {
            bytes.reverse();
        }
        bytes
    }
}

fn number(bytes: &[u8], at: usize) -> u16 {
    u16::from_be_bytes([bytes[at], bytes[at + 1]])
}

/// The first message and its length, or `None` until all of it is there.
pub fn parse(bytes: &[u8]) -> Result<Option<(Message, usize)>, Malformed> {
    let length = match *bytes {
        [0, ..] => 20,
        [2, _, high, low, ..] => 4 + 4 * usize::from(u16::from_be_bytes([high, low])),
        [3, ..] => 10,
        [4, ..] => 8,
        [5, ..] => 6,
        [6, _, _, _, a, b, c, d, ..] => match u32::from_be_bytes([a, b, c, d]) as usize {
            text @ ..=MAX_CLIPBOARD_BYTES => 8 + text,
            _ => return Err(Malformed),
        },
        [] | [2 | 6, ..] => return Ok(None),
        _ => return Err(Malformed),
    };
    let Some(whole) = bytes.get(..length) else { return Ok(None) };
    let message = match whole[0] {
        0 => Message::SetPixelFormat(PixelFormat::parse(whole.last_chunk().ok_or(Malformed)?)?),
        3 => {
            let [left, top, width, height] = [2, 4, 6, 8].map(|at| number(whole, at));
            let (right, bottom) = (left.saturating_add(width), top.saturating_add(height));
            Message::UpdateRequest {
                is_incremental: whole[1] != 0,
                area: Area { left, top, right, bottom },
            }
        }
        _ => Message::Ignored,
    };
    Ok(Some((message, length)))
}

#[test]
fn a_colour_is_packed_as_the_viewer_asks() {
    let packed = |wire| PixelFormat::parse(&wire).map(|format| format.pixel([255, 128, 0])).ok();
    assert_eq!(packed(PixelFormat::NATIVE), Some(vec![0, 128, 255, 0]));
    let big_endian_565 = [16, 16, 1, 1, 0, 31, 0, 63, 0, 31, 11, 5, 0, 0, 0, 0];
    assert_eq!(packed(big_endian_565), Some(vec![0b1111_1100, 0]));
    let red_past_the_pixel = [16, 16, 1, 1, 0, 31, 0, 63, 0, 31, 12, 5, 0, 0, 0, 0];
    assert_eq!(packed(red_past_the_pixel), None);
}
