//! Wrong usage, and things at the target's address that are not a JunimoServer.

use crate::smoke_support::{Report, reply, serve, smoke};
use e2e::Stack;
use predicates::str::contains;
use std::{fs, io::Write, net::TcpStream, os::unix::fs::PermissionsExt};

fn against(flags: &[&str], answer: fn(&str, TcpStream)) -> Report {
    let (folder, url) = (tempfile::tempdir().unwrap(), serve(answer));
    Report::of(&mut smoke(folder.path(), &[&["--target", &url], flags].concat()))
}

#[test]
fn wrong_usage_names_its_cause_and_writes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("open.env"), "A=1\nAPI_KEY=\"never closed\n").unwrap();
    std::fs::write(folder.path().join("hosts.env"), "SDVD_DOCKER_HOSTS='[{}]'\n").unwrap();
    for (flags, cause) in [
        ("", "give a --target"),
        ("--target vps:8080", "a target is http://"),
        ("--target docker --timeout soon", "such as 500ms"),
        ("--target docker --timeout 5s --watch 9s", "shorter than --timeout"),
        ("--target docker --env-file open.env", "open.env: line 2"),
        ("--target docker --env-file absent.env", "absent.env"),
        ("--target ssh://127.0.0.1:1 --identity absent", "--identity absent"),
        ("--target http://127.0.0.1:1 --disposable", "needs a docker or ssh"),
        (
            "--target ssh://127.0.0.1:1 --disposable --filter=nigth",
            "\"nigth\" matches no play. The plays are: boot, join, chat, night, restart, password-lobby",
        ),
        ("--env-file hosts.env", "entry 1: it has no id"),
    ] {
        let mut command = e2e::command("smoke");
        command.current_dir(folder.path()).arg("run").args(flags.split_whitespace());
        command.assert().code(64).stdout("").stderr(contains(cause));
    }
    assert!(!folder.path().join("smoke-results").exists());
}

#[test]
fn a_proxys_page_a_redirect_and_another_service_each_have_their_message() {
    against(&[], |_, stream| reply(stream, 502, "<h1>Bad Gateway</h1>"))
        .exits(1)
        .fails_first("api", "proxy answers with its error page");
    against(&[], |_, stream| reply(stream, 301, "")).fails_first("api", "redirects");
    against(&[], |_, stream| reply(stream, 401, "Sign in")).fails_first("api", "login of its own");
    against(&[], |_, stream| reply(stream, 200, "{}")).fails_first("api", "not JunimoServer");
    against(&[], |_, stream| reply(stream, 200, &"[".repeat(100_000)))
        .fails_first("api", "not JunimoServer");
    against(&[], |_, mut stream| _ = stream.write_all(b"SSH-2.0-OpenSSH\r\n"))
        .fails_first("api", "not JunimoServer");
    against(&[], |_, _| ()).exits(2).fails_first("reach", "accepts and then closes");
}

#[test]
fn an_endless_answer_is_cut_off_at_the_limit_and_a_stalled_one_at_the_timeout() {
    let endless = against(&[], |_, mut stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
        while stream.write_all(&[b' '; 1 << 16]).is_ok() {}
    });
    endless.exits(1).has("api", "fail", "limit of 512 KiB");

    let stalled = against(&["--timeout", "200ms"], |_, mut stream| {
        stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 9\r\n\r\n{").unwrap();
        stream.peek(&mut [0]).ok();
    });
    stalled.exits(2).has("reach", "fail", "no complete answer");
}

#[test]
fn a_pasted_key_logs_in_and_a_file_that_is_no_key_is_named() {
    let Some(stack) = e2e::tool("ssh").map(|_| Stack::sample(&[])) else { return };
    let key = fs::read_to_string(&stack.at.ssh_key).unwrap();
    let with_key = |text: &str| {
        let file = stack.folder().join("pasted");
        fs::write(&file, text).unwrap();
        fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
        let hosts = stack.at.known_hosts.to_str().unwrap();
        let flags = ["--target", &stack.at.ssh, "--identity", "pasted", "--known-hosts", hosts];
        Report::of(&mut smoke(stack.folder(), &flags))
    };
    for pasted in [format!("\u{feff}{}", key.replace('\n', " \r\n")), key.trim_end().into()] {
        with_key(&pasted).exits(0);
    }
    with_key(&key[..key.len() / 2]).exits(2).fails_first("reach", "not a private key");
}
