//! Made-up ids, tokens and tickets. They follow from the seed, and open no real account.

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use jiff::Timestamp;
use serde::Deserialize;
use sha2::{Digest, Sha256};

const INDIVIDUAL_ACCOUNTS: u64 = 76_561_197_960_265_728;
const TICKET_BYTES: usize = 159;

/// It displays in the 17-digit form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SteamId(u32);

impl SteamId {
    pub(super) fn of(seed: u64, username: &str) -> Self {
        let hash = Sha256::digest(format!("{seed}:{}", username.to_lowercase()));
        Self(40_000_000 + u32::from_be_bytes([hash[0], hash[1], hash[2], hash[3]]) % 60_000_000)
    }

    /// The `[U:1:n]` form.
    pub fn bracketed(self) -> String {
        format!("[U:1:{}]", self.0)
    }
}

impl std::fmt::Display for SteamId {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        (INDIVIDUAL_ACCOUNTS + u64::from(self.0)).fmt(formatter)
    }
}

/// A JWT, like Steam's. A checksum stands where the signature would.
pub(super) fn token(owner: SteamId, expires: Timestamp) -> String {
    let header = BASE64_URL_SAFE_NO_PAD.encode(r#"{"typ":"JWT","alg":"none"}"#);
    let claims = BASE64_URL_SAFE_NO_PAD
        .encode(format!(r#"{{"sub":"{owner}","exp":{}}}"#, expires.as_second()));
    let signed = format!("{header}.{claims}");
    format!("{signed}.{}", checksum(&signed))
}

fn checksum(signed: &str) -> String {
    BASE64_URL_SAFE_NO_PAD.encode(&Sha256::digest(signed)[..5])
}

pub(super) fn was_issued_here(token: &str) -> bool {
    token.rsplit_once('.').is_some_and(|(signed, sum)| sum == checksum(signed))
}

pub(super) fn stated_expiry(token: &str) -> Option<Timestamp> {
    #[derive(Deserialize)]
    struct Claims {
        exp: i64,
    }
    let [_, claims, _] = token.split('.').collect::<Vec<_>>()[..] else { return None };
    let claims = BASE64_URL_SAFE_NO_PAD.decode(claims.trim_end_matches('=')).ok()?;
    Timestamp::from_second(serde_json::from_slice::<Claims>(&claims).ok()?.exp).ok()
}

pub(super) fn ticket(owner: SteamId, number: u64) -> Vec<u8> {
    let mut ticket = vec![0; TICKET_BYTES];
    fastrand::Rng::with_seed(u64::from(owner.0) << 32 | number).fill(&mut ticket);
    ticket
}
