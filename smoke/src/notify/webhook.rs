//! One webhook: when it may be asked, and whether it still works.

use std::time::Duration;

use smoke_core::reach::{Answer, Endpoint};
use tokio::time::Instant;

use super::format::Format;
use super::message::Queued;
use super::reply::{asked_wait, describe, known_refusal};

/// Slack takes one message a second. A pause of this length is sat out within the round.
const PACE: Duration = Duration::from_secs(1);
/// ntfy names no time, and gives a request back every 5 s.
const RATE_LIMIT_PAUSE: Duration = Duration::from_secs(5);
const MAX_BACKOFF: Duration = Duration::from_secs(5 * 60);
/// After this many in a row the webhook counts as dead.
const MAX_FAILURES: u32 = 3;
const STAND_IN: &str =
    "smoke has news, but this service refused its text. See the monitor's output.";

pub struct Webhook {
    endpoint: Endpoint,
    format: Format,
    /// None once it must never be asked again.
    not_before: Option<Instant>,
    is_verified: bool,
    outage: Option<Outage>,
}

struct Outage {
    since: Instant,
    failures: u32,
    why: String,
}

impl Webhook {
    pub fn new(endpoint: Endpoint, format: Format) -> Self {
        Self {
            endpoint,
            format,
            not_before: Some(Instant::now()),
            is_verified: false,
            outage: None,
        }
    }

    pub fn trouble(&self) -> Option<&str> {
        self.outage.as_ref().map(|outage| outage.why.as_str())
    }

    pub fn is_dead(&self) -> bool {
        self.outage.as_ref().is_some_and(|outage| outage.failures >= MAX_FAILURES)
    }

    /// Posts nothing. Discord and Slack tell a GET whether they know the webhook; others are dialled.
    pub async fn verify(&mut self) {
        if self.is_verified || self.not_before.is_none_or(|time| time > Instant::now()) {
            return;
        }
        let answer = match self.format {
            Format::Discord | Format::Slack => self.endpoint.get().await.map(Some),
            Format::Ntfy | Format::Json => self.endpoint.connect().await.map(|()| None),
        };
        match answer {
            Err(why) => self.fail(why.into(), Duration::ZERO),
            Ok(Some(answer)) if known_refusal(self.format, &answer).is_some() => self.note(&answer),
            // Not in Discord's own words, so a message is still worth a try.
            Ok(Some(answer)) if self.is_unknown_to_discord(answer.status) => {
                self.fail(describe(&answer), Duration::ZERO);
            }
            Ok(_) => (self.is_verified, self.outage) = (true, None),
        }
    }

    /// Whether the service took the message.
    pub async fn send(&mut self, queued: &Queued) -> bool {
        let mut status = self.post(queued).await;
        // A filter that refuses one text must not hold up all that follow, nor hide the alert.
        if matches!(status, Some(400 | 413 | 422)) {
            let mut stand_in = queued.clone();
            stand_in.message.text = format!("{:?}: {STAND_IN}", queued.message.status);
            self.not_before = Some(Instant::now() + self.pace());
            status = self.ask(&stand_in).await;
        }
        matches!(status, Some(200..=299))
    }

    async fn post(&mut self, queued: &Queued) -> Option<u16> {
        let patience = if self.outage.is_none() { PACE } else { Duration::ZERO };
        self.not_before.filter(|time| *time <= Instant::now() + patience)?;
        self.ask(queued).await
    }

    async fn ask(&mut self, queued: &Queued) -> Option<u16> {
        tokio::time::sleep_until(self.not_before?).await;
        // From here on, only a message that is taken shows that the webhook works.
        self.is_verified = true;
        let (headers, body) = self.format.request(queued);
        let answer = self.for_posts().post(&headers, body).await;
        match &answer {
            Ok(answer) => self.note(answer),
            Err(why) => self.fail((*why).into(), Duration::ZERO),
        }
        Some(answer.ok()?.status)
    }

    /// Without `wait`, Discord reports no error for a message that it did not save.
    fn for_posts(&self) -> Endpoint {
        let mut endpoint = self.endpoint.clone();
        if self.format == Format::Discord {
            let others = self.endpoint.url.query_pairs().filter(|(name, _)| name != "wait");
            endpoint.url.query_pairs_mut().clear().extend_pairs(others).append_pair("wait", "true");
        }
        endpoint
    }

    fn is_unknown_to_discord(&self, status: u16) -> bool {
        self.format == Format::Discord && matches!(status, 401 | 404)
    }

    fn pace(&self) -> Duration {
        if self.format == Format::Slack { PACE } else { Duration::ZERO }
    }

    fn note(&mut self, answer: &Answer) {
        let (now, asked) = (Instant::now(), asked_wait(answer));
        let why = known_refusal(self.format, answer).map_or_else(|| describe(answer), Into::into);
        match answer.status {
            200..=299 => {
                self.outage = None;
                self.not_before = Some(now + asked.unwrap_or_default().max(self.pace()));
            }
            429 => self.fail(why, asked.unwrap_or(RATE_LIMIT_PAUSE)),
            408 | 500.. => self.fail(why, asked.unwrap_or_default()),
            status => {
                // Discord restricts a caller who goes on using a webhook that is gone.
                let is_final = self.is_unknown_to_discord(status);
                self.outage = Some(Outage { since: now, failures: MAX_FAILURES, why });
                self.not_before = (!is_final).then_some(now + MAX_BACKOFF);
            }
        }
    }

    /// The pause grows with the outage, so that a short one delays an alert by little.
    fn fail(&mut self, why: String, asked: Duration) {
        let now = Instant::now();
        let (since, before) = self.outage.take().map_or((now, 0), |it| (it.since, it.failures));
        let failures = if asked > MAX_BACKOFF { MAX_FAILURES } else { before.saturating_add(1) };
        let backoff = ((now - since) / 4).clamp(self.pace(), MAX_BACKOFF);
        self.not_before = Some(now + asked.max(backoff));
        self.outage = Some(Outage { since, failures, why });
    }
}
