//! Signing in at the terminal.

use super::Account;
use crate::console::Console;
use dotnet::Exception;
use std::sync::Arc;

const BANNER: &str = "
*****************************************************************
*              Steam Authentication Setup                       *
*****************************************************************
";
const METHODS: &str = "
Choose authentication method:
  [1] Username & Password
  [2] QR Code (Steam Mobile App)";
/// A fake has nothing to scan. Its Steam confirms at once, for this account.
const QR_CHALLENGE: &str = "
Scan this QR code with the Steam Mobile App:

<QR code>

Or open: https://steam.invalid/q/1/1234567890

Waiting for confirmation...";
const QR_ACCOUNT: &str = "qr_farmer";

impl Account {
    /// As a new account is asked, whatever is saved.
    pub async fn sign_in_afresh(self: &Arc<Self>, console: &dyn Console) -> Result<(), Exception> {
        self.context.process.log(BANNER);
        self.choose_method(console).await
    }

    /// Offers a saved session first.
    #[cfg(feature = "cli")]
    pub async fn sign_in(self: &Arc<Self>, console: &dyn Console) -> Result<(), Exception> {
        let _turn = self.login_turn.lock().await;
        self.context.process.log(BANNER);
        if let Some(session) = self.saved_session()? {
            self.context.process.log(format!("Found existing session for: {}", session.username));
            let answer = console.ask("Use existing session? [Y/n]: ").await.to_lowercase();
            if answer != "n" && answer != "no" {
                if self.connect_and_log_on(session).await.is_ok() {
                    self.log("Logged in with saved session");
                    return Ok(());
                }
                self.log("Saved session invalid, need fresh login");
            }
        }
        self.choose_method(console).await
    }

    async fn choose_method(self: &Arc<Self>, console: &dyn Console) -> Result<(), Exception> {
        self.context.process.log(METHODS);
        if console.ask("Choice [1]: ").await == "2" {
            if let Err(error) = self.log_in_with_qr_code().await {
                self.log(format!("QR authentication failed: {error}"));
            }
            return Ok(());
        }
        let username = console.ask("Steam Username: ").await;
        let password = console.ask_password("Steam Password: ").await?;
        if username.is_empty() || password.is_empty() {
            self.log("Username and password required");
        } else {
            self.log_in_with_password(username).await;
        }
        Ok(())
    }

    async fn log_in_with_qr_code(self: &Arc<Self>) -> Result<(), Exception> {
        self.begin_authentication().await?;
        self.context.process.log(QR_CHALLENGE);
        let session = self.start_session(QR_ACCOUNT.to_owned())?;
        self.log(format!("Authenticated as {QR_ACCOUNT}"));
        self.log_on(session).await
    }
}
