//! The ledger of JunimoServer's behaviours and the evidence for each.

pub mod builds;
mod evidence;
mod ledger;
pub mod page;
pub mod recordings;

pub use evidence::{Behaviour, Deviation, Evidence, Grade};
pub use ledger::{Ledger, LedgerError};

/// The build that was recorded, and the one that the fakes follow unless told otherwise.
pub const DEFAULT_BUILD: &str = "git-b0c7598_1.6.15";

/// The header with which a caller asks, by the value `?`, whether it is talking to a fake.
pub const FAKE_HEADER: &str = "x-fake-junimo";

/// The behaviours that a route, command, log line or switch rests on. Made by [`cite!`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Cites(&'static [&'static str]);

impl Cites {
    #[doc(hidden)]
    pub const fn from_macro(ids: &'static [&'static str]) -> Self {
        Self(ids)
    }

    pub const fn ids(self) -> &'static [&'static str] {
        self.0
    }
}

/// Names one or more behaviours of the ledger. A test checks every use against the ledger.
#[macro_export]
macro_rules! cite {
    ($($id:literal),+ $(,)?) => {
        $crate::Cites::from_macro(&[$($id),+])
    };
}
