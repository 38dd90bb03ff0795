//! The link that stands in for the game's own protocol.

use crate::rig::{Rig, Setup};
use fake_server::SETTINGS_FILE;
use farm::link::{FromServer, ToServer, Transport};
use replay::Wire;
use runtime::PortRole;

fn dial() -> (Rig, Wire) {
    let setup = Setup::new();
    setup.files.write(SETTINGS_FILE, r#"{"Server":{"AllowIpConnections":true}}"#).unwrap();
    let rig = setup.start();
    let wire = Wire::connect(rig.server.address(PortRole::Game).unwrap()).unwrap();
    (rig, wire)
}

fn heard(rig: &Rig, wire: &mut Wire) -> Vec<FromServer> {
    wire.receive(&rig.fakes);
    let lines = String::from_utf8(std::mem::take(&mut wire.received)).unwrap();
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

fn tell(rig: &Rig, wire: &mut Wire, message: &ToServer) -> Vec<FromServer> {
    wire.send(serde_json::to_string(message).unwrap() + "\n");
    heard(rig, wire)
}

#[test]
fn a_client_joins_over_the_link_once_the_game_ticks_and_leaves_by_hanging_up() {
    let (rig, mut wire) = dial();
    let offer =
        tell(&rig, &mut wire, &ToServer::Hello { transport: Transport::Lan, invite_code: None });
    let FromServer::Farmhands { slots, .. } = &offer[0] else { panic!("{offer:?}") };
    let farmhand = slots.last().unwrap().id;
    rig.set("freeze", "on");
    assert_eq!(tell(&rig, &mut wire, &ToServer::Select { farmhand }), []);
    rig.set("freeze", "off");
    assert_eq!(heard(&rig, &mut wire).last(), Some(&FromServer::Done { refusal: None }));
    assert_eq!(rig.get("/players")["players"][0]["id"], farmhand);
    drop(wire);
    rig.advance(0);
    assert_eq!(rig.get("/status")["playerCount"], 0);
}

#[test]
fn a_malformed_or_endless_line_ends_the_link_with_a_reason() {
    for line in ["GET / HTTP/1.1\r\n".to_owned(), "[".repeat(64 << 10)] {
        let (rig, mut wire) = dial();
        wire.send(line);
        assert!(matches!(&heard(&rig, &mut wire)[..], [FromServer::Disconnected { .. }]));
        assert!(wire.closed);
    }
}
