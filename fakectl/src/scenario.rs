//! `fakectl scenario` and `fakectl chaos`.

use crate::{
    cli::{ChaosArgs, PaceArgs, ScenarioCommand},
    failure::Failure,
    output::Output,
};
use control::{
    Client, ClientError,
    scenario::{Pace, Progress, Scenario, Shipped, shipped},
    shutdown::{Shutdown, status_after},
    stdio,
    views::*,
};
use runtime::{ClockMode, Error};
use serde::Deserialize;
use std::{path::Path, time::Duration};

const POLL: Duration = Duration::from_millis(50);

pub async fn run(command: ScenarioCommand, client: &Client, output: Output) -> Result<(), Failure> {
    match command {
        ScenarioCommand::List => {
            let line = |known: &Shipped| format!("{:<26} {}\n", known.name, known.story);
            output.show(&shipped().collect::<Vec<_>>(), |all| all.iter().map(line).collect());
        }
        ScenarioCommand::Show { scenario } => {
            _ = output.show(&ScenarioText { text: read(&scenario)? }, |shown| shown.text.clone())
        }
        ScenarioCommand::Play { scenario, pace } => {
            play(&scenario, read(&scenario)?, pace, client, output).await?
        }
        ScenarioCommand::Stop => {
            _ = output.show(&client.post("/scenario/stop", &()).await?, |_: &Progress| {
                "no scenario is playing now".into()
            })
        }
    }
    Ok(())
}

/// Prints the scenario to stdout first, so that a run that ends badly can still be repeated.
pub async fn chaos(args: ChaosArgs, client: &Client, output: Output) -> Result<(), Failure> {
    let ChaosArgs { seed, flips, every, among, print, pace } = args;
    let seed = seed.unwrap_or_else(|| {
        std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0) % 1_000_000
    });
    let ScenarioText { text } =
        client.post("/scenarios/chaos", &MakeChaos { seed, flips, every, among }).await?;
    let text =
        format!("# Chaos with seed {seed}. To repeat it: fakectl scenario play THIS_FILE\n{text}");
    output.show(&ScenarioText { text: text.clone() }, |made| made.text.clone());
    if !print {
        perform("chaos", text, pace, client).await?;
    }
    Ok(())
}

/// A file wins over a shipped scenario of the same name.
fn read(scenario: &str) -> Result<String, Failure> {
    let text = if Path::new(scenario).exists() {
        runtime::text_file::read(Path::new(scenario))?
    } else {
        Shipped::named(scenario)?.text
    };
    text.parse::<Scenario>().map_err(|error| Failure::failed(format!("{scenario}: {error}")))?;
    Ok(text)
}

async fn play(
    name: &str,
    text: String,
    pace: PaceArgs,
    client: &Client,
    output: Output,
) -> Result<(), Failure> {
    let progress = perform(name, text, pace, client).await?;
    output.show(&progress, |progress| {
        format!("{name} {}", if progress.playing { "is playing" } else { "is over" })
    });
    Ok(())
}

/// Tells each step on stderr as it happens. Ctrl-C stops the scenario.
async fn perform(
    name: &str,
    text: String,
    args: PaceArgs,
    client: &Client,
) -> Result<Progress, Failure> {
    #[derive(Deserialize)]
    struct State {
        clock: Clock,
    }
    #[derive(Deserialize)]
    struct Clock {
        mode: ClockMode,
    }
    let State { clock } = client.get("/state", &()).await?;
    // Nothing else would move a manual clock while this command waits.
    let jump = args.fast || (clock.mode == ClockMode::Manual && !args.background);
    let mut shutdown = Shutdown::listen(None)?;
    let started = client
        .post("/scenario", &Play { text, pace: if jump { Pace::Jump } else { Pace::Wait } })
        .await;
    let mut progress: Progress = started.map_err(|error| match error {
        ClientError::Answered(Error::Refused(cause)) => Failure::failed(format!("{name}: {cause}")),
        other => other.into(),
    })?;
    let (mut told, mut signal, has_steps) = (0, None, !progress.steps.is_empty());
    loop {
        for step in progress.steps.iter().take(progress.done).skip(told) {
            stdio::eprint(runtime::printable(step));
        }
        told = progress.done;
        if let Some(error) = progress.error {
            let failure = Failure::failed(format!("{name}: {error}"));
            return Err(Failure { status: signal.map_or(failure.status, status_after), ..failure });
        }
        if !progress.playing || args.background {
            return Ok(progress);
        }
        progress = tokio::select! {
            received = shutdown.requested() => {
                signal = Some(received as i32);
                client.post("/scenario/stop", &()).await?
            }
            () = tokio::time::sleep(POLL) => client.get("/scenario", &()).await?,
        };
        // A reset has forgotten it.
        if progress.steps.is_empty() && has_steps {
            progress.error = Some("a reset has stopped it".into());
        }
    }
}
