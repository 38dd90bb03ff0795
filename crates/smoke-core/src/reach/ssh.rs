//! One connection to a host through the system's `ssh`. Everything else goes over it.

use std::collections::HashMap;
use std::ffi::OsString;
use std::io::Write;
use std::net::SocketAddr;
use std::ops::ControlFlow::{Break, Continue};
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::Duration;

use futures_util::future::join_all;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use openssh_mux_client::{Connection, ForwardType, Socket};
use tempfile::{NamedTempFile, TempDir};
use tokio::process::Child;
use tokio::sync::Mutex;

use super::askpass::Askpass;
use super::budget::Budget;
use super::dial::Dial;
use super::key_file::tidied;
use super::ssh_options::{OPTIONS, configured, file_option, private_folder, ssh_to};
use super::ssh_refusal::{flaw_of_key, refusal};
use super::{Failure, SshKey, SshRefusal, SshTarget, Unreached};

const LOGIN_LIMIT: Duration = Duration::from_secs(15);

/// As the host sees it.
#[derive(Debug)]
pub enum Remote<'a> {
    Socket(&'a str),
    Port(SocketAddr),
}

enum Login {
    Done,
    Ended,
    Unanswered,
}

pub struct Ssh {
    target: SshTarget,
    master: Child,
    /// Private to this user. Holds the sockets.
    folder: TempDir,
    /// The socket that leads to each remote. One lasts as long as the connection.
    forwards: Mutex<HashMap<String, PathBuf>>,
    askpass: Option<Askpass>,
}

impl Ssh {
    pub async fn connect(target: &SshTarget, budget: &Budget) -> Result<Self, Unreached> {
        let (mut ssh, key_file) = Self::spawn(target).map_err(|error| match error.kind() {
            std::io::ErrorKind::NotFound => {
                Unreached::Ssh(SshRefusal::NoProgram, error.to_string())
            }
            _ => Unreached::Connection(error.into()),
        })?;
        let refused = match ssh.log_in(budget).await.map_err(Unreached::Connection)? {
            Login::Done => return Ok(ssh),
            Login::Unanswered => Unreached::Ssh(SshRefusal::Login, "ssh got no answer".into()),
            Login::Ended => {
                let said = std::fs::read(ssh.folder.path().join("log")).unwrap_or_default();
                refusal(&String::from_utf8_lossy(&said))
            }
        };
        match refused {
            Unreached::Ssh(SshRefusal::Login, said)
                if ssh.askpass.as_ref().is_some_and(Askpass::give_up) =>
            {
                Err(Unreached::Ssh(SshRefusal::Password, said))
            }
            Unreached::Ssh(SshRefusal::Login, said) => {
                let flaw = budget.step(async { Ok(ssh.flaw_of_keys(key_file.as_ref()).await) });
                Err(Unreached::Ssh(flaw.await.ok().flatten().unwrap_or(SshRefusal::Login), said))
            }
            other => Err(other),
        }
    }

    async fn flaw_of_keys(&self, inline: Option<&NamedTempFile>) -> Option<SshRefusal> {
        let in_home = |path: String| match (path.strip_prefix("~/"), std::env::home_dir()) {
            (Some(rest), Some(home)) => home.join(rest),
            _ => path.into(),
        };
        let keys: Vec<PathBuf> = match (&self.target.key, inline) {
            (_, Some(file)) => return flaw_of_key(file.path()).await,
            (Some(SshKey::File(path)), _) => return flaw_of_key(path).await,
            _ => configured(&self.target, "identityfile").await.into_iter().map(in_home).collect(),
        };
        // The settings may name a public key, to pick one of an agent's.
        let flaws = join_all(keys.iter().map(|key| flaw_of_key(key))).await;
        flaws.into_iter().flatten().find(|flaw| *flaw == SshRefusal::LockedKey)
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
            let tidied = match key {
                SshKey::File(path) => tidied(path).map(SshKey::Inline),
                SshKey::Inline(_) => None,
            };
            let path = match tidied.as_ref().unwrap_or(key) {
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
        let askpass = Askpass::offer(&mut command, target, folder.path())?;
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
        Ok((
            Self { target: target.clone(), master, folder, forwards: Mutex::default(), askpass },
            key_file,
        ))
    }

    fn control(&self) -> PathBuf {
        self.folder.path().join("control")
    }

    pub fn login(&self) -> String {
        self.target.login()
    }

    async fn log_in(&mut self, budget: &Budget) -> Result<Login, Failure> {
        let control = self.control();
        let Some(askpass) = &mut self.askpass else {
            return budget.within(LOGIN_LIMIT, login_ends(&mut self.master, &control)).await;
        };
        loop {
            let next = async {
                tokio::select! {
                    login = login_ends(&mut self.master, &control) => login.map(Break),
                    asked = askpass.next() => Ok(Continue(asked?)),
                }
            };
            let asked = match budget.within(LOGIN_LIMIT, next).await? {
                Break(login) => return Ok(login),
                Continue(asked) => asked,
            };
            if !askpass.answer(asked, budget).await && !budget.is_interrupted() {
                return Ok(Login::Unanswered);
            }
        }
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

/// ssh makes its control socket once the login has succeeded.
async fn login_ends(master: &mut Child, control: &Path) -> Result<Login, Failure> {
    while !control.exists() {
        if master.try_wait()?.is_some() {
            return Ok(Login::Ended);
        }
        tokio::time::sleep(Duration::from_millis(5)).await;
    }
    Ok(Login::Done)
}
