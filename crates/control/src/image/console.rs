//! The game's console as files: a pipe that takes commands, and a copy of the output.

use super::{CLIENT_OUTPUT, CONSOLE_PIPE, GAME_STARTS, SERVER_OUTPUT, terminal};
use crate::{
    actions::{self, Action},
    switches::Freeze,
};
use nix::sys::stat::Mode;
use runtime::{Container, Deployment, Error, Service};
use std::{
    fs::{self, File},
    io::{self, Write},
    path::Path,
    sync::Arc,
    time::Duration,
};
use tokio::{
    io::{AsyncBufRead, AsyncBufReadExt, AsyncReadExt, BufReader},
    net::unix::pipe,
};

/// Past this size the copy loses its older half.
const MAX_OUTPUT_BYTES: u64 = 16 << 20;
const MAX_LINE_BYTES: u64 = 64 << 10;
const GAME_POLL: Duration = Duration::from_millis(50);

pub(crate) struct Console {
    pipe: Option<pipe::Receiver>,
    output: Option<Output>,
}

impl Console {
    /// Makes the files anew. Call it before the API opens, since callers take that as the sign that they exist.
    pub fn open(service: Service) -> Result<Self, Error> {
        let failed = |path| move |error| Error::Refused(format!("cannot make {path}: {error}"));
        let output = |path, end| Output::create(Path::new(path), end).map_err(failed(path));
        Ok(match service {
            Service::Server => Self {
                pipe: Some(make_pipe().map_err(failed(CONSOLE_PIPE))?),
                // The real game runs under a terminal.
                output: Some(output(SERVER_OUTPUT, "\r\n")?),
            },
            Service::Client => Self { pipe: None, output: Some(output(CLIENT_OUTPUT, "\n")?) },
            _ => Self { pipe: None, output: None },
        })
    }

    pub fn attach(self, deployment: &Arc<Deployment>, container: &Arc<Container>) {
        if let Some(output) = self.output {
            tokio::spawn(output.follow(container.clone()));
        }
        if let Some(pipe) = self.pipe {
            tokio::spawn(take_commands(pipe, deployment.clone(), container.clone()));
        }
    }
}

fn make_pipe() -> io::Result<pipe::Receiver> {
    fs::remove_file(CONSOLE_PIPE).ok();
    nix::unistd::mkfifo(CONSOLE_PIPE, Mode::from_bits_truncate(0o644))?;
    // Open for writing too, so that it does not end when a writer leaves.
    pipe::Receiver::from_file(File::options().read(true).write(true).open(CONSOLE_PIPE)?)
}

async fn take_commands(pipe: pipe::Receiver, deployment: Arc<Deployment>, server: Arc<Container>) {
    let mut pipe = BufReader::new(pipe);
    while let Ok(line) = next_line(&mut pipe).await {
        let Some(line) = line else {
            let most = MAX_LINE_BYTES >> 10;
            server.log.line(format!("Fake Junimo: dropped a console line of over {most} KiB."));
            continue;
        };
        // A command waits in the pipe for a game that can take it.
        while server.controls().is_none() || server.switch::<Freeze>().is_some() {
            tokio::time::sleep(GAME_POLL).await;
        }
        if !line.is_empty() {
            // A refusal is in the log, which is where the writer looks.
            actions::act(&deployment, Action::Console { line }).await.ok();
        }
    }
}

/// `None` for a line that is too long.
async fn next_line(pipe: &mut (impl AsyncBufRead + Unpin)) -> io::Result<Option<String>> {
    let mut fits = true;
    loop {
        let mut part = Vec::new();
        if (&mut *pipe).take(MAX_LINE_BYTES + 1).read_until(b'\n', &mut part).await? == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        if part.ends_with(b"\n") {
            let line = String::from_utf8_lossy(&part);
            return Ok(fits.then(|| line.trim_start_matches('\u{feff}').trim().to_owned()));
        }
        fits = false;
    }
}

struct Output {
    path: &'static Path,
    file: File,
    line_end: &'static str,
}

impl Output {
    fn create(path: &'static Path, line_end: &'static str) -> io::Result<Self> {
        let file = File::options().append(true).create(true).open(path)?;
        file.set_len(0).map(|()| Self { path, file, line_end })
    }

    async fn follow(mut self, container: Arc<Container>) {
        let (mut next, mut game_runs) = (0, container.service() != Service::Server);
        loop {
            for line in container.log.follow(next).await {
                next = line.number + 1;
                // The game goes on whether or not its output can be copied.
                if *line.text == *GAME_STARTS {
                    game_runs = true;
                    self.file.set_len(0).ok();
                } else if game_runs && line.is_the_programs() {
                    self.append(&terminal::coloured(&line), MAX_OUTPUT_BYTES).ok();
                }
            }
        }
    }

    fn append(&mut self, line: &str, max_bytes: u64) -> io::Result<()> {
        self.file.write_all(format!("{line}{}", self.line_end).as_bytes())?;
        if self.file.metadata()?.len() > max_bytes {
            let all = fs::read(self.path)?;
            let newer = all[all.len() / 2..].splitn(2, |&byte| byte == b'\n').nth(1);
            self.file.set_len(0)?;
            self.file.write_all(newer.unwrap_or_default())?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_copy_of_the_output_keeps_its_newest_whole_lines() {
        let folder = tempfile::tempdir().unwrap();
        let path = Box::leak(folder.path().join("output").into_boxed_path());
        let mut output = Output::create(path, "\r\n").unwrap();
        for number in 0..1000 {
            output.append(&format!("line {number}"), 200).unwrap();
        }
        let text = fs::read_to_string(output.path).unwrap();
        assert!(text.len() <= 200 && text.starts_with("line 9") && text.ends_with("line 999\r\n"));
    }

    #[tokio::test]
    async fn an_overlong_line_costs_only_itself() {
        let input = format!("\u{feff}info\r\n{}\nsaves\n", "x".repeat(200_000));
        let mut input = input.as_bytes();
        for expected in [Some("info"), None, Some("saves")] {
            assert_eq!(next_line(&mut input).await.unwrap().as_deref(), expected);
        }
    }
}
