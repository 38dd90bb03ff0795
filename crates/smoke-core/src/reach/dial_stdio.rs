//! The way to Docker that its own CLI takes over SSH. sshd does not say why it refused a forward;
//! this command does, and it also works with rootless Docker and where forwarding is forbidden.

use std::ffi::OsString;
use std::process::Stdio;

use tokio::io::{AsyncReadExt, AsyncWriteExt};

use super::dial::{Dial, command};
use super::ssh::Ssh;
use super::target::DOCKER_SOCKET;
use super::{Failure, FailureKind};

const COMPLAINT_LIMIT: u64 = 16 << 10;
pub const NO_SUCH_COMMAND: i32 = 127;

pub struct Ending {
    pub code: Option<i32>,
    pub said: String,
}

impl Ending {
    pub fn result(&self) -> Result<(), Failure> {
        if self.code == Some(0) { Ok(()) } else { Err(explain(self.code, &self.said)) }
    }
}

pub async fn try_on(ssh: &Ssh, socket: &str) -> Result<Dial, Failure> {
    let words = ssh.command(&line(socket));
    probe(&words, "").await?.result()?;
    Ok(Dial::Command { words, first_input: String::new() })
}

/// Runs the command once with no request, so that it only connects.
pub async fn probe(words: &[OsString], first_input: &str) -> Result<Ending, Failure> {
    let mut probe = command(words);
    probe.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true);
    let (mut probe, mut said) = (probe.spawn()?, Vec::new());
    if let Some(mut stdin) = probe.stdin.take() {
        // A command that ends without reading says why on stderr.
        let _ = stdin.write_all(first_input.as_bytes()).await;
    }
    if let Some(stderr) = probe.stderr.take() {
        stderr.take(COMPLAINT_LIMIT).read_to_end(&mut said).await?;
    }
    Ok(Ending { code: probe.wait().await?.code(), said: String::from_utf8_lossy(&said).into() })
}

pub fn line(socket: &str) -> String {
    match socket {
        // The user's own context then applies.
        DOCKER_SOCKET => "docker system dial-stdio".into(),
        _ => format!("docker --host 'unix://{}' system dial-stdio", socket.replace('\'', r"'\''")),
    }
}

fn explain(code: Option<i32>, said: &str) -> Failure {
    let last = said.lines().map(str::trim).rfind(|line| !line.is_empty());
    let last = last.unwrap_or("docker system dial-stdio failed without saying why");
    let has = |text| last.to_lowercase().contains(text);
    let kind = if code == Some(NO_SUCH_COMMAND) || has("command not found") {
        FailureKind::NoProgram
    } else if has("permission denied") {
        FailureKind::Denied
    } else if ["no such file", "connection refused", "daemon running"].into_iter().any(has) {
        FailureKind::Refused
    } else {
        FailureKind::Other
    };
    Failure::new(kind, last)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sockets_path_stays_one_word_in_the_hosts_shell() {
        let line = line("/run/it's $HOME; `id`").replacen("docker", "printf '%s\\n'", 1);
        let printed = std::process::Command::new("sh").args(["-c", &line]).output().unwrap().stdout;
        assert_eq!(printed, b"--host\nunix:///run/it's $HOME; `id`\nsystem\ndial-stdio\n");
    }

    #[test]
    fn a_host_without_docker_is_not_one_whose_docker_is_down() {
        let kind = |code, said| explain(Some(code), said).kind;
        assert_eq!(kind(127, "bash: docker: No such file or directory"), FailureKind::NoProgram);
        assert_eq!(
            kind(1, "motd\ndial unix /d: connect: connection refused\n"),
            FailureKind::Refused
        );
        assert_eq!(kind(1, "This account is currently not available."), FailureKind::Other);
    }
}
