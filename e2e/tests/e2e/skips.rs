//! What becomes of a test that lacks a tool.

use predicates::str::contains;

#[test]
fn it_is_named_and_under_ci_it_fails() {
    let run = |ci: &str| {
        let mut tests = assert_cmd::Command::new(std::env::current_exe().unwrap());
        tests
            .args([
                "--exact",
                "dashboard::the_dashboard_shows_calls_chat_and_logs_and_sets_switches_and_stubs",
            ])
            .env("PATH", "")
            .env("CI", ci)
            .assert()
    };
    run("").success().stderr(contains("skipped dashboard::the_dashboard_shows_calls_chat_and_logs_and_sets_switches_and_stubs: it needs chromedriver"));
    run("true").failure().stdout(contains("this test needs chromedriver"));
}
