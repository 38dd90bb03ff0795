//! Questions whose answers lie in more than one part.

use serde::Serialize;

use crate::calendar::Date;
use crate::fault::During;
use crate::link::FestivalView;
use crate::parts::{Festival, Player};
use crate::state::Farm;
use crate::world::{CabinRole, Farmer, FarmerId};

/// What `GET /auth` reports. Without a password every number is zero.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct AuthStatus {
    pub enabled: bool,
    pub authenticated_count: usize,
    pub pending_count: usize,
    pub timeout_seconds: i32,
    pub max_attempts: i32,
}

impl Farm {
    /// The host or a farmhand of the loaded world, online or not.
    pub fn farmer(&self, id: FarmerId) -> Option<&Farmer> {
        self.world.as_ref()?.farmer(id)
    }

    pub fn player(&self, id: FarmerId) -> Option<&Player> {
        self.roster.player(id)
    }

    /// The farmhands that are online, in the order of joining.
    pub fn online(&self) -> impl Iterator<Item = &Farmer> {
        self.roster.players().iter().filter_map(|player| self.farmer(player.id))
    }

    pub fn is_admin(&self, id: FarmerId) -> bool {
        self.world.as_ref().is_some_and(|world| world.admins.contains(&id))
    }

    /// Empty for a farmer who is unknown or has no character yet.
    pub fn name_of(&self, id: FarmerId) -> String {
        self.farmer(id).map(|farmer| farmer.name.clone()).unwrap_or_default()
    }

    /// The game's `isGameAvailable`, which `/status` shows as `isReady`.
    pub fn is_ready(&self) -> bool {
        self.world.is_some()
            && !self.saves.is_saving()
            && !self.festivals.is_running()
            && !self.faults.is_night_held()
            && self.faults.stuck_during() == During::Play
    }

    /// The time at which something happens next. None while nothing will.
    pub fn next_due(&self) -> Option<u64> {
        let timers = [
            self.next_clock_step(),
            self.clock.bedtime_ms(),
            self.roster.bots().map(|(_, at)| at).min(),
            self.next_service_timer(),
            self.faults.morning_due(),
        ];
        timers.into_iter().flatten().min()
    }

    /// How far one command may advance a farm that runs. None for one that pauses.
    pub fn max_advance_ms(&self) -> Option<u64> {
        (self.world.is_some() && self.never_pauses()).then(|| self.clock.max_busy_advance_ms())
    }

    /// The date and the time of day that the API shows.
    pub fn shown_moment(&self) -> Option<(Date, u32)> {
        let (world, stuck) = (self.world.as_ref()?, self.faults.stuck());
        Some((
            stuck.and_then(|stuck| stuck.date).unwrap_or(world.date),
            stuck.and_then(|stuck| stuck.time_of_day).unwrap_or(world.time_of_day),
        ))
    }

    pub fn is_night_in_progress(&self) -> bool {
        self.saves.is_saving()
            || self.faults.is_night_held()
            || self.faults.stuck_during() == During::Night
    }

    /// Somebody picked this slot and never made a character.
    pub fn is_claim_abandoned(&self, id: FarmerId) -> bool {
        let farmhands = self.world.iter().flat_map(|world| &world.farmhands);
        let free = farmhands.filter(|slot| !slot.customized && self.player(slot.id).is_none());
        free.take(self.faults.abandoned_claims()).any(|slot| slot.id == id)
    }

    /// Those whom the ready checks of a night wait for: the host, and the players who take part.
    pub fn sleepers_required(&self) -> usize {
        1 + self.participants().count()
    }

    /// How many players take no part in nights, as they wait to log in or edit a layout.
    pub fn excused_count(&self) -> usize {
        if self.lobby.is_empty() {
            0
        } else {
            self.roster.players().len() - self.participants().count()
        }
    }

    pub fn auth_status(&self) -> AuthStatus {
        if self.config.password.is_none() {
            return AuthStatus::default();
        }
        let pending_count =
            self.roster.players().iter().filter(|player| !player.authenticated).count();
        AuthStatus {
            enabled: true,
            authenticated_count: self.roster.players().len() - pending_count,
            pending_count,
            timeout_seconds: self.config.auth_timeout_seconds,
            max_attempts: self.config.max_login_attempts,
        }
    }

    /// How many cabins a new player could take.
    pub fn free_cabins(&self) -> usize {
        let Some(world) = &self.world else { return 0 };
        let is_free = |owner: &Farmer| {
            !owner.customized && owner.user_id.is_empty() && self.player(owner.id).is_none()
        };
        let homes = world.cabins.with_role(CabinRole::Player);
        homes
            .filter(|cabin| cabin.owner.and_then(|id| world.farmer(id)).is_some_and(is_free))
            .count()
    }

    pub fn festival_view(&self) -> FestivalView {
        self.festivals.view(self.world().map(|world| world.date), self.participants().count())
    }

    /// The mod's view, which counts Grandpa's visit too.
    pub fn is_festival_day(&self) -> bool {
        self.world().is_some_and(|world| Festival::is_festive(world.date))
    }

    pub fn is_active_save_unreadable(&self) -> bool {
        self.world.is_none()
            && self.saves.active_folder().is_some_and(|name| self.saves.get(&name).is_none())
    }

    /// Lobby players and layout editors take no part in nights and festivals.
    pub(crate) fn sits_out(&self, id: FarmerId) -> bool {
        self.roster.player(id).is_some_and(|player| self.is_excused(player))
    }

    fn is_excused(&self, player: &Player) -> bool {
        !player.authenticated || self.lobby.session(player.id).is_some()
    }

    /// The players who do not sit out.
    pub(crate) fn participants(&self) -> impl Iterator<Item = &Player> {
        self.roster.players().iter().filter(|player| !self.is_excused(player))
    }

    pub(crate) fn never_pauses(&self) -> bool {
        !self.roster.players().is_empty()
            || !self.host.is_automated()
            || self.faults.is_clock_running_away()
    }

    /// None while the game's clock stands still.
    pub(crate) fn next_clock_step(&self) -> Option<u64> {
        let is_running =
            !self.clock.is_paused() && self.is_ready() && self.faults.stuck().is_none();
        is_running.then(|| self.clock.next_step_ms())
    }

    /// When the lobby or a festival has work.
    pub(crate) fn next_service_timer(&self) -> Option<u64> {
        let lobby = self.lobby.next_due(self.config.auth_timeout_seconds);
        [lobby, self.festivals.next_due()].into_iter().flatten().min()
    }
}
