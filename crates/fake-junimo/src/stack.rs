//! A running stack: its addresses, its switches and its end.

use crate::{Addresses, Builder, Error, Farm, Service, Setting};
use control::{Control, reset::Reset};
use runtime::{Background, Deployment};
use std::{fmt, net::SocketAddr, sync::Arc};

/// A running fake deployment. Dropping it closes every port, ends its thread and removes its temporary files.
///
/// ```
/// use fake_junimo::Stack;
///
/// let stack = Stack::start();
/// stack.set("steam", "off")?;
/// assert_eq!(stack.state().flipped, ["steam=off"]);
/// stack.reset()?;
/// assert!(stack.state().flipped.is_empty());
/// # Ok::<(), fake_junimo::Error>(())
/// ```
#[must_use = "a stack stops when it is dropped"]
pub struct Stack {
    pub(crate) addresses: Addresses,
    pub(crate) control: Arc<Control>,
    pub(crate) background: Background,
    #[cfg(feature = "ssh")]
    pub(crate) temp_folder: Option<crate::temp_folder::TempFolder>,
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

    /// For a stack with another farm, clock, build or variables.
    pub fn builder() -> Builder {
        Builder::default()
    }

    /// All of its addresses.
    pub fn addresses(&self) -> &Addresses {
        &self.addresses
    }

    /// The game server's API, such as `http://127.0.0.1:41234`.
    pub fn server_url(&self) -> &str {
        &self.addresses.server
    }

    /// The steam-auth sidecar's API.
    pub fn steam_url(&self) -> &str {
        &self.addresses.steam
    }

    /// A test client's API. They count from 0.
    ///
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

    /// A private folder that goes with the stack. Only a stack with the fake VPS has one.
    #[cfg(feature = "ssh")]
    pub fn temp_dir(&self) -> Option<&std::path::Path> {
        self.temp_folder.as_ref().map(|folder| folder.path())
    }

    /// Flips a switch by its name, such as `("steam", "off")`.
    ///
    /// # Errors
    /// [`Error::UnknownSwitch`] and [`Error::InvalidValue`], which list what would do.
    pub fn set(&self, name: &str, value: &str) -> Result<(), Error> {
        self.apply(Setting::new(name, value))
    }

    /// Flips a switch for one service, or for a while.
    ///
    /// ```
    /// use fake_junimo::{Service, Setting, Stack};
    /// use std::time::Duration;
    ///
    /// let (stack, minute) = (Stack::start(), Duration::from_secs(60));
    /// stack.apply(Setting::new("sleep", "on").only(Service::Steam).lasting(minute))?;
    /// stack.advance(minute)?;
    /// assert_eq!(stack.state().switches["sleep"], "off");
    /// # Ok::<(), fake_junimo::Error>(())
    /// ```
    pub fn apply(&self, setting: Setting) -> Result<(), Error> {
        self.command(|deployment| async move { deployment.set(&setting).await })
    }

    /// Back to the state right after the start, on the same ports. It cuts short a jump of the clock.
    pub fn reset(&self) -> Result<(), Error> {
        self.reset_as(Reset::default())
    }

    /// Like [`Self::reset`], with another farm. A later plain reset returns to the first one. Saves in a
    /// [state folder](Builder::state_dir) are kept.
    ///
    /// ```
    /// use fake_junimo::{Farm, Stack};
    ///
    /// let stack = Stack::start();
    /// stack.reset_to(Farm::Sample)?;
    /// assert_eq!(stack.state().farm.unwrap().farmhands[0].name, "Alice");
    /// # Ok::<(), fake_junimo::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::File`] for a file that is missing or wrong. The stack then stays as it is.
    pub fn reset_to(&self, farm: Farm) -> Result<(), Error> {
        self.reset_as(Reset { farm: Some(farm.choice()?), date: None })
    }

    /// Like [`Self::reset_to`], on a [date](Builder::date) such as `fall 12, year 2`.
    pub fn reset_to_date(&self, farm: Farm, date: &str) -> Result<(), Error> {
        self.reset_as(Reset { farm: Some(farm.choice()?), date: Some(date.into()) })
    }

    fn reset_as(&self, reset: Reset) -> Result<(), Error> {
        let control = self.control.clone();
        self.command(|_| async move { control.reset(&reset).await })
    }

    /// What a service has printed.
    pub fn log(&self, service: Service) -> Vec<String> {
        self.background.deployment().log(service)
    }

    /// A file in a service's container, such as `/tmp/invite-code.txt`, if it is there.
    pub fn read_file(&self, service: Service, path: &str) -> Option<Vec<u8>> {
        let container = self.background.deployment().container(service)?;
        Some(container.files.read(path).ok()?.to_vec())
    }

    /// Like dropping it, but says whether its [record](Builder::record) is whole.
    ///
    /// # Errors
    /// [`Error::RecordFailed`].
    pub fn stop(self) -> Result<(), Error> {
        let shared = self.background.deployment().shared.clone();
        drop(self);
        shared.check_record()
    }

    /// Resolves once somebody has run `fakectl down` on this stack.
    pub async fn asked_down(&self) {
        self.control.asked_down().await;
    }

    /// [`Self::stop`] for a process that is about to exit. It leaves the sockets to the system. They then all close
    /// at once, which is how `fakectl down` knows that it is done.
    #[doc(hidden)]
    pub fn abandon(self) -> Result<(), Error> {
        let outcome = self.background.run(|deployment| async move {
            deployment.stop();
            deployment.shared.clock.settle().await;
            deployment.shared.check_record()
        });
        #[cfg(feature = "ssh")]
        drop(self.temp_folder);
        std::mem::forget((self.background, self.control));
        outcome
    }

    /// The runtime's own handle, for tests of the fakes themselves.
    #[doc(hidden)]
    pub fn fakes(&self) -> &Background {
        &self.background
    }

    /// Every change to the stack goes through here or [`Self::command_async`].
    pub(crate) fn command<T, F>(&self, work: impl FnOnce(Arc<Deployment>) -> F) -> Result<T, Error>
    where
        T: Send + 'static,
        F: Future<Output = Result<T, Error>> + Send + 'static,
    {
        self.background.run(|deployment| settled(deployment.clone(), work(deployment)))
    }

    pub(crate) async fn command_async<F>(
        &self,
        work: impl FnOnce(Arc<Deployment>) -> F,
    ) -> Result<(), Error>
    where
        F: Future<Output = Result<(), Error>> + Send + 'static,
    {
        self.background.run_async(|deployment| settled(deployment.clone(), work(deployment))).await
    }
}

async fn settled<T>(
    deployment: Arc<Deployment>,
    command: impl Future<Output = Result<T, Error>>,
) -> Result<T, Error> {
    match deployment.shared.clock.settling(command).await {
        (Ok(_), false) => Err(Error::Unsettled),
        (outcome, _) => outcome,
    }
}

impl fmt::Debug for Stack {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.debug_struct("Stack").field("addresses", &self.addresses).finish_non_exhaustive()
    }
}
