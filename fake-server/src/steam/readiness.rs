//! How later builds keep track of the sidecar's login.

use super::sidecar::{Health, Sidecar};
use crate::{game::Readiness, server::Server};
use observations::Feature;
use std::{sync::Arc, time::Duration};

/// Rare enough that a clock can jump through a token's whole life.
const POLL: Duration = Duration::from_secs(3600);
const WARNING_DAYS: f64 = 14.0;

fn readiness_of(health: &Health) -> Readiness {
    let mut days = health.accounts.iter().filter_map(|account| account.token_days_remaining);
    if !health.logged_in || health.accounts.is_empty() {
        Readiness::Unavailable
    } else if days.any(|days| days <= WARNING_DAYS) {
        Readiness::Expiring
    } else {
        Readiness::Ok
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
    let Some(mut sidecar) = Sidecar::of(&server) else { return };
    loop {
        let health = sidecar.get::<Health>("/health").await;
        let readiness = health.as_ref().map_or(Readiness::Unavailable, readiness_of);
        server.game().change_grants(|grants| grants.readiness = readiness);
        server.clock().sleep(POLL).await;
    }
}
