//! 1.5.0-preview.140, whose sidecar tells when a token expires.

use super::hooks::{Features, Hooks};
use crate::{account::Account, context::Context};
use dotnet::date_time;
use observations::Feature;
use runtime::{Cites, cite};
use serde_json::{Value, json};
use std::sync::Arc;

pub const FEATURES: Features = &[(Feature::TokenExpiry, &TokenExpiry)];

struct TokenExpiry;

impl Hooks for TokenExpiry {
    fn health(
        &self,
        context: &Context,
        accounts: &[Arc<Account>],
        entries: &mut [Value],
    ) -> Option<Cites> {
        for (account, entry) in accounts.iter().zip(entries) {
            let expiry = account.token_expiry();
            entry["token_expires_at"] = json!(expiry.map(date_time));
            entry["token_days_remaining"] = json!(expiry.map(|end| context.steam.days_until(end)));
        }
        Some(cite!("build-140.token-expiry"))
    }
}
