//! A running stack, and what a test can do to it.

use crate::{Addresses, Builder, Call, CallFilter, Error, Expected, Service, Setting};
use control::{
    Control,
    scenario::{Pace, Scenario, Shipped},
};
use runtime::{Action, Background};
use std::{net::SocketAddr, sync::Arc, time::Duration};

/// Dropping it closes every port, ends its thread and removes its temporary files.
pub struct Stack {
    pub(crate) addresses: Addresses,
    pub(crate) control: Arc<Control>,
    pub(crate) background: Background,
    #[cfg(feature = "ssh")]
    pub(crate) keys: Option<tempfile::TempDir>,
}

impl Stack {
    /// A new farm with one test client, on free loopback ports.
    ///
    /// # Panics
    /// If the system has no port, descriptor or thread to spare.
    #[track_caller]
    pub fn start() -> Self {
        Self::builder().start().unwrap_or_else(|error| panic!("cannot start a stack: {error}"))
    }

    pub fn builder() -> Builder {
        Builder::default()
    }

    pub fn addresses(&self) -> &Addresses {
        &self.addresses
    }

    /// The game server's API, such as `http://127.0.0.1:41234`.
    pub fn server_url(&self) -> &str {
        &self.addresses.server
    }

    pub fn steam_url(&self) -> &str {
        &self.addresses.steam
    }

    /// # Panics
    /// If the stack has no such client.
    #[track_caller]
    pub fn client_url(&self, index: usize) -> &str {
        &self.addresses.clients[index]
    }

    /// For a client's `POST /connect/lan`.
    pub fn game_address(&self) -> SocketAddr {
        self.addresses.game
    }

    /// For `fakectl --ctl` and the dashboard.
    pub fn control_url(&self) -> &str {
        &self.addresses.control
    }

    /// Flips a switch, such as `("steam", "off")`.
    pub fn set(&self, name: &str, value: &str) -> Result<(), Error> {
        self.apply(Setting::new(name, value))
    }

    /// Flips a switch for one service, or for a while.
    pub fn apply(&self, setting: Setting) -> Result<(), Error> {
        self.background.run(|deployment| async move { deployment.set(&setting).await })
    }

    /// Back to the state right after the start, on the same ports.
    pub fn reset(&self) -> Result<(), Error> {
        let control = self.control.clone();
        self.background.run(|_| async move { control.reset().await })
    }

    /// Moves the fake's clock ahead, through every timeout, retry and game event on the way.
    pub fn advance(&self, duration: Duration) -> Result<(), Error> {
        self.background.run(|deployment| async move { deployment.advance(duration).await })
    }

    /// A player without a client takes the farmhand of that name, or a free slot.
    pub fn join(&self, name: &str) -> Result<(), Error> {
        self.act(Action::Join { name: name.into() }).map(drop)
    }

    pub fn leave(&self, name: &str) -> Result<(), Error> {
        self.act(Action::Leave { name: name.into() }).map(drop)
    }

    /// Returns what the server printed, then its private replies as `to NAME: TEXT`.
    pub fn say(&self, name: &str, text: &str) -> Result<Vec<String>, Error> {
        self.act(Action::Say { name: name.into(), text: text.into() })
    }

    /// Returns the lines that the server printed.
    pub fn console(&self, line: &str) -> Result<Vec<String>, Error> {
        self.act(Action::Console { line: line.into() })
    }

    /// Keeps this many seeded bots playing.
    pub fn bots(&self, count: u32) -> Result<(), Error> {
        self.act(Action::Bots { count }).map(drop)
    }

    fn act(&self, action: Action) -> Result<Vec<String>, Error> {
        self.background.run(|deployment| async move { deployment.act(action).await })
    }

    /// Plays a scenario's text to its end, jumping the clock from step to step. A wrong one is refused whole.
    pub fn play(&self, scenario: &str) -> Result<(), Error> {
        let scenario: Scenario = scenario.parse()?;
        self.background
            .run(|deployment| async move { scenario.play(&deployment, Pace::Jump, |_| {}).await })
    }

    /// Plays one of the scenarios that `fakectl scenario list` shows.
    pub fn play_named(&self, name: &str) -> Result<(), Error> {
        self.play(&Shipped::named(name)?.text)
    }

    /// What `fakectl state --json` prints.
    pub fn state(&self) -> serde_json::Value {
        self.background.run(|deployment| async move { deployment.state() })
    }

    /// The same seed and commands give the same hash. `None` while the server is down.
    pub fn hash(&self) -> Option<String> {
        self.state()["hash"].as_str().map(str::to_owned)
    }

    /// What a service has printed.
    pub fn log(&self, service: Service) -> Vec<String> {
        self.background.deployment().log(service)
    }

    /// The journal, oldest call first.
    pub fn calls(&self) -> Vec<Call> {
        self.calls_matching(&CallFilter::default())
    }

    pub fn calls_matching(&self, filter: &CallFilter) -> Vec<Call> {
        self.background.deployment().shared.journal.calls(filter)
    }

    /// The ids of the behaviours that have shaped an answer, also before a reset and in calls that were dropped.
    pub fn behaviours_used(&self) -> Vec<&'static str> {
        self.background.deployment().shared.journal.behaviours_used()
    }

    /// The ledger that the ids of behaviours refer to.
    pub fn ledger(&self) -> &observations::Ledger {
        self.background.deployment().shared.profile.ledger()
    }

    /// The expected calls, or an error that shows the nearest ones. It blocks the calling thread while it waits.
    pub fn try_verify(&self, expected: Expected) -> Result<Vec<Call>, Error> {
        self.background
            .run(|deployment| async move { deployment.shared.journal.verify(&expected).await })
    }

    /// Like [`Self::try_verify`], as an assertion.
    #[track_caller]
    pub fn verify(&self, expected: Expected) -> Vec<Call> {
        match self.try_verify(expected) {
            Ok(calls) => calls,
            Err(error) => panic!("{error}"),
        }
    }

    /// Resolves once somebody has run `fakectl down` on this stack.
    pub async fn asked_down(&self) {
        self.control.asked_down().await;
    }

    /// For a process that is about to exit: stops the fakes and removes the temporary files, but leaves the
    /// sockets to the system. They then all close at once, which is how `fakectl down` knows that it is done.
    #[doc(hidden)]
    pub fn abandon(self) {
        self.background.run(|deployment| async move {
            deployment.stop();
            deployment.shared.clock.settle().await;
        });
        #[cfg(feature = "ssh")]
        drop(self.keys);
        std::mem::forget((self.background, self.control));
    }

    /// The runtime's own handle, for tests of the fakes themselves.
    #[doc(hidden)]
    pub fn fakes(&self) -> &Background {
        &self.background
    }
}
