use crate::support::{Api, ONE_CHARACTER, free_port, stack, stack_on};
use assert_cmd::cargo::cargo_bin_cmd;
use fake_junimo::Stack;
use serde_json::{Value, json};
use std::{net::SocketAddr, time::Duration};

const A_DAY: &str = "format 1\njoin Bob\nsay hello\nexpect hello\nwarp Town 3 4\nlook\nsleep\nmorning\nlook\nleave\n";

struct Run {
    code: i32,
    printed: String,
    complaint: String,
}

fn play(address: SocketAddr, script: &str, flags: &[&str]) -> Run {
    let mut command = cargo_bin_cmd!("fake-client");
    command.args(["--connect", &address.to_string()]).args(flags).write_stdin(script);
    let output = command.timeout(Duration::from_secs(60)).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run {
        code: output.status.code().unwrap(),
        printed: text(output.stdout),
        complaint: text(output.stderr),
    }
}

fn as_windows_saves_it(text: &str) -> String {
    format!("\u{feff}{}\r\n", text.replace('\n', " \r\n"))
}

#[test]
fn a_script_plays_a_day_and_matches_its_golden_file_on_another_stack() {
    let first = stack();
    let run = play(first.game_address(), A_DAY, &["--text"]);
    assert_eq!(run.code, 0, "{}", run.complaint);
    for line in [
        "joined Junimo Farm as Bob, a new farmhand",
        "chat: Bob: hello",
        "spring 1, year 1; at Town; online: Server, Bob",
        "spring 2, year 1; at home; online: Server, Bob",
    ] {
        assert!(run.printed.lines().any(|printed| printed == line), "{line}\n{}", run.printed);
    }
    assert!(Api::server(&first).players().is_empty());

    let folder = tempfile::tempdir().unwrap();
    let [script, golden] =
        ["day.txt", "day.golden"].map(|name| folder.path().join(name).display().to_string());
    std::fs::write(
        &script,
        as_windows_saves_it(&format!("# A day\n\n{}", A_DAY.replace("join Bob", "JOIN \"Bob\""))),
    )
    .unwrap();
    std::fs::write(&golden, as_windows_saves_it(&run.printed)).unwrap();
    let second = stack_on(ONE_CHARACTER, Stack::builder().seed(7));
    let flags = ["--replay", &script, "--golden", &golden];
    let again = play(second.game_address(), "", &flags);
    assert_eq!(again.code, 0, "{}", again.complaint);

    let a_day_later = play(second.game_address(), "", &flags);
    assert_eq!(a_day_later.code, 1);
    for line in ["\n-morning of spring 2, year 1\n", "\n+morning of spring 3, year 1\n"] {
        assert!(a_day_later.complaint.contains(line), "{}", a_day_later.complaint);
    }
}

#[test]
fn a_json_transcript_hides_the_password() {
    let stack = stack_on(ONE_CHARACTER, Stack::builder().env("SERVER_PASSWORD", "right-one"));
    let run = play(stack.game_address(), "join alice\nsay !login right-one\nlook\n", &["--json"]);
    assert_eq!(run.code, 0, "{}", run.complaint);
    assert!(!run.printed.contains("right-one"), "{}", run.printed);
    let entries: Vec<Value> =
        run.printed.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(
        entries.contains(
            &json!({ "event": "joined", "name": "Alice", "farm": "Junimo", "new": false })
        )
    );
    assert_eq!(entries.last().unwrap()["location"], "home");
}

#[test]
fn a_faulty_script_is_refused_before_it_connects() {
    let closed = free_port();
    for (script, complaint) in [
        ("join Bob\n\ndance", ":3: unknown step \"dance\""),
        ("join Bob\nwarp Town 3", ":2: expected warp LOCATION X Y"),
        ("join Bob\nwait soon", ":2: \"soon\" is not a duration"),
        ("join Bob\nleave\nsay hi", ":3: say needs a join before it"),
        ("format 2\njoin Bob", ":1: format 2 is newer"),
        ("# nothing", "no steps"),
    ] {
        let run = play(closed.address(), script, &[]);
        assert_eq!((run.code, run.printed.as_str()), (1, ""));
        assert!(run.complaint.contains(complaint), "{}", run.complaint);
    }
}

#[test]
fn the_exit_status_tells_a_failed_step_from_no_server_and_wrong_usage() {
    let (stack, closed) = (stack(), free_port());
    let unmet = play(stack.game_address(), "join Bob\nexpect never said", &["--timeout", "1s"]);
    assert_eq!(unmet.code, 1);
    assert!(
        unmet.complaint.contains("line 2, \"expect never said\": nothing came"),
        "{}",
        unmet.complaint
    );
    assert_eq!(play(closed.address(), "join Bob", &[]).code, 2);
    assert_eq!(play(Api::server(&stack).address, "join Bob", &[]).code, 2);
    assert_eq!(play(closed.address(), "join Bob", &["--text", "--json"]).code, 64);
}
