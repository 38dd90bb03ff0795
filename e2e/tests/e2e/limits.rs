//! The limits of `docs/reference/limits.md`, each tried under a cap on memory.

mod callers;
mod files;
mod sizes;
mod slow_readers;

use e2e::{Stack, http};
use rlimit::Resource;
use serde_json::{Value, json};
use std::io::Read;

const MAX_MEMORY: u64 = 128 << 20;

fn cap(stack: &Stack, resource: Resource, limit: u64) {
    rlimit::prlimit(stack.at.pid as i32, resource, Some((limit, limit)), None).unwrap();
}

fn capped_stack() -> Stack {
    let stack = Stack::sample(&[]);
    cap(&stack, Resource::DATA, MAX_MEMORY);
    stack
}

fn act(stack: &Stack, action: Value) -> http::Answer {
    http::post(&format!("{}/actions", stack.at.control), &action.to_string())
}

/// The server answers an unknown command by printing it.
fn log_a_line(stack: &Stack, bytes: usize) {
    act(stack, json!({ "action": "console", "line": "x".repeat(bytes) }));
}

#[track_caller]
fn read_until(stream: &mut impl Read, wanted: &str) {
    let (mut seen, mut piece) = (Vec::new(), vec![0; 1 << 16]);
    while !String::from_utf8_lossy(&seen).contains(wanted) {
        seen.drain(..seen.len().saturating_sub(wanted.len()));
        let length = stream.read(&mut piece).unwrap();
        assert!(length > 0, "the stream ended before {wanted:?}");
        seen.extend(&piece[..length]);
    }
}

/// Reads to the end, and gives how many bytes came.
#[track_caller]
fn assert_hung_up(mut stream: impl Read) -> u64 {
    match std::io::copy(&mut stream, &mut std::io::sink()) {
        Err(error) if error.kind() == std::io::ErrorKind::ConnectionReset => 0,
        ended => ended.unwrap(),
    }
}
