use super::*;
use e2e::load::{WEBSOCKET_HANDSHAKE, get_request, send, text_frame};
use std::io::Write;

/// Sends all of the request before it reads, as most clients do.
fn answer_to(address: &str, headers: &str, body: &str) -> String {
    let head = "POST /nowhere HTTP/1.1\r\nHost: localhost\r\nConnection: close";
    let request = format!("{head}\r\n{headers}\r\n\r\n{body}");
    std::io::read_to_string(send(address, request).unwrap()).unwrap()
}

fn http_ports(stack: &Stack) -> [(&str, usize); 4] {
    let at = &stack.at;
    [(&at.server, 4 << 20), (&at.steam, 4 << 20), (&at.clients[0], 4 << 20), (&at.control, 1 << 20)]
}

#[test]
fn a_body_over_the_limit_is_refused_even_to_a_caller_who_is_still_sending() {
    let stack = capped_stack();
    for (address, limit) in http_ports(&stack) {
        let sized =
            |size| answer_to(address, &format!("Content-Length: {size}"), &" ".repeat(size));
        assert!(sized(limit).starts_with("HTTP/1.1 404"), "{address}");
        let size = 16 << 20;
        let chunks = format!("{size:x}\r\n{}\r\n0\r\n\r\n", " ".repeat(size));
        let chunked = answer_to(address, "Transfer-Encoding: chunked", &chunks);
        for refusal in [sized(limit + 1), sized(size), chunked] {
            assert!(refusal.starts_with("HTTP/1.1 413"), "{refusal}");
            assert!(refusal.contains(&format!("at most {} MiB", limit >> 20)), "{refusal}");
        }
    }
}

#[test]
fn headers_over_the_limit_are_refused() {
    let stack = capped_stack();
    for (address, _) in http_ports(&stack) {
        for (size, status) in [(31 << 10, 404), (33 << 10, 431), (8 << 20, 431)] {
            let headers = format!("Content-Length: 0\r\nX-Padding: {}", "x".repeat(size));
            let answer = answer_to(address, &headers, "");
            assert!(answer.starts_with(&format!("HTTP/1.1 {status}")), "{address}: {answer}");
        }
    }
}

#[test]
fn json_that_is_nested_too_deep_counts_as_malformed() {
    let stack = capped_stack();
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let body = format!(r#"{{"a":{}}}"#, nested(400_000));
    for (url, cause) in [
        (format!("{}/connect/lan", stack.at.clients[0]), "depth of 64"),
        (format!("{}/steam/lobby/create", stack.at.steam), "depth of 64"),
        (format!("{}/actions", stack.at.control), "recursion limit"),
    ] {
        assert!(http::post(&url, &body).body.contains(cause), "{url}");
    }
    for (depth, name) in [(400_000, "Junimo"), (63, "Deep")] {
        stack.post("/newgame", &format!(r#"{{"farmName":"Deep","a":{}}}"#, nested(depth)));
        assert_eq!(stack.get("/status")["farmName"], name);
    }
}

#[test]
fn an_endless_websocket_message_is_dropped_and_a_huge_frame_refused() {
    let stack = capped_stack();
    let mut socket = send(&stack.at.server, WEBSOCKET_HANDSHAKE).unwrap();
    read_until(&mut socket, "\r\n\r\n");
    let long = json!({ "type": "chat_send", "payload": { "author": "a", "message": "x".repeat(1_000_000) } });
    socket.write_all(&text_frame(&long.to_string())).unwrap();
    socket.write_all(&text_frame(r#"{"type":"ping"}"#)).unwrap();
    read_until(&mut socket, "pong");
    stack.try_ctl(&["verify", "--method", "WS", "--path", "chat_send", "--times", "0"]).success();

    socket.write_all(&[&[0x81, 0xff][..], &(1_u64 << 40).to_be_bytes(), &[0; 4]].concat()).unwrap();
    let mut close = [0; 4];
    socket.read_exact(&mut close).unwrap();
    assert_eq!((close[0], u16::from_be_bytes([close[2], close[3]])), (0x88, 1009));
}

#[test]
fn the_control_api_takes_numbers_up_to_the_maximum_that_it_documents() {
    let stack = capped_stack();
    let document = http::get(&format!("{}/openapi.json", stack.at.control)).json();
    for parameter in document["paths"]["/calls"]["get"]["parameters"].as_array().unwrap() {
        let Some(most) = parameter["schema"]["maximum"].as_u64() else { continue };
        let name = parameter["name"].as_str().unwrap();
        let status =
            |number| http::get(&format!("{}/calls?{name}={number}", stack.at.control)).status;
        assert_eq!([u128::from(most), u128::from(most) + 1].map(status), [200, 400], "{name}");
    }
}

#[test]
fn the_journal_drops_the_oldest_calls_and_cuts_long_paths() {
    let stack = capped_stack();
    let batch = get_request("/health").repeat(100) + &get_request("/last");
    for _ in 0..100 {
        read_until(&mut send(&stack.at.server, &batch).unwrap(), "/last");
    }
    stack.get(&"/long".repeat(6000));
    let journal = |query| http::get(&format!("{}/calls?{query}", stack.at.control)).json();
    let cut = journal("path=/long*");
    let call = &cut["calls"][0];
    assert_eq!(call["seq"].as_u64().unwrap() - cut["dropped"].as_u64().unwrap(), 10_000);
    assert!((2000..2052).contains(&call["path"].as_str().unwrap().len()));

    let far_off = json!({ "filter": { "path": "x".repeat(1_000_000), "after": 9_500 } });
    let verdict = http::post(&format!("{}/calls/verify", stack.at.control), &far_off.to_string());
    assert!(verdict.status == 409 && verdict.body.contains("the nearest calls"));
}

#[test]
#[ignore = "takes seconds; run scripts/soak.sh"]
fn a_log_keeps_its_newest_lines_within_its_size_and_smoke_reads_what_is_left() {
    let stack = capped_stack();
    for _ in 0..20 {
        log_a_line(&stack, 1_000_000);
    }
    let mut log = send(&stack.at.control, get_request("/logs?service=server")).unwrap();
    log.shutdown(std::net::Shutdown::Write).unwrap();
    assert!((16_000_000..16 << 20).contains(&assert_hung_up(&mut log)));
    if e2e::tool("ssh").is_some() {
        let report = crate::smoke_support::over_ssh(&stack, &[]);
        report.exits(1).has("error-loop", "fail", "Unknown command");
        report.has("mods", "skip", "does not hold the lines of the boot");
    }
}
