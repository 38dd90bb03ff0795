//! When each switch changed, for the dashboard's timeline.

use crate::Service;
use parking_lot::Mutex;
use serde::Serialize;
use std::collections::VecDeque;

const CAPACITY: usize = 1000;

#[derive(Clone, Debug, Serialize)]
pub struct Flip {
    /// On the journal's clock.
    pub at_ms: u64,
    pub service: Service,
    pub name: &'static str,
    pub value: String,
    /// False when the switch went back to its default.
    pub fault: bool,
}

/// The newest flips.
#[derive(Default)]
pub struct Flips(Mutex<VecDeque<Flip>>);

impl Flips {
    pub(crate) fn push(&self, flip: Flip) {
        let mut flips = self.0.lock();
        if flips.len() == CAPACITY {
            flips.pop_front();
        }
        flips.push_back(flip);
    }

    pub(crate) fn clear(&self) {
        self.0.lock().clear();
    }

    pub fn all(&self) -> Vec<Flip> {
        self.0.lock().iter().cloned().collect()
    }
}
