//! A type for each switch, for [`Stack::inject`].
//!
//! A type has its switch's name, so `http-status` is [`HttpStatus`] and `steam off` is [`Steam::Off`]. Its values
//! are the faults, and each prints as the text that [`Stack::set`] and `fakectl set` take. The healthy state is no
//! value: [`Stack::clear`] goes back to it. The host's types come with the feature `ssh`.
//!
//! ```
//! use fake_junimo::{Stack, faults::HttpStatus};
//!
//! let stack = Stack::start();
//! let fault = HttpStatus::new(503).route("/status").times(2);
//! assert_eq!(fault.to_string(), "503 route=/status count=2");
//! stack.inject(fault)?;
//! stack.clear::<HttpStatus>()?;
//! # Ok::<(), fake_junimo::Error>(())
//! ```

pub use control::switches::{Freeze, Steam, SteamLobby};
#[cfg(feature = "ssh")]
pub use fake_host::switches::*;
pub use fake_server::switches::*;
pub use fake_steam::switches::*;
pub use runtime::{switch::Switch, switches::*, wire::*};

use crate::{Builder, Error, Setting, Stack};

impl Stack {
    /// Turns a fault on, in every service that has its switch. It replaces the switch's earlier value, but a fault
    /// of the wire joins those that stand.
    ///
    /// A [`Setting`] made from the fault limits it to one service, or to a while:
    ///
    /// ```
    /// use fake_junimo::{Service, Setting, Stack, faults::{Freeze, Sleep}};
    /// use std::time::Duration;
    ///
    /// let stack = Stack::start();
    /// stack.inject(Freeze)?;
    /// stack.inject(Setting::from(Sleep).only(Service::Steam).lasting(Duration::from_secs(30)))?;
    /// # Ok::<(), fake_junimo::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::InvalidValue`] if it is out of its range, and [`Error::UnknownSwitch`] if no service here has it.
    pub fn inject(&self, fault: impl Into<Setting>) -> Result<(), Error> {
        self.apply(fault.into())
    }

    /// Turns a fault off, in every service: `stack.clear::<Freeze>()`.
    pub fn clear<S: Switch>(&self) -> Result<(), Error> {
        self.set(S::ABOUT.name, S::ABOUT.default)
    }
}

impl Builder {
    /// A fault that is on before anything boots, and again after each reset.
    pub fn inject(self, fault: impl Into<Setting>) -> Self {
        self.apply(fault.into())
    }
}
