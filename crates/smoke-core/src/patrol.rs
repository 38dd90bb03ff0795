//! One target, checked again and again over a connection that is kept. It prints and writes no report.

use jiff::Timestamp;
use url::Url;

use crate::events::Events;
use crate::mask::{Judged, Mask, Private};
use crate::options::Options;
use crate::reach::{Budget, Host, Target, bare_host};
use crate::target::check_target;
use crate::visit::{Shared, Visit};

pub struct Patrol<'a> {
    options: &'a Options,
    target: &'a Target,
    label: String,
    host: Option<Host>,
}

impl<'a> Patrol<'a> {
    /// For the target at `index` in the options.
    pub fn new(options: &'a Options, index: usize) -> Self {
        let target = &options.targets[index];
        Self { options, target, label: target.label(index + 1), host: None }
    }

    /// Holds nothing private.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The host, if it still answered at the end of the last round.
    pub fn host(&self) -> Option<&Host> {
        self.host.as_ref()
    }

    /// The verdicts with their true values, and a mask that knows what is private in them.
    pub async fn round(&mut self, budget: Budget) -> (Vec<Judged>, Mask) {
        let shared = Shared::new(self.options, Events::silent(Timestamp::now()));
        // Only a new connection tells the mask where the Docker CLI leads.
        if let Some(url) = self.host().and_then(|it| Url::parse(it.remote.as_ref()?).ok()) {
            for name in bare_host(&url).into_iter().chain([url.username()]) {
                shared.mask.learn(Private::Address, name);
            }
        }
        let visit =
            Visit { shared: &shared, target: self.target, label: self.label.clone(), budget };
        let judged = check_target(&visit, &mut self.host).await;
        for one in &judged {
            shared.mask.learn_facts(&one.facts);
        }
        (judged, shared.mask)
    }
}
