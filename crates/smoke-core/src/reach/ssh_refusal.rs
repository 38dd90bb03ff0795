//! Why `ssh` did not log in.

use std::path::Path;
use std::process::Stdio;

use super::{Failure, FailureKind, Unreached};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SshRefusal {
    UnknownHostKey,
    ChangedHostKey,
    Login,
    /// It was asked for, and was wrong or not given.
    Password,
    LockedKey,
    /// The file that was named holds no private key that ssh can read.
    UnreadableKey,
    /// Others may read its file, so ssh ignores it.
    UnprotectedKey,
    NoProgram,
}

/// Why ssh could not use the key in this file.
pub(super) async fn flaw_of_key(key: &Path) -> Option<SshRefusal> {
    let mut command = tokio::process::Command::new("ssh-keygen");
    command.args(["-y", "-P", "", "-f"]).arg(key).stdin(Stdio::null()).kill_on_drop(true);
    let said = command.output().await.map(|output| output.stderr).unwrap_or_default();
    let has = |words| String::from_utf8_lossy(&said).contains(words);
    if has("incorrect passphrase") {
        return Some(SshRefusal::LockedKey);
    }
    (has("invalid format") || has("error in libcrypto")).then_some(SshRefusal::UnreadableKey)
}

pub(super) fn refusal(said: &str) -> Unreached {
    let mut lines = said.lines().map(str::trim).filter(|line| !line.is_empty());
    let last = without_names(lines.next_back().unwrap_or("ssh ended without saying why"));
    let has = |text| said.contains(text);
    let refusal = if has("IDENTIFICATION HAS CHANGED") || has("REVOKED HOST KEY") {
        SshRefusal::ChangedHostKey
    } else if has("Host key verification failed") {
        SshRefusal::UnknownHostKey
    } else if has("UNPROTECTED PRIVATE KEY FILE") {
        SshRefusal::UnprotectedKey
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
