//! The dashboard in Chromium, by keyboard alone. One browser serves all its parts, since each takes a second to start.

use e2e::{
    Stack,
    browser::{Browser, ENTER},
    http, wait_until,
};

const MARKUP: &str = "<img src=x>";

#[test]
fn the_dashboard_shows_calls_chat_and_logs_and_sets_switches_and_stubs() {
    let stack = Stack::sample(&[]);
    let Some(browser) = Browser::open(&stack.at.control) else { return };
    browser.resize(360, 800);
    browser.wait_for_text("#addresses", &stack.at.server);
    browser.wait_for_text("#plot", "0:00");
    for part in [chat_and_log, a_refused_call, stubs, rules_of_the_wire, a_switch] {
        part(&stack, &browser);
        assert_eq!(browser.evaluate("document.images.length"), 0);
        assert_eq!(browser.evaluate("document.documentElement.scrollWidth <= innerWidth"), true);
    }
    browser.press("#reset", ENTER);
    browser.wait_for_text("#summary", "no faults");
    wait_for_count(&browser, "#calls .refused, #active li", 0);
}

#[track_caller]
fn wait_for_count(browser: &Browser, selector: &str, count: usize) {
    let found = format!("document.querySelectorAll({selector:?}).length");
    wait_until(&format!("{count} match {selector}"), || browser.evaluate(&found) == count);
}

fn chat_and_log(_: &Stack, browser: &Browser) {
    browser.wait_for_text("#farmhands", "Bob Smith");
    browser.press("#join input", &format!("{MARKUP}{ENTER}"));
    browser.wait_for_text("#farmhands", MARKUP);
    browser.wait_for_text("#calls", MARKUP);

    browser.press("#views [value=chat]", ENTER);
    browser.wait_for_text("#say select", MARKUP);
    browser.press("#say input", &format!("see {MARKUP}{ENTER}"));
    browser.wait_for_text("#chat-lines", &format!("{MARKUP} see {MARKUP}"));

    browser.press("#views [value=log]", ENTER);
    browser.wait_for_text("#log-lines", "SMAPI");
    browser.press("#log-text", "no such line");
    wait_for_count(browser, "#log-lines li", 0);
    browser.press("#views [value=journal]", ENTER);
}

fn a_refused_call(stack: &Stack, browser: &Browser) {
    browser.press("#clear", ENTER);
    wait_for_count(browser, "#calls li", 0);
    let url = format!("{}/time?value=9999", stack.at.server);
    let body = format!(r#"{{"id":9007199254740993,"note":"{MARKUP}"}}"#);
    let answer = http::request("POST", &url, &[("X-Panel", MARKUP)], &body).json();
    stack.get("/players");
    browser.wait_for_text("#calls .refused", "200 server POST /time?value=9999 refused");
    wait_for_count(browser, "#calls li", 2);

    browser.press("#filter-text", "x-panel");
    browser.wait_for_text("#count", "1 of 2 calls");
    browser.press("#calls summary", ENTER);
    let error = answer["error"].as_str().unwrap();
    for shown in [&format!("x-panel{MARKUP}"), "\"id\": 9007199254740993,", error] {
        browser.wait_for_text("#calls .exchange", shown);
    }
    browser.wait_for_text("#calls .exchange ~ p", "git-b0c7598_1.6.15");

    http::request("POST", &url, &[("X-Panel", "again")], "");
    browser.wait_for_text("#newer", "Show 1 newer");
    wait_for_count(browser, "#calls li", 1);
    browser.press("#filter-text", &"\u{e003}".repeat("x-panel".len()));
    wait_for_count(browser, "#calls li", 3);
}

fn stubs(stack: &Stack, browser: &Browser) {
    browser.press("#new-stub summary", ENTER);
    browser.press("#stub textarea", r#"{"tps": 12}"#);
    browser.press("#stub [name=path]", &format!("/stats{ENTER}"));
    browser.wait_for_text("#stub-list", r#"patched with {"tps":12}"#);
    assert_eq!(stack.get("/stats")["tps"], 12);
    browser.wait_for_text("#calls li.stubbed", "GET /stats stubbed");
    browser.wait_for_text("#stub-list", "used 1");
    browser.press("#stub-list button", ENTER);
    wait_for_count(browser, "#stub-list li", 0);
    assert_ne!(stack.get("/stats")["tps"], 12);

    browser.press("#stub textarea", "}");
    browser.press("#stub button", ENTER);
    browser.wait_for_text("#notice", "the patch is not JSON");
}

fn rules_of_the_wire(stack: &Stack, browser: &Browser) {
    stack.ctl(&["set", "http-status", "502", "--route", "/players"]);
    stack.ctl(&["set", "http-status", "503", "--route", "/cabins"]);
    browser.press("[aria-label='remove http-status 502 route=/players']", ENTER);
    wait_for_count(browser, "#active code", 1);
    let status = |path| http::get(&format!("{}{path}", stack.at.server)).status;
    assert_eq!(["/players", "/cabins"].map(status), [200, 503]);
    browser.press("[aria-label='end http-status']", ENTER);
    browser.wait_for_text("#summary", "no faults");
}

fn a_switch(stack: &Stack, browser: &Browser) {
    browser.press("#find", "freeze");
    browser.press(".group:not([hidden]) [aria-label='freeze on']", ENTER);
    browser.wait_for_text("#active", "freeze");
    browser.press("#advance input", ENTER);
    wait_until("the server is degraded", || stack.get("/health")["status"] == "degraded");
    browser.wait_for_text("#plot", "freeze on");
    browser.wait_for_text("#calls li", "200 server GET /health");
}
