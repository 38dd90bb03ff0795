//! Each connection counts as a failed login until one succeeds. Behind nginx, all viewers share one count.

use std::time::Duration;

const FREE_TRIES: u32 = 5;
const FIRST_WAIT: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct Lockout {
    tries: u32,
    last_try: Duration,
}

impl Lockout {
    /// Past the free tries there is one for each wait, and each wait is twice the last.
    pub fn admits(&mut self, now: Duration) -> bool {
        let wait = self.tries.checked_sub(FREE_TRIES).map_or(Duration::ZERO, |beyond| {
            FIRST_WAIT.saturating_mul(2u32.saturating_pow(beyond))
        });
        let is_due = now.saturating_sub(self.last_try) >= wait;
        if is_due {
            *self = Self { tries: self.tries + 1, last_try: now };
        }
        is_due
    }
}
