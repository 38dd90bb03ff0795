//! Runs a parsed script. Each command of a pipeline runs to its end before the next begins.

use super::{
    Ending, Input, Output, Run, Shell, Stop, Stream, append,
    programs::script_of,
    syntax::{Command, Piece, Script, Target, When, Word},
    within_limit,
};
use runtime::http::BoxFuture;

const DEEPEST_SHELL: u32 = 4;

/// Where a stream ends up: in one of the command's own, or in the file of that redirection.
#[derive(Clone, Copy, PartialEq)]
enum Sink {
    Stream(Stream),
    File(usize),
}

impl Shell<'_> {
    pub(super) async fn sh(&mut self, run: Run<'_>) -> Ending {
        let (script, arguments, stops_on_error) =
            script_of(run.arguments).map_err(Stop::NotModelled)?;
        if self.depth == DEEPEST_SHELL {
            return Err(Stop::NotModelled(format!("shells more than {DEEPEST_SHELL} deep")));
        }
        let outer = self.scope.clone();
        self.scope.stops_on_error = stops_on_error;
        let numbered =
            arguments.iter().enumerate().map(|(at, value)| (at.to_string(), value.clone()));
        self.scope.variables.extend(numbered);
        self.depth += 1;
        let ending = self.run_script(&script, run.input, run.output).await;
        self.depth -= 1;
        self.scope = outer;
        ending
    }

    pub(super) fn set(&mut self, run: Run) -> Ending {
        match run.arguments.concat().as_str() {
            "-e" | "-eu" | "-ue" | "-e-u" => self.scope.stops_on_error = true,
            "-u" => {}
            flags => return Err(Stop::NotModelled(format!("the flags {flags}"))),
        }
        Ok(0)
    }

    pub(super) fn exit(&mut self, run: Run) -> Ending {
        self.scope.has_exited = true;
        let code =
            run.arguments.first().or(self.scope.variables.get("?")).map_or("0", String::as_str);
        code.parse::<u8>()
            .map(i32::from)
            .map_err(|_| Stop::Failed(2, format!("Illegal number: {code}")))
    }

    fn run_script<'run>(
        &'run mut self,
        script: &'run Script,
        input: &'run mut Input,
        output: &'run mut Output,
    ) -> BoxFuture<'run, Ending> {
        Box::pin(async move {
            let mut code = 0;
            for (at, (when, pipeline)) in script.iter().enumerate() {
                if *when == if code == 0 { When::AfterFailure } else { When::AfterSuccess } {
                    continue;
                }
                code = self.run_pipeline(pipeline, input, output).await?;
                self.scope.variables.insert("?".into(), code.to_string());
                let is_tested = script.get(at + 1).is_some_and(|(when, _)| *when != When::Always);
                self.scope.has_exited |= code != 0 && self.scope.stops_on_error && !is_tested;
                if self.scope.has_exited {
                    break;
                }
            }
            Ok(code)
        })
    }

    async fn run_pipeline(
        &mut self,
        pipeline: &[Command],
        input: &mut Input,
        output: &mut Output,
    ) -> Ending {
        let (mut code, mut piped) = (0, None);
        for (at, command) in pipeline.iter().enumerate() {
            let (mut printed, mut passed_on) = (Output::new(), Vec::new());
            code = self
                .run_command(command, piped.as_mut().unwrap_or(&mut *input), &mut printed)
                .await?;
            for (stream, bytes) in printed {
                match stream {
                    Stream::Out if at + 1 < pipeline.len() => passed_on.extend(bytes),
                    _ => append(output, stream, bytes)?,
                }
            }
            piped = Some(Input::piped(passed_on));
        }
        Ok(code)
    }

    async fn run_command(
        &mut self,
        command: &Command,
        input: &mut Input,
        output: &mut Output,
    ) -> Ending {
        let mut printed = Output::new();
        let mut code = match &command.group {
            Some(script) => self.run_script(script, input, &mut printed).await?,
            None => self.run_program(&self.expand(&command.words)?, input, &mut printed).await,
        };
        let mut sinks = [Sink::Stream(Stream::Out), Sink::Stream(Stream::Err)];
        for (at, (stream, target)) in command.redirections.iter().enumerate() {
            sinks[*stream as usize] = match target {
                Target::Stream(other) => sinks[*other as usize],
                Target::File { .. } => Sink::File(at),
            };
        }
        let mut for_files = vec![Vec::new(); command.redirections.len()];
        for (stream, bytes) in printed {
            match sinks[stream as usize] {
                Sink::Stream(stream) => append(output, stream, bytes)?,
                Sink::File(at) => for_files[at].extend(bytes),
            }
        }
        for ((_, target), content) in command.redirections.iter().zip(for_files) {
            if let Target::File { path, append } = target {
                let path = self.expand(std::slice::from_ref(path))?.concat();
                if let Err(stop) = self.write(&path, &content, *append).await {
                    code = self.complain("sh", stop, output);
                }
            }
        }
        Ok(code)
    }

    /// A variable's value is always one word, as if it were quoted.
    fn expand(&self, words: &[Word]) -> Result<Vec<String>, Stop> {
        let (mut expanded, mut length) = (Vec::new(), 0);
        for word in words {
            let mut whole = String::new();
            for piece in word {
                let text = match piece {
                    Piece::Text(text) => text,
                    Piece::Variable { name, fallback } => self
                        .scope
                        .variables
                        .get(name)
                        .filter(|it| !it.is_empty())
                        .unwrap_or(fallback),
                };
                length += text.len();
                within_limit(length)?;
                whole.push_str(text);
            }
            expanded.push(whole);
        }
        Ok(expanded)
    }
}
