//! Refuses callers when descriptors run short, instead of leaving them to hang in the backlog.

use futures_util::FutureExt;
use parking_lot::Mutex;
use rlimit::Resource;
use std::{fs::File, io, os::fd::AsRawFd, time::Duration};

/// Given up for a moment, so that a caller can be accepted and refused when no other descriptor is left.
static SPARE: Mutex<Option<File>> = Mutex::new(None);

/// How many of the process's last descriptors a port leaves alone.
#[derive(Clone, Copy)]
pub struct Headroom(u64);

impl Headroom {
    /// Callers that pile up under `sleep` must not shut out the one who comes to end it.
    pub const OF_A_FAKE: Self = Self(64);
    /// For saves, and for calls between the fakes.
    pub const OF_THE_CONTROL_PORT: Self = Self(16);

    /// A new descriptor gets the lowest free number, so its number tells how many are in use.
    fn admits(self, stream: &impl AsRawFd) -> bool {
        let limit = Resource::NOFILE.get_soft().unwrap_or(u64::MAX);
        let kept = self.0 * limit.min(256) / 256;
        (stream.as_raw_fd() as u64) < limit - kept
    }
}

/// The usual soft limit of 1,024 descriptors is too low for a load test.
pub fn raise_limit() {
    rlimit::increase_nofile_limit(u64::MAX).ok();
}

/// The next caller of a listener for whom there is room. The others are hung up on.
pub async fn next_caller<S: AsRawFd, A, F: Future<Output = io::Result<(S, A)>>>(
    accept: impl Fn() -> F,
    headroom: Headroom,
) -> (S, A) {
    loop {
        keep_a_spare();
        match accept().await {
            Ok(caller) if headroom.admits(&caller.0) => return caller,
            Ok(_refused) => continue,
            Err(_) => {}
        }
        drop(SPARE.lock().take());
        if accept().now_or_never().is_some_and(|refused| refused.is_err()) {
            // Another thread took the spare's place, or the fault is not ours. Retrying at once would spin.
            tokio::time::sleep(Duration::from_millis(20)).await;
        }
    }
}

fn keep_a_spare() {
    let mut spare = SPARE.lock();
    if spare.is_none() {
        *spare = File::open("/dev/null").ok();
    }
}
