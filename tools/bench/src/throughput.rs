//! Server CPU for each request, while wrk cycles over the read routes.

use crate::{
    children::{Child, Up},
    client::Client,
    peers::{Peer, READ_ROUTES},
    rounds::shuffled,
};
use std::{path::Path, process::Command};

const ROUNDS: usize = 7;

fn microseconds_per_request(server: &Child, url: &str, script: &Path) -> f64 {
    let before = server.cpu_seconds();
    let run = Command::new("wrk")
        .args(["-t1", "-c32", "-d2s", "-s"])
        .arg(script)
        .arg(url)
        .output()
        .expect("wrk is not installed");
    let report = String::from_utf8_lossy(&run.stdout);
    assert!(!report.contains("Non-2xx"), "{report}");
    let requests: f64 = report
        .lines()
        .find_map(|line| line.split_once(" requests in ")?.0.trim().parse().ok())
        .unwrap();
    (server.cpu_seconds() - before) * 1e6 / requests
}

pub fn run() {
    let folder = tempfile::tempdir().unwrap();
    let script = folder.path().join("cycle.lua");
    let requests = READ_ROUTES.map(|path| format!("wrk.format('GET', '{path}')")).join(", ");
    let lua = format!(
        "local all, at\nfunction init() all, at = {{ {requests} }}, 0 end\nfunction request() at = at % #all + 1 return all[at] end"
    );
    std::fs::write(&script, lua).unwrap();

    let up = Up::sample();
    up.ctl(&["player", "join", "Alice"]);
    let [httpmock, wiremock, nginx] =
        [Peer::mock("httpmock"), Peer::mock("wiremock"), Peer::nginx(folder.path())];
    for peer in [&httpmock, &wiremock, &nginx] {
        assert_eq!(
            Client::new(&peer.url).get("/cabins").body,
            Client::new(&up.at.server).get("/cabins").body
        );
    }
    let measure = |peer: &Peer| microseconds_per_request(&peer.process, &peer.url, &script);
    let [ours, of_httpmock, of_wiremock, of_nginx] = shuffled(
        ROUNDS,
        [
            &mut || microseconds_per_request(&up.process, &up.at.server, &script),
            &mut || measure(&httpmock),
            // It keeps every request that it has seen, so each round gets a new one.
            &mut || measure(&Peer::mock("wiremock")),
            &mut || measure(&nginx),
        ],
    );
    ours.show("fakectl up: CPU for each request", "us");
    for (name, theirs) in
        [("httpmock", of_httpmock), ("wiremock-rs", of_wiremock), ("nginx", of_nginx)]
    {
        theirs.show(&format!("{name}: CPU for each request"), "us");
        theirs.over(&ours).show(&format!("our requests per CPU-second, against {name}"), "x");
    }
}
