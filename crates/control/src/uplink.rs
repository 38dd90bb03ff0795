//! Turns a real loss of the network, such as `docker network disconnect`, into `steam off`.

use crate::switches::STEAM;
use runtime::{Deployment, Setting};
use std::{path::PathBuf, sync::Arc, time::Duration};

/// Linux lists a route for each attached network here, and none for loopback.
pub const ROUTE_TABLE: &str = "/proc/net/route";
const CHECK_EVERY: Duration = Duration::from_millis(500);

/// Follows changes only, so a container that never had a network keeps its Steam.
pub fn follow(deployment: Arc<Deployment>, route_table: PathBuf) {
    let has_route =
        move || std::fs::read_to_string(&route_table).map(|table| table.lines().count() > 1);
    let Ok(mut was_attached) = has_route() else { return };
    tokio::spawn(async move {
        let mut steam_before_the_cut = None;
        loop {
            tokio::time::sleep(CHECK_EVERY).await;
            let is_attached = has_route().unwrap_or(was_attached);
            let steam = match (was_attached, is_attached) {
                (true, false) => {
                    steam_before_the_cut = Some(deployment.current(&STEAM));
                    Some("off".to_owned())
                }
                (false, true) => steam_before_the_cut.take(),
                _ => None,
            };
            was_attached = is_attached;
            if let Some(value) = steam {
                deployment.set(&Setting::new(STEAM.name, value)).await.ok();
            }
        }
    });
}
