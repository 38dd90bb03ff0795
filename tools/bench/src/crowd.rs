//! Thousands of waiting callers, woken by one change.

use crate::{
    children::Up,
    client::Client,
    rounds::{milliseconds, repeated},
};
use std::io::Read;

const CROWD: usize = 5000;
const UPGRADE: &str = "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n";

/// From sending the change until the last caller has read its news.
fn wake(gather: impl Fn(&mut Client), change: &str, hear: impl Fn(&mut Client)) -> f64 {
    let up = Up::start(&["--farm", "sample", "--clock", "manual"]);
    up.ctl(&["player", "join", "Alice"]);
    let mut crowd: Vec<_> = (0..CROWD).map(|_| Client::new(&up.at.server)).collect();
    for member in &mut crowd {
        gather(member);
    }
    // Answered only after the requests before it have been taken up.
    Client::new(&up.at.server).get("/health");
    let mut control = Client::new(&up.at.control);
    milliseconds(|| {
        control.send("POST /actions", "", change);
        for member in &mut crowd {
            hear(member);
        }
    })
}

pub fn run() {
    let poll = |client: &mut Client| client.send("GET /wait/status?playerCount=2", "", "");
    let answered = |client: &mut Client| assert_eq!(client.receive().status, 200);
    repeated(5, || wake(poll, r#"{"action":"join","name":"Zoë"}"#, answered))
        .show("5,000 long polls woken by a join", "ms");

    let upgrade = |client: &mut Client| {
        client.send("GET /ws", UPGRADE, "");
        assert_eq!(client.receive().status, 101);
    };
    let heard = |client: &mut Client| {
        let mut frame = [0; 512];
        let length = client.stream().read(&mut frame).unwrap();
        assert!(String::from_utf8_lossy(&frame[..length]).contains("hello"));
    };
    repeated(5, || wake(upgrade, r#"{"action":"say","name":"Alice","text":"hello"}"#, heard))
        .show("5,000 WebSockets woken by a chat line", "ms");
}
