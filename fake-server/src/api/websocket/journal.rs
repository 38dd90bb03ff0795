//! A WebSocket's messages in the journal. A message and its reply are one entry.

use bytes::Bytes;
use runtime::{
    Cites, Process,
    journal::{Entry, Input, WS, WS_OUT},
};
use std::io::Cursor;
use tungstenite::protocol::frame::{
    FrameHeader,
    coding::{Control, Data, OpCode},
};

/// Begins the entry of a caller's message, whose type is `kind`.
pub fn heard(process: &Process, kind: &str, message: &[u8]) -> Entry {
    let path = if kind.is_empty() { "malformed" } else { kind };
    process.entry(Input { method: WS, path, body: message, ..Input::default() })
}

/// Ends it. `status` is what an HTTP route would have answered.
pub fn done(
    process: &Process,
    mut entry: Entry,
    status: u16,
    cites: impl IntoIterator<Item = Cites>,
) {
    let shared = process.shared();
    (entry.status, entry.took) = (status, shared.clock.now().saturating_sub(entry.at));
    entry.cites.extend(cites);
    shared.journal.push(entry);
}

/// Notes a line of chat or a close that goes out unasked. Pongs are left out.
pub fn sent(process: &Process, frame: &Bytes, cites: Cites) {
    let mut cursor = Cursor::new(frame);
    let Ok(Some((header, _))) = FrameHeader::parse(&mut cursor) else { return };
    let payload = frame.slice(cursor.position() as usize..);
    let (path, message) = match (header.opcode, payload.split_first_chunk()) {
        (OpCode::Data(Data::Text), _) => ("chat", payload.clone()),
        (OpCode::Control(Control::Close), Some((code, reason))) => {
            let text = format!("{} {}", u16::from_be_bytes(*code), String::from_utf8_lossy(reason));
            ("close", text.trim_end().to_owned().into())
        }
        _ => return,
    };
    let mut entry = process.entry(Input { method: WS_OUT, path, ..Input::default() });
    entry.set_answer(&message);
    done(process, entry, 200, [cites]);
}

/// Notes what a fault has done to a socket.
pub fn broken(process: &Process, path: &str, status: u16, cites: Cites) {
    done(
        process,
        process.entry(Input { method: WS_OUT, path, ..Input::default() }),
        status,
        [cites],
    );
}
