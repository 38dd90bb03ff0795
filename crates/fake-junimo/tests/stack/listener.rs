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

fn exchange(stack: &fake_junimo::Stack, url: &str, request: &str) -> Option<replay::WireAnswer> {
    replay::Wire::exchange(stack.fakes(), crate::address(url), request)
}

#[test]
fn a_host_that_is_no_name_is_refused_with_the_url() {
    let stack = sample();
    for url in [stack.server_url(), stack.client_url(0)] {
        let with = |host| {
            exchange(&stack, url, &format!("GET /health?a&b HTTP/1.1\r\nHost: {host}\r\n\r\n"))
                .unwrap()
        };
        let port = crate::address(url).port();
        let page = format!("<h1>Bad Request (Invalid url: http://[:{port}/health?a&amp;b)</h1>");
        assert_eq!(with("[::1]:8080").body, page);
        assert_eq!(with("my_project-server-1:8080").status, 200);
    }
}

#[test]
fn another_transfer_encoding_is_refused() {
    let stack = sample();
    let request =
        "POST /time HTTP/1.1\r\nHost: a\r\nTransfer-Encoding: gzip, chunked\r\n\r\n0\r\n\r\n";
    let answer = exchange(&stack, stack.server_url(), request).unwrap();
    assert_eq!((answer.status, answer.closed), (501, true));
}

#[test]
fn a_path_that_ends_within_an_escape_gets_no_answer() {
    let stack = sample();
    assert!(exchange(&stack, stack.server_url(), &crate::raw("GET /100%", "")).is_none());
    assert_eq!(stack.calls().last().map(|call| call.status), Some(0));
}

#[test]
fn the_bodys_charset_holds_for_the_query_too() {
    let stack = sample();
    let request = "DELETE /farmhands?name&name=%C3%A9 HTTP/1.1\r\nHost: a\r\n\
                   Content-Type: text/plain; charset=ISO-8859-1\r\nContent-Length: 1\r\n\r\nx";
    let answer = exchange(&stack, stack.server_url(), request).unwrap();
    assert_eq!(answer.json()["error"], "Farmhand 'Ã©' not found");
}
