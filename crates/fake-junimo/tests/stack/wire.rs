use crate::{address, ask, get, sample};
use fake_junimo::{Service, Setting, Stack};
use std::{
    io::{self, ErrorKind, Read, Write},
    net::TcpStream,
    time::Duration,
};

fn send(stack: &Stack, line: &str) -> io::Result<TcpStream> {
    let mut stream = TcpStream::connect(address(stack.server_url()))?;
    stream.set_read_timeout(Some(Duration::from_secs(30)))?;
    stream.write_all(
        format!("{line} HTTP/1.1\r\nHost: x\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
            .as_bytes(),
    )?;
    Ok(stream)
}

fn exchange(stack: &Stack, line: &str) -> Result<String, ErrorKind> {
    send(stack, line).and_then(io::read_to_string).map_err(|error| error.kind())
}

#[test]
fn the_next_two_status_calls_fail_and_nothing_else() {
    let stack = sample();
    for _ in 0..2 {
        stack
            .apply(Setting::new("http-status", "503 route=/status count=2").only(Service::Server))
            .unwrap();
        let statuses =
            ["/status", "/health", "/status", "/status"].map(|path| get(&stack, path).status);
        assert_eq!(statuses, [503, 200, 503, 200]);
        assert_eq!(stack.state().switches["http-status"], "off");
    }
}

#[test]
fn chances_come_from_the_seed() {
    let statuses = |seed| {
        let stack = Stack::builder().seed(seed).manual_clock().start().unwrap();
        stack.set("http-status", "500 chance=0.5").unwrap();
        (0..24)
            .map(|_| ask(&stack, stack.steam_url(), "GET /health", "").status)
            .collect::<Vec<_>>()
    };
    let first = statuses(1);
    assert!(first.contains(&200) && first.contains(&500));
    assert_eq!(statuses(1), first);
    assert_ne!(statuses(2), first);
}

#[test]
fn broken_connections_end_as_their_switch_says() {
    let stack = sample();
    let with = |name: &str, value: &str| {
        stack.set(name, value).unwrap();
        let outcome = exchange(&stack, "POST /rendering?fps=5");
        stack.set(name, "off").unwrap();
        (outcome, get(&stack, "/rendering").json()["fps"].as_i64().unwrap())
    };
    assert_eq!(with("refuse", "on"), (Err(ErrorKind::ConnectionRefused), 0));
    assert_eq!(with("connection-reset", "on"), (Err(ErrorKind::ConnectionReset), 0));
    assert_eq!(with("empty-reply", "on"), (Ok(String::new()), 0));
    let (cut, fps) = with("cut-reply", "on");
    let cut = cut.unwrap();
    assert!(
        cut.starts_with("HTTP/1.1 200") && cut.contains("\r\n\r\n{") && !cut.ends_with('}'),
        "{cut}"
    );
    assert_eq!(fps, 5);
    assert_eq!(stack.calls().iter().filter(|call| call.status == 0).count(), 2);
}

#[test]
fn latency_and_bandwidth_hold_an_answer_back() {
    let stack = sample();
    stack.set("latency", "1h route=/players").unwrap();
    stack.set("bandwidth", "1B/s route=/cabins").unwrap();
    let (mut late, mut trickling) =
        (send(&stack, "GET /players").unwrap(), send(&stack, "GET /cabins").unwrap());
    assert_eq!(get(&stack, "/health").status, 200);
    let mut arrived = [0; 4096];
    let length = trickling.read(&mut arrived).unwrap();
    assert!(arrived.starts_with(b"HTTP/1.1 200") && arrived[length - 1] != b'}');
    late.set_nonblocking(true).unwrap();
    assert_eq!(late.read(&mut arrived).unwrap_err().kind(), ErrorKind::WouldBlock);

    stack.set("latency", "5ms jitter=5ms").unwrap();
    stack.set("bandwidth", "20kB/s").unwrap();
    assert!(exchange(&stack, "GET /cabins").unwrap().ends_with(&get_after_healing(&stack)));
}

fn get_after_healing(stack: &Stack) -> String {
    stack.reset().unwrap();
    get(stack, "/cabins").body
}

#[test]
fn wrong_parameters_say_what_was_expected() {
    let stack = sample();
    for (name, value, cause) in [
        ("latency", "soon", "not a duration"),
        ("latency", "1s wobble=2", "jitter, route, count, chance"),
        ("http-status", "99", "200 to 599"),
        ("http-status", "500 chance=NaN", "between 0 and 1"),
        ("cut-reply", "on count=0", "count"),
        ("bandwidth", "0B/s", "above 0"),
    ] {
        let error = stack.set(name, value).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}
