//! Tells the operator: on stdout, through a webhook, and by a dead man's ping that stops.

mod format;
mod message;
mod ping;
mod queue;
mod reply;
pub mod test_alert;
#[cfg(test)]
pub mod tests;
mod webhook;

use std::collections::BTreeMap;
use std::io::Write;

use jiff::Timestamp;
use smoke_core::command::Error;
use smoke_core::escape::printable;
use smoke_core::events::complain;
use smoke_core::reach::Endpoint;
use smoke_core::state::StateDir;

use format::Format;
pub use message::{Message, Status};
use ping::Ping;
use queue::Queue;
use webhook::Webhook;

const NOTIFY_URL: &str = "SMOKE_NOTIFY_URL";
const PING_URL: &str = "SMOKE_PING_URL";
/// A backlog neither floods the channel nor holds up the checks.
const MAX_PER_ROUND: usize = 5;

/// The URLs have no flags, since any user of a machine can read a command line.
#[derive(clap::Args, Clone, Default)]
#[group(id = "notify")]
pub struct Args {
    /// How to write to the webhook in SMOKE_NOTIFY_URL [default: its host decides, or json]
    #[arg(long, value_name = "FORMAT", ignore_case = true)]
    notify_format: Option<Format>,
    #[arg(skip)]
    variables: BTreeMap<String, String>,
}

impl Args {
    /// Also looks for the URLs in an env file's variables. The environment wins.
    pub fn with_env_file(self, variables: &BTreeMap<String, String>) -> Self {
        Self { variables: variables.clone(), ..self }
    }

    fn endpoint(&self, name: &str) -> Result<Option<Endpoint>, Error> {
        let given = [std::env::var(name).ok(), self.variables.get(name).cloned()];
        let given = given.into_iter().flatten().find(|text| !text.trim().is_empty());
        given.map(|it| it.parse().map_err(|why| Error::Usage(format!("{name} {why}")))).transpose()
    }

    fn webhook(&self) -> Result<Option<Webhook>, Error> {
        let Some(endpoint) = self.endpoint(NOTIFY_URL)? else {
            return match self.notify_format {
                Some(_) => Err(Error::Usage(format!("--notify-format needs {NOTIFY_URL}"))),
                None => Ok(None),
            };
        };
        let usual =
            Format::of(&endpoint).map_err(|why| Error::Usage(format!("{NOTIFY_URL} {why}")));
        Ok(Some(Webhook::new(endpoint, self.notify_format.unwrap_or(usual?))))
    }

    fn ping(&self) -> Result<Option<Ping>, Error> {
        Ok(self.endpoint(PING_URL)?.map(Ping::new))
    }
}

pub struct Notifier {
    webhook: Option<(Webhook, Queue)>,
    ping: Option<Ping>,
    /// What stderr last said of each, so that it is said once.
    webhook_trouble: Option<String>,
    ping_trouble: Option<String>,
}

impl Notifier {
    /// Refuses a URL that cannot be right. `key` names this monitor's queue, and may be private.
    pub fn open(args: &Args, state: &StateDir, key: &str) -> Result<Self, Error> {
        let webhook = args.webhook()?.map(|webhook| (webhook, Queue::open(state, key)));
        Ok(Self { webhook, ping: args.ping()?, webhook_trouble: None, ping_trouble: None })
    }

    /// Prints the message, and queues it for the webhook.
    pub fn push(&mut self, message: Message) {
        let lines: Vec<_> = message.text.trim().lines().map(printable).collect();
        let (now, status) = (Timestamp::now(), format!("{:?}", message.status).to_uppercase());
        // A reader that has left stops no alert.
        let _ = writeln!(std::io::stdout(), "{now:.0} {status} {}", lines.join("\n  "));
        if let Some((_, queue)) = &mut self.webhook {
            queue.push(Message { text: lines.join("\n"), ..message }, now);
        }
    }

    /// For the start: says on stderr if the webhook is wrong, as far as that shows without a message.
    pub async fn verify(&mut self) {
        if let Some((webhook, _)) = &mut self.webhook {
            webhook.verify().await;
            tell_change(NOTIFY_URL, &mut self.webhook_trouble, webhook.trouble());
        }
    }

    /// Once a round: sends what waits, and pings. Dropping the future loses no message.
    pub async fn deliver(&mut self) {
        if let Some((webhook, queue)) = &mut self.webhook {
            for _ in 0..MAX_PER_ROUND {
                let Some(next) = queue.next(Timestamp::now()) else { break };
                if !webhook.send(&next).await {
                    break;
                }
                queue.mark_sent();
            }
            queue.store();
        }
        self.verify().await;
        if let Some(ping) = &mut self.ping {
            ping.send(self.webhook.as_ref().is_none_or(|(webhook, _)| !webhook.is_dead())).await;
            tell_change(PING_URL, &mut self.ping_trouble, ping.trouble());
        }
    }
}

fn tell_change(variable: &str, told: &mut Option<String>, trouble: Option<&str>) {
    match (&told, trouble) {
        (_, Some(why)) if told.as_deref() != trouble => {
            complain(format_args!("{variable} does not work: {why}"));
        }
        (Some(_), None) => complain(format_args!("{variable} works again")),
        _ => {}
    }
    *told = trouble.map(str::to_owned);
}
