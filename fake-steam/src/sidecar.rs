//! One run of the sidecar, up to the point where its subcommands part ways.

use crate::{account::Account, config, console::Console, context::Context};
use dotnet::Failure;
use runtime::{Controls, Process};
use serde_json::{Map, Value, json};
use std::sync::Arc;

pub struct Sidecar {
    pub context: Arc<Context>,
    pub accounts: Vec<Arc<Account>>,
    pub kept_languages: Vec<&'static str>,
    pub skips_sdk: bool,
}

impl Sidecar {
    pub fn start(
        process: &Process,
        console: Arc<dyn Console>,
        skips_sdk: bool,
    ) -> Result<Arc<Self>, Failure> {
        let context = Context::new(process, console);
        let kept_languages = config::kept_languages(process.env(), &context.logger);
        let credentials = config::accounts(process.env(), &context.logger)?.into_iter().enumerate();
        let accounts =
            credentials.map(|(index, credentials)| Account::open(&context, index, credentials));
        Ok(Arc::new(Self {
            accounts: accounts.collect::<Result<_, _>>()?,
            context,
            kept_languages,
            skips_sdk,
        }))
    }

    pub fn first_logged_in(&self) -> Option<&Arc<Account>> {
        self.accounts.iter().find(|account| account.is_logged_in())
    }
}

impl Controls for Sidecar {
    fn state(&self) -> Map<String, Value> {
        let accounts: Vec<_> = self.accounts.iter().map(|account| account.summary()).collect();
        Map::from_iter([("accounts".to_owned(), json!(accounts))])
    }
}
