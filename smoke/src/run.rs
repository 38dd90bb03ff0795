//! One run: every target side by side, under one deadline.

use futures_util::future::{join_all, select_all};
use jiff::Timestamp;
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;

use crate::budget::Budget;
use crate::cli::Error;
use crate::events::{Event, Events};
use crate::exercise::Media;
use crate::gather::Facts;
use crate::judge::CheckResult;
use crate::judge::baseline::Baselines;
use crate::options::{Level, Options};
use crate::redact::{Private, Redactor};
use crate::state::StateDir;
use crate::visit::Visit;

pub struct Run {
    pub started: Timestamp,
    pub duration_ms: u64,
    pub level: Level,
    pub interrupted: bool,
    /// One for each deployment, and one for each target that showed none.
    pub checked: Vec<Checked>,
    pub events: Vec<Event>,
    pub redactor: Redactor,
}

pub struct Checked {
    /// Names the target and deployment without giving away the host.
    pub label: String,
    /// The same in every run with this results folder.
    pub key: String,
    pub facts: Facts,
    pub checks: Vec<CheckResult<String>>,
    pub media: Vec<Media>,
}

/// What all of a run's visits share.
pub(crate) struct Shared<'a> {
    pub options: &'a Options,
    pub started: Timestamp,
    pub budget: Budget,
    pub redactor: Redactor,
    pub events: Events,
    pub baselines: Baselines,
    pub state: StateDir,
}

pub async fn run(options: &Options) -> Result<Run, Error> {
    let unusable = |error| Error::Usage(format!("--out {}: {error}", options.out.display()));
    let baselines = Baselines::open(&options.out).map_err(unusable)?;
    let redactor = Redactor::new(&baselines.salt().map_err(unusable)?);
    options.env_file.iter().for_each(|(name, value)| redactor.learn_variable(name, value));
    options.api_key.iter().for_each(|key| redactor.learn(Private::Credential, key));
    options.targets.iter().for_each(|target| target.teach(&redactor));

    let interrupted = interruption().map_err(|error| Error::Failed(error.to_string()))?;
    let (started, budget) = (Timestamp::now(), Budget::new(options.timeout, interrupted));
    let shared = Shared {
        options,
        started,
        budget,
        redactor,
        events: Events::new(started),
        baselines,
        state: StateDir::open(&options.state_dir),
    };
    let visits = options.targets.iter().enumerate().map(|(index, target)| {
        Visit { shared: &shared, target, label: target.label(index + 1) }.run()
    });
    let checked: Vec<_> = join_all(visits).await.into_iter().flatten().collect();

    let interrupted = shared.budget.is_interrupted();
    if interrupted {
        shared.events.emit("run_aborted", "smoke", "interrupted");
    } else if checked.iter().all(|it| it.facts.unreached.is_some()) {
        shared.events.emit("run_aborted", "smoke", "no target is left");
    }
    Ok(Run {
        started,
        duration_ms: shared.budget.elapsed_ms(),
        level: options.level(),
        interrupted,
        checked,
        events: shared.events.finish(),
        redactor: shared.redactor,
    })
}

/// Turns true on Ctrl-C, a kill or a closed terminal. The run then winds down and undoes its changes.
pub(crate) fn interruption() -> std::io::Result<watch::Receiver<bool>> {
    let kinds = [SignalKind::interrupt(), SignalKind::terminate(), SignalKind::hangup()];
    let mut signals = kinds.into_iter().map(signal).collect::<Result<Vec<_>, _>>()?;
    let (sender, receiver) = watch::channel(false);
    tokio::spawn(async move {
        select_all(signals.iter_mut().map(|signal| Box::pin(signal.recv()))).await;
        sender.send_replace(true);
    });
    Ok(receiver)
}
