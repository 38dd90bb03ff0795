//! The fake VPS, as the real OpenSSH client and the real Docker CLI see it.

mod compose;
mod docker;
mod files;
mod ssh;
mod switches;

use e2e::{Docker, PATIENCE, Spawned, Stack, tool, wait_until};
use std::{path::PathBuf, process::Command};

const SERVER: &str = "sdvd-server";
const SIDECAR: &str = "sdvd-steam-auth";

/// A stack, and the Docker CLI on its local socket.
fn stack_with_docker(flags: &[&str]) -> Option<(Stack, Docker)> {
    let stack = Stack::sample(flags);
    let docker = Docker::at(&stack.at.docker)?;
    Some((stack, docker))
}

fn inspect(docker: &Docker, container: &str, template: &str) -> String {
    docker.text(&["inspect", "-f", template, container])
}

/// The host's journal, as `METHOD path status`.
fn host_calls(stack: &Stack) -> Vec<String> {
    let calls = stack.ctl(&["calls", "host"]);
    let line = |call: &serde_json::Value| {
        format!("{} {} {}", call["method"], call["path"], call["status"]).replace('"', "")
    };
    calls.as_array().unwrap().iter().map(line).collect()
}

struct Ssh {
    program: PathBuf,
    /// Only the stack's files count, and none of the user's.
    options: Vec<String>,
    destination: String,
    control_socket: String,
}

impl Ssh {
    fn new(stack: &Stack) -> Option<Self> {
        Self::with_key(stack, &stack.at.ssh_key)
    }

    fn with_key(stack: &Stack, key: &std::path::Path) -> Option<Self> {
        let options = [
            "-F/dev/null".into(),
            "-oBatchMode=yes".into(),
            "-oIdentitiesOnly=yes".into(),
            "-oIdentityAgent=none".into(),
            "-oStrictHostKeyChecking=yes".into(),
            format!("-oUserKnownHostsFile={}", stack.at.known_hosts.display()),
            format!("-i{}", key.display()),
        ];
        Some(Self {
            program: tool("ssh")?,
            options: options.into(),
            destination: stack.at.ssh.clone(),
            control_socket: format!("-S{}", stack.folder().join("master").display()),
        })
    }

    /// Goes through the master connection, if there is one.
    fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(&self.program);
        command.args(&self.options).args([&self.control_socket, &self.destination]).args(arguments);
        command
    }

    fn feed(&self, arguments: &[&str], input: &str) -> assert_cmd::assert::Assert {
        assert_cmd::Command::from_std(self.command(arguments))
            .timeout(PATIENCE)
            .write_stdin(input)
            .assert()
    }

    fn run(&self, arguments: &[&str]) -> assert_cmd::assert::Assert {
        self.feed(arguments, "")
    }

    fn ping_docker(&self) -> assert_cmd::assert::Assert {
        self.feed(&["docker system dial-stdio"], "GET /_ping HTTP/1.1\r\nHost: docker\r\n\r\n")
    }

    fn master(&self) -> Spawned {
        let master = Spawned::new(&mut self.command(&["-M", "-N", "-C", "-q"]));
        wait_until("the master is up", || self.run(&["-O", "check"]).get_output().status.success());
        master
    }

    /// The Docker CLI takes no options for `ssh`, so it finds a wrapper first on its path.
    fn docker(&self, stack: &Stack) -> Option<Docker> {
        let wrapper =
            format!("#!/bin/sh\nexec {} {} \"$@\"", self.program.display(), self.options.join(" "));
        // Written by a child, since another test's fork could hold our descriptor and make the file busy.
        let mut write = Command::new("sh");
        write
            .args(["-c", "echo \"$0\" > ssh && chmod +x ssh", &wrapper])
            .current_dir(stack.folder());
        assert!(write.status().unwrap().success());
        Some(Docker::at(&stack.at.ssh)?.with("PATH", stack.folder()))
    }
}
