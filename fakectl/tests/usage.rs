//! What needs no stack. Having a test here also makes `cargo test --workspace` build the binary for `e2e`.

use std::process::Command;

fn status(arguments: &[&str]) -> Option<i32> {
    Command::new(env!("CARGO_BIN_EXE_fakectl")).args(arguments).output().unwrap().status.code()
}

#[test]
fn help_succeeds_and_wrong_usage_exits_64() {
    assert_eq!(status(&["--help"]), Some(0));
    for wrong in [&[][..], &["nope"], &["exec"], &["up", "--seed", "x"], &["state", "--ctl", "x"]] {
        assert_eq!(status(wrong), Some(64), "{wrong:?}");
    }
}
