//! WebSocket messages in the journal, and the chat.

use crate::{
    rig::{Rig, Setup},
    socket,
};
use runtime::{Call, Key, Service};
use tungstenite::protocol::frame::coding::{Data, OpCode};

fn messages(rig: &Rig) -> Vec<Call> {
    rig.calls(Service::Server).into_iter().filter(|call| call.method.starts_with("WS")).collect()
}

#[test]
fn messages_are_journaled_both_ways() {
    let rig = Setup::new().start();
    rig.join("Alice");
    let mut wire = socket::open(&rig);
    let sent = [
        r#"{"type":"ping"}"#,
        r#"{"type":"chat_send","payload":{"author":"Dana","message":"hi"}}"#,
        r#"{"type":"chat_send","payload":{"message":"no author"}}"#,
        "ping",
    ];
    for message in sent {
        wire.send(socket::text(message));
    }
    wire.send(socket::frame(OpCode::Data(Data::Binary), true, true, vec![0, 255]));
    wire.receive(&rig.fakes);
    rig.say("Alice", "morning");
    let heard = socket::take_frames(&rig, &mut wire);
    let [pong, chat] = [0, 1].map(|index| heard[index].1.as_str().unwrap());
    let calls = messages(&rig);
    let seen: Vec<_> = (calls.iter())
        .map(|it| (&*it.method, &*it.path, it.status, &*it.request.body, &*it.response.body))
        .collect();
    assert_eq!(
        seen,
        [
            ("WS", "ping", 200, sent[0], pong),
            ("WS", "chat_send", 200, sent[1], ""),
            ("WS", "chat_send", 400, sent[2], ""),
            ("WS", "malformed", 400, sent[3], ""),
            ("WS", "binary", 400, "[cut: binary, 2 bytes]", ""),
            ("WS-OUT", "chat", 200, "", chat),
        ]
    );
    let chat = rig.fakes.deployment().shared.chat.lines();
    assert_eq!(
        Vec::from_iter(chat.iter().map(|it| it.to_string())),
        ["Dana: hi", "Alice: morning"]
    );
}

#[test]
fn a_first_message_tells_how_its_key_failed_and_shows_none() {
    let rig = Setup::new().env("API_KEY", "hidden-right").start();
    for (message, key) in [
        (r#"{"type":"auth","payload":{"token":"hidden-right"}}"#, Key::Right),
        (r#"{"type":"auth","payload":{"token":"hidden-wrong"}}"#, Key::Wrong),
        (r#"{"type":"auth","payload":{"value":"hidden-wrong"}}"#, Key::Malformed),
        (r#"{"type":"auth","payload":["hidden-wrong"]}"#, Key::Malformed),
        (r#"{"type":"auth","payload":"hidden-wrong"}"#, Key::Malformed),
        ("hidden-wrong", Key::Malformed),
        (r#"{"type":"ping"}"#, Key::Missing),
    ] {
        let mut wire = socket::open(&rig);
        wire.send(socket::text(message));
        wire.receive(&rig.fakes);
        let call = messages(&rig).into_iter().rfind(|call| call.path == "auth").unwrap();
        assert_eq!((call.key, call.refused), (Some(key), key != Key::Right), "{message}");
        assert_eq!(call.request.body.contains("\"auth\""), message.contains("\"auth\""));
    }
    let calls = messages(&rig);
    assert!(!format!("{calls:?}").contains("hidden"), "{calls:?}");
    assert_eq!(calls.last().unwrap().response.body, "1008 Authentication failed");
}

#[test]
fn the_chat_has_no_password_and_keeps_its_newest_lines() {
    let rig = Setup::new().env("SERVER_PASSWORD", "parsnip").start();
    let chat = &rig.fakes.deployment().shared.chat;
    rig.join("Alice");
    for line in ["parsnop", "!login parsnop", "!login parsnip", "it is parsnip"] {
        rig.say("Alice", line);
    }
    let said = format!("{:?}", chat.lines());
    assert!(said.contains("it is") && !said.contains("parsn"), "{said}");
    for number in 0..1001 {
        chat.push("Alice".into(), number.to_string());
    }
    assert_eq!((chat.lines().len(), &*chat.lines()[0].text), (1000, "1"));
}
