//! The library, and the runtime beneath it, through a whole stack.

mod arranging;
mod asynchronous;
mod control;
mod errors;
#[cfg(feature = "ssh")]
mod faults;
mod game_port;
mod host_id;
mod journal;
mod jumps;
mod library;
mod listener;
mod lost_farms;
mod next_day;
mod real_saves;
mod released_docs;
mod save_files;
mod scenarios;
mod stored;
mod strides;
mod stubs;
mod verifying;
mod wire;

use fake_junimo::{Farm, Stack};
use replay::{Wire, WireAnswer};
use std::net::SocketAddr;

fn sample() -> Stack {
    Stack::builder().farm(Farm::Sample).manual_clock().start().unwrap()
}

fn address(url: &str) -> SocketAddr {
    url.trim_start_matches("http://").parse().unwrap()
}

fn raw(line: &str, body: &str) -> String {
    format!("{line} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {}\r\n\r\n{body}", body.len())
}

/// `line` is like `GET /status`.
fn ask(stack: &Stack, url: &str, line: &str, body: &str) -> WireAnswer {
    Wire::exchange(stack.fakes(), address(url), &raw(line, body))
        .unwrap_or_else(|| panic!("no answer to {line}"))
}

fn get(stack: &Stack, path: &str) -> WireAnswer {
    ask(stack, stack.server_url(), &format!("GET {path}"), "")
}
