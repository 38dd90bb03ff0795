//! The `serve` command: log in, open the port, and fetch the game if it is missing.

use crate::{
    account::Account,
    api::{Api, Kestrel},
    config,
    console::Unattended,
    game_files, logger,
    sidecar::Sidecar,
    steam::{Download, depot::GAME, invites::Invites},
};
use runtime::{Cites, Error, PortRole, cite};
use std::sync::Arc;

/// What starting to serve, and the log, rest on.
pub const CITES: [Cites; 2] = [
    cite!("steam.accounts", "steam.port-opens-after-logins", "steam.first-run-download"),
    logger::CITES,
];

const ENDPOINTS: &str = "\
[SteamService] Endpoints:
  GET  /health              - Health check (all accounts)
  GET  /steam/ready         - Readiness check (?account=N)
  GET  /steam/app-ticket    - Get encrypted app ticket (?account=N)
  GET  /steam/refresh-token - Get refresh token (?account=N)
  POST /steam/lobby/create  - Create lobby (?account=N)";

impl Sidecar {
    /// Returns only if the port cannot be opened.
    pub async fn serve(self: Arc<Self>, invites: Arc<Invites>) -> Error {
        let (process, steam) = (&self.context.process, &self.context.steam);
        let api = Arc::new(Api { sidecar: self.clone(), invites });
        let mut marker_taken = false;
        loop {
            self.wait_for_sign_in().await;
            self.announce();
            futures_util::future::join_all(
                self.accounts.iter().map(|account| self.auto_login(account)),
            )
            .await;
            let listening = match process.serve_http(&Kestrel, api.clone()) {
                Ok(listening) => listening,
                Err(error) => return error,
            };
            tokio::select! {
                () = self.provide_game(&mut marker_taken) => {}
                () = steam.until(|conditions| conditions.awaits_sign_in) => listening.close(),
            }
        }
    }

    /// Some deployments run `setup` before `serve`, in a container to which nobody has attached.
    async fn wait_for_sign_in(&self) {
        let (logger, steam) = (&self.context.logger, &self.context.steam);
        if !steam.conditions().awaits_sign_in {
            return;
        }
        let prompt = async {
            if let Some(account) = self.accounts.first() {
                logger.service(format!("Setting up {} account(s)...", self.accounts.len()));
                logger.service(format!("--- Account 0: {} ---", account.username()));
                logger.service(
                    "Account 0: No saved session or credentials, starting interactive login...",
                );
                account.sign_in_afresh(&Unattended).await.ok();
            }
            logger.service("No accounts configured, running interactive setup...");
            std::future::pending().await
        };
        tokio::select! {
            () = prompt => {}
            () = steam.until(|conditions| !conditions.awaits_sign_in) => {}
        }
    }

    fn announce(&self) {
        let (process, logger) = (&self.context.process, &self.context.logger);
        let port = process.container().address(PortRole::Api).map_or(0, |address| address.port());
        logger.service(format!("HTTP API listening on port {port}"));
        logger.service(format!("{} account(s) configured", self.accounts.len()));
        process.log(ENDPOINTS);
    }

    async fn auto_login(&self, account: &Arc<Account>) {
        let outcome = match (account.log_in_or_advise().await, account.steam_id()) {
            (Err(error), _) => format!("Auto-login failed: {error}"),
            (Ok(()), Some(id)) => format!("Logged in as {id}"),
            (Ok(()), None) => return,
        };
        self.context.logger.service(format!("A{}: {outcome}", account.index));
    }

    /// A download can only go wrong while the game is missing. So a fault of downloads takes the marker away, and
    /// its end puts the game back.
    async fn provide_game(&self, marker_taken: &mut bool) {
        let (process, steam) = (&self.context.process, &self.context.steam);
        let game = self.installation(&GAME);
        loop {
            let download = steam.conditions().download;
            if download != Download::Works && !game.is_foreign() && game.is_complete() {
                *marker_taken = game.remove_marker().is_ok();
            }
            if !game.is_foreign() && !game.is_complete() {
                self.download_on_first_run().await;
            }
            if download == Download::Works && std::mem::take(marker_taken) {
                // For when another fault, such as a lost login, has kept the download from doing it.
                game_files::install(process.files(), config::game_dir(process.env()), steam.now())
                    .ok();
            }
            steam.until(|conditions| conditions.download != download).await;
        }
    }

    async fn download_on_first_run(&self) {
        let logger = &self.context.logger;
        let Some(account) = self.first_logged_in() else {
            return logger.service(
                "Game files missing and no account is logged in — cannot auto-download. Check credentials, or run `setup` manually.",
            );
        };
        logger.service("Game files not found, downloading on first run...");
        match self.download_all(account).await {
            Ok(()) => logger.service("First-run game download complete."),
            Err(error) => logger.service(format!("First-run game download failed: {error}")),
        }
    }
}
