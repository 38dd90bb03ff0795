//! A WebSocket client that works frame by frame.

use crate::rig::Rig;
use replay::Wire;
use serde_json::{Value, json};
use std::io::Cursor;
use tungstenite::protocol::frame::{
    Frame, FrameHeader,
    coding::{Control, Data, OpCode},
};

const HANDSHAKE: &str = "GET /ws HTTP/1.1\r\nHost: localhost\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n\
                         Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\nSec-WebSocket-Version: 13\r\n\r\n";

pub fn open(rig: &Rig) -> Wire {
    let mut wire = rig.send(HANDSHAKE);
    assert_eq!(wire.answer(&rig.fakes, Default::default()).unwrap().status, 101);
    wire
}

pub fn frame(opcode: OpCode, is_final: bool, masked: bool, payload: Vec<u8>) -> Vec<u8> {
    let header = FrameHeader {
        opcode,
        is_final,
        mask: masked.then_some([1, 2, 3, 4]),
        ..Default::default()
    };
    let mut bytes = Vec::new();
    Frame::from_payload(header, payload.into()).format(&mut bytes).unwrap();
    bytes
}

pub fn text(message: &str) -> Vec<u8> {
    frame(OpCode::Data(Data::Text), true, true, message.into())
}

/// The whole frames that have arrived, each as the recordings' `kind` and `data`.
pub fn take_frames(rig: &Rig, wire: &mut Wire) -> Vec<(&'static str, Value)> {
    wire.receive(&rig.fakes);
    let (mut frames, mut taken) = (Vec::new(), 0);
    loop {
        let mut cursor = Cursor::new(&wire.received[taken..]);
        let Some((header, length)) = FrameHeader::parse(&mut cursor).unwrap() else { break };
        let start = taken + cursor.position() as usize;
        let Some(payload) = wire.received.get(start..start + length as usize) else { break };
        let text = |bytes| json!(str::from_utf8(bytes).unwrap());
        frames.push(match header.opcode {
            OpCode::Data(Data::Text) => ("text", text(payload)),
            OpCode::Control(Control::Pong) => ("pong", text(payload)),
            OpCode::Control(Control::Close) => {
                let code = u16::from_be_bytes([payload[0], payload[1]]);
                ("close", json!({ "code": code, "reason": text(&payload[2..]) }))
            }
            other => panic!("unexpected {other}"),
        });
        taken = start + payload.len();
    }
    wire.received.drain(..taken);
    frames
}
