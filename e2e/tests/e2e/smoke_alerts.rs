//! `smoke test-alert`, with ntfy's own server as the judge of its format.

use crate::smoke_support::{reply, serve};
use e2e::{HeldPort, Spawned, http, tool, wait_until};
use predicates::{prelude::PredicateBooleanExt, str::contains};
use std::{fs, net::TcpStream, process::Command};

fn test_alert(variables: &[(&str, &str)]) -> assert_cmd::Command {
    let mut command = e2e::command("smoke");
    command.env_clear().envs(variables.iter().copied()).arg("test-alert");
    command
}

#[test]
fn ntfy_takes_the_message_with_a_login_and_its_refusal_is_explained() {
    let Some(ntfy) = tool("ntfy") else { return };
    let (folder, port) = (tempfile::tempdir().unwrap(), HeldPort::free());
    let address = format!("127.0.0.1:{}", port.number);
    fs::write(folder.path().join("server.yml"), "").unwrap();
    let ntfy = |words: &str| {
        let mut command = Command::new(&ntfy);
        command.args(words.split(' ')).current_dir(folder.path()).env("NTFY_PASSWORD", "p@ss word");
        command.env("NTFY_CONFIG_FILE", "server.yml").env("NTFY_LOG_LEVEL", "error");
        command.env("NTFY_AUTH_FILE", "users.db").env("NTFY_AUTH_DEFAULT_ACCESS", "read-only");
        command
    };
    let _server = Spawned::new(&mut ntfy(&format!("serve --listen-http {address}")));
    wait_until("ntfy listens", || TcpStream::connect(&address).is_ok());
    assert!(ntfy("user add --role=admin me").output().unwrap().status.success());

    let send = |login: &str| {
        let url = format!("http://{login}{address}/farm");
        test_alert(&[("SMOKE_NOTIFY_URL", &url)]).args(["--notify-format", "ntfy"]).assert()
    };
    send("").code(1).stderr(contains("ntfy wants a login"));
    send("me:p%40ss%20word@").success();
    let kept = http::get(&format!("http://{address}/farm/json?poll=1")).json();
    assert!(kept["message"].as_str().unwrap().starts_with("This is a test"), "{kept}");
    assert!(kept["title"] == "JunimoServer" && kept["tags"][0] == "white_check_mark", "{kept}");
}

#[test]
fn the_urls_come_from_an_env_file_too() {
    let (folder, url) = (tempfile::tempdir().unwrap(), serve(|_, stream| reply(stream, 200, "OK")));
    let file = folder.path().join("env");
    fs::write(&file, format!("\u{feff}SMOKE_NOTIFY_URL='{url}/a'\r\nSMOKE_PING_URL={url}/b\r\n"))
        .unwrap();
    let sent = test_alert(&[]).arg("--env-file").arg(file).assert().success();
    sent.stdout(contains("took the test message").and(contains("took a ping")));
}

#[test]
fn no_error_and_no_help_shows_a_url() {
    let page = serve(|head, stream| reply(stream, 404, head)) + "/s3cret";
    let closed = HeldPort::free();
    let nowhere = format!("http://me:s3cret@127.0.0.1:{}/s3cret", closed.number);
    for variable in ["SMOKE_NOTIFY_URL", "SMOKE_PING_URL"] {
        for (url, code, why) in
            [(&*page, 1, "404"), (&nowhere, 1, "nothing listens"), ("s3cret", 64, "not a URL")]
        {
            let is_discreet = contains("s3cret").or(contains("127.0.0.1")).not();
            let failed = test_alert(&[(variable, url)]).assert().code(code).stdout("");
            failed.stderr(contains(variable).and(contains(why)).and(is_discreet));
        }
        test_alert(&[(variable, &page)]).arg("--help").assert().stdout(contains("s3cret").not());
    }
    test_alert(&[]).assert().code(64).stderr(contains("SMOKE_NOTIFY_URL"));
}
