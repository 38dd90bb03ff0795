//! `direct-join`, which asks the game's port over UDP.

use crate::smoke_support::{Report, over_http, over_ssh, smoke, ssh_flags};
use e2e::{Stack, tool};
use std::{fs, net::UdpSocket, os::unix::fs::PermissionsExt};

/// A port on loopback that takes datagrams and says nothing, as behind a firewall.
fn silent_port() -> (UdpSocket, String) {
    let socket = UdpSocket::bind("127.0.0.1:0").unwrap();
    let address = socket.local_addr().unwrap().to_string();
    (socket, address)
}

fn answering(reply: &'static [u8]) -> String {
    let (socket, address) = silent_port();
    std::thread::spawn(move || socket.send_to(reply, socket.recv_from(&mut [0; 9]).unwrap().1));
    address
}

#[test]
fn a_given_address_is_asked_also_for_an_http_target() {
    let stack = Stack::sample(&[]);
    let at = |address: &str| over_http(&stack, &["--join-address", address]);
    at(&stack.at.game).is_clean().has("direct-join", "pass", "as version 1.6.15");
    at(&answering(b"\x89\0\0\xa0\0\x051.5.6\x0dStardewValley")).exits(0).has(
        "direct-join",
        "warn",
        "version 1.5.6, but the server runs 1.6.15",
    );
    at(&answering(b"hello")).exits(1).fails_first("direct-join", "is not the game");
    over_http(&stack, &[]).is_clean().has("direct-join", "skip", "--join-address");
}

#[test]
fn silence_at_a_given_address_fails_and_says_what_it_can_mean() {
    let (stack, (_held, address)) = (Stack::sample(&[]), silent_port());
    let report = over_http(&stack, &["--join-address", &address]);
    report.exits(1).fails_first("direct-join", "a firewall drops UDP");
    report.has("direct-join", "fail", "AllowIpConnections");
}

#[test]
fn lan_asks_the_host_that_an_ssh_alias_stands_for() {
    let Some(ssh) = tool("ssh") else { return };
    let stack = Stack::sample(&[]);
    over_ssh(&stack, &["--lan"]).exits(0).has("direct-join", "pass", "the game answers");

    // ssh finds its configuration by the account, whatever HOME says.
    let (login, port) = stack.at.ssh.trim_start_matches("ssh://").rsplit_once(':').unwrap();
    let (config, wrapper) = (stack.folder().join("config"), stack.folder().join("ssh"));
    fs::write(&config, format!("Host localhost\nHostName 127.0.0.1\nPort {port}\n")).unwrap();
    let script = format!("#!/bin/sh\necho \"$*\" >>asked\nexec {ssh:?} -F {config:?} \"$@\"\n");
    fs::write(&wrapper, script).unwrap();
    fs::set_permissions(&wrapper, PermissionsExt::from_mode(0o755)).unwrap();
    let (mut flags, alias) = (ssh_flags(&stack), login.replace("127.0.0.1", "localhost"));
    flags[1] = &alias;
    let report = Report::of(smoke(stack.folder(), &flags).arg("--lan").env("PATH", stack.folder()));
    report.exits(0).has("direct-join", "pass", "the game answers");
    assert!(fs::read_to_string(stack.folder().join("asked")).unwrap().contains("-G localhost"));
}
