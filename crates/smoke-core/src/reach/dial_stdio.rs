//! The way to Docker that its own CLI takes over SSH. sshd does not say why it refused a forward;
//! this command does, and it also works with rootless Docker and where forwarding is forbidden.

use std::process::Stdio;

use tokio::io::AsyncReadExt;

use super::dial::{Dial, command};
use super::ssh::Ssh;
use super::target::DOCKER_SOCKET;
use super::{Failure, FailureKind};

const COMPLAINT_LIMIT: u64 = 16 << 10;
const NO_SUCH_COMMAND: i32 = 127;

/// Tries the command once with no input, so that it only connects.
pub async fn try_on(ssh: &Ssh, socket: &str) -> Result<Dial, Failure> {
    let words = ssh.command(&line(socket));
    let mut probe = command(&words);
    probe.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).kill_on_drop(true);
    let (mut probe, mut said) = (probe.spawn()?, Vec::new());
    if let Some(stderr) = probe.stderr.take() {
        stderr.take(COMPLAINT_LIMIT).read_to_end(&mut said).await?;
    }
    match probe.wait().await?.code() {
        Some(0) => Ok(Dial::Command(words)),
        code => Err(explain(code, &String::from_utf8_lossy(&said))),
    }
}

fn line(socket: &str) -> String {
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
    let kind = if code == Some(NO_SUCH_COMMAND) {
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
