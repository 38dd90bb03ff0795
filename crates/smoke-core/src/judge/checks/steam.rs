//! Is Steam signed in, and for how much longer?

use super::last_words::{how_it_ended, is_prompt, last_lines, never_started};
use crate::gather::views::SidecarHealth;
use crate::gather::{Container, Facts, NotChecked};
use crate::judge::signatures::{Mark, SETUP, Topic, identify, worst};
use crate::judge::{Judged, Restart, Verdict};
use crate::reach::{Exchange, FailureKind, Service};
use crate::text::{Text, text};

/// The sidecar opens its port only after its first logins, which may take a minute or two.
const LOGIN_SECONDS: i64 = 180;
/// From an account's login to the open port, even if another account's follows.
const OPENING_SECONDS: i64 = 30;
const NOT_LOGGED_IN: &str = "the sidecar is not logged in to Steam";
const RECENT_SECONDS: i64 = 3600;
const EXPIRY_WARNING_DAYS: f64 = 14.0;

fn health(facts: &Facts) -> Result<&Exchange, NotChecked> {
    if facts.lan {
        return Err("players join by address, so Steam is not needed".into());
    }
    facts.deployment()?;
    Ok(facts.all(Service::Steam, "/health").next().ok_or("the server has no STEAM_AUTH_URL")?)
}

fn fail(cause: impl Into<Text>, fix: impl Into<Text>) -> Verdict {
    Verdict::fail(cause, fix, Restart::DoesNotHelp)
}

pub fn sidecar(facts: &Facts) -> Judged {
    let health = health(facts)?;
    let Err(why) = health.json::<SidecarHealth>() else {
        return Ok(Verdict::pass("the server can reach the steam-auth sidecar"));
    };
    let failure = health.outcome.as_ref().err().map(|failure| failure.kind);
    let verdict = match &facts.deployment()?.sidecar {
        Some(sidecar) if !sidecar.is_running() => stopped(facts, sidecar),
        // That the question could not be asked says nothing about the sidecar.
        _ if matches!(failure, Some(FailureKind::Other | FailureKind::NoProgram)) => {
            return Err(why.into());
        }
        Some(sidecar) => silent(facts, sidecar, failure),
        None => {
            fail("the steam-auth sidecar is not running", "Run: `docker compose up -d steam-auth`")
        }
    };
    Ok(verdict.evidence([why]).evidence(facts.deployment()?.sidecar.iter().flat_map(last_lines)))
}

fn stopped(facts: &Facts, sidecar: &Container) -> Verdict {
    if sidecar.state == "paused" {
        return fail(
            "the steam-auth sidecar is paused",
            "Run: `docker compose unpause steam-auth`",
        );
    }
    let known = never_started(facts, sidecar, "the steam-auth sidecar")
        .or_else(|| Some(worst(facts, Topic::SteamSidecar, sidecar.entries())?.verdict(facts)));
    if let Some(known) = known {
        return known;
    }
    let start = "Run: `docker compose up -d steam-auth`";
    if sidecar.out_of_memory {
        return fail("the steam-auth sidecar is not running: it ran out of memory", start);
    }
    let code = sidecar.exit_code;
    if sidecar.state != "restarting" && matches!(code, 0 | 137 | 143) {
        return fail("the steam-auth sidecar is not running", start);
    }
    fail(
        text!(
            "the steam-auth sidecar is not running: it exits with {code}{how}",
            code,
            how = how_it_ended(sidecar)
        ),
        text!("Mend what it says. {start}", start),
    )
}

