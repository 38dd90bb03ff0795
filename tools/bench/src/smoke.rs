//! `smoke` against fake hosts.

use crate::{
    children::{Up, ours, succeed},
    far_away::far_away,
    rounds::{milliseconds, repeated, shuffled},
};
use std::{fs, process::Command, time::Duration};

pub fn time_taken(command: &mut Command) -> f64 {
    milliseconds(|| succeed(command))
}

/// Measures one default run over all the hosts.
pub fn over_ssh(
    hosts: &[&Up],
    round_trip: Option<Duration>,
    measure: fn(&mut Command) -> f64,
) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let (mut list, mut known_hosts) = (Vec::new(), String::new());
    for (index, host) in hosts.iter().enumerate() {
        let vps = host.at.vps.as_ref().unwrap();
        let (user_and_host, port) = vps.ssh.rsplit_once(':').unwrap();
        let real: u16 = port.parse().unwrap();
        let port = round_trip.map_or(real, |round_trip| far_away(real, round_trip));
        known_hosts += &fs::read_to_string(&vps.known_hosts)
            .unwrap()
            .replace(&format!("]:{real}"), &format!("]:{port}"));
        list.push(serde_json::json!({"id": format!("host{index}"), "endpoint": format!("{user_and_host}:{port}"), "sshKey": vps.ssh_key}));
    }
    fs::write(folder.path().join("known_hosts"), known_hosts).unwrap();
    let mut smoke = ours("smoke");
    smoke.current_dir(&folder).env("SDVD_DOCKER_HOSTS", serde_json::json!(list).to_string());
    measure(smoke.args(["run", "--known-hosts", "known_hosts"]))
}

pub fn run() {
    let hosts: Vec<_> = (0..20).map(|_| Up::sample()).collect();
    let hosts: Vec<_> = hosts.iter().collect();
    let folder = tempfile::tempdir().unwrap();
    for command in ["run", "diff"] {
        let over_http = || {
            succeed(ours("smoke").current_dir(&folder).args([
                command,
                "--target",
                &hosts[0].at.server,
            ]))
        };
        repeated(10, || milliseconds(over_http)).show(&format!("smoke {command} over HTTP"), "ms");
    }
    for (link, round_trip) in
        [("loopback", None), ("100 ms round trip", Some(Duration::from_millis(100)))]
    {
        let of = |count: usize| over_ssh(&hosts[..count], round_trip, time_taken);
        let [one, twenty] = shuffled(5, [&mut || of(1), &mut || of(20)]);
        one.show(&format!("smoke run over SSH, {link}"), "ms");
        twenty.over(&one).show("  20 hosts against 1", "x");
    }
}
