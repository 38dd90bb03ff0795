//! `smoke run` through a reverse proxy that wants a login or a header.

use crate::smoke_support::{Report, relay, reply, serve, smoke};
use e2e::Stack;
use predicates::{prelude::PredicateBooleanExt, str::contains};
use std::{fs, io::Write};

/// The example of RFC 7617.
const LOGIN: &str = "Aladdin:open sesame";
const BASIC: &str = "Basic QWxhZGRpbjpvcGVuIHNlc2FtZQ==";

/// Lets a request with the header line `wanted` pass, with `passed_on` in that line's place.
fn proxy(stack: &Stack, wanted: &str, passed_on: &'static str) -> String {
    let (server, wanted) = (stack.at.server.clone(), format!("\r\n{wanted}\r\n"));
    serve(move |head, mut stream| {
        if head.contains(&wanted) {
            return relay(&server, &head.replace(&wanted, &format!("\r\n{passed_on}\r\n")), stream);
        }
        let challenge = "WWW-Authenticate: Basic realm=\"farm\"\r\nContent-Length: 0";
        write!(stream, "HTTP/1.1 401 Unauthorized\r\n{challenge}\r\n\r\n").ok();
    })
}

fn run(stack: &Stack, url: &str, variables: &[(&str, &str)]) -> Report {
    Report::of(smoke(stack.folder(), &["--target", url]).envs(variables.iter().copied()))
}

#[test]
fn a_login_is_sent_and_the_fix_names_its_variable() {
    let stack = Stack::sample(&[]);
    let url = proxy(&stack, &format!("Authorization: {BASIC}"), "Via: proxy");
    run(&stack, &url, &[]).exits(1).has("api", "fail", "SMOKE_PROXY_LOGIN");
    run(&stack, &url, &[("SMOKE_PROXY_LOGIN", "a:slip")]).exits(1).fails_first("api", "login");
    run(&stack, &url, &[("SMOKE_PROXY_LOGIN", LOGIN)]).is_clean().has("websocket", "pass", "");
}

#[test]
fn a_login_and_a_key_work_together_wherever_the_proxy_allows_it() {
    let stack = Stack::sample(&["--env", "API_KEY=k3y-behind"]);
    let behind = |header: &str, passed_on| {
        let url = proxy(&stack, &format!("{header}: {BASIC}"), passed_on);
        run(&stack, &url, &[("SMOKE_PROXY_LOGIN", LOGIN), ("API_KEY", "k3y-behind")])
    };
    behind("Proxy-Authorization", "Via: proxy").is_clean();
    behind("Authorization", "Authorization: Bearer k3y-behind").is_clean();
    behind("Authorization", "Via: proxy")
        .exits(1)
        .fails_first("api-key", "takes the Authorization");
}

#[test]
fn a_header_comes_from_the_env_file_as_it_is_really_saved() {
    let stack = Stack::sample(&[]);
    let url = proxy(&stack, "Cf-Access-Client-Secret: t0ken-of-mine", "Via: proxy");
    let text = "\u{feff}SMOKE_HEADER_CF_ACCESS_CLIENT_SECRET=\"t0ken-of-mine\"\r\n\r\n";
    fs::write(stack.folder().join("env"), text).unwrap();
    Report::of(&mut smoke(stack.folder(), &["--target", &url, "--env-file", "env"])).is_clean();
}

#[test]
fn a_page_that_repeats_the_request_gives_no_secret_away() {
    let stack = Stack::sample(&[]);
    let url =
        serve(|head, stream| reply(stream, 403, &format!("{head} open sesame t0ken-of-mine")));
    let variables = [("SMOKE_PROXY_LOGIN", LOGIN), ("SMOKE_HEADER_COOKIE", "id=t0ken-of-mine")];
    let report = run(&stack, &url, &variables);
    report.exits(1).fails_first("api", "login of its own");
    let written = report.file("recording.jsonl") + &report.file("summary.json");
    for secret in ["sesame", "QWxhZGRpbj", "t0ken"] {
        assert!(written.contains("[secret]") && !written.contains(secret), "{written}");
    }
}

#[test]
fn a_login_or_header_that_cannot_be_sent_is_refused_without_quoting_it() {
    for (name, value) in [
        ("SMOKE_PROXY_LOGIN", "s3cret"),
        ("SMOKE_HEADER_X_TOKEN", "s3cret\r\nHost: other"),
        ("SMOKE_HEADER_AUTHORIZATION", "s3cret"),
        ("SMOKE_HEADER_", "s3cret"),
    ] {
        let mut command = e2e::command("smoke");
        command.args(["run", "--target", "http://127.0.0.1:1"]).env(name, value);
        command.assert().code(64).stderr(contains(name).and(contains("s3cret").not()));
    }
}