fn silent(facts: &Facts, sidecar: &Container, failure: Option<FailureKind>) -> Verdict {
    if waits_for_sign_in(sidecar) {
        let cause = "the steam-auth sidecar is not hung: it waits for somebody to sign in to Steam";
        return fail(
            cause,
            text!(
                "Run: {setup}, then restart it: `docker compose restart steam-auth`",
                setup = SETUP
            ),
        );
    }
    let age = |at: Option<jiff::Timestamp>| facts.age(at?);
    let login = Mark::LoggedIn.last(sidecar.entries());
    // A sidecar that is still logging in has a name that resolves, and a port that refuses.
    let is_closed = matches!(failure, Some(FailureKind::Refused | FailureKind::Closed));
    if is_closed && let Some(known) = login_failure(facts, sidecar) {
        return known;
    }
    if is_closed
        && age(sidecar.started_at).is_some_and(|age| age < LOGIN_SECONDS)
        && login.and_then(|entry| age(entry.at)) < Some(OPENING_SECONDS)
    {
        let fix = "Wait two minutes, then run smoke again.";
        return Verdict::warn("the steam-auth sidecar is still logging in to Steam", fix)
            .blocking();
    }
    fail(
        "the server cannot reach the steam-auth sidecar",
        "Check STEAM_AUTH_URL, and that both share a network: host networking is not supported.",
    )
}

pub fn login(facts: &Facts) -> Judged {
    let renew = text!("Sign in again: {setup}", setup = SETUP);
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
        return Ok(fail("the sidecar has no Steam account", text!("Run: {setup}", setup = SETUP)));
    };
    let sidecar = facts.deployment()?.sidecar.as_ref();
    if !account.logged_in {
        let known = sidecar.and_then(|sidecar| login_failure(facts, sidecar));
        return Ok(known
            .unwrap_or_else(|| logged_out().evidence(sidecar.into_iter().flat_map(last_lines))));
    }
    let displaced = sidecar.and_then(|sidecar| Mark::Displaced.last(sidecar.entries()));
    let is_recent = |at| facts.age(at).is_some_and(|age| age < RECENT_SECONDS);
    if let Some(seen) = displaced.filter(|it| it.at.is_some_and(is_recent)).and_then(identify) {
        let cause = text!("signed in again after {cause}", cause = seen.signature.cause.as_str());
        return Ok(Verdict::warn(cause, seen.signature.fix.as_str()).evidence([seen.line]));
    }
    let Some(left) = account.token_days_remaining.or_else(|| days_by_the_log(facts, sidecar?))
    else {
        return Ok(Verdict::pass(
            "signed in to Steam; neither the sidecar nor its log tells for how long",
        ));
    };
    let days = left.round() as i64;
    if left <= EXPIRY_WARNING_DAYS {
        return Ok(Verdict::warn(text!("the Steam login expires in {days} days", days), renew));
    }
    Ok(Verdict::pass(text!("signed in to Steam for {days} more days", days)))
}

fn logged_out() -> Verdict {
    fail(
        text!("{what}: Steam is out of reach, or the login has expired", what = NOT_LOGGED_IN),
        text!(
            "If Steam is up and nobody else uses this account, sign in again: {setup}",
            setup = SETUP
        ),
    )
}

/// The latest reason counts: a wrong password may have led to a rate limit, or a block have ended.
fn login_failure(facts: &Facts, sidecar: &Container) -> Option<Verdict> {
    let mut since_login = Mark::LoggedIn.after(sidecar.entries()).into_iter().filter_map(identify);
    let seen = since_login.rfind(|seen| seen.is_about(Topic::SteamLogin))?;
    let cause = text!("{what}: {why}", what = NOT_LOGGED_IN, why = seen.signature.cause.as_str());
    Some(seen.verdict_with(facts, cause))
}

/// The prompts themselves end in no line break, so the log stops just before them.
fn waits_for_sign_in(sidecar: &Container) -> bool {
    const SCREEN: usize = 10;
    let since_login = Mark::LoggedIn.after(sidecar.entries());
    let mut screen = since_login.iter().rev().take(SCREEN);
    since_login.last().is_some_and(|last| is_prompt(last))
        || screen.any(|it| Mark::SignInPrompt.is_in(it))
}

/// Builds that do not tell in `/health` print the date when they log in.
fn days_by_the_log(facts: &Facts, sidecar: &Container) -> Option<f64> {
    let entry =
        Mark::TokenExpiry.last(sidecar.entries()).filter(|it| it.at >= sidecar.log.gap_until)?;
    let (date, _) = Mark::TokenExpiry.value(entry)?.trim_start().split_once(" UTC")?;
    let expiry: jiff::Timestamp = format!("{date}Z").parse().ok()?;
    Some(expiry.duration_since(facts.machine.as_ref()?.time?).as_secs_f64().max(0.0) / 86_400.0)
}
