//! Waiting on a game that takes its time.

use std::time::Duration;

use crate::disposable::containers::{Rig, Side};
use crate::gather::Container;
use crate::reach::{Budget, Failure};

const POLL: Duration = Duration::from_millis(500);
pub const BOOT_LIMIT: Duration = Duration::from_secs(600);
pub const MENU_LIMIT: Duration = Duration::from_secs(60);
pub const NIGHT_LIMIT: Duration = Duration::from_secs(180);

/// Tries until `attempt` succeeds, or fails for good. Giving up, it says why the last try did not.
pub async fn until<T>(
    budget: &Budget,
    limit: Duration,
    attempt: impl AsyncFn() -> Result<Result<T, String>, Failure>,
) -> Result<T, Failure> {
    let mut last_seen = String::new();
    let attempts = async {
        loop {
            match attempt().await? {
                Ok(done) => return Ok(done),
                Err(not_yet) => last_seen = format!("; last seen: {not_yet}"),
            }
            tokio::time::sleep(POLL).await;
        }
    };
    let done = budget.within(limit, attempts).await;
    done.map_err(|failure| Failure::new(failure.kind, format!("{failure}{last_seen}")))
}

pub fn exited(side: Side, container: &Container) -> Failure {
    Failure::other(format!("the {} exited with {}", side.name(), container.exit_code))
}

/// Ends when the server or the client has, since no wait would then succeed.
pub async fn for_an_exit(rig: &Rig<'_>, budget: &Budget) -> Failure {
    loop {
        tokio::time::sleep(2 * POLL).await;
        for side in Side::BOTH {
            if let Ok(container) = rig.inspect(side, budget).await
                && !container.is_running()
            {
                return exited(side, &container);
            }
        }
    }
}
