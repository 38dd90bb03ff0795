//! The dashboard in Chromium, by keyboard alone.

use e2e::{
    Stack,
    browser::{Browser, ENTER},
    wait_until,
};

#[test]
fn a_switch_flipped_on_the_dashboard_shows_its_effect_and_its_journal_entry() {
    let stack = Stack::sample(&[]);
    let Some(browser) = Browser::open(&stack.at.control) else { return };
    browser.resize(360, 800);
    browser.wait_for_text("#farmhands", "Bob Smith");

    let markup = "<img src=x>";
    browser.press("#join input", &format!("{markup}{ENTER}"));
    browser.wait_for_text("#farmhands", markup);
    browser.wait_for_text("#calls", markup);
    assert_eq!(browser.evaluate("document.images.length"), 0);

    browser.press("[aria-label='freeze on']", ENTER);
    browser.wait_for_text("#summary", "freeze=on");
    browser.press("#advance input", ENTER);
    wait_until("the server is degraded", || stack.get("/health")["status"] == "degraded");
    browser.wait_for_text("#plot", "freeze on");
    browser.wait_for_text("#calls li", "200 server GET /health");
    browser.press("#hold", " ");
    browser.press("#calls summary", ENTER);
    browser.wait_for_text("#calls details[open]", "git-b0c7598_1.6.15");

    assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    browser.press("#reset", ENTER);
    browser.wait_for_text("#summary", "no faults");
}
