//! When output may follow the answer that hands a connection over.
//!
//! docker-py reads that answer through a buffer, and what follows from the bare socket. Output that arrives
//! together with the answer is lost. A real daemon needs a while to start a process, and so hides this.

use std::{os::fd::RawFd, time::Duration};
use tokio::time::{sleep, timeout};

/// For a caller that never reads.
const LONGEST_WAIT: Duration = Duration::from_secs(5);
const POLL: Duration = Duration::from_millis(1);
/// About what a real exec takes to start.
const PAUSE: Duration = Duration::from_millis(50);

/// How a caller is connected.
#[derive(Clone, Copy)]
pub(crate) enum Link {
    /// It stays open for as long as the connection is served.
    Socket(RawFd),
    Ssh,
}

#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
fn unread_bytes(socket: RawFd) -> Option<i32> {
    let mut count = 0;
    // SAFETY: this request only writes one `int`, to `count`.
    let result = unsafe { nix::libc::ioctl(socket, nix::libc::TIOCOUTQ, &raw mut count) };
    (result == 0).then_some(count)
}

#[cfg(not(target_os = "linux"))]
fn unread_bytes(_: RawFd) -> Option<i32> {
    None
}

impl Link {
    /// Returns once the caller has read all that was sent. Where that cannot be seen, a caller that needs
    /// time is given some.
    pub(super) async fn until_read(self, needs_time: bool) {
        match self {
            Self::Socket(socket) if unread_bytes(socket).is_some() => {
                let read = async {
                    while unread_bytes(socket).is_some_and(|count| count > 0) {
                        sleep(POLL).await;
                    }
                };
                timeout(LONGEST_WAIT, read).await.ok();
            }
            _ if needs_time => sleep(PAUSE).await,
            _ => {}
        }
    }
}
