use super::*;
use e2e::{
    load::{LINK_HELLO, WEBSOCKET_HANDSHAKE, get_request, send},
    wait_until,
};
use std::io::Write;

#[test]
#[ignore = "takes seconds; run scripts/soak.sh"]
fn an_http_caller_who_never_reads_stalls_only_itself_and_idles_out() {
    let stack = capped_stack();
    let before = stack.descriptors();
    let mut caller = send(&stack.at.steam, "").unwrap();
    caller.set_write_timeout(Some(std::time::Duration::from_millis(200))).unwrap();
    let requests = get_request("/health").repeat(1000);
    wait_until("the fake stops reading", || caller.write_all(requests.as_bytes()).is_err());
    assert_eq!(http::get(&format!("{}/health", stack.at.steam)).status, 200);
    wait_until("it is hung up on", || {
        stack.advance("5m");
        stack.descriptors() <= before
    });
}

#[test]
fn a_reply_that_trickles_out_is_not_cut_as_idle() {
    let stack = capped_stack();
    stack.ctl(&["set", "bandwidth", "10B/s", "--route", "/status"]);
    let mut caller = send(&stack.at.server, get_request("/status")).unwrap();
    read_until(&mut caller, "200 OK");
    stack.advance("20s");
    caller.read_exact(&mut [0; 3]).unwrap();
}

#[test]
#[ignore = "takes seconds; run scripts/soak.sh"]
fn a_websocket_and_a_game_link_that_never_read_are_dropped() {
    let stack = capped_stack();
    let mut socket = send(&stack.at.server, WEBSOCKET_HANDSHAKE).unwrap();
    read_until(&mut socket, "\r\n\r\n");
    act(&stack, json!({ "action": "join", "name": "Bob Smith" }));
    let mut link = send(&stack.at.game, LINK_HELLO).unwrap();
    link.write_all(b"{\"select\":{\"farmhand\":5000000000000000005}}\n").unwrap();
    read_until(&mut link, "\"view\"");
    let online = || stack.ctl(&["state"])["farm"]["players"].as_array().unwrap().len();
    assert_eq!(online(), 2);

    let lines = format!("0s player say 'Bob Smith' {}\n", "x".repeat(900)).repeat(1000);
    wait_until("the player who does not read is dropped", || {
        let scenario = json!({ "text": lines, "pace": "jump" }).to_string();
        http::post(&format!("{}/scenario", stack.at.control), &scenario);
        online() == 1
    });
    assert_hung_up(link);
    assert_hung_up(socket);
}

#[test]
fn a_log_follower_that_stalls_holds_up_nobody_and_then_goes_on() {
    let stack = capped_stack();
    let mut follower = stack.follow_log().unwrap();
    read_until(&mut follower, "200 OK");
    for _ in 0..16 {
        log_a_line(&stack, 100_000);
    }
    act(&stack, json!({ "action": "console", "line": "the-last-line" }));
    read_until(&mut follower, "the-last-line");
}
