//! Closed pipes, failed writes and signals: the right exit status, no orphan, and no keys left behind.

use assert_cmd::assert::Assert;
use e2e::{Addresses, Spawned, Stack, binary, http, wait_for, wait_until};
use nix::{
    sys::signal::{Signal, kill},
    unistd::Pid,
};
use predicates::{prelude::*, str::contains};
use std::{
    fs,
    io::{Read, Write},
    net::{TcpListener, TcpStream},
    process::{Command, Stdio},
};
use tempfile::TempDir;

const UP: &str = "fakectl up --ports auto --json";
const FREE_PORTS: [&str; 5] =
    ["API_PORT", "PORT", "JUNIMO_TEST_PORT", "FAKE_GAME_PORT", "FAKE_CONTROL_PORT"];

/// Runs shell lines in a folder that is also their `TMPDIR`, with our binaries on the `PATH`.
struct Shell(TempDir);

impl Shell {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    fn command(&self, line: &str) -> Command {
        let path = format!("{}:/usr/bin:/bin", binary("fakectl").parent().unwrap().display());
        let mut shell = Command::new("/bin/sh");
        shell.args(["-c", line]).current_dir(&self.0).stdin(Stdio::null()).env_clear();
        shell.env("PATH", path).env("TMPDIR", self.0.path()).env("ALLOW_INSECURE_SETUP", "true");
        shell.envs(["SESSION_DIR", "GAME_DIR"].map(|name| (name, self.0.path().join(name))));
        shell.envs(FREE_PORTS.map(|name| (name, "0")));
        shell
    }

    fn run(&self, line: &str) -> Assert {
        assert_cmd::Command::from_std(self.command(line)).timeout(e2e::PATIENCE).assert()
    }

    /// Its stdout and stderr are a pipe that nobody reads any more.
    fn run_unread(&self, line: &str) -> Option<i32> {
        let (_, writer) = std::io::pipe().unwrap();
        let mut shell = self.command(line);
        Spawned::new(shell.stdout(writer.try_clone().unwrap()).stderr(writer)).wait().code()
    }

    fn spawn(&self, line: &str) -> Spawned {
        Spawned::new(&mut self.command(line))
    }

    /// Waits until the file has a whole line with `part` in it.
    #[track_caller]
    fn line(&self, file: &str, part: &str) -> String {
        wait_for(&format!("{file} has {part:?}"), || {
            let text = fs::read_to_string(self.0.path().join(file)).ok()?;
            let mut lines = text.split_inclusive('\n');
            lines
                .find(|line| line.contains(part) && line.ends_with('\n'))
                .map(|it| it.trim().into())
        })
    }

    fn addresses(&self, file: &str) -> Addresses {
        serde_json::from_str(&self.line(file, "{")).unwrap()
    }

    fn key_folders(&self) -> usize {
        let names = fs::read_dir(&self.0).unwrap().map(|entry| entry.unwrap().file_name());
        names.filter(|name| name.to_string_lossy().starts_with("fake-junimo-")).count()
    }
}

fn is_listening(url: &str) -> bool {
    TcpStream::connect(url.trim_start_matches("http://")).is_ok()
}

