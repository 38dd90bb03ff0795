//! Replays the recorded WebSocket sessions, and tries the socket's limits.

use crate::{
    rig::{Rig, Setup},
    socket,
};
use replay::{Case, Wire, assert_followed, load};
use runtime::Service;
use serde::Deserialize;
use serde_json::{Value, json};
use tungstenite::protocol::frame::coding::{Control, Data, OpCode};

#[derive(Deserialize)]
struct Session {
    #[serde(flatten)]
    case: Case,
    events: Vec<Event>,
    #[serde(default)]
    world: Vec<WorldEvent>,
    watched_ms: u64,
}

#[derive(Deserialize)]
struct Event {
    at_ms: u64,
    dir: String,
    kind: String,
    data: Value,
    fin: Option<bool>,
    masked: Option<bool>,
    #[serde(default)]
    continuation: bool,
    #[serde(default)]
    hex: bool,
}

#[derive(Deserialize)]
struct WorldEvent {
    at_ms: u64,
    event: Vec<String>,
}

fn send(wire: &mut Wire, event: &Event) {
    let text = event.data.as_str().unwrap_or_default();
    let unhex = || {
        (0..text.len())
            .step_by(2)
            .map(|at| u8::from_str_radix(&text[at..at + 2], 16).unwrap())
            .collect()
    };
    let (opcode, payload) = match event.kind.as_str() {
        "handshake" => return wire.send(text),
        "eof" => return wire.stream.shutdown(std::net::Shutdown::Write).unwrap(),
        "text" if event.continuation => (OpCode::Data(Data::Continue), text.into()),
        "text" => (OpCode::Data(Data::Text), if event.hex { unhex() } else { text.into() }),
        "binary" => (OpCode::Data(Data::Binary), unhex()),
        "ping" => (OpCode::Control(Control::Ping), text.into()),
        "pong" => (OpCode::Control(Control::Pong), text.into()),
        _ => {
            let code = event.data["code"].as_u64().map(|code| (code as u16).to_be_bytes());
            let reason = event.data["reason"].as_str().unwrap().bytes();
            (OpCode::Control(Control::Close), code.into_iter().flatten().chain(reason).collect())
        }
    };
    wire.send(socket::frame(
        opcode,
        event.fin.unwrap_or(true),
        event.masked.unwrap_or(true),
        payload,
    ));
}

/// A line of the transcript, without what varies from run to run.
fn heard(kind: &str, data: &Value) -> String {
    let text = data.as_str().map_or_else(|| data.to_string(), str::to_owned);
    let lines = text.split("\r\n").map(|line| {
        let varying = ["X-Snapshot-Age-Ms:", "Date:", "\"timestamp\""]
            .iter()
            .find_map(|name| Some(line.find(name)? + name.len()));
        &line[..varying.unwrap_or(line.len())]
    });
    format!("{kind} {}", lines.collect::<Vec<_>>().join("|"))
}

