//! One connection to a host through the system's `ssh`. Everything else goes over it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Write;
use std::net::SocketAddr;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use futures_util::future::join_all;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use openssh_mux_client::{Connection, ForwardType, Socket};
use tempfile::{NamedTempFile, TempDir};
use tokio::process::{Child, Command};
use tokio::sync::Mutex;

use super::budget::Budget;
use super::dial::Dial;
use super::ssh_refusal::{is_locked, refusal};
use super::{Failure, SshKey, SshRefusal, SshTarget, Unreached};

const LOGIN_LIMIT: Duration = Duration::from_secs(15);
/// A socket's path has 103 bytes on macOS. Our names take 20, and ssh adds 17 while it binds.
const MAX_TMPDIR_BYTES: usize = 66;

/// These win over `~/.ssh/config`.
const OPTIONS: [&str; 12] = [
    // A save and a log shrink to a twentieth.
    "Compression=yes",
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

/// As the host sees it.
#[derive(Debug)]
pub enum Remote<'a> {
    Socket(&'a str),
    Port(SocketAddr),
}

pub struct Ssh {
    target: SshTarget,
    master: Child,
    /// Private to this user. Holds the sockets.
    folder: TempDir,
    /// The socket that leads to each remote. One lasts as long as the connection.
    forwards: Mutex<HashMap<String, PathBuf>>,
}

impl Ssh {
    pub async fn connect(target: &SshTarget, budget: &Budget) -> Result<Self, Unreached> {
        let (mut ssh, key_file) = Self::spawn(target).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                Unreached::Ssh(SshRefusal::NoProgram, error.to_string())
            }
            _ => Unreached::Connection(error.into()),
        })?;
        if budget.within(LOGIN_LIMIT, ssh.logged_in()).await.map_err(Unreached::Connection)? {
            return Ok(ssh);
        }
        let said = std::fs::read(ssh.folder.path().join("log")).unwrap_or_default();
        match refusal(&String::from_utf8_lossy(&said)) {
            Unreached::Ssh(SshRefusal::Login, said) => {
                let locked = budget.step(async { Ok(ssh.has_locked_key(key_file.as_ref()).await) });
                let is_locked = locked.await.unwrap_or_default();
                Err(Unreached::Ssh(
                    if is_locked { SshRefusal::LockedKey } else { SshRefusal::Login },
                    said,
                ))
            }
            other => Err(other),
        }
    }

    async fn has_locked_key(&self, inline: Option<&NamedTempFile>) -> bool {
        let in_home = |path: String| match (path.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => path.into(),
        };
        let keys = match (&self.target.key, inline) {
            (Some(SshKey::File(path)), _) => vec![path.clone()],
            (_, Some(file)) => vec![file.path().to_owned()],
            _ => configured(&self.target, "identityfile").await.into_iter().map(in_home).collect(),
        };
        join_all(keys.iter().map(|key| is_locked(key))).await.contains(&true)
    }

    /// The host that an alias stands for.
    pub async fn host_name(&self) -> Result<String, Failure> {
        let name = configured(&self.target, "hostname").await.pop();
        name.ok_or_else(|| Failure::other("ssh -G names no host"))
    }

    fn spawn(target: &SshTarget) -> std::io::Result<(Self, Option<NamedTempFile>)> {
        let (folder, mut command) = (private_folder()?, ssh_to(target));
        let mut key_file = None;
        if let Some(key) = &target.key {
            let path = match key {
                SshKey::File(path) => path,
                SshKey::Inline(text) => {
                    let file = key_file.insert(NamedTempFile::new_in(&folder)?);
                    file.write_all(text.as_bytes())?;
                    file.path()
                }
            };
            command.args(["-o", "IdentitiesOnly=yes", "-o", &file_option("IdentityFile", path)]);
        }
        if let Some(path) = &target.known_hosts {
            command.args(["-o", &file_option("UserKnownHostsFile", path)]);
        }
        let master = command
            .args(OPTIONS.iter().flat_map(|option| ["-o", option]))
            .args(["-M", "-N", "-S"])
            .arg(folder.path().join("control"))
            .arg(&target.host)
            .stdout(Stdio::null())
            .stderr(std::fs::File::create(folder.path().join("log"))?)
            // Ctrl-C must not end the connection that is needed to undo changes.
            .process_group(0)
            .spawn()?;
        Ok((Self { target: target.clone(), master, folder, forwards: Mutex::default() }, key_file))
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
        let (mut forwards, name) = (self.forwards.lock().await, format!("{remote:?}"));
        if let Some(socket) = forwards.get(&name) {
            return Ok(Dial::Unix(socket.clone()));
        }
        let socket = self.folder.path().join(forwards.len().to_string());
        let here = Socket::UnixSocket { path: socket.as_path().into() };
        let there = match remote {
            Remote::Socket(path) => Socket::UnixSocket { path: Path::new(path).into() },
            Remote::Port(at) => {
                Socket::TcpSocket { host: at.ip().to_string().into(), port: at.port().into() }
            }
        };
        let mut master = Connection::connect(self.control()).await.map_err(Failure::other)?;
        let asked = master.request_port_forward(ForwardType::Local, &here, &there).await;
        asked.map_err(|_| Failure::other("ssh could not set up a forward"))?;
        forwards.insert(name, socket.clone());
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

/// `ssh` with what names the target.
fn ssh_to(target: &SshTarget) -> Command {
    let mut command = Command::new("ssh");
    if let Some(user) = &target.user {
        command.args(["-l", user]);
    }
    if let Some(port) = target.port {
        command.args(["-p", &port.to_string()]);
    }
    command.stdin(Stdio::null());
    command
}

/// The values of one setting, once `~/.ssh/config` has been applied. This connects to nothing.
async fn configured(target: &SshTarget, name: &str) -> Vec<String> {
    let output = ssh_to(target).args(["-G", &target.host]).kill_on_drop(true).output().await;
    let printed = output.map(|output| output.stdout).unwrap_or_default();
    let value = |line: &str| Some(line.strip_prefix(name)?.strip_prefix(' ')?.to_owned());
    String::from_utf8_lossy(&printed).lines().filter_map(value).collect()
}

/// An option that names a file. ssh would split its path at spaces, and expand `%`.
fn file_option(name: &str, path: &Path) -> String {
    format!("{name}={:?}", path.to_string_lossy().replace('%', "%%"))
}

/// In `TMPDIR`, unless a socket's path would be too long there, or ssh would expand a part of it.
fn private_folder() -> std::io::Result<TempDir> {
    let suits = |path: &str| path.len() <= MAX_TMPDIR_BYTES && !path.contains(['%', '$']);
    let usual = std::path::absolute(std::env::temp_dir()).ok();
    let parent = usual.filter(|it| it.is_dir() && it.to_str().is_some_and(suits));
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    let mut builder = tempfile::Builder::new();
    builder.prefix("smoke").permissions(private).tempdir_in(parent.unwrap_or("/tmp".into()))
}
