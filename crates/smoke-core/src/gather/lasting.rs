//! How long the world has been as it is: by the server's own word, or else by looking again.

use std::time::Duration;

use super::views::{Diagnostics, Lobby, Missing, World};
use super::{Facts, MAX_FRESH_SECONDS, watch};
use crate::reach::Budget;
use crate::reach::{Api, Exchange, Service};

const CHANGED_AGO: &str = "x-predicate-changed-at-ms-ago";
/// The seconds in which the host is home and in bed, once the players are.
pub const HOST_FOLLOWS_WITHIN: i64 = 4;
/// The game's clock steps every 7 s, so a step cannot be missed in this.
pub const TWO_STEPS: i64 = 14;
const LOOKS: usize = 8;
const BETWEEN_LOOKS: Duration = Duration::from_secs(2);

/// A long poll that `world` satisfies at once, if its state is one that should pass. The answer says since when.
pub(super) fn question(world: &World) -> Option<&'static str> {
    if world.is_night_in_progress() {
        Some("/wait/status?dayTransitionComplete=false&timeout=500")
    } else if !world.is_ready {
        Some("/wait/status?isReady=false&timeout=500")
    } else {
        let has_not_paused = world.should_be_paused() && !world.is_paused;
        has_not_paused.then_some("/wait/status?isPaused=false&playerCount=0&timeout=500")
    }
}

impl Facts {
    /// For how many seconds of this run, up to the latest sample, `holds` has been true.
    pub fn watched_while(&self, holds: impl Fn(&World) -> bool) -> i64 {
        let samples = self.status_samples();
        let mut run = samples.iter().rev().take_while(|(_, status)| holds(&status.world));
        let latest = run.next().map_or(0, |(second, _)| *second);
        run.last().map_or(0, |(second, _)| (latest - second) as i64)
    }

    /// Like [`Self::watched_while`], with the time before the run if the server told it.
    pub fn lasted(&self, holds: impl Fn(&World) -> bool) -> i64 {
        let all_along = self.status_samples().iter().all(|(_, status)| holds(&status.world));
        self.lasted_before().filter(|_| all_along).unwrap_or(0) + self.watched_while(holds)
    }

    fn lasted_before(&self) -> Option<i64> {
        let asked = question(&self.status_samples().first()?.1.world)?;
        let ms: i64 = self.exchange(asked).ok()?.answer()?.header(CHANGED_AGO)?.parse().ok()?;
        Some(ms / 1000)
    }

    pub fn missing_party(&self) -> Option<Missing> {
        self.missing_party_in(self.exchange("/diagnostics/state").ok()?)
    }

    fn missing_party_in(&self, diagnostics: &Exchange) -> Option<Missing> {
        let in_lobby = self.read::<Lobby>("/auth").map_or(0, |lobby| lobby.pending_count);
        let players = self.status().ok()?.world.player_count();
        diagnostics.json::<Diagnostics>().ok()?.missing_party(players, in_lobby)
    }

    /// For how many seconds of this run a ready check has lacked the same party.
    pub fn has_waited(&self) -> i64 {
        let (party, samples) =
            (self.missing_party(), self.all(Service::Server, "/diagnostics/state"));
        let mut run = samples.rev().take_while(|it| self.missing_party_in(it) == party);
        let latest = run.next().map_or(0, |it| it.started_ms);
        run.last().map_or(0, |first| ((latest - first.started_ms) / 1000) as i64)
    }

    /// Whether only more samples can tell a healthy world from a stuck or a runaway one.
    fn is_in_doubt(&self) -> bool {
        let Some(world) = self.status().ok().filter(|it| it.is_online).map(|it| it.world) else {
            return false;
        };
        // Without a tick there is nothing more to see, and --wait is for that.
        if !self.health().is_ok_and(|health| health.doubt().is_none()) {
            return false;
        }
        if !self.is_health_current() {
            return self.all(Service::Server, "/health").count() < 2;
        }
        if self.status_age().is_some_and(|age| age > MAX_FRESH_SECONDS) {
            return false;
        }
        let has_menu =
            self.read::<Diagnostics>("/diagnostics/state").is_ok_and(|it| it.menu().is_some());
        match question(&world) {
            Some(_) if world.is_ready && !world.is_night_in_progress() => {
                let samples = self.status_samples();
                let has_moved = samples.iter().any(|(_, it)| it.world.moment() != world.moment());
                !has_moved || self.lasted(|it| it.player_count() == 0 && !it.is_paused) < TWO_STEPS
            }
            Some(_) => self.lasted_before().is_none(),
            None if !world.is_played() => false,
            None if self.missing_party().is_some_and(|party| party != Missing::Player) => {
                self.has_waited() < HOST_FOLLOWS_WITHIN
            }
            None => has_menu,
        }
    }
}

/// Without `--watch`, samples for a little while, and only for as long as there is doubt.
pub async fn look_again(api: &Api, budget: &Budget, facts: &mut Facts) {
    for _ in 0..LOOKS {
        if !facts.is_in_doubt() {
            return;
        }
        facts.exchanges.extend(watch(api, budget, BETWEEN_LOOKS).await);
    }
}
