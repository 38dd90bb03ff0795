//! The client's GOG Galaxy account, which it gets through the sidecar, and the lobbies behind invite codes.

use crate::{PATIENCE, log::log};
use bytes::Bytes;
use farm::link::Transport;
use runtime::Process;
use serde::{Deserialize, de::DeserializeOwned};
use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};
use tokio::sync::watch;

const SIGN_IN_LIMIT: Duration = Duration::from_secs(60);
const CALL_LIMIT: Duration = Duration::from_secs(5);
const RETRY_PAUSE: Duration = Duration::from_secs(1);
/// Galaxy keeps the kind of an id in its top byte.
const GALAXY_USER: u64 = 2 << 56;

#[derive(Clone, Copy, PartialEq)]
pub enum SignIn {
    /// No sidecar is configured.
    Disabled,
    /// Put off until somebody needs to know.
    NotBegun,
    Pending,
    SignedIn(u64),
    /// A stack may have more clients than accounts. Those still take invite codes, each under a made-up id.
    Guest(u64),
    Failed,
}

pub struct Galaxy {
    process: Process,
    account: i32,
    sign_in: watch::Sender<SignIn>,
    steam_is_reachable: AtomicBool,
}

#[derive(Deserialize)]
struct Readiness {
    steam_id: Option<String>,
    error: Option<String>,
}

#[derive(Deserialize)]
struct Lobby {
    address: String,
}

impl Galaxy {
    pub fn new(process: &Process) -> Arc<Self> {
        let account = process.env().parsed("SDVD_TEST_STEAM_ACCOUNT_INDEX").unwrap_or(1);
        let (sign_in, line) = match process.env().get("STEAM_AUTH_URL") {
            Some(url) => {
                (SignIn::NotBegun, format!("Steam auth service: {url} (account {account})"))
            }
            None => (
                SignIn::Disabled,
                "STEAM_AUTH_URL not set, Steam/Galaxy features disabled, LAN-only mode".into(),
            ),
        };
        log(process, "INFO", &line);
        Arc::new(Self {
            process: process.clone(),
            account,
            sign_in: watch::Sender::new(sign_in),
            steam_is_reachable: true.into(),
        })
    }

    pub fn set_steam_reachable(&self, reachable: bool) {
        self.steam_is_reachable.store(reachable, Relaxed);
    }

    pub fn is_enabled(&self) -> bool {
        *self.sign_in.borrow() != SignIn::Disabled
    }

    /// Begins the sign-in if need be, and gives its first attempt the time to end.
    pub async fn sign_in(self: &Arc<Self>) -> SignIn {
        if *self.sign_in.borrow() == SignIn::NotBegun {
            let mut attempts = self.begin();
            tokio::time::timeout(PATIENCE, attempts.changed()).await.ok();
        }
        *self.sign_in.borrow()
    }

    /// The receiver changes after each attempt.
    fn begin(self: &Arc<Self>) -> watch::Receiver<SignIn> {
        if *self.sign_in.borrow() == SignIn::NotBegun {
            self.sign_in.send_replace(SignIn::Pending);
            self.process.spawn(self.clone().keep_trying());
        }
        self.sign_in.subscribe()
    }

    async fn keep_trying(self: Arc<Self>) {
        let clock = self.process.clock();
        let deadline = clock.now() + SIGN_IN_LIMIT;
        while clock.now() < deadline {
            if let Some(outcome) = self.attempt().await {
                self.sign_in.send_replace(outcome);
                return;
            }
            self.sign_in.send_replace(SignIn::Pending);
            clock.sleep(RETRY_PAUSE).await;
        }
        self.sign_in.send_replace(SignIn::Failed);
        let line = "Steam auth service not ready after retry, Galaxy features unavailable";
        log(&self.process, "ERROR", line);
    }

    async fn attempt(&self) -> Option<SignIn> {
        let galaxy_id = |number: u64| GALAXY_USER | number & ((1 << 56) - 1);
        let account = self.account;
        let readiness: Readiness =
            self.ask_sidecar(&format!("/steam/ready?account={account}")).await?;
        if readiness.error == Some(format!("Account {account} not configured")) {
            let made_up = farm::Rng::new(account.cast_unsigned().into()).number();
            return Some(SignIn::Guest(galaxy_id(made_up)));
        }
        let steam_id =
            readiness.steam_id.filter(|_| self.steam_is_reachable.load(Relaxed))?.parse().ok()?;
        log(&self.process, "INFO", "Galaxy logged on (client mode)");
        Some(SignIn::SignedIn(galaxy_id(steam_id)))
    }

    async fn ask_sidecar<T: DeserializeOwned>(&self, path: &str) -> Option<T> {
        let sidecar = self.process.env().get("STEAM_AUTH_URL")?.trim_end_matches('/');
        let request = hyper::Request::get(format!("{sidecar}{path}"))
            .header(observations::FAKE_HEADER, "?")
            .body(Bytes::new());
        let call = self.process.call_http(request.ok()?);
        let answer = self.process.clock().timeout(CALL_LIMIT, call).await.ok()?.ok()?;
        serde_json::from_slice(answer.body()).ok()
    }

    /// The server's address. The test client goes through Galaxy even with a Steam code.
    pub async fn find_lobby(self: &Arc<Self>, code: &str) -> Option<(String, Transport)> {
        let (network, lobby) = code.trim().split_at_checked(1)?;
        let needs_steam = network.eq_ignore_ascii_case("S");
        if !lobby.bytes().all(|byte| byte.is_ascii_alphanumeric())
            || needs_steam && !self.steam_is_reachable.load(Relaxed)
        {
            return None;
        }
        let settled = *self.begin().wait_for(|state| *state != SignIn::Pending).await.ok()?;
        let (SignIn::SignedIn(id) | SignIn::Guest(id)) = settled else { return None };
        let lobby: Lobby = self.ask_sidecar(&format!("/_fake/invites/{lobby}")).await?;
        Some((lobby.address, Transport::Galaxy { id }))
    }
}
