//! What all parts of one run of the sidecar share.

use crate::{console::Console, logger::Logger, steam::Steam, switches};
use runtime::{Process, Sleep};
use std::{sync::Arc, time::Duration};

pub struct Context {
    pub process: Process,
    pub steam: Arc<Steam>,
    pub logger: Logger,
    pub console: Arc<dyn Console>,
}

impl Context {
    pub fn new(process: &Process, console: Arc<dyn Console>) -> Arc<Self> {
        let steam = Arc::new(Steam::new(process));
        switches::attach(process, &steam);
        let logger = Logger::new(process, console.shows_colour());
        Arc::new(Self { process: process.clone(), steam, logger, console })
    }

    pub fn sleep(&self, duration: Duration) -> Sleep {
        self.process.clock().sleep(duration)
    }

    pub fn keep_secret(&self, secret: &str) {
        self.process.shared().secrets.add(secret);
    }
}
