//! Turns one deployment's verdicts into what the alarms need, and masks their words.

use jiff::Timestamp;
use smoke_core::gather::Facts;
use smoke_core::gather::views::PASS_OUT_TIME;
use smoke_core::judge::signatures::RESTART;
use smoke_core::judge::{CheckResult, Outcome, Restart, Status, Verdict, first_unseen, fit};
use smoke_core::mask::{Judged, Mask};
use smoke_core::reach::{FailureKind, Unreached};
use smoke_core::text::quote;

use super::finding::{Finding, Kind, Proof, Sign};

/// These fail for a while in an ordinary restart.
const DOWN_IN_A_RESTART: [&str; 7] =
    ["reach", "docker", "deployment", "container", "api", "steam-sidecar", "invite-code"];
const BOOTING: [&str; 2] = ["boot", "world-loaded"];
/// After a start, the lobbies may take this long.
const LOBBY_SECONDS: i64 = 120;

#[derive(Clone)]
pub struct Reading {
    /// `None` for a verdict on the whole host, which showed no deployment.
    pub key: Option<String>,
    pub label: String,
    pub sign: Sign,
    /// By check, for those whose warnings are worth a message.
    pub warnings: Vec<(String, Sign)>,
    /// `Unseen` without `--backup-to`.
    pub backup: Sign,
    pub vitals: Vitals,
}

/// What only a comparison with earlier rounds can judge.
#[derive(Clone, Default)]
pub struct Vitals {
    pub server_time: Option<Timestamp>,
    pub uptime_seconds: Option<i64>,
    /// How often Docker has had to start the server again.
    pub crashes: Option<i64>,
    /// The game's date and time, if players are on and its clock should run.
    pub running_clock: Option<String>,
    /// Fixes, with the commands that suit this deployment.
    pub restart_it: String,
    pub read_its_log: String,
}

impl Reading {
    pub fn of(judged: &Judged, mask: &Mask) -> Self {
        let facts = &judged.facts;
        let is_of_host =
            facts.unreached.is_some() || (facts.machine.is_some() && facts.deployment.is_none());
        let warning = |check: &CheckResult| {
            let sign = match (is_worth_telling(check, facts)?, check.verdict.status) {
                (true, Status::Warn) => {
                    Sign::Bad(vec![finding(check, Kind::Warning, mask)], Proof::Weak)
                }
                (_, Status::Pass | Status::Warn) => Sign::Good,
                (_, Status::Fail | Status::Skip) => Sign::Unseen,
            };
            Some((check.id.clone(), sign))
        };
        Self {
            key: (!is_of_host).then(|| judged.key.clone()),
            label: mask.text(&judged.label),
            sign: sign(judged, mask),
            warnings: judged.checks.iter().filter_map(warning).collect(),
            backup: Sign::Unseen,
            vitals: vitals(judged, mask),
        }
    }
}

fn finding(check: &CheckResult, kind: Kind, mask: &Mask) -> Finding {
    let verdict = &check.verdict;
    Finding {
        check: check.id.clone(),
        kind,
        cause: mask.text(&verdict.message),
        fix: mask.text(&verdict.fix),
        // Of a server that was not reached, nobody knows what a restart would do.
        restart: verdict.restart.filter(|_| !matches!(kind, Kind::Silence | Kind::Refusal)),
    }
}

fn sign(judged: &Judged, mask: &Mask) -> Sign {
    if judged.outcome == Outcome::Passed {
        return Sign::Good;
    }
    let kind = judged.facts.unreached.as_ref().map_or(Kind::Failure, kind_of);
    let failed = judged.checks.iter().filter(|check| check.is(Status::Fail));
    let findings: Vec<_> = failed.map(|check| finding(check, kind, mask)).collect();
    if !findings.is_empty() {
        let may_be_restart = findings.iter().any(|it| DOWN_IN_A_RESTART.contains(&&*it.check));
        return Sign::Bad(findings, if may_be_restart { Proof::Weak } else { Proof::Strong });
    }
    let Some(unseen) = first_unseen(&judged.checks) else { return Sign::Unseen };
    let finding = finding(unseen, Kind::NoVerdict, mask);
    let is_night = unseen.id == "game-loop" && finding.restart == Some(Restart::LosesData);
    if is_night || BOOTING.contains(&&*unseen.id) {
        Sign::Excused(finding)
    } else {
        Sign::Bad(vec![finding], Proof::Weak)
    }
}

fn kind_of(unreached: &Unreached) -> Kind {
    use FailureKind::{Closed, Refused, Tls};
    match unreached {
        Unreached::Connection(it) if matches!(it.kind, Refused | Closed | Tls) => Kind::Refusal,
        Unreached::Connection(_) | Unreached::Disconnected => Kind::Silence,
        Unreached::Ssh(..) | Unreached::Sudo(_) | Unreached::Docker(_) => Kind::Refusal,
    }
}

/// `None` for a check whose warnings pass by themselves, or put neither the farm nor joining at risk.
fn is_worth_telling(check: &CheckResult, facts: &Facts) -> Option<bool> {
    Some(match check.id.as_str() {
        "disk-space" | "steam-login" | "active-save" | "game-files" | "mods" => true,
        // Nothing fails before the farm is lost or taken over.
        "saves-volume" | "exposure" => true,
        // Then there is no other way to join.
        "direct-join" => facts.lan,
        // Not for a farm that smoke never copied, which may well have backups of another tool.
        "backup" => facts.own_copy.is_some(),
        // A locked slot, and not a full farm.
        "free-slots" => check.verdict.restart == Some(Restart::DoesNotHelp),
        "invite-code" => facts.uptime().is_none_or(|seconds| seconds >= LOBBY_SECONDS),
        // A player who lingers on the night's summary would hold the snapshot.
        "world-progress" => {
            facts.status().is_ok_and(|it| it.world.is_night_in_progress())
                && !facts.is_snapshot_held_by_the_night()
        }
        _ => return None,
    })
}

fn vitals(judged: &Judged, mask: &Mask) -> Vitals {
    let facts = &judged.facts;
    let by_the_api = || facts.health().ok()?.timestamp?.parse().ok();
    let world = facts.status().ok().map(|status| status.world).filter(|world| {
        let is_night = world.is_night_in_progress() || facts.is_snapshot_held_by_the_night();
        world.is_played() && !world.is_paused && !is_night && world.time_of_day < PASS_OUT_TIME
    });
    let fix = |usual: &'static str| mask.text(&fit(Verdict::warn("", usual), facts).fix);
    Vitals {
        restart_it: fix(RESTART),
        read_its_log: fix("Look for the cause before the last start: `docker compose logs server`"),
        server_time: facts.machine.as_ref().and_then(|it| it.time).or_else(by_the_api),
        uptime_seconds: facts.uptime(),
        crashes: facts.deployment.as_ref().map(|it| it.server.restart_count),
        running_clock: world.map(|world| mask.text(&quote(world.moment()))),
    }
}
