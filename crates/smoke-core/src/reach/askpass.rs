//! How `ssh` gets a password or passphrase: it runs smoke again as its `SSH_ASKPASS`, and that
//! process passes the prompt to this one over a private socket. So one answer serves every login.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::LazyLock;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{UnixListener, UnixStream};
use tokio::process::Command;

use super::terminal::{self, Question};
use super::{Budget, SshTarget};

const SOCKET_VARIABLE: &str = "SMOKE_ASKPASS_SOCKET";
const MAX_PROMPT_BYTES: u64 = 4 << 10;

/// Found once: after an upgrade, Linux names the running program as a deleted file.
static THIS_PROGRAM: LazyLock<Option<PathBuf>> = LazyLock::new(|| std::env::current_exe().ok());

/// If `ssh` started this process to ask something, does that. Call it before reading any flag.
pub fn serve_ssh() -> Option<ExitCode> {
    let socket = std::env::var_os(SOCKET_VARIABLE)?;
    // Set for a notice or a yes-or-no question, and not for a secret.
    let wants_secret = std::env::var_os("SSH_ASKPASS_PROMPT").is_none();
    let is_answered = wants_secret && relay(socket.as_ref()).is_ok();
    Some(if is_answered { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

fn relay(socket: &Path) -> io::Result<()> {
    let mut stream = std::os::unix::net::UnixStream::connect(socket)?;
    stream.write_all(std::env::args_os().nth(1).unwrap_or_default().as_encoded_bytes())?;
    stream.shutdown(std::net::Shutdown::Write)?;
    let mut answer = Vec::new();
    stream.read_to_end(&mut answer)?;
    io::stdout().write_all(&answer)
}

/// The questions of one login.
pub(super) struct Askpass {
    listener: UnixListener,
    folder: PathBuf,
    login: String,
    answered: Vec<Question>,
    /// ssh waits on this. Closing it would have ssh try an empty password.
    unanswered: Option<UnixStream>,
}

pub(super) struct Asked {
    stream: UnixStream,
    prompt: String,
}

impl Askpass {
    /// Lets `ssh` ask, if there is anybody to answer. `folder` is private to this user.
    pub fn offer(ssh: &mut Command, target: &SshTarget, folder: &Path) -> io::Result<Option<Self>> {
        let Some(program) = THIS_PROGRAM.as_ref().filter(|_| terminal::can_answer()) else {
            ssh.args(["-o", "BatchMode=yes"]);
            return Ok(None);
        };
        let socket = folder.join("askpass");
        let listener = UnixListener::bind(&socket)?;
        ssh.env("SSH_ASKPASS", program).env("SSH_ASKPASS_REQUIRE", "force");
        ssh.env(SOCKET_VARIABLE, socket).env_remove("SSH_ASKPASS_PROMPT");
        let (folder, login) = (folder.to_owned(), target.login());
        Ok(Some(Self { listener, folder, login, answered: Vec::new(), unanswered: None }))
    }

    pub async fn next(&self) -> io::Result<Asked> {
        let (mut stream, mut prompt) = (self.listener.accept().await?.0, Vec::new());
        (&mut stream).take(MAX_PROMPT_BYTES).read_to_end(&mut prompt).await?;
        Ok(Asked { stream, prompt: String::from_utf8_lossy(&prompt).into() })
    }

    /// Whether there was an answer to give.
    pub async fn answer(&mut self, Asked { mut stream, prompt }: Asked, budget: &Budget) -> bool {
        // A jump host's ssh does not get our options, and would offer to trust a new key.
        let answer = if prompt.contains("(yes/no") {
            Some("no".to_owned())
        } else {
            let question = self.question(prompt);
            if self.answered.contains(&question) {
                question.forget();
            }
            self.answered.push(question.clone());
            question.answer(budget).await
        };
        let Some(answer) = answer else {
            self.unanswered = Some(stream);
            return false;
        };
        // If ssh has left meanwhile, its log says why.
        let _ = stream.write_all((answer + "\n").as_bytes()).await;
        true
    }

    fn question(&self, prompt: String) -> Question {
        let receiver = self.login.clone();
        if prompt.contains(&*self.folder.to_string_lossy()) {
            // A key that was given as text has a new file for each login.
            let prompt = format!("Enter passphrase for the sshKey of {receiver}:");
            Question { receiver: "ssh".into(), prompt }
        } else if prompt.starts_with("Enter passphrase for key ") {
            Question { receiver: "ssh".into(), prompt }
        } else {
            Question { receiver, prompt }
        }
    }

    /// After a refused login. Says whether anything was asked.
    pub fn give_up(&self) -> bool {
        self.answered.last().inspect(|question| question.give_up()).is_some()
    }
}
