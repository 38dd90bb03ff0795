use crate::{address, get, raw, sample};
use replay::Wire;
use std::time::Duration;

#[test]
fn a_post_without_a_length_is_refused_but_runs() {
    let stack = sample();
    let request = "POST /time?value=1200 HTTP/1.1\r\nHost: localhost\r\n\r\n";
    let answer = Wire::exchange(stack.fakes(), address(stack.server_url()), request).unwrap();
    assert_eq!((answer.status, answer.closed), (411, true));
    assert_eq!(get(&stack, "/status").json()["timeOfDay"], 1200);
}

#[test]
fn a_request_without_a_host_is_refused() {
    let stack = sample();
    for url in [stack.server_url(), stack.client_url(0)] {
        assert_eq!(
            Wire::exchange(stack.fakes(), address(url), "GET /health HTTP/1.1\r\n\r\n")
                .unwrap()
                .status,
            400
        );
    }
}

#[test]
fn a_connection_closes_after_101_answers_or_15_idle_seconds() {
    let stack = sample();
    let answered = |count: usize| {
        let mut wire = Wire::connect(address(stack.server_url())).unwrap();
        for _ in 0..count {
            wire.send(raw("GET /rendering", ""));
            wire.answer(stack.fakes(), Duration::ZERO).unwrap();
        }
        wire
    };
    assert!(answered(101).closed);
    let mut idle = answered(100);
    for (seconds, closed) in [(14, false), (1, true)] {
        stack.advance(Duration::from_secs(seconds)).unwrap();
        idle.receive(stack.fakes());
        assert_eq!(idle.closed, closed);
    }
}

#[test]
fn a_body_or_header_past_the_limit_is_refused() {
    let stack = sample();
    let status = |header: String| {
        let request = format!("POST /newgame HTTP/1.1\r\nHost: localhost\r\n{header}\r\n\r\n");
        Wire::exchange(stack.fakes(), address(stack.server_url()), &request).unwrap().status
    };
    assert_eq!(status(format!("Content-Length: {}", (4 << 20) + 1)), 413);
    assert_eq!(status(format!("X-Long: {}", "x".repeat(33 << 10))), 431);
    assert_eq!(get(&stack, "/status").json()["day"], 3);
}
