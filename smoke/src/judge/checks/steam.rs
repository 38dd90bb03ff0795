//! Is Steam signed in, and for how much longer?

use super::last_words::{is_prompt, last_lines};
use crate::gather::views::SidecarHealth;
use crate::gather::{Container, Facts, NotChecked};
use crate::judge::signatures::{self, DISPLACED, LOGIN_FAILURES, SETUP, SIGN_IN_PROMPTS};
use crate::judge::{Judged, Restart, Verdict};
use crate::reach::{Exchange, Service};

/// The sidecar opens its port only after its first logins, which may take a minute or two.
const LOGIN_SECONDS: i64 = 180;
const LOGGED_IN: &str = "Logged in as";
const NOT_LOGGED_IN: &str = "the sidecar is not logged in to Steam";
const RECENT_SECONDS: i64 = 3600;
const EXPIRY_WARNING_DAYS: f64 = 14.0;

fn health(facts: &Facts) -> Result<&Exchange, NotChecked> {
    if facts.lan {
        return Err("--lan: Steam is not needed".into());
    }
    facts.deployment()?;
    Ok(facts.all(Service::Steam, "/health").next().ok_or("the server has no STEAM_AUTH_URL")?)
}

pub fn sidecar(facts: &Facts) -> Judged {
    let Err(why) = health(facts)?.json::<SidecarHealth>() else {
        return Ok(Verdict::pass("the server can reach the steam-auth sidecar"));
    };
    let Some(sidecar) = facts.deployment()?.sidecar.as_ref().filter(|it| it.is_running()) else {
        let fix = "Run: docker compose up -d steam-auth";
        let cause = "the steam-auth sidecar is not running";
        let log = facts.deployment()?.sidecar.iter().flat_map(last_lines);
        return Ok(Verdict::fail(cause, fix, Restart::DoesNotHelp).evidence([why]).evidence(log));
    };
    let age = sidecar.started_at.and_then(|at| facts.age(at));
    let verdict = if waits_for_sign_in(sidecar) {
        let cause = "the steam-auth sidecar is not hung: it waits for somebody to sign in to Steam";
        Verdict::fail(cause, format!("Run: {SETUP}, then restart it."), Restart::DoesNotHelp)
    } else if let Some(known) = login_failure(sidecar) {
        known
    } else if age.is_some_and(|age| age < LOGIN_SECONDS) {
        let fix = "Wait two minutes, then run smoke again.";
        Verdict::warn("the steam-auth sidecar is still logging in to Steam", fix).blocking()
    } else {
        Verdict::fail(
            "the server cannot reach the steam-auth sidecar",
            "Check STEAM_AUTH_URL, and that both share a network: host networking is not supported.",
            Restart::DoesNotHelp,
        )
    };
    Ok(verdict.evidence([why]).evidence(last_lines(sidecar)))
}

pub fn login(facts: &Facts) -> Judged {
    let renew = format!("Sign in again: {SETUP}");
    let readiness = facts.status().ok().and_then(|status| status.joining.auth_readiness);
    let accounts = match (health(facts), readiness.as_deref().filter(|_| !facts.lan)) {
        (Ok(health), _) => health.json::<SidecarHealth>()?.accounts,
        (_, Some("ok")) => return Ok(Verdict::pass("the server says that Steam is signed in")),
        (_, Some("expiring")) => return Ok(Verdict::warn("the Steam login expires soon", renew)),
        (_, Some("unavailable")) => return Ok(logged_out()),
        (Err(not_checked), _) => return Err(not_checked),
    };
    // With no account at all the sidecar still says "logged_in": true.
    let Some(account) = accounts.first() else {
        let cause = "the sidecar has no Steam account";
        return Ok(Verdict::fail(cause, format!("Run: {SETUP}"), Restart::DoesNotHelp));
    };
    let sidecar = facts.deployment()?.sidecar.as_ref();
    let displaced = sidecar.and_then(|sidecar| sidecar.last_entry_with(DISPLACED.text));
    let is_recent = |at| facts.age(at).is_some_and(|age| age < RECENT_SECONDS);
    Ok(match account.token_days_remaining.or_else(|| days_by_the_log(facts, sidecar?)) {
        _ if !account.logged_in => sidecar
            .and_then(login_failure)
            .unwrap_or_else(|| logged_out().evidence(sidecar.into_iter().flat_map(last_lines))),
        _ if let Some(line) = displaced.filter(|line| line.at.is_some_and(is_recent)) => {
            Verdict::warn(format!("signed in again after {}", DISPLACED.cause), DISPLACED.fix)
                .evidence([&line.text])
        }
        Some(days) if days <= EXPIRY_WARNING_DAYS => {
            Verdict::warn(format!("the Steam login expires in {days:.0} days"), renew)
        }
        Some(days) => Verdict::pass(format!("signed in to Steam for {days:.0} more days")),
        None => Verdict::pass("signed in to Steam; this build does not tell for how long"),
    })
}

fn logged_out() -> Verdict {
    Verdict::fail(
        format!("{NOT_LOGGED_IN}: Steam is out of reach, or the login has expired"),
        format!("If Steam is up and nobody else uses this account, sign in again: {SETUP}"),
        Restart::DoesNotHelp,
    )
}

fn login_failure(sidecar: &Container) -> Option<Verdict> {
    let (known, line) = signatures::matching(LOGIN_FAILURES, sidecar.entries_after(LOGGED_IN))?;
    let cause = format!("{NOT_LOGGED_IN}: {}", known.cause);
    Some(Verdict::fail(cause, known.fix, known.restart).evidence([&line.text]))
}

fn waits_for_sign_in(sidecar: &Container) -> bool {
    const SCREEN: usize = 10;
    let mut screen = sidecar.entries_after(LOGGED_IN).rev().take(SCREEN).peekable();
    screen.peek().is_some_and(|last| is_prompt(last))
        || screen.any(|line| SIGN_IN_PROMPTS.iter().any(|text| line.text.contains(text)))
}

/// Builds that do not tell in `/health` print the date when they log in.
fn days_by_the_log(facts: &Facts, sidecar: &Container) -> Option<f64> {
    const BEFORE: &str = "Token expires: ";
    let (_, date) = sidecar.last_entry_with(BEFORE)?.text.split_once(BEFORE)?;
    let expiry: jiff::Timestamp = format!("{}Z", date.split_once(" UTC")?.0).parse().ok()?;
    Some(expiry.duration_since(facts.machine.as_ref()?.time?).as_secs_f64().max(0.0) / 86_400.0)
}
