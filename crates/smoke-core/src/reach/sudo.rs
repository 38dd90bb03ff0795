//! Docker through `sudo`, for `--sudo`. A password travels only on the command's standard input.

use super::dial::Dial;
use super::dial_stdio::{self, Ending, NO_SUCH_COMMAND};
use super::ssh::Ssh;
use super::terminal::Question;
use super::{Budget, Unreached};

/// As many as sudo itself gives.
const MAX_TRIES: usize = 3;
/// In English, so that its complaints are recognised.
const WITHOUT_PASSWORD: &str = "env LC_ALL=C sudo -n";
/// With `-k` sudo always reads the password, which therefore never goes on to Docker.
const WITH_PASSWORD: &str = "env LC_ALL=C sudo -k -S -p ''";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SudoRefusal {
    NeedsPassword,
    WrongPassword,
    NotAllowed,
    NeedsTerminal,
    NoProgram,
}

/// On the host of `ssh`, or on this machine.
pub(super) async fn to_docker(
    ssh: Option<&Ssh>,
    socket: &str,
    budget: &Budget,
) -> Result<Dial, Unreached> {
    let attempt = async |sudo: &str, first_input: String| {
        let line = format!("{sudo} {}", dial_stdio::line(socket));
        let words = match ssh {
            Some(ssh) => ssh.command(&line),
            None => vec!["sh".into(), "-c".into(), format!("exec {line}").into()],
        };
        let ending = budget.step(dial_stdio::probe(&words, &first_input)).await;
        let ending = ending.map_err(Unreached::Docker)?;
        match refusal(&ending) {
            Some(refusal) => Err(Unreached::Sudo(refusal)),
            None => ending.result().map_err(Unreached::Docker),
        }
        .map(|()| Dial::Command { words, first_input })
    };
    let mut tried = attempt(WITHOUT_PASSWORD, String::new()).await;
    if !matches!(tried, Err(Unreached::Sudo(SudoRefusal::NeedsPassword))) {
        return tried;
    }
    let receiver = ssh.map_or("this machine".into(), Ssh::login);
    let question = Question { prompt: format!("[sudo] password on {receiver}:"), receiver };
    for _ in 0..MAX_TRIES {
        let Some(password) = question.answer(budget).await else { break };
        tried = attempt(WITH_PASSWORD, password + "\n").await;
        if !matches!(tried, Err(Unreached::Sudo(SudoRefusal::WrongPassword))) {
            return tried;
        }
        question.forget();
    }
    question.give_up();
    tried
}

/// In the words of sudo and of sudo-rs. They name the user and the host, so they are not passed on.
fn refusal(ending: &Ending) -> Option<SudoRefusal> {
    let said = ending.said.to_lowercase();
    let has = |phrases: &[&str]| phrases.iter().any(|phrase| said.contains(phrase));
    Some(match ending.code {
        Some(0) => return None,
        Some(NO_SUCH_COMMAND) => SudoRefusal::NoProgram,
        _ if has(&["sudoers file", "not allowed to", "may not run sudo", "can't do that"]) => {
            SudoRefusal::NotAllowed
        }
        _ if has(&["must have a tty"]) => SudoRefusal::NeedsTerminal,
        _ if has(&["try again", "incorrect password", "authentication failed"]) => {
            SudoRefusal::WrongPassword
        }
        _ if has(&["password is required", "authentication is required"]) => {
            SudoRefusal::NeedsPassword
        }
        _ => return None,
    })
}
