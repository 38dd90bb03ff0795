//! What a stack is started with.

use crate::{ClockMode, Error, Farm, Ports, Setting, Stack};
use std::{
    fmt,
    path::{Path, PathBuf},
};

/// A value may be a password, so `Debug` shows only the names.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Variables(pub Vec<(String, String)>);

impl fmt::Debug for Variables {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_list().entries(self.0.iter().map(|(name, _)| name)).finish()
    }
}

/// What a stack is started with. Its methods are named after the flags of `fakectl up`.
///
/// ```
/// use fake_junimo::{Farm, Stack};
///
/// let stack = Stack::builder()
///     .farm(Farm::Sample)
///     .clients(2)
///     .env("SERVER_PASSWORD", "secret")
///     .set("boot", "loading")
///     .manual_clock()
///     .start()?;
/// assert!(stack.state().farm.is_none());
/// stack.set("boot", "ready")?;
/// assert!(stack.state().farm.is_some());
/// # Ok::<(), fake_junimo::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use = "a builder does nothing until `start`"]
pub struct Builder {
    pub(crate) farm: Farm,
    pub(crate) date: Option<String>,
    pub(crate) ports: Ports,
    pub(crate) clients: u16,
    pub(crate) build: String,
    pub(crate) observations: Option<PathBuf>,
    pub(crate) profile: Option<observations::Profile>,
    pub(crate) seed: u64,
    pub(crate) clock: ClockMode,
    pub(crate) env: Variables,
    /// The variables that an env file expects from the environment, and that nothing else has set.
    unfilled: Vec<(PathBuf, String)>,
    pub(crate) switches: Vec<Setting>,
    pub(crate) settings: Option<PathBuf>,
    pub(crate) state_dir: Option<PathBuf>,
    pub(crate) record: Option<PathBuf>,
    #[cfg(feature = "ssh")]
    pub(crate) vps: bool,
    #[cfg(feature = "vnc")]
    pub(crate) vnc: bool,
    #[cfg(feature = "ssh")]
    pub(crate) project: Option<String>,
}

impl Default for Builder {
    fn default() -> Self {
        Self {
            farm: Farm::default(),
            date: None,
            ports: Ports::default(),
            clients: 1,
            build: observations::DEFAULT_BUILD.into(),
            observations: None,
            profile: None,
            seed: 0,
            clock: ClockMode::default(),
            env: Variables::default(),
            unfilled: Vec::new(),
            switches: Vec::new(),
            settings: None,
            state_dir: None,
            record: None,
            #[cfg(feature = "ssh")]
            vps: false,
            #[cfg(feature = "vnc")]
            vnc: false,
            #[cfg(feature = "ssh")]
            project: None,
        }
    }
}

impl Builder {
    /// The farm to start with; a new one by default.
    pub fn farm(self, farm: Farm) -> Self {
        Self { farm, ..self }
    }

    /// The date that the farm starts on, such as `fall 12` or `fall 12, year 2`.
    pub fn date(self, date: impl Into<String>) -> Self {
        Self { date: Some(date.into()), ..self }
    }

    /// Free ones by default.
    pub fn ports(self, ports: Ports) -> Self {
        Self { ports, ..self }
    }

    /// How many test clients wait at their title screens; one by default.
    pub fn clients(self, clients: u16) -> Self {
        Self { clients, ..self }
    }

    /// The build whose behaviour the fakes follow: its BUILD_ID, or an image such as `sdvd/server:1.5.0-preview.140`.
    pub fn build(self, id: impl Into<String>) -> Self {
        Self { build: id.into(), ..self }
    }

    /// A folder that `smoke accept` has written to. Its builds and evidence join the built-in ones.
    pub fn observations(self, folder: impl Into<PathBuf>) -> Self {
        Self { observations: Some(folder.into()), ..self }
    }

    /// Follows a profile that is in no ledger.
    pub fn profile(self, profile: observations::Profile) -> Self {
        Self { build: profile.build.clone(), profile: Some(profile), ..self }
    }

    /// Decides every id, code and chance; 0 by default.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// The real one by default.
    pub fn clock(self, clock: ClockMode) -> Self {
        Self { clock, ..self }
    }

    /// Time moves only by [`Stack::advance`].
    pub fn manual_clock(self) -> Self {
        self.clock(ClockMode::Manual)
    }

    /// One of the real deployment's variables, such as `API_KEY`. An empty value clears a preset.
    pub fn env(mut self, name: impl Into<String>, value: impl Into<String>) -> Self {
        let name = name.into();
        self.unfilled.retain(|(_, unfilled)| *unfilled != name);
        self.env.0.push((name, value.into()));
        self
    }

    /// Reads variables from a Compose `.env` file. One that Compose would fill from the environment must be set
    /// afterwards with [`Self::env`], since a stack never reads the environment.
    pub fn env_file(mut self, path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = runtime::env_file::read_for_stack(path)?;
        for (name, value) in file.pairs {
            self = self.env(name, value);
        }
        self.unfilled.extend(file.unfilled.into_iter().map(|name| (path.to_owned(), name)));
        Ok(self)
    }

    /// A switch that is set before anything boots, and again after each reset.
    pub fn set(self, name: &str, value: &str) -> Self {
        self.apply(Setting::new(name, value))
    }

    /// Like [`Self::set`], for one service or for a while.
    pub fn apply(mut self, setting: Setting) -> Self {
        self.switches.push(setting);
        self
    }

    /// A `server-settings.json` to start with. The server gets a copy; the file itself is only read.
    pub fn settings(self, path: impl Into<PathBuf>) -> Self {
        Self { settings: Some(path.into()), ..self }
    }

    /// Keeps saves and settings in this folder, across stacks.
    pub fn state_dir(self, folder: impl Into<PathBuf>) -> Self {
        Self { state_dir: Some(folder.into()), ..self }
    }

    /// Writes each of the farm's commands to this file, for `fakectl replay`. Once a write has failed, commands and
    /// [`Stack::stop`] return [`Error::RecordFailed`].
    pub fn record(self, path: impl Into<PathBuf>) -> Self {
        Self { record: Some(path.into()), ..self }
    }

    /// Adds the fake VPS, with SSH and Docker's API.
    #[cfg(feature = "ssh")]
    pub fn vps(self) -> Self {
        Self { vps: true, ..self }
    }

    /// The compose project that the fake VPS shows; `junimoserver` by default.
    #[cfg(feature = "ssh")]
    pub fn project(self, name: impl Into<String>) -> Self {
        Self { project: Some(name.into()), ..self }
    }

    /// Serves the displays of the server and the test clients, as their containers do on port 5800.
    #[cfg(feature = "vnc")]
    pub fn vnc(self) -> Self {
        Self { vnc: true, ..self }
    }

    /// Boots the fakes, and returns once they are ready.
    ///
    /// # Errors
    /// [`Error::File`] for a file that is missing or wrong, [`Error::PortInUse`], [`Error::ExitedAtBoot`] if a service
    /// refuses its variables, and those of [`Stack::set`].
    pub fn start(self) -> Result<Stack, Error> {
        if let Some((path, name)) = self.unfilled.first() {
            let cause = format!(
                "{name} refers to your environment, which a stack does not read; pass it with --env"
            );
            return Err(Error::file(path, cause));
        }
        crate::spares::start(self)
    }
}
