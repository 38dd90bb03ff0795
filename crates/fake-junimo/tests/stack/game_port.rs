//! The game's port over UDP. The datagrams were recorded between two ends of Lidgren's own library.

use crate::sample;
use fake_junimo::{Expected, Stack};
use std::{net::UdpSocket, time::Duration};

const QUESTION: &[u8] = b"\x88\0\0\0\0";
const ANSWER: &[u8] = b"\x89\0\0\xa8\0\x061.6.15\x0dStardewValley";

fn answers_to(stack: &Stack, datagram: &[u8]) -> Vec<Vec<u8>> {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    socket.send_to(datagram, stack.addresses().game).unwrap();
    stack.advance(Duration::ZERO).unwrap();
    socket.set_nonblocking(true).unwrap();
    let mut buffer = [0; 256];
    std::iter::from_fn(|| socket.recv(&mut buffer).ok().map(|n| buffer[..n].to_vec())).collect()
}

#[test]
fn the_games_port_answers_the_recorded_datagrams() {
    let stack = sample();
    let recorded: [(&[u8], usize); 7] = [
        (QUESTION, 1),
        (b"\x88\0\0\x08\0A", 1),
        (b"\x88\x02\0\0\0", 1),
        (b"\x88\0\0\0\0\x88\0\0\0\0", 2),
        (b"\x88\0", 0),
        (b"\x88\0\0\xff\0", 0),
        (b"hello world\n", 0),
    ];
    for (datagram, times) in recorded {
        assert_eq!(answers_to(&stack, datagram), vec![ANSWER; times], "{datagram:x?}");
    }
    stack.verify(Expected::call("UDP", "discovery").times(4));
    assert_eq!(crate::get(&stack, "/status").json()["playerCount"], 0);
    stack.reset().unwrap();
    assert_eq!(answers_to(&stack, QUESTION), [ANSWER]);
}

#[test]
fn the_games_port_is_silent_unless_a_ticking_game_hosts_by_address() {
    let stack = sample();
    for (switch, on, off) in
        [("freeze", "on", "off"), ("boot", "loading", "ready"), ("sleep", "on", "off")]
    {
        stack.set(switch, on).unwrap();
        assert!(answers_to(&stack, QUESTION).is_empty(), "{switch}");
        stack.set(switch, off).unwrap();
        assert_eq!(answers_to(&stack, QUESTION), [ANSWER], "{switch}");
    }
    let settings = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&settings, r#"{"Server":{"AllowIpConnections":false}}"#).unwrap();
    let closed = Stack::builder().settings(settings.path()).start().unwrap();
    assert!(answers_to(&closed, QUESTION).is_empty());
}
