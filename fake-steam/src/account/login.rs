//! Logging in with a token, a saved session or a password.

use super::{Account, store::Session};
use crate::steam::Verdict;
use dotnet::Exception;
use serde_json::json;
use std::{sync::Arc, time::Duration};

const ATTEMPTS: u64 = 5;
const LOGON_TIMEOUT: Duration = Duration::from_secs(30);
/// SteamKit's own limit for a call.
const CALL_TIMEOUT: Duration = Duration::from_secs(10);

impl Account {
    /// Logs in with the first means that the account has, and never falls back to the next.
    /// A refused password is no error here: the account just stays logged out.
    pub async fn ensure_logged_in(self: &Arc<Self>) -> Result<(), Exception> {
        self.log_in_with(self.credentials.token.as_deref(), self.credentials.password.as_deref())
            .await
    }

    pub async fn log_in_with(
        self: &Arc<Self>,
        token: Option<&str>,
        password: Option<&str>,
    ) -> Result<(), Exception> {
        if self.is_logged_in() {
            return Ok(());
        }
        let _turn = self.login_turn.lock().await;
        if self.is_logged_in() {
            return Ok(());
        }
        self.hang_up();
        let username = self.username().to_owned();
        if let Some(token) = token {
            self.log(format!("Logging in with provided token for {username}..."));
            self.connect_and_log_on(Session { username, refresh_token: token.to_owned() }).await
        } else if self.has_saved_session() {
            let session =
                self.saved_session()?.ok_or_else(|| Exception::new("No saved session found"))?;
            self.connect_and_log_on(session).await
        } else if password.is_some() {
            self.log_in_with_password(username).await;
            Ok(())
        } else {
            Err(Exception::invalid_operation(format!(
                "Account {}: no auth method (no token, saved session, or password)",
                self.index
            )))
        }
    }

    /// As `ensure_logged_in`, but an account without any means gets advice in the log instead of an error.
    pub async fn log_in_or_advise(self: &Arc<Self>) -> Result<(), Exception> {
        match self.ensure_logged_in().await {
            Err(error) if error.is_invalid_operation() => {
                let logger = &self.context.logger;
                logger.service(format!(
                    "A{}: No authentication method for {}",
                    self.index,
                    self.username()
                ));
                logger.service("Provide credentials via STEAM_ACCOUNTS JSON or run 'setup'");
                Ok(())
            }
            outcome => outcome,
        }
    }

    /// The modelled Steam knows no passwords, so this needs none.
    pub(super) async fn log_in_with_password(self: &Arc<Self>, username: String) {
        let login = async {
            self.begin_authentication().await?;
            self.pass_guard().await?;
            let session = self.start_session(username)?;
            self.log_on(session).await
        };
        if let Err(error) = login.await {
            self.log(format!("Authentication failed: {error}"));
        }
    }

    pub(super) async fn begin_authentication(self: &Arc<Self>) -> Result<(), Exception> {
        self.log("Connecting...");
        self.connect(self.context.steam.check_password()).await;
        let cause = match self.context.steam.check_password() {
            _ if !self.is_connected() => "The SteamClient instance must be connected.".to_owned(),
            Verdict::Granted(()) => return Ok(()),
            Verdict::Refused(result) => format!("Authentication failed with result {result}."),
            Verdict::Unanswered => {
                self.context.sleep(CALL_TIMEOUT).await;
                "A task was canceled.".to_owned()
            }
        };
        self.state.lock().login_attempts += 1;
        Err(Exception::new(cause))
    }

    pub(super) fn start_session(&self, username: String) -> Result<Session, Exception> {
        let session =
            Session { refresh_token: self.context.steam.issue_token(&username), username };
        self.state.lock().last_session = Some(session.clone());
        self.save_session(&session).map(|()| session)
    }

    pub(super) async fn connect_and_log_on(
        self: &Arc<Self>,
        session: Session,
    ) -> Result<(), Exception> {
        self.state.lock().last_session = Some(session.clone());
        self.connect(self.context.steam.check_token(&session.refresh_token)).await;
        self.log_on(session).await
    }

    pub(super) async fn log_on(self: &Arc<Self>, session: Session) -> Result<(), Exception> {
        let Session { username, refresh_token: token } = session;
        self.log(format!(
            "Logging in as {username} with token ({} chars)...",
            token.encode_utf16().count()
        ));
        self.log_expiry(&token);
        if username.is_empty() || token.is_empty() {
            return Err(Exception::of(
                "System.ArgumentException",
                "LogOn requires a username and password or access token to be set in 'details'.",
            ));
        }
        for attempt in 1..=ATTEMPTS {
            self.state.lock().login_attempts += 1;
            let verdict = if self.is_connected() {
                self.context.steam.check_token(&token)
            } else {
                Verdict::Refused("NoConnection")
            };
            match verdict {
                Verdict::Granted(()) => {
                    self.note_login(&username, token);
                    return Ok(());
                }
                Verdict::Refused(result) => {
                    self.log(format!("Login failed: {result} (Extended: Invalid)"));
                    self.event(
                        "account_login_failed",
                        json!({ "result": result, "extendedResult": "Invalid" }),
                    );
                }
                Verdict::Unanswered => {
                    self.context.sleep(LOGON_TIMEOUT).await;
                    self.log(format!(
                        "Login attempt {attempt} timed out after {}s",
                        LOGON_TIMEOUT.as_secs()
                    ));
                }
            }
            let pause = (attempt < ATTEMPTS).then_some(5 * attempt);
            if let Some(seconds) = pause {
                self.log(format!("Login failed, retrying in {seconds} seconds..."));
            }
            if matches!(verdict, Verdict::Refused(_)) && self.is_connected() {
                self.lose_connection();
            }
            let Some(seconds) = pause else { break };
            self.context.sleep(Duration::from_secs(seconds)).await;
            if !self.is_connected() {
                self.log("Reconnecting...");
                self.connect(self.context.steam.check_token(&token)).await;
            }
            self.log(format!("Login attempt {}/{ATTEMPTS}...", attempt + 1));
        }
        Err(Exception::new(format!("Login failed after {ATTEMPTS} attempts")))
    }

    fn note_login(self: &Arc<Self>, username: &str, token: String) {
        let id = self.context.steam.id_of(username);
        self.log(format!("Logged in as {}", id.bracketed()));
        self.event("account_logged_in", json!({ "steamId": id.bracketed() }));
        self.state.lock().logged_in_as = Some(id);
        self.watch_login(token);
    }

    fn log_expiry(&self, token: &str) {
        let steam = &self.context.steam;
        if let Some(expiry) = steam.expiry(token) {
            let days = steam.days_until(expiry);
            self.log(format!(
                "Token expires: {} UTC ({days} days remaining)",
                expiry.strftime("%Y-%m-%d %H:%M:%S")
            ));
        }
    }
}
