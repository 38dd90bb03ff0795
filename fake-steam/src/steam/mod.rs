//! Steam, as far as the sidecar talks to it. This is the seam on which the switches act.
//!
//! The names of its results are those of Steam's `EResult`. Which one it gives for which cause is a guess.

mod conditions;
pub mod depot;
mod identity;
pub mod invites;

pub use conditions::{Conditions, Download, Guard, GuardKind, Lobbies, Logins, Network, Tickets};
pub use identity::SteamId;

use jiff::{SignedDuration, Timestamp};
use parking_lot::Mutex;
use runtime::{Clock, Process};
use std::{future::pending, time::Duration};
use tokio::sync::watch;

pub const GAME_APP: u32 = 413_150;
const TOKEN_LIFE: SignedDuration = SignedDuration::from_hours(200 * 24);
const FIRST_LOBBY_ID: u64 = 109_775_240_000_000_001;
/// Tickets repeat after this many, which bounds the list of secrets.
const DISTINCT_TICKETS: u64 = 64;

/// The name of an `EResult` other than `OK`.
pub type Refusal = &'static str;

pub enum Verdict<T> {
    Granted(T),
    Refused(Refusal),
    Unanswered,
}

#[derive(Default)]
struct Issued {
    lobbies: u64,
    tickets: u64,
}

pub struct Steam {
    seed: u64,
    clock: Clock,
    conditions: watch::Sender<Conditions>,
    issued: Mutex<Issued>,
}

impl Steam {
    pub fn new(process: &Process) -> Self {
        Self {
            seed: process.shared().seed,
            clock: process.clock().clone(),
            conditions: watch::Sender::default(),
            issued: Mutex::default(),
        }
    }

    pub fn now(&self) -> Timestamp {
        self.clock.wall()
    }

    pub fn conditions(&self) -> watch::Ref<'_, Conditions> {
        self.conditions.borrow()
    }

    pub fn change(&self, change: impl FnOnce(&mut Conditions)) {
        self.conditions.send_modify(change);
    }

    pub async fn until(&self, holds: impl FnMut(&Conditions) -> bool) {
        self.conditions.subscribe().wait_for(holds).await.ok();
    }

    pub fn is_reachable(&self) -> bool {
        let conditions = self.conditions();
        !conditions.down && conditions.network != Network::Blocked
    }

    pub fn id_of(&self, username: &str) -> SteamId {
        SteamId::of(self.seed, username)
    }

    pub fn issue_token(&self, username: &str) -> String {
        identity::token(self.id_of(username), self.now() + TOKEN_LIFE)
    }

    /// When a token says that it ends, or the earlier day that a switch has set.
    pub fn expiry(&self, token: &str) -> Option<Timestamp> {
        identity::stated_expiry(token).into_iter().chain(self.conditions().tokens_expire).min()
    }

    pub fn days_until(&self, moment: Timestamp) -> i64 {
        self.now().duration_until(moment).as_hours() / 24
    }

    /// A token from elsewhere is taken on trust: only those issued here run out by themselves.
    fn enforced_expiry(&self, token: &str) -> Option<Timestamp> {
        if identity::was_issued_here(token) {
            self.expiry(token)
        } else {
            self.conditions().tokens_expire
        }
    }

    pub fn check_password(&self) -> Verdict<()> {
        self.admit("InvalidPassword")
    }

    pub fn check_token(&self, token: &str) -> Verdict<()> {
        match self.admit("AccessDenied") {
            Verdict::Granted(())
                if self.enforced_expiry(token).is_some_and(|end| end <= self.now()) =>
            {
                Verdict::Refused("Expired")
            }
            verdict => verdict,
        }
    }

    fn admit(&self, if_rejected: Refusal) -> Verdict<()> {
        if !self.is_reachable() {
            return Verdict::Refused("NoConnection");
        }
        let conditions = self.conditions();
        match conditions.logins {
            _ if conditions.network == Network::Silent => Verdict::Unanswered,
            Logins::Accepted => Verdict::Granted(()),
            Logins::Rejected => Verdict::Refused(if_rejected),
            Logins::RateLimited => Verdict::Refused("RateLimitExceeded"),
            Logins::Disabled => Verdict::Refused("AccountDisabled"),
        }
    }

    /// Resolves when Steam ends a login that begins now, with the reason if it gives one before it hangs up.
    pub async fn end_of_login(&self, token: &str) -> Option<Refusal> {
        let mut changes = self.conditions.subscribe();
        let began = self.clock.now();
        // Somebody who signs in during our login displaces it at once. Otherwise they must first notice us.
        let contested_from_the_start = self.conditions().displaced_after.is_some();
        loop {
            match self.check_token(token) {
                Verdict::Granted(()) => {}
                Verdict::Refused(reason @ ("Expired" | "AccountDisabled")) => return Some(reason),
                Verdict::Refused(_) | Verdict::Unanswered => return None,
            }
            let displaced_in = self.conditions().displaced_after.map(|delay| {
                if contested_from_the_start {
                    delay.saturating_sub(self.clock.now() - began)
                } else {
                    Duration::ZERO
                }
            });
            if displaced_in == Some(Duration::ZERO) {
                return Some("LogonSessionReplaced");
            }
            let expires_in = self
                .enforced_expiry(token)
                .map(|end| self.now().duration_until(end).unsigned_abs());
            let due = async {
                match displaced_in.into_iter().chain(expires_in).min() {
                    Some(wait) => self.clock.sleep(wait).await,
                    None => pending().await,
                }
            };
            tokio::select! {
                _ = changes.changed() => {}
                () = due => {}
            }
        }
    }

    pub fn issue_ticket(&self, owner: SteamId) -> Verdict<Vec<u8>> {
        match self.conditions().tickets {
            Tickets::Granted => {
                let mut issued = self.issued.lock();
                issued.tickets += 1;
                Verdict::Granted(identity::ticket(owner, issued.tickets % DISTINCT_TICKETS))
            }
            Tickets::Empty => Verdict::Granted(Vec::new()),
            Tickets::Refused => Verdict::Refused("AccessDenied"),
            Tickets::Silent => Verdict::Unanswered,
        }
    }

    pub fn next_lobby_id(&self) -> u64 {
        FIRST_LOBBY_ID + self.seed % 1_000_000 * 1_000 + self.issued.lock().lobbies
    }

    pub fn create_lobby(&self) -> Result<u64, Refusal> {
        if self.conditions().lobbies == Lobbies::CreateRefused {
            return Err("AccessDenied");
        }
        let id = self.next_lobby_id();
        self.issued.lock().lobbies += 1;
        Ok(id)
    }

    pub fn update_lobby(&self, id: u64) -> Result<(), Refusal> {
        match self.conditions().lobbies {
            Lobbies::UpdateRefused => Err("AccessDenied"),
            Lobbies::LostBelow(first_kept) if id < first_kept => Err("NoMatch"),
            _ => Ok(()),
        }
    }
}
