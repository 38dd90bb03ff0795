//! What the containers of a deployment have in common.

use crate::{Clock, ClockMode, Error, HostId, Journal, Secrets, journal::Chat};
use observations::{FAKE_HEADER, FAKE_HOST_HEADER};
use std::sync::{Arc, OnceLock, atomic::AtomicU64};

/// What every container of a deployment sees.
pub struct Shared {
    pub clock: Clock,
    pub journal: Journal,
    pub chat: Chat,
    pub secrets: Arc<Secrets>,
    pub stubs: crate::Stubs,
    pub seed: u64,
    /// The BUILD_ID whose behaviour the fakes follow.
    pub build: String,
    pub profile: crate::BuildProfile,
    /// Unset for a lone fake that keeps nothing.
    pub host_id: OnceLock<HostId>,
    pub flips: crate::flips::Flips,
    /// Why the record stops short, if it does.
    pub record_failure: OnceLock<String>,
    /// Lets a boot tell a reset from a restart.
    pub resets: AtomicU64,
}

impl Shared {
    pub fn new(mode: ClockMode, seed: u64, build: &str) -> Arc<Self> {
        Self::with_profile(mode, seed, crate::BuildProfile::unchanged(build))
    }

    pub fn with_profile(mode: ClockMode, seed: u64, profile: crate::BuildProfile) -> Arc<Self> {
        let secrets = Arc::<Secrets>::default();
        Arc::new(Self {
            clock: Clock::new(mode),
            journal: Journal::new(secrets.clone()),
            chat: Chat::new(secrets.clone()),
            secrets,
            stubs: Default::default(),
            seed,
            build: profile.build.clone(),
            profile,
            host_id: OnceLock::new(),
            flips: Default::default(),
            record_failure: OnceLock::new(),
            resets: AtomicU64::new(0),
        })
    }

    pub fn check_record(&self) -> Result<(), Error> {
        self.record_failure.get().map_or(Ok(()), |cause| Err(Error::RecordFailed(cause.clone())))
    }

    /// Answers a caller that has asked whether this is a fake.
    pub fn admit_being_fake(&self, headers: &mut hyper::HeaderMap) {
        let host = self.host_id.get().map(|id| (FAKE_HOST_HEADER, id.to_string()));
        for (name, value) in [(FAKE_HEADER, self.build.clone())].into_iter().chain(host) {
            if let Ok(value) = value.parse() {
                headers.insert(name, value);
            }
        }
    }
}
