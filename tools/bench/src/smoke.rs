//! `smoke` against fake hosts.

use crate::{
    children::{Up, ours, succeed},
    far_away::far_away,
    rounds::{milliseconds, repeated, shuffled},
};
use std::{
    fs::{self, File},
    process::Command,
    time::Duration,
};

const ROUND_TRIP: Duration = Duration::from_millis(100);

pub fn time_taken(command: &mut Command) -> f64 {
    milliseconds(|| succeed(command))
}

/// The host's `ssh://` address over a link with this round trip, and its line for `known_hosts`.
fn way_to(host: &Up, round_trip: Option<Duration>) -> (String, String) {
    let vps = host.at.vps.as_ref().unwrap();
    let (user_and_host, port) = vps.ssh.rsplit_once(':').unwrap();
    let real: u16 = port.parse().unwrap();
    let port = round_trip.map_or(real, |round_trip| far_away(real, round_trip));
    let known_host = fs::read_to_string(&vps.known_hosts).unwrap();
    (
        format!("{user_and_host}:{port}"),
        known_host.replace(&format!("]:{real}"), &format!("]:{port}")),
    )
}

/// The time of `ssh HOST docker ps`. The fake host has no `docker ps`, so this sends that command's
/// request through `dial-stdio`. It takes the same nine round trips, and no time to start a CLI.
fn docker_ps(host: &Up) -> f64 {
    let folder = tempfile::tempdir().unwrap();
    let [known_hosts, request, answer] =
        ["known_hosts", "request", "answer"].map(|name| folder.path().join(name));
    let (endpoint, known_host) = way_to(host, Some(ROUND_TRIP));
    fs::write(known_hosts, known_host).unwrap();
    let get = "GET /containers/json HTTP/1.1\r\nHost: docker\r\nConnection: close\r\n\r\n";
    fs::write(&request, get).unwrap();
    let mut ssh = Command::new("ssh");
    ssh.current_dir(&folder).arg("-i").arg(&host.at.vps.as_ref().unwrap().ssh_key);
    ssh.args(["-o", "IdentitiesOnly=yes", "-o", "UserKnownHostsFile=known_hosts", &endpoint]);
    ssh.stdin(File::open(request).unwrap()).stdout(File::create(&answer).unwrap());
    let took = time_taken(ssh.arg("docker system dial-stdio"));
    assert!(fs::read_to_string(answer).unwrap().starts_with("HTTP/1.1 200"));
    took
}

fn against_docker_ps() {
    let key = ["--farm", "sample", "--env", "API_KEY=made-up-key"];
    for (setup, flags) in [
        ("with an API key", key.to_vec()),
        ("without a key", key[..2].to_vec()),
        ("API not published", [&key[..], &["--set", "api-port=unpublished"]].concat()),
    ] {
        let host = Up::start(&flags);
        let mut run = || over_ssh(&[&host], Some(ROUND_TRIP), time_taken);
        let [smoke, ps] = shuffled(7, [&mut run, &mut || docker_ps(&host)]);
        smoke.show(&format!("smoke run, 100 ms round trip, {setup}"), "ms");
        smoke.over(&ps).show("  against ssh HOST docker ps", "x");
    }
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
        let (endpoint, known_host) = way_to(host, round_trip);
        let key = &host.at.vps.as_ref().unwrap().ssh_key;
        known_hosts += &known_host;
        list.push(
            serde_json::json!({"id": format!("host{index}"), "endpoint": endpoint, "sshKey": key}),
        );
    }
    fs::write(folder.path().join("known_hosts"), known_hosts).unwrap();
    let mut smoke = ours("smoke");
    smoke.current_dir(&folder).env("SDVD_DOCKER_HOSTS", serde_json::json!(list).to_string());
    measure(smoke.args(["run", "--known-hosts", "known_hosts"]))
}

pub fn run() {
    against_docker_ps();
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
    for (link, round_trip) in [("loopback", None), ("100 ms round trip", Some(ROUND_TRIP))] {
        let of = |count: usize| over_ssh(&hosts[..count], round_trip, time_taken);
        let [one, twenty] = shuffled(5, [&mut || of(1), &mut || of(20)]);
        one.show(&format!("smoke run over SSH, {link}"), "ms");
        twenty.over(&one).show("  20 hosts against 1", "x");
    }
}
