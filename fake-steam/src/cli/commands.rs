//! Every subcommand but `serve`.

use crate::{account::Account, config::Credentials, sidecar::Sidecar};
use dotnet::{
    Failure,
    system_text_json::{Escaping, indented},
};
use runtime::{Cites, cite, http::call_over};
use std::{net::Ipv4Addr, sync::Arc, time::Duration};

/// What the subcommands rest on.
pub const CITES: Cites = cite!(
    "steam.command-login",
    "steam.command-download",
    "steam.command-ticket",
    "steam.command-export-token",
    "steam.command-healthcheck",
    "steam.command-unknown"
);

const HEALTHCHECK_TIMEOUT: Duration = Duration::from_secs(2);
const USAGE: &str = "\
Usage: steam-service <command>

Commands:
  setup        Sign in, then fetch the game
  login        Sign in and save the session
  download     Fetch or repair the game's files
  ticket       Print an app ticket
  export-token Print each saved session's token
  serve        Answer HTTP requests (the default)";

type Outcome = Result<(), Failure>;

impl Sidecar {
    pub(super) async fn run(&self, command: &str, port: u16) -> Outcome {
        match command {
            "setup" => self.setup().await,
            "login" => self.log_in_all("login", "Logging in").await.map(drop),
            "download" => {
                self.fetch_game(self.first_account("No account configured for download").await?)
                    .await
            }
            "ticket" => {
                let ticket =
                    self.first_account("No account configured").await?.app_ticket(None).await?;
                self.context.process.log(ticket.base64);
                Ok(())
            }
            "export-token" => self.export_tokens(),
            "healthcheck" => self.check_health(port).await,
            _ => {
                self.context.process.log(USAGE);
                Err(Failure::Logged)
            }
        }
    }

    async fn setup(&self) -> Outcome {
        match self.log_in_all("setup", "Setting up").await? {
            Some(account) => return self.fetch_game(&account).await,
            None if self.accounts.is_empty() => {}
            None => self.context.logger.service("No accounts logged in, skipping game download"),
        }
        Ok(())
    }

    /// Gives the first account that is logged in afterwards.
    async fn log_in_all(
        &self,
        command: &str,
        doing: &str,
    ) -> Result<Option<Arc<Account>>, Failure> {
        let (logger, console) = (&self.context.logger, &*self.context.console);
        if self.accounts.is_empty() {
            logger.service(format!("No accounts configured, running interactive {command}..."));
            // The session lands in a folder named after the command, as it really does.
            let unnamed = Credentials { username: command.to_owned(), ..Credentials::default() };
            let account = Account::open(&self.context, 0, unnamed)?;
            account.sign_in(console).await?;
            return Ok(Some(account).filter(|account| account.is_logged_in()));
        }
        logger.service(format!("{doing} {} account(s)...", self.accounts.len()));
        for account in &self.accounts {
            let tell = |news: &str| logger.service(format!("Account {}: {news}", account.index));
            logger.service(format!("--- Account {}: {} ---", account.index, account.username()));
            let Credentials { password, token, .. } = &account.credentials;
            if account.has_saved_session() || password.is_some() || token.is_some() {
                tell("Logging in with configured credentials...");
                account.ensure_logged_in().await?;
            } else {
                tell("No saved session or credentials, starting interactive login...");
                account.sign_in(console).await?;
            }
            tell(
                &account
                    .steam_id()
                    .map_or("Login failed".to_owned(), |id| format!("Logged in as {id}")),
            );
        }
        Ok(self.first_logged_in().cloned())
    }

    /// Account 0, after its login has been tried.
    async fn first_account(&self, otherwise: &str) -> Result<&Arc<Account>, Failure> {
        let account = self.accounts.first().ok_or_else(|| self.give_up(otherwise))?;
        account.log_in_or_advise().await?;
        Ok(account)
    }

    async fn fetch_game(&self, account: &Arc<Account>) -> Outcome {
        self.download_all(account)
            .await
            .map_err(|error| self.give_up(&format!("Game download failed: {error}")))
    }

    fn give_up(&self, why: &str) -> Failure {
        self.context.logger.service(why);
        Failure::Logged
    }

    fn export_tokens(&self) -> Outcome {
        let mut outcome = Err(Failure::Logged);
        for account in &self.accounts {
            let Some(session) = account.saved_session()? else { continue };
            let export = serde_json::json!({
                "accountIndex": account.index, "username": session.username, "refreshToken": session.refresh_token,
            });
            self.context.process.log(indented(&export, Escaping::Default));
            outcome = Ok(());
        }
        outcome.inspect_err(|_| {
            control::stdio::eprint("No saved sessions found. Run 'login' or 'setup' first.")
        })
    }

    async fn check_health(&self, port: u16) -> Outcome {
        let ask = async {
            let stream = tokio::net::TcpStream::connect((Ipv4Addr::LOCALHOST, port)).await.ok()?;
            let request = hyper::Request::get(format!("http://localhost:{port}/health"))
                .body(Default::default());
            call_over(stream, request.ok()?, runtime::http::MAX_BODY_BYTES).await.ok()
        };
        match tokio::time::timeout(HEALTHCHECK_TIMEOUT, ask).await {
            Ok(Some(answer)) if answer.status().is_success() => Ok(()),
            _ => Err(Failure::Logged),
        }
    }
}
