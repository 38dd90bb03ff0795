//! `smoke run --write` puts back what it changed, whatever happens in between.

use crate::smoke_support::{Running, over_http, relay, reply, serve, smoke};
use e2e::{Stack, wait_until};
use nix::sys::signal::Signal;
use std::{io::Read, net::TcpStream};

/// A proxy for `stack` that hands some requests to `meddle` while the frame rate is changed.
fn meddling(stack: &Stack, request: &'static str, meddle: fn(TcpStream)) -> String {
    let server = stack.at.server.clone();
    serve(move |head, stream| {
        let is_changed = || e2e::http::get(&format!("{server}/rendering")).json()["fps"] != 0;
        if head.starts_with(request) && is_changed() {
            meddle(stream)
        } else {
            relay(&server, head, stream)
        }
    })
}

fn write_through(stack: &Stack, proxy: &str) -> Running {
    Running::start(&mut smoke(stack.folder(), &["--target", proxy, "--write"]))
}

#[test]
fn changes_are_made_proved_and_undone() {
    let stack = Stack::sample(&["--env", "SERVER_PASSWORD=sesame"]);
    let report = over_http(&stack, &["--write"]);
    report.is_clean().has("write-rendering", "pass", "0 to 1 and back");
    report.has("write-auth-timeout", "pass", "120 to 121 and back");
    assert!(stack.get("/rendering")["fps"] == 0 && stack.get("/auth")["timeoutSeconds"] == 120);
    let calls = stack.ctl(&["calls", "server"]);
    assert_eq!(calls.as_array().unwrap().iter().filter(|call| call["method"] == "POST").count(), 4);
}

#[test]
fn a_change_that_cannot_be_proved_is_still_undone() {
    let stack = Stack::sample(&[]);
    let proxy = meddling(&stack, "GET /rendering", |stream| reply(stream, 500, ""));
    write_through(&stack, &proxy).finish().has("write-rendering", "warn", "answered 500");
    assert_eq!(stack.get("/rendering")["fps"], 0);
}

#[test]
fn ctrl_c_undoes_the_change() {
    let stack = Stack::sample(&[]);
    let proxy = meddling(&stack, "GET /rendering", |mut stream| _ = stream.read(&mut [0]));
    let mut running = write_through(&stack, &proxy);
    wait_until("the change is made", || stack.get("/rendering")["fps"] == 1);
    running.process.signal(Signal::SIGINT);
    running.finish().exits(130).has("write-rendering", "skip", "0 again");
    assert_eq!(stack.get("/rendering")["fps"], 0);
}

#[test]
fn a_failed_clean_up_fails_the_run() {
    let stack = Stack::sample(&[]);
    let proxy = meddling(&stack, "POST /rendering", |stream| reply(stream, 403, ""));
    let report = write_through(&stack, &proxy).finish();
    report.exits(1).fails_first("write-rendering", "clean-up failed");
}
