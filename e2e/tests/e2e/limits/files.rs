use super::*;
use assert_cmd::{Command, assert::Assert};
use predicates::str::contains;
use std::fs::File;

fn run_capped(program: &str, arguments: &[&str]) -> Assert {
    let script = format!("ulimit -d {} && exec \"$@\"", 2 * (MAX_MEMORY >> 10));
    let mut command = Command::new("sh");
    command.args(["-c", &script, "sh"]).arg(e2e::binary(program)).args(arguments);
    command.timeout(e2e::PATIENCE).assert()
}

fn make_huge(path: &std::path::Path) {
    File::create(path).unwrap().set_len(4 << 30).unwrap();
}

#[test]
fn a_huge_file_is_refused_without_being_read() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("huge");
    make_huge(&path);
    let (huge, out) = (path.to_str().unwrap(), folder.path().to_str().unwrap());
    for flag in ["--farm", "--settings", "--env-file"] {
        let run = run_capped("fakectl", &["up", "--ports", "auto", flag, huge]);
        run.code(1).stderr(contains("huge: it is larger than 4 MiB"));
    }
    run_capped("fakectl", &["scenario", "show", huge]).code(1).stderr(contains("4 MiB"));
    run_capped("fakectl", &["replay", huge]).code(1).stderr(contains("longer than 64 MiB"));
    let stack = Stack::sample(&[]);
    let flags = ["run", "--target", &stack.at.server, "--out", out, "--env-file", huge];
    run_capped("smoke", &flags).code(64).stderr(contains("4 MiB"));
}

#[test]
fn any_line_end_is_read_and_another_encoding_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("env");
    let flags = ["--env-file", path.to_str().unwrap()];
    std::fs::write(&path, "\u{feff}# note\rSERVER_PASSWORD=x\rMAX_LOGIN_ATTEMPTS=7\r").unwrap();
    assert_eq!(Stack::sample(&flags).get("/auth")["maxAttempts"], 7);
    std::fs::write(&path, b"\xff\xfeA\0=\0").unwrap();
    let run = run_capped("fakectl", &[&["up", "--ports", "auto"], &flags[..]].concat());
    run.code(1).stderr(contains("save it as UTF-8"));
}

#[test]
fn a_huge_save_stops_the_boot_and_is_left_as_it_is() {
    let folder = tempfile::tempdir().unwrap();
    let state = folder.path().to_str().unwrap();
    let farm = Stack::sample(&["--state-dir", state]).ctl(&["state"])["farm"].take();
    let name = farm["save"].as_str().unwrap();
    let save = folder.path().join(format!("saves/Saves/{name}/{name}"));
    make_huge(&save);
    let run = run_capped("fakectl", &["up", "--ports", "auto", "--state-dir", state]);
    run.code(1).stderr(contains("larger than 256 MiB"));
    assert_eq!(save.metadata().unwrap().len(), 4 << 30);
}
