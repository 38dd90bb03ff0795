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

#[test]
fn rules_stand_together_and_the_newest_that_fits_acts() {
    let stack = sample();
    for rule in ["502 route=/players", "500 route=/st*", "503 route=/status count=1"] {
        stack.set("http-status", rule).unwrap();
    }
    stack.set("http-status", "503 route=/status count=1").unwrap();
    let paths = ["/status", "/players", "/health", "/status", "/status"];
    assert_eq!(paths.map(|path| get(&stack, path).status), [503, 502, 200, 503, 500]);
    stack.set("http-status", "502 route=/players").unwrap();
    assert_eq!(stack.state().switches["http-status"], "500 route=/st*; 502 route=/players");
    stack.set("http-status", "off").unwrap();
    assert_eq!(paths.map(|path| get(&stack, path).status), [200; 5]);
}

#[test]
fn a_spent_rule_is_gone_from_every_service() {
    let stack = sample();
    let steam = |line| ask(&stack, stack.steam_url(), line, "").status;
    stack.set("http-status", "503 count=1").unwrap();
    assert_eq!([get(&stack, "/status").status, steam("GET /health")], [503, 200]);
    assert!(stack.state().flipped.is_empty());
    stack.set("http-status", "503 route=/steam/ready count=1").unwrap();
    assert_eq!(steam("GET /steam/ready"), 503);
    assert!(stack.state().flipped.is_empty());
}

#[test]
fn the_servers_own_calls_to_the_sidecar_leave_it_its_count() {
    let stack = Stack::builder().manual_clock().set("http-status", "503 count=1").start().unwrap();
    assert!(stack.calls().iter().any(|call| (call.service, call.status) == (Service::Steam, 503)));
    assert_eq!([(); 2].map(|()| get(&stack, "/health").status), [503, 200]);
}

#[test]
fn a_timed_rule_takes_only_itself_away() {
    let (stack, second) = (sample(), Duration::from_secs(1));
    let set = |value, seconds| {
        stack.apply(Setting::new("http-status", value).lasting(second * seconds)).unwrap();
    };
    let after = |seconds| {
        stack.advance(second * seconds).unwrap();
        stack.state().switches["http-status"].clone()
    };
    set("500", 10);
    stack.set("http-status", "501").unwrap();
    set("502", 30);
    set("503", 50);
    assert_eq!(after(10), "501; 502; 503");
    set("off", 30);
    assert_eq!([after(29), after(1), after(10)], ["off", "501; 503", "501"]);
}

#[test]
fn a_list_of_rules_is_limited_and_can_be_put_whole() {
    let stack = sample();
    let add = || stack.set("http-status", "503 count=2");
    assert_eq!((0..200).take_while(|_| add().is_ok()).count(), 100);
    assert!(add().unwrap_err().to_string().contains("at most 100 rules"));
    stack.set("http-status", "off").unwrap();
    add().unwrap();
    assert_eq!(get(&stack, "/status").status, 503);
    let list = r#"{"value":"500; 503 count=2"}"#;
    assert_eq!(
        ask(&stack, stack.control_url(), "PUT /switches/http-status/rules", list).status,
        200
    );
    assert_eq!([(); 2].map(|()| get(&stack, "/status").status), [503, 500]);
}
