//! How later builds keep track of the sidecar's login.

use super::{sidecar::Health, sidecar_of};
use crate::server::Server;
use observations::Feature;
use serde::Serialize;
use std::{sync::Arc, time::Duration};

/// Rare enough that a clock can jump through a token's whole life.
const POLL: Duration = Duration::from_secs(3600);
const WARNING_DAYS: f64 = 14.0;

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Readiness {
    #[default]
    Unknown,
    Ok,
    Expiring,
    Unavailable,
}

impl Readiness {
    fn of(health: &Health) -> Self {
        let mut days = health.accounts.iter().filter_map(|account| account.token_days_remaining);
        if !health.logged_in || health.accounts.is_empty() {
            Self::Unavailable
        } else if days.any(|days| days <= WARNING_DAYS) {
            Self::Expiring
        } else {
            Self::Ok
        }
    }
}

/// `is_ready` is what the mod found when it first asked.
pub fn follow(server: &Arc<Server>, is_ready: bool) {
    let first = if is_ready { Readiness::Ok } else { Readiness::Unavailable };
    server.game().change_grants(|grants| grants.readiness = first);
    if server.process.shared().profile.has(Feature::TokenExpiry) {
        server.process.spawn(poll(server.clone()));
    }
}

async fn poll(server: Arc<Server>) {
    let Some(mut sidecar) = sidecar_of(&server) else { return };
    loop {
        let health = sidecar.get::<Health>("/health").await;
        let readiness = health.as_ref().map_or(Readiness::Unavailable, Readiness::of);
        server.game().change_grants(|grants| grants.readiness = readiness);
        server.clock().sleep(POLL).await;
    }
}
