//! What `smoke` sends, and the SSH set-ups that it must cope with.

use crate::smoke_support::{Report, over_http, over_ssh, relay, serve, smoke, ssh_flags};
use e2e::{Stack, tool};
use std::{collections::BTreeSet, fs, os::unix::fs::PermissionsExt, process::Command, sync::mpsc};

#[test]
fn each_request_names_smoke_and_each_handshake_has_a_key_of_its_own() {
    let (stack, (sender, heads)) = (Stack::sample(&[]), mpsc::channel());
    let server = stack.at.server.clone();
    let proxy = serve(move |head, stream| {
        sender.send(head.to_lowercase()).unwrap();
        relay(&server, head, stream);
    });
    for _ in 0..2 {
        Report::of(&mut smoke(stack.folder(), &["--target", &proxy])).has("websocket", "pass", "");
    }
    let heads: Vec<_> = heads.try_iter().collect();
    assert!(heads.iter().all(|head| head.contains("user-agent: fake-junimo-smoke/")), "{heads:?}");
    let lines = heads.iter().flat_map(|head| head.lines());
    let keys: BTreeSet<_> = lines.filter(|it| it.starts_with("sec-websocket-key:")).collect();
    assert_eq!(keys.len(), 2);
}

#[test]
fn a_run_leaves_no_failed_login_in_the_servers_log() {
    let Some(_) = tool("ssh") else { return };
    let stack = Stack::sample(&["--env", "API_KEY=made-up-key"]);
    fs::write(stack.folder().join("env"), "API_KEY=made-up-key").unwrap();
    over_http(&stack, &["--env-file", "env"]).has("websocket", "pass", "");
    over_ssh(&stack, &[]).has("websocket", "pass", "");
    stack.ctl(&["set", "api-port", "unpublished"]);
    over_ssh(&stack, &[]).is_clean().has("websocket", "skip", "cannot log in");
    let log = stack.logs();
    let calls = stack.ctl(&["calls"]);
    let logins = calls.as_array().unwrap().iter().filter(|call| call["path"] == "auth");
    assert_eq!(logins.count(), 2, "{calls}");
    assert!(!log.contains("authentication failed") && !log.contains("WebSocket error"), "{log}");
}

#[test]
fn ssh_works_in_any_tmpdir_and_with_a_percent_sign_in_the_keys_path() {
    let Some(_) = tool("ssh") else { return };
    let stack = Stack::sample(&[]);
    fs::copy(&stack.at.ssh_key, stack.folder().join("100% key")).unwrap();
    let mut flags = ssh_flags(&stack);
    flags[3] = "100% key";
    let room =
        |length: usize| "x".repeat(length.saturating_sub(stack.folder().as_os_str().len() + 2) + 1);
    for name in [room(66), room(71), room(200), "50%h".into(), "${a b}".into(), "a b:c".into()] {
        let folder = stack.folder().join(name);
        fs::create_dir_all(&folder).unwrap();
        Report::of(smoke(stack.folder(), &flags).env("TMPDIR", folder)).exits(0);
    }
}

#[test]
fn a_key_that_ssh_cannot_use_is_named_as_the_cause() {
    let Some(_) = tool("ssh") else { return };
    let stack = Stack::sample(&[]);
    let (key, mut flags) = (stack.folder().join("key"), ssh_flags(&stack));
    flags[3] = "key";
    let run = || Report::of(&mut smoke(stack.folder(), &flags));
    fs::copy(&stack.at.ssh_key, &key).unwrap();
    let lock = ["-qp", "-a", "1", "-P", "", "-N", "made up", "-f"];
    assert!(Command::new("ssh-keygen").args(lock).arg(&key).output().unwrap().status.success());
    run().exits(2).fails_first("reach", "the key is locked");

    fs::set_permissions(&key, PermissionsExt::from_mode(0o644)).unwrap();
    run().exits(2).fails_first("reach", "others can read");
}

#[test]
fn a_name_that_is_not_found_is_answered_with_those_that_are() {
    let stack = Stack::sample(&[]);
    let with = |flag, name| {
        let mut command = smoke(stack.folder(), &["--target", "docker", flag, name]);
        Report::of(command.env("DOCKER_HOST", &stack.at.docker))
    };
    with("--container", "sdvd-server").is_clean();
    for flag in ["--deployment", "--container"] {
        with(flag, "typo").exits(1).fails_first("deployment", "its deployments are: junimoserver");
    }
}
