//! The ledger of JunimoServer's behaviours and the evidence for each.

pub mod builds;
mod change;
#[cfg(feature = "conformance")]
pub mod conformance;
mod error;
mod evidence;
mod folder;
pub mod layout;
mod ledger;
pub mod page;
pub mod recordings;

pub use builds::{Findings, Profile, RecordingGrade};
pub use change::{Change, Edit, Feature, Json, field_name};
pub use error::LedgerError;
pub use evidence::{Behaviour, Deviation, Evidence, Grade};
pub use folder::{FORMAT, Folder};
pub use ledger::Ledger;

/// The build that was recorded, and the one that the fakes follow unless told otherwise.
pub const DEFAULT_BUILD: &str = "git-b0c7598_1.6.15";

/// The header with which a caller asks, by the value `?`, whether it is talking to a fake.
pub const FAKE_HEADER: &str = "x-fake-junimo";

/// Beside [`FAKE_HEADER`] in an answer: which stack or state folder the fake belongs to.
pub const FAKE_HOST_HEADER: &str = "x-fake-junimo-host";

/// The behaviours that a route, command, log line or switch rests on. Made by [`cite!`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
pub struct Cites(&'static [&'static str]);

impl Cites {
    #[doc(hidden)]
    pub const fn from_macro(ids: &'static [&'static str]) -> Self {
        Self(ids)
    }

    /// For ids that come from a profile. Each distinct list is kept once, for the life of the program.
    pub fn from_data(ids: &[String]) -> Self {
        static KEPT: std::sync::Mutex<Vec<Cites>> = std::sync::Mutex::new(Vec::new());
        let mut kept = KEPT.lock().unwrap_or_else(|poisoned| poisoned.into_inner());
        kept.iter().copied().find(|cites| cites.0 == ids).unwrap_or_else(|| {
            let cites = Self(Vec::leak(ids.iter().map(|id| &*id.clone().leak()).collect()));
            kept.push(cites);
            cites
        })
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
