//! The connection to Steam: how it opens, how it is lost, and the reconnects in the background.

use super::Account;
use crate::steam::{Refusal, Verdict};
use serde::Serialize;
use serde_json::json;
use std::{sync::Arc, time::Duration};

const CONNECTION_PAUSE: Duration = Duration::from_secs(2);
const RECONNECT_DELAYS_SECONDS: [u64; 5] = [10, 20, 40, 80, 160];
const DISPLACED_NOTE: &str = "LogonSessionReplaced means another SteamKit2 client logged in with the same Steam username while we were running. Check the host for any other sdvd/steam-service container holding this username and stop one of them; concurrent logins of the same account are not supported by Steam.";

impl Account {
    /// The real sidecar pauses after every connection. Here only a login that is bound to fail pays for it.
    pub(super) async fn connect(self: &Arc<Self>, outlook: Verdict<()>) {
        if self.context.steam.is_reachable() {
            self.state.lock().connected = true;
            self.log("Connected to Steam");
        } else {
            self.lose_connection();
        }
        if !matches!(outlook, Verdict::Granted(())) {
            self.context.sleep(CONNECTION_PAUSE).await;
        }
    }

    pub(super) fn is_connected(&self) -> bool {
        self.state.lock().connected
    }

    /// Closes a connection that a failed login left open.
    pub(super) fn hang_up(&self) {
        if std::mem::take(&mut self.state.lock().connected) {
            self.log("Disconnected (UserInitiated: True)");
        }
    }

    pub(super) fn lose_connection(self: &Arc<Self>) {
        self.note_disconnection();
        self.start_reconnecting("disconnected", "OK");
    }

    fn note_disconnection(&self) {
        self.log("Disconnected (UserInitiated: False)");
        let mut state = self.state.lock();
        (state.connected, state.logged_in_as) = (false, None);
    }

    /// Waits in the background for Steam to end the login that has just begun.
    pub(super) fn watch_login(self: &Arc<Self>, token: String) {
        let account = self.clone();
        self.context.process.spawn(async move {
            let Some(result) = account.context.steam.end_of_login(&token).await else {
                return account.lose_connection();
            };
            account.log(format!("Logged off: {result}"));
            account.event("account_logged_off", json!({ "result": result }));
            account.note_disconnection();
            if result != "AccountDisabled" {
                account.start_reconnecting("logged_off", result);
            }
        });
    }

    fn start_reconnecting(self: &Arc<Self>, trigger: &'static str, cause: Refusal) {
        let mut state = self.state.lock();
        if state.last_session.is_none() || std::mem::replace(&mut state.reconnecting, true) {
            return;
        }
        let account = self.clone();
        self.context.process.spawn(async move {
            account.reconnect(trigger, cause).await;
            account.state.lock().reconnecting = false;
        });
    }

    async fn reconnect(self: &Arc<Self>, trigger: &str, cause: Refusal) {
        let attempts = RECONNECT_DELAYS_SECONDS.len();
        for (attempt, delay) in (1..).zip(RECONNECT_DELAYS_SECONDS) {
            self.event(
                "account_reconnect_attempt",
                json!({
                    "attempt": attempt, "maxAttempts": attempts, "trigger": trigger,
                    "initialResult": cause, "delaySec": delay,
                }),
            );
            self.context.sleep(Duration::from_secs(delay)).await;
            let _turn = self.login_turn.lock().await;
            let by_a_request = self.is_logged_in();
            let session = self.state.lock().last_session.clone().filter(|_| !by_a_request);
            if let Some(session) = session {
                self.hang_up();
                if let Err(error) = self.connect_and_log_on(session).await {
                    let kind = error.kind.rsplit('.').next();
                    self.event(
                        "account_reconnect_attempt_failed",
                        json!({ "attempt": attempt, "exceptionType": kind, "message": error.message }),
                    );
                    continue;
                }
            }
            return self.event(
                "account_reconnect_succeeded",
                json!({ "attempt": attempt, "viaConcurrentCaller": by_a_request }),
            );
        }
        self.event(
            "account_reconnect_failed",
            json!({ "attempts": attempts, "initialResult": cause, "trigger": trigger, "note": DISPLACED_NOTE }),
        );
    }

    /// An event about the connection. These never carry a request's id.
    pub(super) fn event(&self, name: &'static str, details: impl Serialize) {
        #[derive(Serialize)]
        struct Data<T> {
            prefix: String,
            #[serde(flatten)]
            details: T,
        }
        self.context.logger.event(name, None, Data { prefix: format!("[{}]", self.tag), details });
    }
}
