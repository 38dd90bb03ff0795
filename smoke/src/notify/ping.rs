//! The dead man's ping. Its service raises the alarm when the pings stop, or one says "fail".

use std::time::Duration;

use smoke_core::reach::Endpoint;
use tokio::time::Instant;

use super::reply::describe;

/// Healthchecks may drop more than this in a minute. The last is kept for a change.
const MAX_PER_WINDOW: usize = 5;
const WINDOW: Duration = Duration::from_secs(60);

pub struct Ping {
    endpoint: Endpoint,
    recent: Vec<Instant>,
    was_well: bool,
    trouble: Option<String>,
}

impl Ping {
    pub fn new(endpoint: Endpoint) -> Self {
        Self { endpoint, recent: Vec::new(), was_well: true, trouble: None }
    }

    pub fn trouble(&self) -> Option<&str> {
        self.trouble.as_deref()
    }

    /// `is_well` is whether alerts get through, and says nothing of the farm.
    pub async fn send(&mut self, is_well: bool) {
        self.recent.retain(|time| time.elapsed() < WINDOW);
        if self.recent.len() + usize::from(is_well == self.was_well) >= MAX_PER_WINDOW {
            return;
        }
        self.recent.push(Instant::now());
        self.was_well = is_well;
        let endpoint = if is_well { self.endpoint.clone() } else { self.failing() };
        self.trouble = match endpoint.get().await {
            Err(why) => Some(why.into()),
            // Healthchecks answers 200 for a check that it does not know.
            Ok(answer) if answer.body.trim() == "OK (not found)" => {
                Some("the service knows no such check".into())
            }
            Ok(answer) => (answer.status >= 300).then(|| describe(&answer)),
        };
    }

    /// A service that knows neither form misses its ping, which raises the alarm too.
    fn failing(&self) -> Endpoint {
        let mut url = self.endpoint.url.clone();
        if url.path().contains("/api/push/") {
            // Uptime Kuma
            url.set_query(Some("status=down&msg=alerts+are+not+delivered"));
        } else {
            url.set_path(&format!("{}/fail", url.path().trim_end_matches('/')));
        }
        Endpoint { url }
    }
}