fn replay_session(session: &Session) -> Vec<String> {
    let rig = Rig::for_case(&session.case, None);
    let mut wire = Wire::connect(rig.api()).unwrap();
    let sent = || session.events.iter().filter(|event| event.dir == "send");
    let moments =
        sent().map(|event| event.at_ms).chain(session.world.iter().map(|event| event.at_ms));
    let moments: std::collections::BTreeSet<_> = moments.chain([session.watched_ms]).collect();
    let (mut transcript, mut now) = (Vec::new(), 0);
    let listen = |wire: &mut Wire, transcript: &mut Vec<String>| {
        wire.receive(&rig.fakes);
        if wire.received.starts_with(b"HTTP/") {
            let head = String::from_utf8(std::mem::take(&mut wire.received)).unwrap();
            transcript.push(heard("handshake", &json!(head)));
        }
        transcript
            .extend(socket::take_frames(&rig, wire).iter().map(|(kind, data)| heard(kind, data)));
        let eof = heard("eof", &Value::Null);
        if wire.closed && !transcript.contains(&eof) {
            transcript.push(eof);
        }
    };
    for moment in moments {
        rig.advance(moment - std::mem::replace(&mut now, moment));
        listen(&mut wire, &mut transcript);
        for event in sent().filter(|event| event.at_ms == moment) {
            transcript.push(format!("sent {}", event.kind));
            send(&mut wire, event);
        }
        for WorldEvent { event, .. } in session.world.iter().filter(|event| event.at_ms == moment) {
            match event[0].as_str() {
                "say" => rig.say(&event[1], &event[2]),
                "freeze" => rig.set("freeze", &event[1]),
                _ => {}
            }
        }
        listen(&mut wire, &mut transcript);
    }
    let calls = rig.calls(Service::Server);
    let delivered = calls.iter().filter(|call| call.path == "chat_send" && call.status == 200);
    transcript.extend(delivered.map(|_| "delivered".to_owned()));

    let recorded = session.events.iter().map(|event| match event.dir.as_str() {
        "send" => format!("sent {}", event.kind),
        _ => heard(&event.kind, &event.data),
    });
    let delivered =
        session.world.iter().map(|event| event.event[0].clone()).filter(|name| name == "delivered");
    let recorded: Vec<_> = recorded.chain(delivered).collect();
    Vec::from_iter(
        (recorded != transcript)
            .then(|| format!("recorded {recorded:?}\n         got {transcript:?}")),
    )
}

#[test]
fn server_websocket_sessions_replay() {
    let sessions = load::<Session>("server-ws.jsonl");
    let results = sessions.iter().map(|session| (session.case.id.clone(), replay_session(session)));
    assert_followed("server-ws.jsonl", results);
}

#[test]
fn a_chat_line_holds_up_its_socket_for_five_seconds_of_a_freeze() {
    let rig = Setup::new().switch("freeze", "on").start();
    let mut wire = socket::open(&rig);
    wire.send(socket::text(r#"{"type":"chat_send","payload":{"author":"Dana","message":"hi"}}"#));
    wire.send(socket::text(r#"{"type":"ping"}"#));
    rig.advance(4999);
    assert_eq!(socket::take_frames(&rig, &mut wire), []);
    rig.advance(1);
    assert_eq!(socket::take_frames(&rig, &mut wire), [("text", json!(r#"{"type":"pong"}"#))]);
}

#[test]
fn a_frame_over_a_mebibyte_is_refused_by_its_header() {
    let rig = Setup::new().start();
    let mut wire = socket::open(&rig);
    wire.send(&socket::text(&" ".repeat((1 << 20) + 1))[..14]);
    assert_eq!(
        socket::take_frames(&rig, &mut wire),
        [("close", json!({ "code": 1009, "reason": "" }))]
    );
}

#[test]
fn a_socket_that_falls_far_behind_is_hung_up_on() {
    let rig = Setup::new().start();
    rig.join("Alice");
    let mut wire = socket::open(&rig);
    let game = control::actions::game_in(&rig.server).unwrap();
    rig.fakes.run(|_| async move {
        let line = || control::actions::Action::Say { name: "Alice".into(), text: "hi".into() };
        for _ in 0..1100 {
            game.act(line()).unwrap();
        }
    });
    wire.receive(&rig.fakes);
    assert!(wire.closed);
}

#[test]
fn one_change_wakes_every_socket_and_long_poll() {
    let rig = Setup::new().start();
    let mut sockets: Vec<_> = (0..50).map(|_| socket::open(&rig)).collect();
    let poll = crate::rig::request("GET /wait/status?playerCount=1");
    let mut polls: Vec<_> = (0..50).map(|_| rig.send(&poll)).collect();
    rig.join("Alice");
    rig.say("Alice", "morning");
    for wire in &mut polls {
        assert_eq!(wire.answer(&rig.fakes, Default::default()).unwrap().json()["playerCount"], 1);
    }
    for wire in &mut sockets {
        assert!(
            socket::take_frames(&rig, wire).last().unwrap().1.as_str().unwrap().contains("morning")
        );
    }
}
