//! Is it still starting, or never going to?

mod download;

pub(super) use self::download::latest_about_downloads;
use self::download::waiting_for_files;
use super::last_words::{is_complaint, is_prompt, known_cause, last_lines};
use super::skipped_mods::skipped_mods;
use crate::gather::{Container, Deployment, Facts, LogEntry, LogLevel};
use crate::judge::errors::gist;
use crate::judge::signatures::{Mark, Topic, WAITING_FOR_FILES, stage_of, worst};
use crate::judge::{Judged, Restart, Verdict, span};
use crate::text::{Text, text};

/// Small hosts have been seen to need over five minutes.
const STAGE_LIMIT_SECONDS: i64 = 15 * 60;
/// An error is the boot's last word if nothing follows it for this long.
const SILENCE_SECONDS: i64 = 60;
const MEND: &str = "Mend what the last lines say, then run: `docker compose restart server`";
const WAIT: &str = "Wait a few minutes, then run smoke again.";

pub fn boot(facts: &Facts) -> Judged {
    let phase = facts.status().ok().and_then(|status| status.phase);
    match (&facts.deployment, phase) {
        (_, None) if facts.status().is_ok() => Ok(Verdict::pass("the server's mod has started")),
        (Some(deployment), phase) => {
            let answered = facts.exchange("/status").is_ok_and(|status| status.outcome.is_ok());
            if phase.is_none() && (answered || has_ended(&deployment.server)) {
                return after_the_boot(facts, &deployment.server);
            }
            in_progress(facts, deployment)
        }
        (None, Some(phase)) => Ok(Verdict::warn(
            text!("the server is still booting: {phase}", phase),
            "Wait a few minutes. If it lasts, --target ssh://user@host can tell why.",
        )
        .blocking()),
        (None, None) => Err("the API does not tell".into()),
    }
}

fn limit(facts: &Facts) -> i64 {
    facts.boot_limit.map_or(STAGE_LIMIT_SECONDS, |limit| limit.as_secs() as i64)
}

/// A later stage is that of another boot: the supervisor can start the script again by itself.
fn has_ended(server: &Container) -> bool {
    let ends = |entry: &LogEntry| Mark::BootEnded.is_in(entry);
    server.entries().rfind(|entry| ends(entry) || stage_of(entry).is_some()).is_some_and(ends)
}

fn after_the_boot(facts: &Facts, server: &Container) -> Judged {
    if let Some(known) = known_cause(facts, server, &server.entries().collect::<Vec<_>>()) {
        return Ok(known);
    }
    if !has_ended(server) {
        return Err("neither the API nor the log tells".into());
    }
    server.log_is_readable()?;
    Ok(Verdict::pass("the log shows that the server's mod has started"))
}

fn in_progress(facts: &Facts, deployment: &Deployment) -> Judged {
    let server = &deployment.server;
    let run: Vec<_> = server.entries().collect();
    if let Some(known) = known_cause(facts, server, &run).or_else(|| without_its_mod(facts, server))
    {
        return Ok(known);
    }
    let stages = server.entries().filter_map(|entry| Some((stage_of(entry)?, entry.first_at())));
    let stage = stages.clone().next_back().map(|(stage, _)| stage);
    let since = stages.filter(|(name, _)| Some(*name) == stage).find_map(|(_, at)| at);
    let seconds = since.and_then(|at| facts.age(at)).or(facts.uptime()).unwrap_or(0);
    let time = span(seconds);
    if stage == Some(WAITING_FOR_FILES) {
        return waiting_for_files(facts, deployment, time);
    }
    let last = server.entries().rfind(|entry| entry.is_from_app()).or(run.last().copied());
    let silence = last.and_then(|entry| facts.age(entry.at?)).unwrap_or(seconds);
    let doing = stage.unwrap_or("setting up its container");
    // Whatever is logged with a level has been caught, and the boot goes on, unless it is an error.
    let is_last_word = |entry: &LogEntry| {
        is_complaint(entry) && entry.level != Some(LogLevel::Warn) && !is_about_other_mods(entry)
    };
    let is_moving = silence < SILENCE_SECONDS && last.is_some_and(|it| is_new(it, &run));
    let verdict = match last {
        Some(entry) if is_prompt(entry) => Verdict::fail(
            text!("the boot is hung at a prompt that nobody can answer: {words}", words = gist(entry)),
            "Remove what makes it ask, then run: `docker compose restart server`",
            Restart::DoesNotHelp,
        ),
        Some(entry) if is_last_word(entry) && silence >= SILENCE_SECONDS => Verdict::fail(
            text!(
                "the boot stopped {ago} ago, while {doing}: {words}",
                ago = span(silence),
                doing,
                words = gist(entry)
            ),
            MEND,
            Restart::DoesNotHelp,
        ),
        _ if stage.is_none() && seconds >= limit(facts) => {
            server.log_is_readable()?;
            return Err("the log shows no boot in progress".into());
        }
        _ if stage.is_none() && run.iter().all(|entry| entry.is_from_app()) => Verdict::warn(
            text!("the server may still be booting: it started {time} ago, and its log shows no stage", time),
            WAIT,
        )
        .blocking(),
        _ if seconds < limit(facts) || is_moving => still_booting(server, doing, time),
        _ => {
            let cause = text!("the boot is stuck: {doing} for {time}", doing, time);
            Verdict::fail(cause, MEND, Restart::Helps)
        }
    };
    Ok(verdict.evidence(last_lines(server)))
}

