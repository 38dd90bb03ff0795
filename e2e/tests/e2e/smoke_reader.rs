//! The report as an operator reads it: answers, then commands, then the rest.

use crate::smoke_support::{Report, smoke};
use e2e::{Docker, Stack, browser::Browser};
use serde_json::json;
use std::process::Command;

const START: &str = "cd /home/*/junimoserver && docker compose up -d";

fn in_docker(stack: &Stack) -> Command {
    let mut command = smoke(stack.folder(), &["--target", "docker"]);
    command.env("DOCKER_HOST", &stack.at.docker);
    command
}

/// Gives the third run: one was healthy, and two saw a stopped server.
fn stopped(stack: &Stack) -> Option<Report> {
    Report::of(&mut in_docker(stack)).exits(0);
    Docker::at(&stack.at.docker)?.text(&["stop", "sdvd-server"]);
    let first = Report::of(&mut in_docker(stack));
    let report = Report::of(&mut in_docker(stack));
    let since = &report.exits(1).summary["targets"][0]["failing_since"];
    assert_eq!(*since, first.summary["targets"][0]["history"][1]["started"]);
    assert!(since.is_string());
    Some(report)
}

#[test]
fn the_terminal_answers_first_and_gives_a_command_a_line_of_its_own() {
    let stack = Stack::sample(&[]);
    let Some(report) = stopped(&stack) else { return };
    assert_eq!(report.with("fail")[0]["commands"], json!([START]));
    assert!(report.file("summary.md").contains("<br>More: `smoke explain container` |"));
    let printed = |flags: &[&str]| {
        let mut plain = e2e::command("smoke");
        plain.current_dir(stack.folder()).env("DOCKER_HOST", &stack.at.docker);
        plain.args(["run", "--target", "docker", "--state-dir", "smoke-state"]).args(flags);
        String::from_utf8(plain.output().unwrap().stdout).unwrap()
    };
    let masked = printed(&[]);
    let mut rest = masked.as_str();
    for words in [
        "Can friends join?     No: ",
        "Is the world moving?  No: ",
        "Is the farm safe?     Not known: ",
        "Failed: ",
        "✗✗✗  The last 4 runs: container failing since 2",
        "What to do",
        &format!("    {START}\n"),
        "More: smoke explain container\n",
        "Not checked",
        "Passed",
        "are masked",
    ] {
        rest = rest.split_once(words).unwrap_or_else(|| panic!("{words} in {masked}")).1;
    }
    assert!(printed(&["--reveal"]).contains("cd /home/junimo/junimoserver && docker compose up"));
}

#[test]
fn in_chromium_the_page_fits_a_phone_and_folds_the_passes() {
    let stack = Stack::sample(&[]);
    let Some(report) = stopped(&stack) else { return };
    let url = format!("file://{}/report.html", report.folder.display());
    let Some(browser) = Browser::open(&url) else { return };
    browser.wait_for_text(".history", "failing since");
    browser.wait_for_text(".command", START);
    for width in [400, 1200] {
        browser.resize(width, 800);
        let seen = browser.evaluate(
            "[document.documentElement.scrollWidth <= innerWidth,
              document.querySelector('.answers').getBoundingClientRect().bottom < innerHeight,
              document.querySelectorAll('.history li').length,
              document.querySelector('details dt').checkVisibility()]",
        );
        assert_eq!(seen, json!([true, true, 3, false]), "at {width} pixels");
    }
}

#[test]
fn in_chromium_each_checks_name_leads_to_its_entry() {
    let stack = Stack::sample(&[]);
    let Some(report) = stopped(&stack) else { return };
    let url = format!("file://{}/report.html", report.folder.display());
    let Some(browser) = Browser::open(&url) else { return };
    browser.wait_for_text(".command", START);
    browser.resize(360, 700);
    let followed = browser.evaluate(
        "[...document.querySelectorAll('a[href^=\"#check-\"]')].map(link => {
            link.click();
            const shown = [...document.querySelectorAll('.entry')].filter(it => it.checkVisibility());
            const fits = document.documentElement.scrollWidth <= innerWidth;
            return fits && shown.length == 1 && shown[0].querySelector('h2').textContent == link.textContent
                && shown[0].textContent.includes('What to do:') && link.textContent;
        }).sort()",
    );
    let mut ids: Vec<_> = report.checks().map(|check| check["id"].as_str()).collect();
    ids.sort();
    assert_eq!(followed, json!(ids));
}
