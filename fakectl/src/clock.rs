//! `fakectl clock`.

use crate::{failure::Failure, output::Output};
use control::{
    Client,
    shutdown::{Shutdown, status_after},
    stdio,
    views::{Advance, Jump, Jumping},
};
use runtime::format_duration;
use serde_json::Value;
use std::{io::IsTerminal, pin::pin, time::Duration};

const PROGRESS_EVERY: Duration = Duration::from_secs(1);
const STOP_EVERY: Duration = Duration::from_millis(50);
const UP_AND_ERASE: &str = "\x1b[A\x1b[2K";

/// Shows a long jump's progress on stderr. A signal cuts it short.
pub async fn advance(by: String, client: &Client, output: Output) -> Result<(), Failure> {
    runtime::parse_duration(&by)?;
    let mut shutdown = Shutdown::listen(None)?;
    // A stack that hangs is found out by the calls for the progress.
    let (patient, request) = (client.waiting(Duration::MAX), Advance { by });
    let mut jump = pin!(patient.post::<Value>("/clock/advance", &request));
    let signal = tokio::select! {
        biased;
        state = &mut jump => {
            output.show(&state?, |_| format!("advanced by {}", request.by));
            return Ok(());
        }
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
