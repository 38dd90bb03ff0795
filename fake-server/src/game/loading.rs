//! A load of another world that is under way.

use farm::{Answer, Refusal};
use std::time::Duration;
use tokio::sync::watch;

pub type Loaded = watch::Receiver<Option<Result<Answer, Refusal>>>;

/// The seam of `slow-load`.
#[derive(Default)]
pub struct Loading {
    pub takes: Duration,
    pub under_way: Option<(Kind, Loaded)>,
    /// It never sends.
    pub held: Option<watch::Sender<Option<Result<Answer, Refusal>>>>,
}

impl Loading {
    /// While held, a load changes nothing and never ends.
    pub fn hold(&mut self, held: bool) {
        self.held = held.then(|| watch::Sender::new(None));
    }
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    NewGame,
    Reload,
}
