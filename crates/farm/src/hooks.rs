//! Where the core rules hand over to the mod's services, as SMAPI's events do.

use crate::link::Action;
use crate::{Answer, Farm, FarmerId, Place, Refusal, Tile};

impl Farm {
    /// At boot and reload: reads `settings_file` into `settings`.
    pub(crate) fn on_read_settings(&mut self) {
        self.read_settings();
    }

    /// A save is in `world`; cabins are not yet migrated, swept or replenished.
    pub(crate) fn on_world_loading(&mut self) {
        self.valley_world_loading();
        self.note_previous_cabin_strategy();
    }

    pub(crate) fn on_world_loaded(&mut self) {
        self.preset_host();
        self.prepare_lobby();
    }

    /// The players are gone, and the world is about to be dropped.
    pub(crate) fn on_world_unloading(&mut self) {
        self.valley_world_unloading();
    }

    /// The player is in `players`, at home, and counts as authenticated.
    pub(crate) fn on_player_joined(&mut self, id: FarmerId) {
        self.start_waiting(id);
    }

    pub(crate) fn on_character_made(&mut self, id: FarmerId) {
        self.start_login_clock(id);
    }

    /// The player is still in `players`.
    pub(crate) fn on_player_leaving(&mut self, id: FarmerId) {
        self.valley_player_leaving(id);
        self.abandon_lobby(id);
    }

    /// Everything that a player types, commands included.
    pub(crate) fn on_chat(&mut self, id: FarmerId, text: &str) {
        self.hear(id, text);
    }

    pub(crate) fn on_web_chat(&mut self, author: &str, text: &str) {
        self.relay_from_web(author, text);
    }

    pub(crate) fn on_console(&mut self, line: &str) -> Result<Answer, Refusal> {
        self.run_console_line(line)
    }

    /// Where a player who asks for `to` ends up.
    pub(crate) fn on_warp(&mut self, id: FarmerId, to: Place) -> Result<Place, Refusal> {
        self.require_login(id)?;
        Ok(self.pass_festival_gate(id, to))
    }

    pub(crate) fn on_action(&mut self, id: FarmerId, action: Action) -> Result<Answer, Refusal> {
        self.require_login(id)?;
        self.act(id, action)
    }

    /// The clock has stepped, or was set.
    pub(crate) fn on_time_changed(&mut self) {
        self.post_festival_place();
    }

    /// The date is still the old one.
    pub(crate) fn on_day_ending(&mut self) {
        self.tend_crops_overnight();
    }

    /// The date is the new one, everybody is in bed, and the save is still to be written.
    pub(crate) fn on_night(&mut self) {
        self.valley_night();
        self.change_wallets_if_scheduled();
    }

    /// After the night's save, and after each load.
    pub(crate) fn on_day_started(&mut self) {
        self.valley_day_started();
    }

    /// After every accepted command and every timer.
    pub(crate) fn on_settle(&mut self) {
        self.follow_festival_goers();
    }

    /// The earliest `now_ms` at which a service has work.
    pub(crate) fn service_due(&self) -> Option<u64> {
        [self.lobby_due(), self.festival_due()].into_iter().flatten().min()
    }

    /// Runs the work that is due at `now_ms`. Afterwards `service_due` must lie in the future.
    pub(crate) fn on_due(&mut self) {
        self.run_festival_timers();
        self.tend_lobby();
    }

    /// Lobby players and layout editors neither sleep nor keep the others awake.
    pub(crate) fn sits_out_the_night(&self, id: FarmerId) -> bool {
        self.waits_in_lobby(id) || self.is_editing_layout(id)
    }

    /// A festival is on, so nobody can join.
    pub(crate) fn is_busy(&self) -> bool {
        self.is_festival_running()
            || self.is_new_day()
            || self.faults.stuck_during() != crate::During::Play
    }

    /// The clock stands still although the game is not paused.
    pub(crate) fn is_clock_held(&self) -> bool {
        self.is_festival_running() || self.is_new_day() || self.faults.stuck.is_some()
    }

    /// An object stands on this tile of the farm.
    pub(crate) fn is_tile_taken(&self, tile: Tile) -> bool {
        self.world.as_ref().is_some_and(|world| world.has_object(crate::FARM, tile))
    }
}
