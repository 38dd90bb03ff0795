//! How this build keeps track of the sidecar's login.

use crate::{
    builds::hooks::Hooks,
    game::Readiness,
    server::Server,
    sidecar::{Health, Sidecar},
};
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

pub struct TokenExpiry;

impl Hooks for TokenExpiry {
    fn sidecar_asked(&self, server: &Arc<Server>) {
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
