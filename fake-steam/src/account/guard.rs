//! Steam Guard's questions after a password.

use super::Account;
use crate::steam::{Guard, GuardKind};
use dotnet::Exception;

const MENU: &str = "
╔═══════════════════════════════════════════════════════════════╗
║              Steam Guard Authentication                        ║
╠═══════════════════════════════════════════════════════════════╣
║                                                               ║
║  [1] Approve in Steam Mobile App (recommended)                ║
║  [2] Enter code from Steam Mobile App or Email                ║
║                                                               ║
╚═══════════════════════════════════════════════════════════════╝
";

impl Account {
    /// Returns once the questions are answered, or Steam no longer asks them.
    pub(super) async fn pass_guard(&self) -> Result<(), Exception> {
        let steam = &self.context.steam;
        let Some(guard) = steam.conditions().guard.clone() else { return Ok(()) };
        tokio::select! {
            outcome = self.answer(&guard) => outcome,
            () = steam.until(|conditions| conditions.guard.is_none()) => Ok(()),
        }
    }

    async fn answer(&self, guard: &Guard) -> Result<(), Exception> {
        let (console, logger) = (&self.context.console, &self.context.logger);
        let mut code = String::new();
        if guard.kind != GuardKind::Email {
            self.context.process.log(MENU);
            if console.ask("Choice [1]: ").await != "2" {
                logger.line("Steam", "Waiting for approval on your Steam Mobile App...");
                logger.line("Steam", "Open Steam app on your phone and approve the login request.");
                if guard.kind == GuardKind::Unapproved {
                    std::future::pending::<()>().await;
                }
                return Ok(());
            }
            code = console.ask("Enter Steam Guard code: ").await;
        }
        let prompt = match guard.kind {
            GuardKind::Email => "Enter Steam Guard code sent to example.invalid: ",
            GuardKind::Mobile | GuardKind::Unapproved => "Enter Steam Guard code from mobile app: ",
        };
        loop {
            if code.is_empty() {
                code = console.ask(prompt).await;
            }
            if code.is_empty() {
                return Err(Exception::new("No code was provided by the authenticator."));
            }
            if guard.code.as_ref().is_none_or(|right| right.eq_ignore_ascii_case(&code)) {
                return Ok(());
            }
            logger.line("Steam", "Incorrect code, try again.");
            code.clear();
        }
    }
}
