//! What `ssh` is started with.

use std::path::Path;
use std::process::Stdio;

use tempfile::TempDir;
use tokio::process::Command;

use super::SshTarget;

/// A socket's path has 103 bytes on macOS. Our names take 20, and ssh adds 17 while it binds.
const MAX_TMPDIR_BYTES: usize = 66;

/// These win over `~/.ssh/config`.
pub const OPTIONS: [&str; 11] = [
    // A save and a log shrink to a twentieth.
    "Compression=yes",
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

/// `ssh` with what names the target.
pub fn ssh_to(target: &SshTarget) -> Command {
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
pub async fn configured(target: &SshTarget, name: &str) -> Vec<String> {
    let output = ssh_to(target).args(["-G", &target.host]).kill_on_drop(true).output().await;
    let printed = output.map(|output| output.stdout).unwrap_or_default();
    let value = |line: &str| Some(line.strip_prefix(name)?.strip_prefix(' ')?.to_owned());
    String::from_utf8_lossy(&printed).lines().filter_map(value).collect()
}

/// An option that names a file. ssh would split its path at spaces, and expand `%`.
pub fn file_option(name: &str, path: &Path) -> String {
    format!("{name}={:?}", path.to_string_lossy().replace('%', "%%"))
}

/// In `TMPDIR`, unless a socket's path would be too long there, or ssh would expand a part of it.
pub fn private_folder() -> std::io::Result<TempDir> {
    let suits = |path: &str| path.len() <= MAX_TMPDIR_BYTES && !path.contains(['%', '$']);
    let usual = std::path::absolute(std::env::temp_dir()).ok();
    let parent = usual.filter(|it| it.is_dir() && it.to_str().is_some_and(suits));
    let private = std::os::unix::fs::PermissionsExt::from_mode(0o700);
    let mut builder = tempfile::Builder::new();
    builder.prefix("smoke").permissions(private).tempdir_in(parent.unwrap_or("/tmp".into()))
}
