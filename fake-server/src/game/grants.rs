//! What the game holds from Steam, Galaxy and the sidecar.

use serde::Serialize;

/// What Steam and Galaxy have granted so far.
#[derive(Default)]
pub struct Grants {
    pub server_id: Option<u64>,
    /// The sidecar was ready when the mod first asked.
    pub galaxy_initialised: bool,
    /// What the sidecar last said of its login.
    pub readiness: Readiness,
    pub galaxy_code: Option<String>,
    pub steam_lobby: Option<u64>,
    /// The seam of `galaxy`.
    pub galaxy_fault: Option<GalaxyFault>,
    /// How often Galaxy's sign-in was lost.
    pub galaxy_losses: u32,
    /// The seam of `stale-invite`.
    pub stale_code: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum GalaxyFault {
    SignInLost,
    NoLibrary,
}

#[derive(Clone, Copy, Default, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Readiness {
    #[default]
    Unknown,
    Ok,
    Expiring,
    Unavailable,
}