fn is_about_other_mods(entry: &LogEntry) -> bool {
    entry.source.as_deref() == Some("SMAPI") && entry.message().starts_with("- ")
}

fn is_new(last: &LogEntry, run: &[&LogEntry]) -> bool {
    let kind = last.kind();
    run.iter().filter(|entry| entry.kind() == kind).count() == 1
}

fn still_booting(server: &Container, doing: &'static str, time: Text) -> Verdict {
    let cause = text!("the server is still booting: {doing} for {time}", doing, time);
    let since_a_good_boot = Mark::BootEnded.after(server.log.entries.iter());
    let earlier =
        since_a_good_boot.into_iter().filter(|it| it.at.is_some() && it.at < server.started_at);
    let verdict = match earlier.filter(|entry| Mark::ScriptBegan.is_in(entry)).count() {
        0 | 1 => Verdict::warn(cause, WAIT),
        count => Verdict::warn(
            text!("{cause}; the {count} boots before this one were cut short", cause, count),
            "Let this one run to its end. If nobody stops it by hand, look for a watchdog, or a lack of memory.",
        ),
    };
    verdict.blocking()
}

/// The game is up, and the mod that would open the API is not.
fn without_its_mod(facts: &Facts, server: &Container) -> Option<Verdict> {
    let is_own = |entry: &&LogEntry| entry.source.as_deref() == Some("JunimoServer");
    let own = server.entries().filter(is_own);
    if let Some(seen) =
        worst(facts, Topic::Mods, own.clone()).filter(|it| it.entry.contains("on entry"))
    {
        let cause = text!("the server's mod failed to start: {words}", words = gist(seen.entry));
        return Some(Verdict::fail(cause, MEND, Restart::DoesNotHelp).evidence(seen.entry.lines()));
    }
    if own.count() > 0 {
        return None;
    }
    if let Some(skipped) = skipped_mods(server).iter().find(|it| it.is_the_servers_own()) {
        return Some(skipped.failure());
    }
    let launched = Mark::ModsLaunched.last(server.entries())?;
    server.log_is_whole().ok()?;
    let verdict = Verdict::fail(
        "the game runs without the server's mod, so nothing listens behind the port",
        "Mount your mods in a folder below /data/Mods, not over it. Then run: `docker compose up -d`",
        Restart::DoesNotHelp,
    );
    Some(verdict.evidence([&launched.text]))
}

pub fn world_loaded(facts: &Facts) -> Judged {
    let status = facts.status()?;
    if status.is_online {
        let (name, moment) = (&status.world.farm_name, status.world.moment());
        return Ok(Verdict::pass(text!("{name} Farm is loaded: {moment}", name, moment)));
    }
    let entries = || facts.deployment.iter().flat_map(|it| it.server.entries());
    if let Some(seen) = worst(facts, Topic::WorldLoaded, entries()) {
        return Ok(seen.verdict(facts));
    }
    // A reload takes the world away too, at any age of the server.
    let began = Mark::LoadBegan.last(entries());
    let seconds = began.and_then(|entry| facts.age(entry.at?)).or(facts.uptime());
    let Some(seconds) = seconds.filter(|seconds| *seconds >= limit(facts)) else {
        return Ok(Verdict::warn("the server is still loading its save", WAIT).blocking());
    };
    let since = if began.is_some() { "its loading began" } else { "the start" };
    let error =
        Mark::LoadBegan.after(entries()).into_iter().rfind(|it| it.is_error() && is_complaint(it));
    let error = error.map(|it| text!("; it says: {words}", words = gist(it))).unwrap_or_default();
    let verdict = Verdict::fail(
        text!("no save is loaded, {time} after {since}{error}", time = span(seconds), since, error),
        "If somebody is reloading the farm just now, wait. If not, take a copy (`smoke backup`), and let smoke verify read it.",
        Restart::DoesNotHelp,
    );
    Ok(verdict.evidence(began.map(|entry| &entry.text)))
}
