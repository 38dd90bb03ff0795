//! The exit status, and the flags that bear on it.

use crate::smoke_support::{Running, over_http, smoke};
use e2e::Stack;

#[test]
fn a_server_that_is_still_loading_gets_no_verdict() {
    let stack = Stack::sample(&["--set", "boot=loading"]);
    assert_eq!(over_http(&stack, &[]).exits(2).summary["result"], "unknown");
    over_http(&stack, &["--wait", "300ms"]).exits(2);
    let printed = stack.smoke().args(["run", "--target", &stack.at.server]).assert().code(2);
    printed.stdout(predicates::str::contains("This is a fake. No verdict yet"));
}

#[test]
fn a_fake_host_is_called_a_fake_while_its_api_is_down() {
    let stack = Stack::sample(&["--set", "restart-loop=on"]);
    let mut smoke = stack.smoke();
    smoke.env("DOCKER_HOST", &stack.at.docker).env("SMOKE_STATE_DIR", stack.folder().join("state"));
    let printed = smoke.args(["run", "--target", "docker"]).assert().code(1);
    let printed = String::from_utf8_lossy(&printed.get_output().stdout);
    let headline = printed.lines().find(|line| line.starts_with("This is a fake. Failed: "));
    assert!(headline.is_some_and(|line| !line.ends_with("..")), "{printed}");
}

#[test]
fn wait_asks_again_until_there_is_a_verdict() {
    let stack = Stack::sample(&["--set", "boot=downloading"]);
    let flags = ["--target", &stack.at.server, "--wait", "5m"];
    let running = Running::start(&mut smoke(stack.folder(), &flags));
    running.wait_for_progress("asking again", 1);
    stack.ctl(&["set", "boot", "loading"]);
    running.wait_for_progress("asking again", 2);
    stack.ctl(&["set", "boot", "ready"]);
    running.finish().exits(0).has("game-loop", "pass", "");
}

#[test]
fn diff_refuses_the_flags_that_it_could_only_ignore() {
    for flag in ["--reveal", "--fail-on=warn"] {
        let refused = e2e::command("smoke").args(["diff", "no-such-run", flag]).assert().code(64);
        refused.stderr(predicates::str::contains("are for smoke run"));
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_pass_that_cannot_be_printed_exits_1() {
    let stack = Stack::sample(&[]);
    let mut command = smoke(stack.folder(), &["--target", &stack.at.server]);
    let done = command.stdout(std::fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(done.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&done.stderr).contains("cannot write to standard output"));
}

#[test]
fn wait_ends_at_a_failure() {
    let stack = Stack::sample(&["--set", "steam=off"]);
    over_http(&stack, &["--wait", "1h"]).exits(1);
}

#[test]
fn fail_on_warn_makes_a_warning_a_failure() {
    let stack = Stack::sample(&[]);
    over_http(&stack, &["--fail-on", "warn"]).is_clean();
    // The fake's clock is now ahead of this machine's.
    stack.advance("1h");
    over_http(&stack, &[]).exits(0).has("clock-skew", "warn", "");
    over_http(&stack, &["--fail-on", "WARN"]).exits(1);
}
