//! The library, as a Rust test uses it.

use crate::{
    children::resident_mb,
    client::{Answer, Client},
    peers::{Canned, READ_ROUTES, ROUTES, load_httpmock, load_wiremock},
    rounds::{milliseconds, repeated, show, shuffled},
};
use fake_junimo::{Expected, Farm, Stack};
use std::{
    io::{Read, Write},
    net::TcpListener,
};

pub const CALLS: usize = 20;
/// Of those calls.
const TO_STATUS: usize = 3;

fn make_calls(url: &str) {
    let mut client = Client::new(url);
    for path in READ_ROUTES.iter().cycle().take(CALLS) {
        client.get(path);
    }
}

fn with_ours(seed: u64) {
    let stack = Stack::builder().farm(Farm::Sample).seed(seed).start().unwrap();
    stack.join("Alice").unwrap();
    make_calls(stack.server_url());
    stack.verify(Expected::call("GET", "/status").times(TO_STATUS));
}

fn with_httpmock(routes: &[Canned]) {
    let server = httpmock::MockServer::start();
    let mocks = load_httpmock(&server, routes);
    make_calls(&server.base_url());
    mocks[routes.iter().position(|route| route.path == "/status").unwrap()].assert_calls(TO_STATUS);
}

/// With a runtime of its own, as under `#[tokio::test]`.
fn with_wiremock(routes: &[Canned]) {
    tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap().block_on(async {
        let server = wiremock::MockServer::start().await;
        load_wiremock(&server, routes).await;
        make_calls(&server.uri());
        let seen = server.received_requests().await.unwrap();
        assert_eq!(
            seen.iter().filter(|request| request.url.path() == "/status").count(),
            TO_STATUS
        );
    });
}

/// A running server that reads a request without parsing it, and writes the next canned answer.
fn floor(routes: &[Canned]) -> String {
    let on_the_wire = |path| {
        let Answer { headers, body, .. } =
            &routes.iter().find(|it| it.path == path).unwrap().answer;
        let headers: String =
            headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
        format!("HTTP/1.1 200 OK\r\n{headers}Content-Length: {}\r\n\r\n{body}", body.len())
    };
    let (answers, listener) =
        (READ_ROUTES.map(on_the_wire), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut stream in listener.incoming().flatten() {
            let mut answers = answers.iter().cycle();
            while let Ok(1..) = stream.read(&mut [0; 1024]) {
                stream.write_all(answers.next().unwrap().as_bytes()).unwrap();
            }
        }
    });
    url
}

/// Start, set up, 20 calls, verify, drop. Each takes a running server from a pool, as it does by default.
pub fn whole_test() {
    let batch = |test: &dyn Fn()| repeated(50, || milliseconds(test)).median();
    let routes = &ROUTES[..];
    let floor_url = floor(routes);
    let [ours, unequal, httpmock, wiremock, floor] = shuffled(
        15,
        [
            &mut || batch(&|| with_ours(0)),
            // No stack is booted ahead for these.
            &mut || batch(&|| with_ours(fastrand::u64(..))),
            &mut || batch(&|| with_httpmock(routes)),
            &mut || batch(&|| with_wiremock(routes)),
            &mut || batch(&|| make_calls(&floor_url)),
        ],
    );
    ours.show("Stack: one whole test", "ms");
    for (name, theirs) in [("httpmock", httpmock), ("wiremock-rs", wiremock)] {
        theirs.show(&format!("{name}: one whole test"), "ms");
        ours.over(&theirs).show(&format!("our time, against {name}"), "x");
        unequal.over(&theirs).show("  where each test has other options", "x");
        floor.over(&theirs).show(&format!("the 20 calls alone, against {name}"), "x");
    }
}

pub fn start() {
    repeated(500, || milliseconds(|| Stack::builder().seed(fastrand::u64(..)).start().unwrap()))
        .show("Stack::start, until the invite code is there", "ms");
    let stack = Stack::builder().farm(Farm::Sample).start().unwrap();
    repeated(500, || milliseconds(|| stack.reset().unwrap())).show("Stack::reset", "ms");
    let mut values = ["on", "off"].iter().cycle();
    repeated(500, || milliseconds(|| stack.set("freeze", values.next().unwrap()).unwrap()))
        .show("Stack::set", "ms");
}

pub fn many_stacks() {
    let before = resident_mb(std::process::id());
    let stacks: Vec<_> = (0..1000).map(|_| Stack::start()).collect();
    for stack in &stacks {
        make_calls(stack.server_url());
    }
    show(
        "memory for each of 1,000 stacks, after 20 calls each",
        (resident_mb(std::process::id()) - before) / 1000.0,
        "MB",
    );
}
