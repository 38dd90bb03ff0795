//! The exceptions that the mod keeps for `/errors`.

use farm::Rng;
use runtime::Clock;
use serde::Serialize;
use std::{collections::VecDeque, time::Duration};

const MAX_ERRORS: usize = 100;
const COLLECTION_PERIOD_SECONDS: u64 = 30;
const DISPOSED_RESPONSE: &str = "A Task's exception(s) were not observed either by Waiting on the Task or accessing \
    its Exception property. As a result, the unobserved exception was rethrown by the finalizer thread. (Cannot \
    access a disposed object.\nObject name: 'System.Net.HttpListenerResponse'.)";

#[derive(Clone, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Captured {
    id: String,
    timestamp: String,
    source: &'static str,
    message: String,
    stack_trace: Option<&'static str>,
    exception_type: &'static str,
}

pub struct Errors {
    clock: Clock,
    ids: Rng,
    kept: VecDeque<Captured>,
    /// When handlers failed to write to a response that the listener had already sent.
    unobserved: VecDeque<Duration>,
}

fn push_bounded<T>(list: &mut VecDeque<T>, item: T) {
    if list.len() == MAX_ERRORS {
        list.pop_front();
    }
    list.push_back(item);
}

impl Errors {
    pub fn new(clock: &Clock, seed: u64) -> Self {
        let (kept, unobserved) = Default::default();
        Self { clock: clock.clone(), ids: Rng::new(seed), kept, unobserved }
    }

    fn capture(
        &mut self,
        source: &'static str,
        exception_type: &'static str,
        stack_trace: Option<&'static str>,
        message: &str,
    ) {
        let id = format!("{:08x}", self.ids.number() >> 32);
        let (timestamp, message) = (format!("{:.7}", self.clock.wall()), message.into());
        let error = Captured { id, timestamp, source, message, stack_trace, exception_type };
        push_bounded(&mut self.kept, error);
    }

    pub fn capture_failed_warp(&mut self, message: &str) {
        let trace = Some("   at StardewValley.Game1.warpFarmer()");
        self.capture("GameThread", "System.ArgumentException", trace, message);
    }

    pub fn note_unobserved(&mut self) {
        push_bounded(&mut self.unobserved, self.clock.now());
    }

    /// A garbage collection, which brings the unobserved failures to light.
    pub fn collect_garbage(&mut self) {
        self.surface_unobserved_before(Duration::MAX);
    }

    fn surface_unobserved_before(&mut self, collection: Duration) {
        while self.unobserved.pop_front_if(|at| *at < collection).is_some() {
            self.capture("UnobservedTaskException", "AggregateException", None, DISPOSED_RESPONSE);
        }
    }

    /// Oldest first.
    pub fn list(&mut self) -> &mut VecDeque<Captured> {
        let now = self.clock.now().as_secs();
        self.surface_unobserved_before(Duration::from_secs(now - now % COLLECTION_PERIOD_SECONDS));
        &mut self.kept
    }
}
