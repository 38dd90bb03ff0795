//! WebSocket frames, one at a time. The real server's quirks lie below the level of whole messages.

use bytes::{Buf, Bytes, BytesMut};
use std::io::Cursor;
use tokio::io::{AsyncRead, AsyncReadExt};
use tungstenite::protocol::{
    CloseFrame,
    frame::{
        Frame, FrameHeader,
        coding::{CloseCode, Control, Data, OpCode},
    },
};

const MAX_FRAME_LENGTH: u64 = 1 << 20;
const MAX_CONTROL_FRAME_LENGTH: u64 = 125;

pub enum Received {
    Data { is_text: bool, is_last: bool, payload: Bytes },
    Ping(Bytes),
    Pong,
    Close,
}

pub enum Broken {
    HungUp,
    /// The peer broke the protocol, and is told so with this code.
    Violation(CloseCode),
}

#[derive(Default)]
pub struct Reader {
    buffer: BytesMut,
    /// Whether the message under way, if any, is text.
    unfinished: Option<bool>,
    /// The start of a character whose end is in the next frame.
    split_character: Vec<u8>,
}

impl Reader {
    /// Safe to cancel.
    pub async fn next(
        &mut self,
        stream: &mut (impl AsyncRead + Unpin),
    ) -> Result<Received, Broken> {
        loop {
            if let Some((header, payload)) = self.whole_frame().map_err(Broken::Violation)? {
                return self.check(&header, payload).map_err(Broken::Violation);
            }
            self.buffer.reserve(512);
            if !matches!(stream.read_buf(&mut self.buffer).await, Ok(1..)) {
                return Err(Broken::HungUp);
            }
        }
    }

    fn whole_frame(&mut self) -> Result<Option<(FrameHeader, Bytes)>, CloseCode> {
        let mut cursor = Cursor::new(&self.buffer[..]);
        let Some((header, length)) =
            FrameHeader::parse(&mut cursor).map_err(|_| CloseCode::Protocol)?
        else {
            return Ok(None);
        };
        let is_control = matches!(header.opcode, OpCode::Control(_));
        let bad_control = is_control && (!header.is_final || length > MAX_CONTROL_FRAME_LENGTH);
        if bad_control || header.rsv1 || header.rsv2 || header.rsv3 {
            return Err(CloseCode::Protocol);
        }
        if length > MAX_FRAME_LENGTH {
            return Err(CloseCode::Size);
        }
        let (start, length) = (cursor.position() as usize, length as usize);
        if self.buffer.len() < start + length {
            return Ok(None);
        }
        self.buffer.advance(start);
        let mut payload = self.buffer.split_to(length);
        let mask = header.mask.unwrap_or_default();
        for (byte, mask) in payload.iter_mut().zip(mask.iter().cycle()) {
            *byte ^= mask;
        }
        Ok(Some((header, payload.freeze())))
    }

    fn check(&mut self, header: &FrameHeader, payload: Bytes) -> Result<Received, CloseCode> {
        let is_text = match (header.opcode, self.unfinished) {
            (OpCode::Control(Control::Ping), _) => return Ok(Received::Ping(payload)),
            (OpCode::Control(Control::Pong), _) => return Ok(Received::Pong),
            (OpCode::Control(Control::Close), _) if is_valid_close(&payload) => {
                return Ok(Received::Close);
            }
            (OpCode::Data(Data::Text), None) => true,
            (OpCode::Data(Data::Binary), None) => false,
            (OpCode::Data(Data::Continue), Some(is_text)) => is_text,
            _ => return Err(CloseCode::Protocol),
        };
        self.unfinished = (!header.is_final).then_some(is_text);
        if is_text {
            let text = [&std::mem::take(&mut self.split_character), &payload[..]].concat();
            if let Err(error) = str::from_utf8(&text) {
                if error.error_len().is_some() || header.is_final {
                    return Err(CloseCode::Invalid);
                }
                self.split_character = text[error.valid_up_to()..].to_vec();
            }
        }
        Ok(Received::Data { is_text, is_last: header.is_final, payload })
    }
}

fn is_valid_close(payload: &[u8]) -> bool {
    let Some((code, reason)) = payload.split_first_chunk() else { return payload.is_empty() };
    matches!(u16::from_be_bytes(*code), 1000..=1003 | 1007..=1011 | 3000..5000)
        && str::from_utf8(reason).is_ok()
}

fn encode(frame: Frame) -> Bytes {
    let mut bytes = Vec::with_capacity(frame.len());
    frame.format(&mut bytes).expect("a Vec takes any bytes");
    bytes.into()
}

pub fn text(message: &impl serde::Serialize) -> Bytes {
    as_written(crate::json::to_bytes(message))
}

pub fn as_written(text: impl Into<Bytes>) -> Bytes {
    encode(Frame::message(text.into(), OpCode::Data(Data::Text), true))
}

pub fn pong(payload: Bytes) -> Bytes {
    encode(Frame::pong(payload))
}

pub fn close(code: CloseCode, reason: &str) -> Bytes {
    encode(Frame::close(Some(CloseFrame { code, reason: reason.into() })))
}

pub fn chat(player_name: &str, message: &str, at: jiff::Timestamp) -> Bytes {
    let payload = serde_json::json!({ "playerName": player_name, "message": message, "timestamp": crate::json::timestamp(at) });
    text(&serde_json::json!({ "type": "chat", "payload": payload }))
}
