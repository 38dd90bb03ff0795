//! Apart from the other tests: until it execs, a child process keeps their sockets and file locks open.

use predicates::str::contains;

#[test]
fn the_lone_binary_exits_with_the_cause() {
    let run = |name: &str, value: &str| {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_fake-server"));
        let ports = ["API_PORT", "FAKE_GAME_PORT", "FAKE_CONTROL_PORT"].map(|port| (port, "0"));
        command
            .env_clear()
            .envs(ports)
            .env(name, value)
            .timeout(std::time::Duration::from_secs(30))
            .assert()
    };
    run("FAKE_FARM", "sample").code(1).stdout(contains("Refusing to start"));
    run("FAKE_FARM", "no-such-farm").code(1).stderr(contains("no-such-farm"));
}
