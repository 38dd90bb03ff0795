//! The programs that a container has.

use super::{Ending, Input, MAX_COMMANDS, Output, Run, Shell, Stop, Stream, syntax, text};
use runtime::{
    Cites, cite,
    http::{BoxFuture, Route, RouteDoc},
};
use std::time::Duration;

const NOT_MODELLED: i32 = 127;

#[derive(Clone, Copy)]
enum Program {
    Cat,
    Curl,
    Date,
    Df,
    Echo,
    Exit,
    False,
    Grep,
    Head,
    Ls,
    Mkdir,
    Printf,
    Rm,
    Set,
    Sh,
    Sleep,
    Stat,
    Tail,
    Tee,
    Test,
    Touch,
    True,
    Wc,
}

const fn tool(name: &'static str, summary: &'static str, program: Program) -> Route<Program> {
    const CITES: Cites = cite!("host.exec-commands");
    Route::new("EXEC", name, summary, CITES, program)
}

static PROGRAMS: &[Route<Program>] = &[
    Route::new("EXEC", "curl", "Calls one of the fakes.", cite!("host.exec-curl"), Program::Curl),
    tool("cat", "Prints files.", Program::Cat),
    tool("date", "Prints the host's time.", Program::Date),
    tool("df", "Prints the free space.", Program::Df),
    tool("grep", "Prints the lines that match.", Program::Grep),
    tool("head", "Prints the first lines.", Program::Head),
    tool("ls", "Lists a folder.", Program::Ls),
    tool("mkdir", "Makes folders.", Program::Mkdir),
    tool("rm", "Removes files and folders.", Program::Rm),
    tool("touch", "Makes empty files.", Program::Touch),
    tool("stat", "Prints a file's size, kind or date.", Program::Stat),
    tool("wc", "Counts lines, words and bytes.", Program::Wc),
    tool("tail", "Prints the last lines.", Program::Tail),
    tool("tee", "Writes its input to files.", Program::Tee),
    tool("test", "Tests a path or a text.", Program::Test),
    tool("[", "Tests a path or a text.", Program::Test),
    tool("echo", "Prints its arguments.", Program::Echo),
    tool("printf", "Prints its arguments in a format.", Program::Printf),
    tool("sleep", "Waits.", Program::Sleep),
    tool("true", "Succeeds.", Program::True),
    tool("false", "Fails.", Program::False),
    tool("sh", "Runs the script after -c.", Program::Sh),
    tool("bash", "Runs the script after -c.", Program::Sh),
    tool("set", "Makes a script stop at an error.", Program::Set),
    tool("exit", "Ends a script.", Program::Exit),
];

pub(crate) fn routes() -> impl Iterator<Item = RouteDoc> {
    PROGRAMS.iter().map(Route::doc)
}

fn find(command: &[String]) -> Result<&'static Route<Program>, String> {
    let path = command.first().map_or("", String::as_str);
    let name = path.trim_start_matches("/usr").trim_start_matches("/bin/");
    PROGRAMS.iter().find(|program| program.path == name).ok_or_else(|| {
        let names: Vec<_> = PROGRAMS.iter().map(|program| program.path).collect();
        format!("the command {path:?}; the commands are {}", names.join(" "))
    })
}

/// The script of `sh -c SCRIPT NAME ARGUMENT...`, and what follows it.
pub(super) fn script_of(arguments: &[String]) -> Result<(syntax::Script, &[String], bool), String> {
    let flags = arguments.iter().take_while(|argument| argument.starts_with('-')).count();
    let letters = arguments[..flags].concat();
    match &arguments[flags..] {
        [script, rest @ ..]
            if letters.contains('c') && letters.chars().all(|it| "-celu".contains(it)) =>
        {
            Ok((syntax::parse(script)?, rest, letters.contains('e')))
        }
        _ => Err("a shell without -c SCRIPT".into()),
    }
}

/// Refuses, before anything runs, a program or a script's syntax that is not modelled.
pub(crate) fn check(command: &[String]) -> Result<(), String> {
    match find(command)?.answer {
        Program::Sh => script_of(&command[1..]).map(drop),
        _ => Ok(()),
    }
}

impl Shell<'_> {
    /// Boxed, since a shell is one of the programs.
    pub(super) fn run_program<'run>(
        &'run mut self,
        command: &'run [String],
        input: &'run mut Input,
        output: &'run mut Output,
    ) -> BoxFuture<'run, i32> {
        Box::pin(async move {
            let program = match find(command) {
                Ok(program) => program,
                Err(what) => return self.complain("sh", Stop::NotModelled(what), output),
            };
            self.commands_run += 1;
            let ending = if self.commands_run > MAX_COMMANDS {
                self.scope.has_exited = true;
                Err(Stop::NotModelled(format!("more than {MAX_COMMANDS} commands in one exec")))
            } else {
                self.dispatch(program.answer, Run { arguments: &command[1..], input, output }).await
            };
            if !matches!(ending, Err(Stop::NotModelled(_))) {
                // The arguments stay out of the journal: they may hold a key.
                self.machine.journal(program.method, program.path, 200, program.cites);
            }
            ending.unwrap_or_else(|stop| self.complain(program.path, stop, output))
        })
    }

    /// Prints why `program` stopped, and returns its exit code.
    pub(super) fn complain(&self, program: &str, stop: Stop, output: &mut Output) -> i32 {
        let (code, complaint) = match stop {
            Stop::Failed(code, complaint) => (code, complaint),
            Stop::NotModelled(what) => {
                self.machine.journal("EXEC", program, 501, cite!("host.not-modelled"));
                (NOT_MODELLED, format!("not modelled by fake-host: {what}"))
            }
        };
        output.push((Stream::Err, format!("{program}: {complaint}\n").into()));
        code
    }

    async fn dispatch(&mut self, program: Program, run: Run<'_>) -> Ending {
        match program {
            Program::Cat => self.cat(run).await,
            Program::Curl => self.curl(run).await,
            Program::Date => text::date(self.machine.now(), run),
            Program::Df => self.df(run),
            Program::Echo => text::echo(run),
            Program::Exit => self.exit(run),
            Program::False => Ok(1),
            Program::Grep => self.grep(run).await,
            Program::Head => self.head_or_tail(run, false).await,
            Program::Ls => self.ls(run),
            Program::Mkdir => self.mkdir(run),
            Program::Printf => text::printf(run),
            Program::Rm => self.rm(run),
            Program::Set => self.set(run),
            Program::Sh => self.sh(run).await,
            Program::Sleep => sleep(run).await,
            Program::Stat => self.stat(run),
            Program::Tail => self.head_or_tail(run, true).await,
            Program::Tee => self.tee(run).await,
            Program::Test => self.test(run),
            Program::Touch => self.touch(run),
            Program::True => Ok(0),
            Program::Wc => self.wc(run).await,
        }
    }
}

pub(super) fn seconds(text: &str) -> Result<Duration, Stop> {
    let duration = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    duration.ok_or_else(|| Stop::Failed(1, format!("invalid time interval '{text}'")))
}

/// In real time: the caller waits for the exec, and cannot advance a manual clock meanwhile.
async fn sleep(run: Run<'_>) -> Ending {
    tokio::time::sleep(seconds(&run.arguments.join(" "))?).await;
    Ok(0)
}
