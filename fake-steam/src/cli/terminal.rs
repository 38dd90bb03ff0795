//! Prompts on this process's own standard streams.

use crate::console::Console;
use control::stdio;
use dotnet::Exception;
use nix::sys::termios::{self, LocalFlags, SetArg, SpecialCharacterIndices};
use runtime::{Process, http::BoxFuture};
use std::io::{self, BufRead, IsTerminal, Read, Write};
use tokio::sync::oneshot;

const NO_TERMINAL: &str = "Cannot read keys when either application does not have a console or when console input has been redirected. Try Console.Read.";
const MAX_ANSWER_LENGTH: u64 = 64 << 10;
const CTRL_C: u8 = 3;

pub struct Terminal;

impl Console for Terminal {
    fn shows_colour(&self) -> bool {
        io::stdout().is_terminal()
    }

    fn ask(&self, prompt: &str) -> BoxFuture<'static, String> {
        show(prompt);
        let answer = on_own_thread(|| {
            let mut line = Vec::new();
            io::stdin().lock().take(MAX_ANSWER_LENGTH).read_until(b'\n', &mut line).ok()?;
            Some(String::from_utf8_lossy(&line).trim().to_owned())
        });
        Box::pin(async { answer.await.ok().flatten().unwrap_or_default() })
    }

    fn ask_password(&self, prompt: &str) -> BoxFuture<'static, Result<String, Exception>> {
        let prompt = prompt.to_owned();
        let answer = on_own_thread(move || read_hidden(&prompt));
        Box::pin(async {
            answer.await.ok().flatten().ok_or_else(|| Exception::invalid_operation(NO_TERMINAL))
        })
    }

    fn print_error(&self, _: &Process, text: &str) {
        stdio::eprint(text);
    }
}

fn show(text: &str) {
    let mut stdout = io::stdout();
    stdio::check(stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()));
}

/// Not on the runtime's blocking pool, which would keep the process from exiting until the read ends.
fn on_own_thread<T: Send + 'static>(
    read: impl FnOnce() -> T + Send + 'static,
) -> oneshot::Receiver<T> {
    let (send, answer) = oneshot::channel();
    std::thread::spawn(move || send.send(read()).ok());
    answer
}

/// Shows a star for each character. `None` without a terminal.
fn read_hidden(prompt: &str) -> Option<String> {
    let stdin = io::stdin();
    let usual = termios::tcgetattr(&stdin).inspect_err(|_| show(prompt)).ok()?;
    let mut hidden = usual.clone();
    // Ctrl-C arrives as a key, so that the echo is back on before the process ends.
    hidden.local_flags.remove(LocalFlags::ECHO | LocalFlags::ICANON | LocalFlags::ISIG);
    hidden.control_chars[SpecialCharacterIndices::VMIN as usize] = 1;
    termios::tcsetattr(&stdin, SetArg::TCSANOW, &hidden).ok()?;
    show(prompt);
    let (mut password, mut interrupted) = (String::new(), false);
    for key in stdin.lock().take(MAX_ANSWER_LENGTH).bytes().map_while(Result::ok) {
        match key {
            b'\r' | b'\n' | CTRL_C => {
                interrupted = key == CTRL_C;
                break;
            }
            0x08 | 0x7f if password.pop().is_some() => show("\x08 \x08"),
            // Only the length matters to the modelled Steam, so a character's first byte stands for it.
            b' '..=b'~' | 0xc0.. => {
                password.push(char::from(key));
                show("*");
            }
            _ => {}
        }
    }
    termios::tcsetattr(&stdin, SetArg::TCSANOW, &usual).ok();
    show("\n");
    if interrupted {
        std::process::exit(130);
    }
    Some(password)
}
