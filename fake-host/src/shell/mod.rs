//! The commands that `docker exec` can run. Each works on the fakes, and none on the real machine.

mod changes;
mod curl;
mod disk;
mod input;
mod measure;
mod options;
mod programs;
mod script;
mod syntax;
mod text;

pub(crate) use input::Input;
pub(crate) use programs::{check, routes};

use crate::{
    machine::{CONSOLE_PIPE, Machine, Node, absolute},
    project::Container,
};
use bytes::Bytes;
use control::actions::{self, Action};
use runtime::cite;
use std::collections::BTreeMap;

/// For a command's input, for its output, and for a file that it writes.
const MAX_BYTES: usize = 16 << 20;
const MAX_COMMANDS: u32 = 256;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stream {
    Out,
    Err,
}

pub(crate) type Output = Vec<(Stream, Vec<u8>)>;

/// Why a command ended early.
enum Stop {
    /// With its exit code and its complaint.
    Failed(i32, String),
    NotModelled(String),
}

type Ending = Result<i32, Stop>;

/// One command's arguments and streams.
struct Run<'a> {
    arguments: &'a [String],
    input: &'a mut Input,
    output: &'a mut Output,
}

fn within_limit(length: usize) -> Result<(), Stop> {
    if length <= MAX_BYTES {
        Ok(())
    } else {
        Err(Stop::NotModelled(format!("more than {} MiB of data", MAX_BYTES >> 20)))
    }
}

fn append(output: &mut Output, stream: Stream, bytes: impl Into<Vec<u8>>) -> Result<(), Stop> {
    let bytes = bytes.into();
    within_limit(output.iter().map(|(_, bytes)| bytes.len()).sum::<usize>() + bytes.len())?;
    match output.last_mut() {
        Some((last, earlier)) if *last == stream => earlier.extend(bytes),
        _ => output.push((stream, bytes)),
    }
    Ok(())
}

impl Run<'_> {
    fn print(&mut self, bytes: impl Into<Vec<u8>>) -> Result<(), Stop> {
        append(self.output, Stream::Out, bytes)
    }
}

#[derive(Clone, Default)]
struct Scope {
    /// The environment, the script's arguments and `?`.
    variables: BTreeMap<String, String>,
    stops_on_error: bool,
    has_exited: bool,
}

pub(crate) struct Shell<'a> {
    machine: &'a Machine,
    container: &'a Container,
    folder: &'a str,
    scope: Scope,
    commands_run: u32,
    depth: u32,
}

impl<'a> Shell<'a> {
    /// `environment` holds `NAME=value` entries.
    pub fn new(
        machine: &'a Machine,
        container: &'a Container,
        folder: Option<&'a str>,
        environment: &[String],
    ) -> Self {
        let mut variables = machine.environment(container);
        let extra = environment.iter().filter_map(|entry| entry.split_once('='));
        variables.extend(extra.map(|(name, value)| (name.to_owned(), value.to_owned())));
        let (folder, scope) = (
            folder.unwrap_or(container.kind().working_folder()),
            Scope { variables, ..Scope::default() },
        );
        Self { machine, container, folder, scope, commands_run: 0, depth: 0 }
    }

    pub async fn run_to_the_end(&mut self, command: &[String], mut input: Input) -> (i32, Output) {
        let mut output = Output::new();
        let code = self.run_program(command, &mut input, &mut output).await;
        (code, output)
    }

    fn node(&self, path: &str) -> Option<Node> {
        self.machine.node(self.container, &absolute(self.folder, path)).filter(|_| !path.is_empty())
    }

    /// The error is the system's own text.
    fn read(&self, path: &str) -> Result<Bytes, &'static str> {
        match self.node(path) {
            Some(Node::File(content)) => Ok(content),
            Some(Node::Folder(_)) => Err("Is a directory"),
            Some(Node::Pipe) => Err("fake-host does not model reading the pipe"),
            None if path == "/dev/null" => Ok(Bytes::new()),
            None => Err(self.why_missing(path)),
        }
    }

    async fn write(&self, path: &str, content: &[u8], append: bool) -> Result<(), Stop> {
        let path = absolute(self.folder, path);
        let earlier = match self.node(&path) {
            _ if path == "/dev/null" => return Ok(()),
            Some(Node::Pipe) => return self.type_at_the_console(content).await,
            Some(Node::Folder(_)) => {
                return Err(Stop::Failed(2, format!("{path}: Is a directory")));
            }
            _ if path == CONSOLE_PIPE => {
                return Err(Stop::Failed(
                    2,
                    format!("{path}: no game reads the pipe in this container"),
                ));
            }
            None if !matches!(self.node(&absolute(&path, "..")), Some(Node::Folder(_))) => {
                return Err(Stop::Failed(
                    2,
                    format!("cannot create {path}: Directory nonexistent"),
                ));
            }
            Some(Node::File(earlier)) if append => earlier,
            _ => Bytes::new(),
        };
        within_limit(earlier.len() + content.len())?;
        self.machine.journal("WRITE", &path, 200, cite!("host.exec-commands"));
        let file = (path.clone(), Some([&earlier, content].concat().into()));
        self.machine.place(self.container, &[file]).map_err(|denied| denied.into_stop(2, &path))
    }

    async fn type_at_the_console(&self, typed: &[u8]) -> Result<(), Stop> {
        self.machine.journal("WRITE", CONSOLE_PIPE, 200, cite!("host.console-pipe"));
        let lines = {
            let mut unread = self.container.slot.unfinished_console_line.lock();
            within_limit(unread.len() + typed.len())?;
            unread.push_str(&String::from_utf8_lossy(typed));
            let finished = unread.rfind('\n').map_or(0, |end| end + 1);
            unread.drain(..finished).collect::<String>()
        };
        for line in lines.lines().filter(|line| !line.trim().is_empty()) {
            let game = actions::game_in(self.container.fake());
            let game = game.ok_or_else(|| Stop::NotModelled("a console without the mod".into()))?;
            // As with the real pipe, the writer hears nothing: answers and complaints are in the log.
            game.act(Action::Console { line: line.into() }).ok();
        }
        self.machine.process.clock().settle().await;
        Ok(())
    }
}
