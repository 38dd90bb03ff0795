//! What becomes of a test that lacks a tool.

use predicates::str::contains;

#[test]
fn it_is_named_and_under_ci_it_fails() {
    let run = |ci: &str| {
        let mut tests = assert_cmd::Command::new(std::env::current_exe().unwrap());
        tests.args(["--exact", "dashboard::a_switch_flipped_on_the_dashboard_shows_its_effect_and_its_journal_entry"]).env("PATH", "").env("CI", ci).assert()
    };
    run("").success().stderr(contains("skipped dashboard::a_switch_flipped_on_the_dashboard_shows_its_effect_and_its_journal_entry: it needs chromedriver"));
    run("true").failure().stdout(contains("this test needs chromedriver"));
}
