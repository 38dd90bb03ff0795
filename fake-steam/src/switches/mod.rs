//! The sidecar's switches. Each changes the conditions of the modelled Steam, and nothing else.

mod shared;

use crate::steam::Steam;
use runtime::{Process, switch::Declaration};
use std::sync::Arc;

runtime::switches! {
    on Arc<Steam>:
    displaced::SteamDisplaced,
    download::SteamDownload,
    guard::SteamGuard,
    licence::SteamLicence,
    login::SteamLogin,
    network::SteamNetwork,
    sign_in::SteamSignIn,
    ticket::SteamTicket,
    token::SteamToken,
}

pub(crate) fn declared() -> Vec<&'static Declaration> {
    [shared::DECLARED, DECLARED].concat()
}

pub(crate) fn attach(process: &Process, steam: &Arc<Steam>) {
    shared::attach(process, steam);
    process.attach(SEAMS, steam.clone());
}
