//! Turns a real loss of the network, such as `docker network disconnect`, into `steam off`.

use crate::switches::Steam;
use runtime::{Deployment, Setting, switch::Declaration};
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
            let setting = match (was_attached, is_attached) {
                (true, false) => {
                    let steam = Declaration::of::<Steam>();
                    steam_before_the_cut =
                        Some(Setting::new(steam.name, deployment.current(steam).text()));
                    Some(Steam::Off.into())
                }
                (false, true) => steam_before_the_cut.take(),
                _ => None,
            };
            was_attached = is_attached;
            if let Some(setting) = setting {
                deployment.set(&setting).await.ok();
            }
        }
    });
}
