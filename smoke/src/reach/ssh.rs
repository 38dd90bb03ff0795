//! One connection to a host through the system's `ssh`. Everything else goes over it.

use std::ffi::OsString;
use std::io::Write;
use std::path::PathBuf;
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tempfile::{NamedTempFile, TempDir};
use tokio::process::{Child, Command};

use super::dial::Dial;
use super::mux::{self, Remote};
use super::{Failure, FailureKind, SshKey, SshTarget, Unreached};
use crate::budget::Budget;

const LOGIN_LIMIT: Duration = Duration::from_secs(15);

/// These win over `~/.ssh/config`.
const OPTIONS: [&str; 11] = [
    "BatchMode=yes",
    "ConnectTimeout=7",
    "StrictHostKeyChecking=yes",
    "UpdateHostKeys=no",
    "ControlPersist=no",
    "ClearAllForwardings=yes",
    "ForwardAgent=no",
    "PermitLocalCommand=no",
    "LogLevel=ERROR",
    "ServerAliveInterval=5",
    "ServerAliveCountMax=2",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SshRefusal {
    UnknownHostKey,
    ChangedHostKey,
    Login,
    NoProgram,
}

pub struct Ssh {
    master: Child,
    /// Private to this user. Holds the sockets.
    folder: TempDir,
    forwards: AtomicUsize,
}

impl Ssh {
    pub async fn connect(target: &SshTarget, budget: &Budget) -> Result<Self, Unreached> {
        let (mut ssh, _key_file) = Self::spawn(target).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                Unreached::Ssh(SshRefusal::NoProgram, error.to_string())
            }
            _ => Unreached::Connection(error.into()),
        })?;
        if budget.within(LOGIN_LIMIT, ssh.logged_in()).await.map_err(Unreached::Connection)? {
            return Ok(ssh);
        }
        let said = std::fs::read(ssh.folder.path().join("log")).unwrap_or_default();
        Err(refusal(&String::from_utf8_lossy(&said)))
    }

    fn spawn(target: &SshTarget) -> std::io::Result<(Self, Option<NamedTempFile>)> {
        let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
        let folder = tempfile::Builder::new().prefix("smoke").permissions(private).tempdir()?;
        let mut command = Command::new("ssh");
        if let Some(user) = &target.user {
            command.args(["-l", user]);
        }
        if let Some(port) = target.port {
            command.args(["-p", &port.to_string()]);
        }
        let mut key_file = None;
        if let Some(key) = &target.key {
            command.args(["-o", "IdentitiesOnly=yes", "-i"]);
            match key {
                SshKey::File(path) => command.arg(path),
                SshKey::Inline(text) => {
                    let file = key_file.insert(NamedTempFile::new_in(&folder)?);
                    file.write_all(text.as_bytes())?;
                    command.arg(file.path())
                }
            };
        }
        if let Some(path) = &target.known_hosts {
            let quoted = format!("{:?}", path.to_string_lossy().replace('%', "%%"));
            command.arg("-o").arg(format!("UserKnownHostsFile={quoted}"));
        }
        let master = command
            .args(OPTIONS.iter().flat_map(|option| ["-o", option]))
            .args(["-M", "-N", "-S"])
            .arg(folder.path().join("control"))
            .arg(&target.host)
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(std::fs::File::create(folder.path().join("log"))?)
            // Ctrl-C must not end the connection that is needed to undo changes.
            .process_group(0)
            .spawn()?;
        Ok((Self { master, folder, forwards: AtomicUsize::new(0) }, key_file))
    }

    fn control(&self) -> PathBuf {
        self.folder.path().join("control")
    }

    /// ssh makes its control socket once the login has succeeded.
    async fn logged_in(&mut self) -> Result<bool, Failure> {
        while !self.control().exists() {
            if self.master.try_wait()?.is_some() {
                return Ok(false);
            }
            tokio::time::sleep(Duration::from_millis(5)).await;
        }
        Ok(true)
    }

    pub async fn forward(&self, remote: Remote<'_>) -> Result<Dial, Failure> {
        let number = self.forwards.fetch_add(1, Ordering::Relaxed);
        let socket = self.folder.path().join(number.to_string());
        mux::forward(&self.control(), &socket, remote).await?;
        Ok(Dial::Unix(socket))
    }

    /// What runs `line` in the host's shell, over this connection.
    pub fn command(&self, line: &str) -> Vec<OsString> {
        // Without the proxy that fails, ssh would dial "master" once this connection has ended.
        let start = ["ssh", "-F", "none", "-T", "-o", "ProxyCommand=false", "-S"].map(Into::into);
        [&start[..], &[self.control().into(), "master".into(), line.into()]].concat()
    }

    /// Whether the connection has ended, or does so in the next moment.
    pub async fn has_ended(&self) -> bool {
        tokio::time::sleep(Duration::from_millis(100)).await;
        tokio::net::UnixStream::connect(self.control()).await.is_err()
    }
}

impl Drop for Ssh {
    fn drop(&mut self) {
        // The group also holds the ssh of a jump host.
        if let Some(id) = self.master.id() {
            let _ = killpg(Pid::from_raw(id as i32), Signal::SIGKILL);
        }
    }
}

fn refusal(said: &str) -> Unreached {
    let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
    let last = without_names(lines.next_back().unwrap_or("ssh ended without saying why"));
    let has = |text| said.contains(text);
    let refusal = if has("IDENTIFICATION HAS CHANGED") || has("REVOKED HOST KEY") {
        SshRefusal::ChangedHostKey
    } else if has("Host key verification failed") {
        SshRefusal::UnknownHostKey
    } else if has("Permission denied") || has("Too many authentication failures") {
        SshRefusal::Login
    } else if has("Could not resolve") {
        return Unreached::Connection(Failure::new(FailureKind::Unresolved, last));
    } else if has("timed out") {
        return Unreached::Connection(Failure::new(FailureKind::TimedOut, last));
    } else if has("Connection refused") {
        return Unreached::Connection(Failure::new(FailureKind::Refused, last));
    } else {
        return Unreached::Connection(Failure::other(last));
    };
    Unreached::Ssh(refusal, last)
}

/// ssh names the user and host that `~/.ssh/config` put in place of an alias, or a jump host's.
/// Nothing else knows those, so they are taken out by their place in its sentences.
fn without_names(line: &str) -> String {
    let words: Vec<_> = line.split(' ').collect();
    let masked = words.iter().enumerate().map(|(place, word)| {
        let before = place.checked_sub(1).map(|it| words[it]);
        let is_host = words.get(place + 1) == Some(&"port")
            || matches!(before, Some("hostname" | "from" | "for" | "to" | "by" | "with"));
        if word.contains('@') || (is_host && *word != "host") { "[host]" } else { word }
    });
    masked.collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn complaints_of_ssh_lose_the_user_and_host() {
        for line in [
            "me@private.example: Permission denied (publickey).",
            "ssh: connect to host private.example port 22: Connection refused",
            "ssh: Could not resolve hostname private.example: Name or service not known",
            "Connection to private.example closed by remote host.",
        ] {
            let masked = super::without_names(line);
            assert!(masked.contains("[host]") && !masked.contains("private"), "{masked}");
        }
    }
}
