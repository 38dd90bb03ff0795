//! `fakectl clock`.

use crate::{failure::Failure, output::Output};
use control::{
    Client,
    shutdown::{Shutdown, status_after},
    stdio,
    views::{Advance, Jump, Jumping, NextDay},
};
use runtime::format_duration;
use serde::Serialize;
use serde_json::Value;
use std::{io::IsTerminal, pin::pin, time::Duration};

const PROGRESS_EVERY: Duration = Duration::from_secs(1);
const STOP_EVERY: Duration = Duration::from_millis(50);
const UP_AND_ERASE: &str = "\x1b[A\x1b[2K";

pub async fn advance(by: String, client: &Client, output: Output) -> Result<(), Failure> {
    runtime::parse_duration(&by)?;
    let request = Advance { by };
    let state = jump("/clock/advance", &request, client).await?;
    output.show(&state, |_| format!("advanced by {}", request.by));
    Ok(())
}

pub async fn next_day(days: u32, client: &Client, output: Output) -> Result<(), Failure> {
    control::next_day::check(days)?;
    let state = jump("/clock/next-day", &NextDay { days: Some(days) }, client).await?;
    output.show(&state, |state| {
        format!("it is {}", state["farm"]["date"].as_str().unwrap_or("morning"))
    });
    Ok(())
}

/// Gives the state afterwards. Shows a long jump's progress on stderr. A signal cuts it short.
async fn jump(path: &str, request: &impl Serialize, client: &Client) -> Result<Value, Failure> {
    let mut shutdown = Shutdown::listen(None)?;
    // A stack that hangs is found out by the calls for the progress.
    let patient = client.waiting(Duration::MAX);
    let mut jump = pin!(patient.post::<Value>(path, request));
    let signal = tokio::select! {
        biased;
        state = &mut jump => return Ok(state?),
        failure = show_progress(client) => return Err(failure),
        signal = shutdown.requested() => signal,
    };
    let message = tokio::select! {
        biased;
        state = jump => state.map_or_else(|cut| cut.to_string(), |_| "the jump was already over".into()),
        failure = keep_stopping(client) => failure.message,
        _ = shutdown.requested() => "the jump may go on; `fakectl clock stop` ends it".into(),
    };
    Err(Failure { status: status_after(signal as i32), message })
}

pub async fn stop(client: &Client, output: Output) -> Result<(), Failure> {
    output.show(&client.post("/clock/stop", &()).await?, |Jumping { jump }| match jump {
        Some(jump) => format!("cut the jump short after {}", describe(*jump)),
        None => "no jump is under way".into(),
    });
    Ok(())
}

async fn show_progress(client: &Client) -> Failure {
    let mut overwrite = "";
    loop {
        tokio::time::sleep(PROGRESS_EVERY).await;
        match client.get("/clock/jump", &()).await {
            Err(error) => return error.into(),
            Ok(Jumping { jump: None }) => {}
            Ok(Jumping { jump: Some(jump) }) => {
                stdio::eprint(format!("{overwrite}jumping: {}", describe(jump)));
                overwrite = if std::io::stderr().is_terminal() { UP_AND_ERASE } else { "" };
            }
        }
    }
}

/// The first stop may get there before the jump does.
async fn keep_stopping(client: &Client) -> Failure {
    loop {
        if let Err(error) = client.post::<Jumping>("/clock/stop", &()).await {
            return error.into();
        }
        tokio::time::sleep(STOP_EVERY).await;
    }
}

fn describe(Jump { done_ms, wanted_ms }: Jump) -> String {
    let [done, wanted] = [done_ms, wanted_ms].map(|ms| format_duration(Duration::from_millis(ms)));
    format!("{done} of {wanted} ({}%)", done_ms.saturating_mul(100) / wanted_ms.max(1))
}
