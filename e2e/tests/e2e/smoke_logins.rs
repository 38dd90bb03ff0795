//! What `smoke` asks at a terminal, with OpenSSH's own client and server. `sudo` is a stand-in.

use crate::backup_support::{backup, exits, stored};
use crate::smoke_support::{Report, Running, smoke};
use e2e::{Stack, Terminal, real_host::Sshd, tool};
use std::{fs, os::unix::fs::PermissionsExt, process::Command};

const SECRET: &str = "made up $ecret'1";

/// The words are those of sudo 1.9.13. The password is in a file, if one is needed.
const SUDO: &str = r#"echo "$@" >>sudo-calls
while [ "$1" != docker ]; do [ "$1" = -S ] && reads=1; shift; done
if [ -f password ]; then
    [ "$reads" ] || { echo 'sudo: a password is required' >&2; exit 1; }
    IFS= read -r typed
    [ "$typed" = "$(cat password)" ] || { echo 'Sorry, try again.' >&2; exit 1; }
fi
DOCKER_IS_OPEN=1 exec "$@""#;

struct Host {
    stack: Stack,
    sshd: Sshd,
}

impl Host {
    /// Its `docker` leads to the fake host, for this user or only through `sudo`.
    fn start(needs_sudo: bool, flags: &[&str]) -> Option<Self> {
        let (docker, stack) = (tool("docker")?, Stack::sample(flags));
        let (folder, is_open) = (stack.folder().display(), if needs_sudo { "" } else { "1" });
        let shell = format!(
            r#"cd {folder}; DOCKER_IS_OPEN={is_open} PATH={folder}:$PATH exec sh -c "$SSH_ORIGINAL_COMMAND""#
        );
        let docker = format!(
            r#"[ "$DOCKER_IS_OPEN" ] && exec {} --host {} "$@"
            echo 'dial unix /var/run/docker.sock: connect: permission denied' >&2; exit 1"#,
            docker.display(),
            stack.at.docker
        );
        for (name, script) in [("shell", shell.as_str()), ("docker", &docker), ("sudo", SUDO)] {
            let path = stack.folder().join(name);
            fs::write(&path, format!("#!/bin/sh\n{script}\n")).unwrap();
            fs::set_permissions(path, PermissionsExt::from_mode(0o700)).unwrap();
        }
        let config = format!(
            "DisableForwarding yes\nAllowStreamLocalForwarding no\nMaxSessions 10\nForceCommand {folder}/shell\n\
             AuthenticationMethods any\nKbdInteractiveAuthentication no\n"
        );
        Some(Self { sshd: Sshd::start_with(stack.folder(), &config)?, stack })
    }

    fn with_locked_key(flags: &[&str]) -> Option<Self> {
        let host = Self::start(false, flags)?;
        let mut keygen = Command::new("ssh-keygen");
        keygen.args(["-qp", "-a", "1", "-P", "", "-N", SECRET, "-f", "user"]);
        assert!(keygen.current_dir(host.stack.folder()).output().unwrap().status.success());
        Some(host)
    }

    fn smoke(&self, flags: &[&str]) -> Command {
        let mut command = smoke(self.stack.folder(), &self.sshd.flags(self.sshd.port));
        command.args(flags);
        command
    }
}

fn at_a_terminal(mut command: Command) -> (Terminal, Running) {
    (Terminal::of(&mut command), Running::start(&mut command))
}

#[test]
fn a_passphrase_is_asked_once_for_all_the_tries_of_wait_and_never_shown() {
    let Some(host) = Host::with_locked_key(&["--env", "API_ENABLED=false"]) else { return };
    let (terminal, running) = at_a_terminal(host.smoke(&["--wait", "1m"]));
    terminal.wait_for("Enter passphrase", 1);
    terminal.press("a slip\n");
    terminal.wait_for("Enter passphrase", 2);
    terminal.press(&format!("{SECRET}\n"));
    running.wait_for_progress("logged in", 2);
    let screen = terminal.screen();
    assert!(screen.matches("passphrase").count() == 2 && !screen.contains("made up"), "{screen}");
    assert!(terminal.echoes());
}

