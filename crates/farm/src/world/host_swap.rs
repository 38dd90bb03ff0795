//! What `saves import --swap-host-to` has done to a save.

use serde::{Deserialize, Serialize};

use super::farmer::{FarmerId, Identity};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct HostSwap {
    is_host_blank: bool,
    pending: Option<PendingSwap>,
}

/// The half of a host swap that waits for the next load. The mod keeps it beside the saves; here
/// it travels inside the swapped save, so that the two are written together or not at all.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct PendingSwap {
    pub owner: FarmerId,
    pub identity: Identity,
}

impl HostSwap {
    pub(crate) fn new(is_host_blank: bool, pending: Option<PendingSwap>) -> Self {
        Self { is_host_blank, pending }
    }

    /// The host was made by a swap, and owns nothing.
    pub fn is_host_blank(&self) -> bool {
        self.is_host_blank
    }

    pub(crate) fn pending(&self) -> Option<&PendingSwap> {
        self.pending.as_ref()
    }

    pub(crate) fn take_pending(&mut self) -> Option<PendingSwap> {
        self.pending.take()
    }

    /// The host passes for one whom a person has played.
    pub(crate) fn personalize_host(&mut self) {
        self.is_host_blank = false;
    }
}
