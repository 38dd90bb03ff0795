//! The test client alone, or with `--connect` a scripted player.

#![deny(clippy::print_stdout, clippy::print_stderr)]

mod player;
mod script;
mod transcript;

use clap::Parser;
use control::{standalone, stdio};
use runtime::{Files, PortRole, text_file};
use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};
use transcript::{Form, Transcript};

/// A fake of JunimoServer's test client.
///
/// Without arguments, it serves the test client's HTTP API on JUNIMO_TEST_PORT (5123). With --connect, it plays a
/// script on a fake server and prints what the player saw.
#[derive(Parser)]
#[command(version, after_help = script::HELP)]
struct Arguments {
    /// The game address of a fake server, as `fakectl up` prints it
    #[arg(long, value_name = "HOST[:PORT]")]
    connect: Option<String>,
    /// The script to play [default: standard input]
    #[arg(long, value_name = "FILE", requires = "connect")]
    replay: Option<PathBuf>,
    /// Print the transcript as text, the default
    #[arg(long, requires = "connect")]
    text: bool,
    /// Print the transcript as one JSON object a line
    #[arg(long, requires = "connect", conflicts_with = "text")]
    json: bool,
    /// Compare the transcript with this file, and exit 1 with a diff if they differ
    #[arg(long, value_name = "FILE", requires = "connect")]
    golden: Option<PathBuf>,
    /// How long a step may wait for the server
    #[arg(long, value_name = "DURATION", default_value = "10s", value_parser = runtime::parse_duration, requires = "connect")]
    timeout: std::time::Duration,
}

enum Failure {
    Failed(String),
    NoServer(String),
    Usage(String),
}

fn main() -> ExitCode {
    let arguments = match Arguments::try_parse() {
        Ok(arguments) => arguments,
        Err(error) => return stdio::exit_after_help(error.print(), error.use_stderr()),
    };
    let Some(address) = &arguments.connect else {
        return standalone::run(|env| {
            let mut ports = vec![(PortRole::Api, fake_client::api_port(env))];
            ports.extend(vnc::port_in(env));
            Ok(standalone::Standalone {
                program: vnc::with_display(fake_client::program()),
                files: Files::default(),
                ports,
            })
        });
    };
    let (code, message) = match play(address, &arguments) {
        Ok(()) => return stdio::exit_status(0),
        Err(Failure::Failed(message)) => (1, message),
        Err(Failure::NoServer(message)) => (2, message),
        Err(Failure::Usage(message)) => (64, message),
    };
    stdio::eprint(format!("error: {}", message.trim_end()));
    ExitCode::from(code)
}

fn play(address: &str, arguments: &Arguments) -> Result<(), Failure> {
    let source = arguments.replay.as_deref();
    let script = script::parse(&read_text(source)?)
        .map_err(|(line, cause)| Failure::Failed(format!("{}:{line}: {cause}", name_of(source))))?;
    let golden = arguments.golden.as_deref();
    let expected = golden.map(|path| read_text(Some(path))).transpose()?;

    let form = if arguments.json { Form::Json } else { Form::Text };
    let mut transcript = Transcript::new(form, |line| _ = stdio::print(line));
    let runtime = runtime::new_runtime().map_err(|error| Failure::Failed(error.to_string()))?;
    runtime.block_on(player::play(address, &script, arguments.timeout, &mut transcript))?;

    match expected.and_then(|expected| transcript.diff(&name_of(golden), &expected)) {
        Some(diff) => {
            Err(Failure::Failed(format!("the transcript differs from the golden file\n{diff}")))
        }
        None => Ok(()),
    }
}

fn name_of(path: Option<&Path>) -> String {
    path.map_or("standard input".into(), |path| path.display().to_string())
}

/// Reads a file, or else standard input.
fn read_text(path: Option<&Path>) -> Result<String, Failure> {
    let text = match path {
        Some(path) => std::fs::File::open(path).and_then(text_file::read_from),
        None => text_file::read_from(std::io::stdin()),
    };
    text.map_err(|cause| Failure::Failed(format!("{}: {cause}", name_of(path))))
}
