use super::*;
use e2e::{
    load::{LINK_HELLO, get_request, send},
    wait_until,
};

fn serves(stack: &Stack) -> bool {
    http::try_request("GET", &format!("{}/health", stack.at.server), &[], "").is_ok()
}

#[test]
fn short_of_descriptors_the_fakes_refuse_callers_and_the_control_port_still_answers() {
    let stack = capped_stack();
    cap(&stack, Resource::NOFILE, 128);
    stack.ctl(&["sleep", "on"]);
    for _ in 0..200 {
        send(&stack.at.server, get_request("/status")).ok();
    }
    // Refusals come in order, so this one shows that all the others have been dealt with.
    assert_hung_up(send(&stack.at.server, "").unwrap());
    for address in [&stack.at.steam, &stack.at.game, &stack.at.ssh] {
        assert_eq!(assert_hung_up(send(address, "").unwrap()), 0);
    }
    stack.ctl(&["sleep", "off"]);
    wait_until("the server answers again", || serves(&stack));
}

#[test]
fn with_no_descriptor_at_all_callers_are_refused_until_one_is_free() {
    let stack = capped_stack();
    let set_soft_limit = |soft| {
        rlimit::prlimit(stack.at.pid as i32, Resource::NOFILE, Some((soft, 256)), None).unwrap()
    };
    // These fill the gaps among the numbers in use.
    let mut fillers = [(); 16].map(|()| send(&stack.at.server, get_request("/health")).unwrap());
    for filler in fillers.iter_mut() {
        read_until(filler, "200 OK");
    }
    let is_free =
        |number: &u64| std::fs::read_link(format!("/proc/{}/fd/{number}", stack.at.pid)).is_err();
    set_soft_limit((0..).find(is_free).unwrap());
    for address in [&stack.at.server, &stack.at.control, &stack.at.server] {
        assert_eq!(assert_hung_up(send(address, "").unwrap()), 0);
    }
    set_soft_limit(256);
    assert!(serves(&stack));
}

#[test]
#[ignore = "takes seconds; run scripts/soak.sh"]
fn a_caller_past_the_limit_of_connections_is_hung_up_on() {
    let stack = Stack::sample(&[]);
    if rlimit::increase_nofile_limit(20_000).unwrap() < 20_000 {
        return e2e::skip_for_lack_of("20,000 descriptors");
    }
    cap(&stack, Resource::DATA, 8 * MAX_MEMORY);
    for (address, limit, opener, answer) in [
        (&stack.at.game, 1024, LINK_HELLO.into(), "farmhands"),
        (&stack.at.server, 16_384, get_request("/health"), "200 OK"),
    ] {
        let mut callers = Vec::new();
        for _ in 0..limit / 128 {
            callers.extend((0..127).map(|_| send(address, "").unwrap()));
            callers.push(send(address, &opener).unwrap());
            read_until(callers.last_mut().unwrap(), answer);
        }
        assert_eq!(assert_hung_up(send(address, "").unwrap()), 0);
    }
    wait_until("the server answers again", || serves(&stack));
}

#[test]
fn callers_who_vanish_leave_no_descriptor_or_task() {
    let stack = capped_stack();
    let (descriptors, tasks) = (stack.descriptors(), stack.tasks());
    for (switch, fault, cure) in
        [("steam", "on", "on"), ("sleep", "on", "off"), ("freeze", "on", "off")]
    {
        stack.ctl(&["set", switch, fault]);
        for _ in 0..10 {
            let callers = (stack.callers_midway(), stack.follow_log().unwrap());
            assert!(stack.tasks() > tasks);
            drop(callers);
        }
        stack.ctl(&["set", switch, cure]);
        wait_until(&format!("all is released after {switch}={fault}"), || {
            // A long poll runs to its timeout on the fake's clock, as on the real server.
            stack.advance("30s");
            stack.tasks() <= tasks && stack.descriptors() <= descriptors
        });
    }
}
