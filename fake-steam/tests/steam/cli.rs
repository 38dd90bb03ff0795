use crate::{
    binary::{Running, Sandbox, Tree, eventually, spawn},
    harness::{PASSWORD, Sidecar, stubbed, volumes},
};
use control::Client;
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use regex_lite::Regex;
use replay::{assert_followed, load};
use runtime::Port;
use serde::Deserialize;
use serde_json::{Value, json};
use std::{
    collections::BTreeMap,
    fs::{self, File},
    io::{Read, Write},
    net::TcpStream,
    os::unix::fs::PermissionsExt,
    process::Command,
    sync::LazyLock,
};

#[derive(Deserialize)]
struct Case {
    id: String,
    env: BTreeMap<String, String>,
    state: String,
    args: Vec<String>,
    stdin: String,
    files_before: Tree,
    stdout: String,
    stderr: String,
    exit: i32,
    files_after: Tree,
    /// Says what else was set up.
    note: String,
}

/// Takes out what varies from run to run, and what the recordings' notes give as the stub's.
fn steady(text: &str) -> String {
    static RULES: LazyLock<Vec<(Regex, &str)>> = LazyLock::new(|| {
        let rules = [
            (r"\x1b\[[?0-9;]*[a-z]|\x1b=|\r", ""),
            (r"(?m)^.*\] (Connected to Steam|Disconnected \().*\n", ""),
            (r"(?m)^.*(control API at|switch +\|).*\n", ""),
            (r"(?m)\d+\.\ds$", "<seconds>"),
            (r"\d{4}-\d\d-\d\d[T ][\d:.]+", "<time>"),
            (r"\((199|200) days", "(<200> days"),
            (r"7656119\d{10}|\[U:1:\d+\]", "<id>"),
            (r"eyJ[\w.-]+", "<token>"),
            (r"([A-Za-z0-9+/]|\\u002B){212}", "<ticket>"),
            (r#""sha8":"\w{8}""#, "<sha8>"),
            (r"on port \d+", "on port <port>"),
            (r"(?m)^   at .*", "   <stack trace>"),
            (r"(?m)^(  [a-z-]+) +[A-Z].*", "$1"),
        ];
        rules.map(|(pattern, stand_in)| (Regex::new(pattern).unwrap(), stand_in)).into()
    });
    RULES.iter().fold(text.to_owned(), |text, (pattern, stand_in)| {
        pattern.replace_all(&text, *stand_in).into_owned()
    })
}

fn serve_then_stop(sandbox: &Sandbox, command: &mut Command, case: &Case) -> Running {
    let child = spawn(command, "");
    let word_after = |stream, lead| {
        eventually(|| {
            Some(
                sandbox
                    .output(stream)
                    .split_once(lead)?
                    .1
                    .split_once(char::is_whitespace)?
                    .0
                    .to_owned(),
            )
        })
    };
    let control = Client::new(&word_after("stderr", "control API at ")).unwrap();
    let address = format!("127.0.0.1:{}", word_after("stdout", "listening on port "));
    let runtime = runtime::new_runtime().unwrap();
    let mut stream = eventually(|| {
        let advance = |_: &_| {
            drop(
                runtime
                    .block_on(control.post::<Value>("/clock/advance", &json!({"by": "2s"})))
                    .unwrap(),
            )
        };
        TcpStream::connect(&address).inspect_err(advance).ok()
    });
    if case.note.contains("GET /steam/app-ticket") {
        stream
            .write_all(b"GET /steam/app-ticket HTTP/1.0\r\nX-Request-Id: req-0001\r\n\r\n")
            .unwrap();
        stream.read_to_end(&mut Vec::new()).unwrap();
    }
    kill(Pid::from_raw(child.0.id() as i32), Signal::SIGTERM).unwrap();
    child
}

fn type_at_prompts(sandbox: &Sandbox, mut command: Command, typed: &str) -> Running {
    let terminal = nix::pty::openpty(None, None).unwrap();
    let end = || terminal.slave.try_clone().unwrap();
    let mut child = Running(command.stdin(end()).stdout(end()).stderr(end()).spawn().unwrap());
    let mut keyboard = File::from(terminal.master);
    let (mut screen, mut copy) =
        (keyboard.try_clone().unwrap(), File::create(sandbox.path("stdout")).unwrap());
    let copying = std::thread::spawn(move || std::io::copy(&mut screen, &mut copy).ok());
    for (prompt, line) in
        ["Choice [1]: ", "Username: ", "Password: "].into_iter().zip(typed.split_inclusive('\r'))
    {
        eventually(|| sandbox.output("stdout").ends_with(prompt).then_some(()));
        keyboard.write_all(line.as_bytes()).unwrap();
    }
    child.exit_code();
    drop((command, terminal.slave));
    copying.join().unwrap();
    child
}

fn replay(case: &Case) -> Vec<String> {
    let sandbox = Sandbox::new(&case.files_before, true);
    let switches = stubbed(&case.state, &case.env);
    let read_only = case.note.split(' ').next().filter(|_| case.note.contains("read-only"));
    let mut command =
        read_only.map_or_else(|| sandbox.command(), |_| sandbox.unprivileged_command());
    if let Some(folder) = read_only {
        fs::set_permissions(sandbox.path(folder), PermissionsExt::from_mode(0o555)).unwrap();
    }
    command.args(&case.args).envs(&case.env).env("FAKE_SWITCHES", switches.join(","));

    let closed = Port::reserve(([127, 0, 0, 1], 0).into()).unwrap();
    let beside = case
        .note
        .contains("sidecar")
        .then(|| Sidecar::on(volumes(), case.env.iter().collect(), &switches));
    if let Some(sidecar) = &beside {
        sidecar.advance(5);
    }
    let mut child = if case.note.contains("SIGTERM") {
        serve_then_stop(&sandbox, &mut command, case)
    } else if case.note.contains("pseudo-terminal") {
        type_at_prompts(&sandbox, command, &case.stdin)
    } else {
        let port = beside.as_ref().map_or(closed.address(), Sidecar::address).port();
        spawn(command.env("PORT", port.to_string()), &case.stdin)
    };
    let exit = child.exit_code();
    if let Some(folder) = read_only {
        fs::set_permissions(sandbox.path(folder), PermissionsExt::from_mode(0o755)).unwrap();
    }

    let listing = |tree: &Tree| -> String {
        tree.iter()
            .map(|(path, text)| format!("{path}: {}\n", text.as_deref().unwrap_or("<folder>")))
            .collect()
    };
    let compared = [
        ("exit", format!("{:?}", Some(case.exit)), format!("{exit:?}")),
        ("stdout", steady(&case.stdout), steady(&sandbox.output("stdout"))),
        ("stderr", steady(&case.stderr), steady(&sandbox.output("stderr"))),
        ("files", steady(&listing(&case.files_after)), steady(&listing(&sandbox.files()))),
    ];
    let differing = compared.into_iter().filter(|(_, recorded, got)| recorded != got);
    differing
        .map(|(what, recorded, got)| format!("{what}: recorded\n{recorded}\ngot\n{got}"))
        .collect()
}

#[test]
fn every_recorded_sidecar_command_replays() {
    let cases = load::<Case>("steam-cli.jsonl");
    assert_followed("steam-cli.jsonl", cases.iter().map(|case| (case.id.clone(), replay(case))));
}

#[test]
fn a_wrong_guard_code_is_asked_for_again() {
    let log_in = |typed| {
        let sandbox = Sandbox::new(&Tree::new(), true);
        let mut command = sandbox.command();
        command
            .arg("login")
            .envs(PASSWORD.iter().copied())
            .env("FAKE_SWITCHES", "steam-guard=email:RIGHT");
        assert_eq!(spawn(&mut command, typed).exit_code(), Some(0));
        sandbox.output("stdout")
    };
    let corrected = log_in("WRONG\nRIGHT\n");
    assert!(
        corrected.contains("Incorrect code, try again.")
            && corrected.contains("Account 0: Logged in as")
    );
    assert!(log_in("WRONG\n").contains("Account 0: Login failed"));
}

#[test]
fn a_command_that_waits_at_a_prompt_stops_on_sigterm() {
    let sandbox = Sandbox::new(&Tree::new(), true);
    let mut child = Running(sandbox.command().arg("setup").spawn().unwrap());
    eventually(|| sandbox.output("stdout").ends_with("Choice [1]: ").then_some(()));
    kill(Pid::from_raw(child.0.id() as i32), Signal::SIGTERM).unwrap();
    assert_eq!(child.exit_code(), Some(143));
}