#[test]
fn a_closed_pipe_changes_no_status_unless_nobody_got_the_addresses() {
    let shell = Shell::new();
    assert_eq!(shell.run_unread("exec fakectl exec -- sh -c 'exit 7'"), Some(7));
    let commands = "fakectl state && fakectl freeze on && fakectl sleep on && fakectl faults \
                    && fakectl scenario play flaky-proxy --fast && fakectl completions bash && fakectl --help";
    assert_eq!(shell.run_unread(&format!("exec fakectl exec -- sh -c '{commands}'")), Some(0));
    assert_eq!(shell.run_unread(&format!("exec {UP}")), Some(1));
    assert_eq!(shell.run_unread(&format!("exec {UP} --detach")), Some(1));
    assert_eq!(shell.key_folders(), 0);

    assert_eq!(shell.run_unread("FAKE_SEED=x exec fake-server"), Some(64));
    assert_eq!(shell.run_unread("FAKE_SEED=x exec fake-steam healthcheck"), Some(64));
    assert_eq!(shell.run_unread("exec fake-client --connect 127.0.0.1:1 --replay none"), Some(1));
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stdout_fails_and_leaves_no_stack() {
    let (shell, stack) = (Shell::new(), Stack::sample(&[]));
    stack.get("/status");
    let of_the_stack = ["state", "calls", "calls --follow", "faults --json"]
        .map(|command| format!("fakectl {command} --ctl {}", stack.at.control));
    let player = format!("fake-client --connect {} --replay script", stack.at.game);
    fs::write(shell.0.path().join("script"), "join Alice\n").unwrap();
    let others = [UP, &format!("{UP} --detach"), "fakectl builds", "fakectl --help", &player];
    for line in of_the_stack.iter().map(String::as_str).chain(others) {
        shell.run(&format!("exec {line} >/dev/full")).code(1).stderr(contains("No space left"));
    }
    assert_eq!(shell.key_folders(), 0);

    let mut server = shell.spawn("exec fake-server >/dev/full 2>err");
    shell.line("err", "cannot write to standard output");
    server.signal(Signal::SIGTERM);
    assert_eq!(server.wait().code(), Some(1));
}

#[test]
fn a_record_that_cannot_be_written_fails_the_run() {
    let shell = Shell::new();
    let (limit, flags) = ("ulimit -f 8", "--clock manual --record record");
    let fill = "fakectl player join Ann; fakectl clock advance 24h";
    let failed = || contains("the record is incomplete");
    let exec = format!("{limit}; exec fakectl exec {flags} -- sh -c '{fill}; echo status $?'");
    shell.run(&exec).code(1).stdout(contains("status 1")).stderr(failed());

    let mut up = shell.spawn(&format!("{limit}; FAKE_LOG=off exec {UP} {flags} >up 2>err"));
    let control = shell.addresses("up").control;
    shell
        .run(&format!("export FAKECTL_URL={control}; {fill} 2>&1; fakectl down"))
        .code(1)
        .stderr(failed());
    assert_eq!(up.wait().code(), Some(1));
    shell
        .run(&format!("exec {UP} --detach --record no/record"))
        .code(1)
        .stderr(contains("no/record"));
    assert_eq!(shell.key_folders(), 0);
}

#[test]
fn a_killed_exec_takes_its_command_along_and_the_next_start_sweeps_its_keys() {
    let shell = Shell::new();
    let _living = shell.spawn(&format!("exec {UP} >up 2>err"));
    let living = shell.addresses("up");
    let script = r#"trap "echo ended >>said; exit" TERM; echo "$JUNIMO_SSH_KEY" >said; kill -9 $PPID; for i in $(seq 600); do sleep 0.1; done"#;
    let mut exec = shell.spawn(&format!("exec fakectl exec -- sh -c '{script}'"));
    let key = shell.line("said", "id_ed25519");
    exec.wait();
    shell.line("said", "ended");
    assert!(fs::exists(&key).unwrap());

    shell.run("exec fakectl exec -- true").success();
    assert!(!fs::exists(&key).unwrap() && living.ssh_key.exists());
    assert_eq!(shell.key_folders(), 1);
}

#[test]
fn a_signal_between_builds_is_no_success() {
    let shell = Shell::new();
    let script = r#"trap "exit 0" TERM; echo runs >>said; while :; do sleep 0.02; done"#;
    let mut exec =
        shell.spawn(&format!("exec fakectl exec --all-builds -- sh -c '{script}' 2>err"));
    shell.line("said", "runs");
    exec.signal(Signal::SIGTERM);
    assert_eq!((exec.wait().code(), shell.key_folders()), (Some(143), 0));
}

#[test]
fn a_tied_stack_ends_with_its_parent_and_a_detached_one_does_not() {
    struct Ended(Addresses);
    impl Drop for Ended {
        fn drop(&mut self) {
            kill(Pid::from_raw(self.0.pid as i32), Signal::SIGTERM).ok();
        }
    }
    let shell = Shell::new();
    let mut parent = shell.spawn(&format!(
        "{UP} --detach >free
         {UP} --exit-with-parent --detach >detached
         {UP} --exit-with-parent >attached 2>/dev/null &
         fakectl exec --exit-with-parent -- sh -c 'echo $FAKECTL_URL >exec; exec sleep 60' 2>/dev/null &
         FAKE_EXIT_WITH_PARENT=true fake-server >/dev/null 2>lone &
         wait"
    ));
    let free = Ended(shell.addresses("free"));
    let mut tied = vec![shell.addresses("detached").control, shell.addresses("attached").control];
    tied.push(shell.line("exec", "http://"));
    tied.push(shell.line("lone", "control API at").rsplit(' ').next().unwrap().into());
    assert!(tied.iter().all(|control| is_listening(control)));

    parent.signal(Signal::SIGKILL);
    parent.wait();
    wait_until("the tied stacks end", || !tied.iter().any(|control| is_listening(control)));
    wait_until("their keys are gone", || shell.key_folders() == 1);
    assert!(is_listening(&free.0.server) && free.0.ssh_key.exists());
}

#[test]
fn a_jump_shows_its_progress_and_says_when_it_is_cut_short() {
    let (shell, stack) = (Shell::new(), Stack::sample(&[]));
    let jump = || http::get(&format!("{}/clock/jump", stack.at.control)).json()["jump"].take();
    let start = |file: &str| {
        stack.ctl(&["bots", "5"]);
        let line = format!("exec fakectl clock advance 13d --ctl {} 2>{file}", stack.at.control);
        let advance = shell.spawn(&line);
        wait_until("the jump is under way", || jump().is_object());
        advance
    };
    let mut advance = start("interrupted");
    assert!(shell.line("interrupted", "jumping: ").contains("of 13 days"));
    advance.signal(Signal::SIGINT);
    assert_eq!((advance.wait().code(), jump().is_null()), (Some(130), true));
    shell.line("interrupted", "the jump was cut short after");
    stack.try_ctl(&["clock", "advance", "28d"]).code(1).stderr(contains("while the farm runs"));

    for (command, cause) in [(&["reset"][..], "was reset"), (&["clock", "stop"], "was stopped")] {
        let mut advance = start(command[0]);
        stack.ctl(command);
        assert_eq!(advance.wait().code(), Some(1));
        assert!(shell.line(command[0], "cut short").ends_with(cause));
    }
}

#[test]
fn a_command_that_left_the_fakes_busy_warns_and_succeeds() {
    let control = TcpListener::bind("127.0.0.1:0").unwrap();
    let shell = Shell::new();
    let line = format!("exec fakectl reset --ctl {}", control.local_addr().unwrap());
    std::thread::spawn(move || {
        let (mut caller, _) = control.accept().unwrap();
        assert!(caller.read(&mut [0; 4096]).unwrap() > 0);
        let head = "HTTP/1.1 200 OK\r\nX-Fake-Junimo-Settled: false\r\nContent-Length: 2";
        write!(caller, "{head}\r\n\r\n{{}}").unwrap();
        caller.read_to_end(&mut Vec::new()).ok();
    });
    shell.run(&line).success().stderr(contains("warning: ").and(contains("still busy")));
}
