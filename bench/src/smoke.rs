//! `smoke` against fake hosts.

use crate::{
    children::{Up, ours, succeed},
    rounds::{milliseconds, repeated, shuffled},
};
use std::{fs, process::Command, time::Duration};
use tokio::{
    io::{AsyncReadExt, AsyncWriteExt},
    net::{TcpListener, TcpStream, tcp},
    sync::mpsc,
    time::{Instant, sleep_until},
};

async fn delay(mut from: tcp::OwnedReadHalf, mut to: tcp::OwnedWriteHalf, by: Duration) {
    let (sender, mut under_way) = mpsc::unbounded_channel::<(Instant, Vec<u8>)>();
    tokio::spawn(async move {
        while let Some((due, bytes)) = under_way.recv().await {
            sleep_until(due).await;
            to.write_all(&bytes).await.ok();
        }
    });
    let mut buffer = vec![0; 1 << 16];
    while let Ok(length @ 1..) = from.read(&mut buffer).await {
        sender.send((Instant::now() + by, buffer[..length].to_vec())).ok();
    }
}

/// A loopback port that leads to `port` with this round trip.
async fn far_away(port: u16, round_trip: Duration) -> u16 {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let near_port = listener.local_addr().unwrap().port();
    tokio::spawn(async move {
        while let Ok((near, _)) = listener.accept().await {
            // The TCP handshake.
            tokio::time::sleep(round_trip).await;
            let far = TcpStream::connect(("127.0.0.1", port)).await.unwrap();
            [&near, &far].iter().for_each(|stream| stream.set_nodelay(true).unwrap());
            let ((from_near, to_near), (from_far, to_far)) = (near.into_split(), far.into_split());
            tokio::spawn(delay(from_near, to_far, round_trip / 2));
            tokio::spawn(delay(from_far, to_near, round_trip / 2));
        }
    });
    near_port
}

pub fn time_taken(command: &mut Command) -> f64 {
    milliseconds(|| succeed(command))
}

/// Measures one default run over all the hosts.
pub fn over_ssh(
    hosts: &[&Up],
    round_trip: Option<Duration>,
    measure: fn(&mut Command) -> f64,
) -> f64 {
    let (runtime, folder) = (tokio::runtime::Runtime::new().unwrap(), tempfile::tempdir().unwrap());
    let (mut list, mut known_hosts) = (Vec::new(), String::new());
    for (index, host) in hosts.iter().enumerate() {
        let vps = host.at.vps.as_ref().unwrap();
        let (user_and_host, port) = vps.ssh.rsplit_once(':').unwrap();
        let real: u16 = port.parse().unwrap();
        let port =
            round_trip.map_or(real, |round_trip| runtime.block_on(far_away(real, round_trip)));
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
