//! Faults of the WebSocket, while the game goes on.

use crate::{
    rig::{Rig, Setup},
    socket::{self, take_frames},
};
use replay::Wire;
use runtime::Service;
use serde_json::{Value, json};
use std::io::Read;
use tungstenite::protocol::frame::coding::{Control, OpCode};

const PING: &str = r#"{"type":"ping"}"#;

fn pong() -> (&'static str, Value) {
    ("text", json!(r#"{"type":"pong"}"#))
}

fn with_a_player() -> Rig {
    let rig = Setup::new().start();
    rig.join("Alice");
    rig
}

fn ping(rig: &Rig, wire: &mut Wire) -> Vec<(&'static str, Value)> {
    wire.send(socket::text(PING));
    take_frames(rig, wire)
}

fn sent(rig: &Rig) -> Vec<String> {
    let calls = rig.calls(Service::Server).into_iter();
    calls.filter(|call| call.method == runtime::journal::WS_OUT).map(|call| call.path).collect()
}

#[test]
fn a_drop_ends_the_open_sockets_once_and_the_game_goes_on() {
    let rig = with_a_player();
    for _ in 0..2 {
        let mut open = [socket::open(&rig), socket::open(&rig)];
        rig.set("ws-drop", "on");
        assert!(open.iter_mut().all(|wire| take_frames(&rig, wire).is_empty() && wire.closed));
        assert_eq!(rig.state()["flipped"], json!([]));
    }
    assert_eq!(sent(&rig), ["drop"; 4]);
    assert_eq!(rig.get("/status")["playerCount"], 1);
    assert_eq!(ping(&rig, &mut socket::open(&rig)), [pong()]);
}

#[test]
fn refuse_ends_the_open_sockets_too() {
    let rig = with_a_player();
    let mut wire = socket::open(&rig);
    rig.set("refuse", "on");
    assert!(take_frames(&rig, &mut wire).is_empty() && wire.closed);
    rig.set("refuse", "off");
    assert_eq!(ping(&rig, &mut socket::open(&rig)), [pong()]);
}

#[test]
fn a_close_has_its_code_and_reason_also_before_the_key_is_shown() {
    let rig = Setup::new().env("API_KEY", "secret").start();
    let mut wire = socket::open(&rig);
    rig.set("ws-close", "4000 say:Später");
    let close = ("close", json!({ "code": 4000, "reason": "Später" }));
    assert_eq!((take_frames(&rig, &mut wire), wire.closed), (vec![close], true));
    assert_eq!(sent(&rig), ["close"]);

    let switch = rig.fakes.deployment().switch("ws-close").unwrap();
    let long = format!("1000 say:{}", "x".repeat(124));
    for (value, cause) in [("1006", "ws-drop"), ("2000", "3000 to 4999"), (&long, "123 bytes")] {
        assert!(switch.read(value).unwrap_err().to_string().contains(cause), "{value}");
    }
}

#[test]
fn silence_holds_every_frame_both_ways_until_it_ends() {
    let rig = with_a_player();
    let mut wire = socket::open(&rig);
    rig.set("ws-silence", "on");
    wire.send(socket::frame(OpCode::Control(Control::Ping), true, true, b"there?".into()));
    wire.send(socket::text(r#"{"type":"chat_send","payload":{"author":"Bot","message":"hi"}}"#));
    assert_eq!(ping(&rig, &mut socket::open(&rig)), []);
    rig.say("Alice", "hello");
    rig.advance(1000);
    assert_eq!((take_frames(&rig, &mut wire), wire.closed), (vec![], false));
    let is_delivered = || rig.calls(Service::Server).iter().any(|call| call.path == "chat_send");
    assert!(!is_delivered());

    rig.set("ws-silence", "off");
    let frames = take_frames(&rig, &mut wire);
    assert_eq!(frames[0], ("pong", json!("there?")));
    assert!(frames[1].1.as_str().unwrap().contains("hello") && is_delivered());
}

#[test]
fn a_delay_holds_frames_back_in_order_and_a_drop_does_not_wait_for_them() {
    let rig = with_a_player();
    let mut wire = socket::open(&rig);
    rig.set("ws-delay", "1h");
    assert_eq!(ping(&rig, &mut wire), []);
    rig.say("Alice", "hello");
    assert_eq!(take_frames(&rig, &mut wire), []);
    rig.set("ws-delay", "off");
    let frames = take_frames(&rig, &mut wire);
    assert!(frames[0] == pong() && frames[1].1.as_str().unwrap().contains("hello"));

    rig.set("ws-delay", "20ms");
    wire.send(socket::text(PING));
    wire.stream.set_nonblocking(false).unwrap();
    wire.stream.set_read_timeout(Some(std::time::Duration::from_secs(30))).unwrap();
    wire.stream.read_exact(&mut [0; 2 + PING.len()]).unwrap();

    rig.set("ws-delay", "1h");
    assert_eq!(ping(&rig, &mut wire), []);
    rig.set("ws-drop", "on");
    assert!(take_frames(&rig, &mut wire).is_empty() && wire.closed);
}

#[test]
fn a_malformed_frame_comes_once_and_the_socket_goes_on() {
    let rig = with_a_player();
    let mut wire = socket::open(&rig);
    let mut bytes_of = |kind| {
        rig.set("ws-malformed", kind);
        wire.receive(&rig.fakes);
        std::mem::take(&mut wire.received)
    };
    assert_eq!(bytes_of("on"), [0x83, 0]);
    assert!(str::from_utf8(&bytes_of("utf8")[2..]).is_err());
    assert!(serde_json::from_slice::<Value>(&bytes_of("json")[2..]).unwrap_err().is_eof());
    assert_eq!(ping(&rig, &mut wire), [pong()]);
    assert_eq!(sent(&rig), ["malformed"; 3]);
}