#[test]
fn ctrl_c_at_a_prompt_ends_the_run_and_gives_the_terminal_back() {
    let Some(host) = Host::with_locked_key(&[]) else { return };
    let (terminal, running) = at_a_terminal(host.smoke(&[]));
    terminal.wait_for("Enter passphrase", 1);
    assert!(!terminal.echoes());
    terminal.press("half\x03");
    running.finish().exits(130);
    assert!(terminal.echoes());
}

#[test]
fn a_refused_password_ends_the_run_even_under_wait() {
    let Some(host) = Host::start(false, &[]) else { return };
    let target = format!("ssh://no-such-farmer@127.0.0.1:{}", host.sshd.port);
    let flags = ["--target", &target, "--identity", "user", "--known-hosts", "known_hosts"];
    let command = || smoke(host.stack.folder(), &[&flags[..], &["--wait", "1m"]].concat());
    Report::of(&mut command()).exits(2).fails_first("reach", "login was refused");

    let (terminal, running) = at_a_terminal(command());
    for times in 1..=3 {
        terminal.wait_for("password:", times);
        terminal.press(&format!("{SECRET}\n"));
    }
    running.finish().exits(2).fails_first("reach", "password or passphrase was wrong");
}

#[test]
fn sudo_is_used_only_when_asked_for_by_the_flag_that_the_fix_names() {
    let Some(host) = Host::start(true, &[]) else { return };
    Report::of(&mut host.smoke(&[])).exits(2).has("docker", "fail", "--sudo");
    assert!(!host.stack.folder().join("sudo-calls").exists());
    Report::of(&mut host.smoke(&["--sudo"])).is_clean();
    exits(backup(host.stack.folder(), &host.sshd.flags(host.sshd.port)).arg("--sudo"), 0);
}

#[test]
fn sudos_password_is_asked_at_a_terminal_and_reaches_no_argument_or_file() {
    let Some(host) = Host::start(true, &[]) else { return };
    fs::write(host.stack.folder().join("password"), SECRET).unwrap();
    let unattended = Report::of(&mut host.smoke(&["--sudo", "--wait", "1m"]));
    unattended.exits(2).fails_first("docker", "sudo wants a password");

    let (terminal, running) = at_a_terminal(host.smoke(&["--sudo"]));
    terminal.wait_for("[sudo]", 1);
    terminal.press("a slip\n");
    terminal.wait_for("[sudo]", 2);
    terminal.press(&format!("{SECRET}\n"));
    let report = running.finish();
    report.is_clean();
    let calls = fs::read_to_string(host.stack.folder().join("sudo-calls")).unwrap();
    let journal = host.stack.ctl(&["calls"]).to_string();
    for text in [calls, journal, terminal.screen(), report.file("recording.jsonl")] {
        assert!(!text.contains("made up"), "{text}");
    }
}

#[test]
fn the_monitor_asks_once_and_backs_up_through_sudo() {
    let Some(host) = Host::start(true, &[]) else { return };
    let folder = host.stack.folder();
    fs::write(folder.join("password"), SECRET).unwrap();
    let mut command = Command::new(e2e::binary("smoke"));
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(folder);
    command.args(
        "monitor --sudo --every 10ms --rounds 3 --state-dir state --backup-to backups".split(' '),
    );
    command.args(host.sshd.flags(host.sshd.port));
    let (terminal, mut running) = at_a_terminal(command);
    terminal.wait_for("[sudo]", 1);
    terminal.press(&format!("{SECRET}\n"));
    assert!(running.process.wait().success());
    assert_eq!((terminal.screen().matches("[sudo]").count(), stored(folder).len()), (1, 1));
}
