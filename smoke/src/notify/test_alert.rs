//! `smoke test-alert`: one message and one ping, past any monitor's queue.

use std::io::Write;
use std::path::PathBuf;

use jiff::Timestamp;
use smoke_core::command::{Error, block_on};
use smoke_core::events::complain;
use smoke_core::options::read_env_file;

use super::message::Queued;
use super::{Args, Message, NOTIFY_URL, PING_URL, Status};

const TEXT: &str = "This is a test from smoke. Alerts about your JunimoServer will arrive here.";

#[derive(clap::Args)]
pub struct TestAlertArgs {
    #[command(flatten)]
    notify: Args,
    /// Read SMOKE_NOTIFY_URL and SMOKE_PING_URL from this file, unless the environment sets them
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,
}

pub fn main(args: TestAlertArgs) -> Result<u8, Error> {
    let variables = read_env_file(args.env_file.as_deref()).map_err(Error::Usage)?;
    let args = args.notify.with_env_file(&variables);
    let (webhook, ping) = (args.webhook()?, args.ping()?);
    if webhook.is_none() && ping.is_none() {
        return Err(Error::Usage(format!("set {NOTIFY_URL}, {PING_URL} or both")));
    }
    block_on(async {
        let mut has_failed = false;
        if let Some(mut webhook) = webhook {
            let message = Message { status: Status::Ok, text: TEXT.into() };
            webhook.send(&Queued { time: Timestamp::now(), message }).await;
            has_failed |= !report(NOTIFY_URL, "the test message", webhook.trouble());
        }
        if let Some(mut ping) = ping {
            ping.send(true).await;
            has_failed |= !report(PING_URL, "a ping", ping.trouble());
        }
        u8::from(has_failed)
    })
}

fn report(variable: &str, what: &str, trouble: Option<&str>) -> bool {
    match trouble {
        Some(why) => complain(format_args!("{variable} does not work: {why}")),
        None => drop(writeln!(std::io::stdout(), "{variable} took {what}.")),
    }
    trouble.is_none()
}
