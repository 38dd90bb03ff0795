//! Arranging a farm from the command line.

use e2e::Stack;
use predicates::str::contains;
use serde_json::json;

#[test]
fn a_farm_is_dated_slept_through_and_swapped_for_a_file_of_the_callers() {
    let stack = Stack::sample(&["--date", "fall 28", "--build", "sdvd/server:1.5.0-preview.140"]);
    assert_eq!(stack.at.build, "1.5.0-preview.140_1.6.15");
    stack.try_ctl(&["clock", "next-day", "2"]).success().stdout("it is winter 2, year 1\n");
    stack.try_ctl(&["clock", "next-day", "0"]).code(64).stderr(contains("1 to 1456"));

    let file = "format = 1\n[[farmhand]]\nname = 'Ann'\nonline = true";
    std::fs::write(stack.folder().join("farm.toml"), file).unwrap();
    let farm = stack.ctl(&["reset", "--farm", "farm.toml", "--date", "summer 4"])["farm"].take();
    assert_eq!([&farm["players"], &farm["date"]], [&json!(["Ann"]), &json!("summer 4, year 1")]);
    stack.try_ctl(&["reset", "--farm", "none.toml"]).code(1).stderr(contains("none.toml: "));
    assert_eq!(stack.ctl(&["reset"])["farm"]["date"], "fall 28, year 1");
}
