//! `--write`: two changes that no player notices, each proved by a fresh read and then undone.

use std::time::Duration;

use serde_json::Value;

use crate::extras::Extras;
use crate::gather::Facts;
use crate::judge::{Extra, Judged, Restart, Verdict};
use crate::reach::Budget;
use crate::reach::{Api, Exchange};
use crate::text::text;
use crate::visit::Visit;

/// Room for the server's own 5 s refusals while a night's save holds the game.
const UNDO_LIMIT: Duration = Duration::from_secs(20);
const UNDO_RETRY: Duration = Duration::from_millis(500);

/// A number that one route reads and another sets.
struct Setting {
    check: Extra,
    name: &'static str,
    read: &'static str,
    field: &'static str,
    set: &'static str,
    /// Whether raising it by one from this value does no harm.
    is_harmless: fn(i64) -> bool,
}

const SETTINGS: [Setting; 2] = [
    Setting {
        check: Extra::WriteRendering,
        name: "the frame rate",
        read: "/rendering",
        field: "fps",
        set: "/rendering?fps=",
        is_harmless: |fps| (0..1000).contains(&fps),
    },
    Setting {
        check: Extra::WriteAuthTimeout,
        name: "the password timeout",
        read: "/auth",
        field: "timeoutSeconds",
        set: "/auth/timeout?value=",
        // Zero means no timeout. One second would kick whoever is typing the password.
        is_harmless: |seconds| (1..1_000_000).contains(&seconds),
    },
];

pub(crate) async fn write(
    visit: &Visit<'_>,
    api: &Api,
    budget: &Budget,
    facts: &mut Facts,
    extras: &mut Extras,
) {
    let is_ready = facts.status().is_ok_and(|it| it.is_online && !it.world.is_night_in_progress())
        && facts.health().is_ok_and(|health| !health.is_frozen);
    for setting in &SETTINGS {
        if !is_ready {
            extras.add(setting.check, Err("nothing is changed unless the game is running".into()));
            continue;
        }
        let mut trial = Trial { visit, api, setting, exchanges: &mut facts.exchanges };
        let judged = trial.run(budget).await;
        extras.add(setting.check, judged);
    }
}

struct Trial<'a> {
    visit: &'a Visit<'a>,
    api: &'a Api,
    setting: &'a Setting,
    exchanges: &'a mut Vec<Exchange>,
}

impl Trial<'_> {
    async fn run(&mut self, budget: &Budget) -> Judged {
        let Setting { name, set, .. } = *self.setting;
        let original = self.read(budget).await?;
        if !(self.setting.is_harmless)(original) {
            return Err(text!("{name} is not in use", name).into());
        }
        let changed = original + 1;
        self.visit.emit("write_started", format!("changing {name} from {original} to {changed}"));
        let status = self.set(budget, changed).await;
        let seen = self.read(budget).await;

        // Without an answer, the change may yet be made after the read that showed none.
        let was_refused = status.is_some_and(|status| status != 200);
        if !self.undo(&budget.for_clean_up(UNDO_LIMIT), original, was_refused).await {
            self.visit.emit("cleanup_failed", format!("{name} could not be put back"));
            return Ok(Verdict::fail(
                text!(
                    "clean-up failed: {name} may still be {changed}, and was {original}",
                    name,
                    changed,
                    original
                ),
                text!("Once the server answers, send it: POST {set}{original}", set, original),
                Restart::HelpsButLosesTheDay,
            ));
        }
        self.visit.emit("write_undone", format!("{name} is {original} again"));
        if budget.is_interrupted() {
            return Err(text!("interrupted; {name} is {original} again", name, original).into());
        }
        Ok(if seen == Ok(changed) {
            Verdict::pass(text!(
                "{name} went from {original} to {changed} and back",
                name,
                original,
                changed
            ))
        } else {
            let answer = status.map_or("no answer".to_owned(), |status| status.to_string());
            let read = seen.map_or_else(|why| why, |value| format!("then it read {value}"));
            Verdict::warn(
                text!(
                    "{name} did not change when asked to, so panels cannot control the server",
                    name
                ),
                "If there is a proxy, let it pass POST requests.",
            )
            .evidence([format!("POST {set}{changed}: {answer}"), read])
        })
    }

    async fn undo(&mut self, budget: &Budget, original: i64, was_refused: bool) -> bool {
        loop {
            let status = if was_refused { None } else { self.set(budget, original).await };
            let is_settled = was_refused || status == Some(200);
            match self.read(budget).await {
                Ok(value) if value == original && is_settled => return true,
                // A proxy can refuse a request that the server has carried out.
                Ok(_) if was_refused => _ = self.set(budget, original).await,
                // Asking again will not change who is allowed to.
                _ if matches!(status, Some(401 | 403 | 405)) => return false,
                _ => {}
            }
            if budget.pause(UNDO_RETRY).await.is_err() {
                return false;
            }
        }
    }

    async fn read(&mut self, budget: &Budget) -> Result<i64, String> {
        let exchange = self.api.get(budget, self.setting.read).await;
        let body = exchange.json::<Value>();
        self.exchanges.push(exchange);
        let field = self.setting.field;
        body?[field].as_i64().ok_or_else(|| format!("the answer has no {field}"))
    }

    async fn set(&mut self, budget: &Budget, value: i64) -> Option<u16> {
        let exchange = self.api.post(budget, &format!("{}{value}", self.setting.set), "").await;
        let status = exchange.answer().map(|answer| answer.status);
        self.exchanges.push(exchange);
        status
    }
}
