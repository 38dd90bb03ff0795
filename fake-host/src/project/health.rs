//! What a container's health check would have found, worked out when somebody asks.

use super::{Container, Kind};
use jiff::{SignedDuration, Timestamp};
use serde::Serialize;

const SECOND: i64 = 1_000_000_000;

/// Times are in nanoseconds.
#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct HealthCheck {
    test: [&'static str; 2],
    interval: i64,
    timeout: i64,
    start_period: i64,
    retries: i64,
}

impl HealthCheck {
    pub fn of(kind: Kind) -> Option<Self> {
        let (command, [interval, timeout, start_period], retries) = match kind {
            Kind::Server => {
                ("curl -fsS \"http://127.0.0.1:${API_PORT:-8080}/health\"", [2, 2, 120], 15)
            }
            Kind::Sidecar => ("dotnet SteamService.dll healthcheck", [30, 3, 10], 3),
            Kind::Client => ("curl -sf http://localhost:${JUNIMO_TEST_PORT}/ping", [2, 2, 60], 60),
            Kind::Bot | Kind::Busybox | Kind::Alpine => return None,
        };
        Some(Self {
            test: ["CMD-SHELL", command],
            interval: interval * SECOND,
            timeout: timeout * SECOND,
            start_period: start_period * SECOND,
            retries,
        })
    }
}

#[derive(Serialize)]
#[serde(rename_all = "PascalCase")]
pub(crate) struct Health {
    pub status: &'static str,
    failing_streak: i64,
    /// No probe has run, so there is none to show.
    log: [(); 0],
}

impl Container {
    /// `None` for an image without a check, and before the first start.
    pub fn health(&self, true_time: Timestamp) -> Option<Health> {
        let (status, check) = (self.status(), HealthCheck::of(self.kind())?);
        let health = |status, failing_streak| Some(Health { status, failing_streak, log: [] });
        let started_at = status.started_at?;
        if !status.running {
            return health("unhealthy", 0);
        }
        let always_passes =
            self.kind() == Kind::Server && self.spec.variable("API_ENABLED") == Some("false");
        if self.fake().serves_http() || always_passes {
            return health("healthy", 0);
        }
        let counted =
            true_time.duration_since(started_at) - SignedDuration::from_nanos(check.start_period);
        let failures = counted.as_secs().max(0) / (check.interval / SECOND);
        health(if failures < check.retries { "starting" } else { "unhealthy" }, failures)
    }
}
