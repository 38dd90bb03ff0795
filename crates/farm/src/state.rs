//! The running game process, as the sum of its parts.

use observations::Cites;

use crate::config::Config;
use crate::outcome::{Event, Level, Refusal};
use crate::parts::{
    Clock, Faults, Festivals, Host, Lobby, Network, Outbox, Roster, Saves, SettingsStore, Weddings,
};
use crate::rng::Rng;
use crate::settings::Settings;
use crate::world::{Farmer, FarmerId, World};

/// The game and the mod, in one process. Read it freely; only [`Farm::apply`] changes it.
///
/// ```
/// # let mut farm = farm::Farm::new(farm::Config::default());
/// farm.apply(farm::Command::Load(farm::Start::sample()));
/// assert_eq!(farm.world().unwrap().time_of_day, 600);
/// assert!(farm.roster().players().is_empty());
/// ```
///
/// It has no public field:
///
/// ```compile_fail,E0616
/// # let mut farm = farm::Farm::new(farm::Config::default());
/// farm.world = None;
/// ```
///
/// Its other methods that change it are private:
///
/// ```compile_fail,E0624
/// # let mut farm = farm::Farm::new(farm::Config::default());
/// farm.loaded_mut();
/// ```
///
/// And what it lends cannot be changed:
///
/// ```compile_fail,E0594
/// # let mut farm = farm::Farm::new(farm::Config::default());
/// farm.world().unwrap().time_of_day = 1200;
/// ```
#[derive(Clone, Debug)]
pub struct Farm {
    pub(crate) config: Config,
    pub(crate) rng: Rng,
    /// As in the run that made a record of format 1, whose commands name the ids that it drew.
    pub(crate) repeats_ids: bool,
    pub(crate) world: Option<World>,
    pub(crate) settings: SettingsStore,
    pub(crate) saves: Saves,
    pub(crate) clock: Clock,
    pub(crate) roster: Roster,
    pub(crate) lobby: Lobby,
    pub(crate) festivals: Festivals,
    pub(crate) weddings: Weddings,
    pub(crate) host: Host,
    pub(crate) network: Network,
    pub(crate) faults: Faults,
    pub(crate) outbox: Outbox,
}

impl Farm {
    /// A process at its title screen, before [`crate::Command::Boot`].
    pub fn new(config: Config) -> Self {
        let mut rng = Rng::new(config.seed);
        if config.earlier_boots > 0 {
            rng.mix(&config.earlier_boots.to_le_bytes());
        }
        Self {
            rng,
            repeats_ids: false,
            world: None,
            settings: SettingsStore::default(),
            saves: Saves::default(),
            clock: Clock::default(),
            roster: Roster::default(),
            lobby: Lobby::default(),
            festivals: Festivals::default(),
            weddings: Weddings::default(),
            host: Host::new(config.fps),
            network: Network::default(),
            faults: Faults::default(),
            outbox: Outbox::default(),
            config,
        }
    }

    pub fn config(&self) -> &Config {
        &self.config
    }

    /// None at the title screen.
    pub fn world(&self) -> Option<&World> {
        self.world.as_ref()
    }

    pub fn loaded(&self) -> Result<&World, Refusal> {
        self.world.as_ref().ok_or(Refusal::NotReady)
    }

    /// As last read.
    pub fn settings(&self) -> &Settings {
        self.settings.current()
    }

    /// The settings file's text, as last seen or written.
    pub fn settings_file(&self) -> Option<&str> {
        self.settings.file()
    }

    pub fn saves(&self) -> &Saves {
        &self.saves
    }

    pub fn clock(&self) -> &Clock {
        &self.clock
    }

    pub fn roster(&self) -> &Roster {
        &self.roster
    }

    pub fn host(&self) -> &Host {
        &self.host
    }

    pub fn network(&self) -> &Network {
        &self.network
    }

    pub fn faults(&self) -> &Faults {
        &self.faults
    }

    pub(crate) fn loaded_mut(&mut self) -> Result<&mut World, Refusal> {
        self.world.as_mut().ok_or(Refusal::NotReady)
    }

    pub(crate) fn farmer_mut(&mut self, id: FarmerId) -> Option<&mut Farmer> {
        self.world.as_mut()?.farmer_mut(id)
    }

    pub(crate) fn cite(&mut self, cites: Cites) {
        self.outbox.cite(cites);
    }

    pub(crate) fn log(&mut self, level: Level, cites: Cites, text: impl Into<String>) {
        self.outbox.log(level, cites, text);
    }

    pub(crate) fn diagnostic(&mut self, name: &'static str, data: serde_json::Value) {
        if self.config.test_mode {
            self.outbox.emit(Event::Diagnostic { name, data });
        }
    }
}
