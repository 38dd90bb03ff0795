//! Is there anything to go back to?

use jiff::{Timestamp, tz::TimeZone};

use crate::gather::{COPIES_FOLDER, Facts, OwnCopy};
use crate::judge::{Judged, Verdict, span};
use crate::text::{Text, text};

/// Of play that no copy holds.
const MAX_DAYS: i32 = 7;
/// A younger farm has had no chance to be copied, and little to lose.
const END_OF_FIRST_WEEK: (u32, usize, u32) = (1, 0, 7);
/// The size of a zip file with nothing in it.
const EMPTY_ZIP: i64 = 22;

const BACK_UP: &str = "Make one, and keep it on another machine than the server: `smoke backup`";

pub fn backup(facts: &Facts) -> Judged {
    let active = facts.deployment()?.saves.active.as_ref();
    let saved = active.and_then(|save| save.as_ref().ok()?.written);
    match facts.own_copy {
        None => copies_on_the_host(facts, saved),
        Some(OwnCopy::Gone) => {
            Ok(Verdict::warn("the last zip of smoke backup is gone, or has changed", BACK_UP))
        }
        Some(OwnCopy::There { saved: copied }) => {
            let (saved, copied) =
                saved.zip(copied).ok_or("the backup has no save to be compared with")?;
            Ok(own_copy(saved, copied))
        }
    }
}

/// Both times are the host's, so an idle farm's backup does not age.
fn own_copy(saved: Timestamp, copied: Timestamp) -> Verdict {
    let behind = saved.duration_since(copied);
    let time = span(behind.as_secs().abs());
    if behind.is_zero() {
        Verdict::pass("smoke backup has a verified copy of this very save")
    } else if behind.is_negative() {
        Verdict::pass("smoke backup has a verified copy of a later save of this farm")
    } else if behind.as_hours() > i64::from(MAX_DAYS) * 24 {
        Verdict::warn(
            text!("the last zip of smoke backup is {time} behind the save", time),
            BACK_UP,
        )
    } else {
        Verdict::pass(text!("smoke backup has a verified copy, {time} behind the save", time))
    }
}

fn copies_on_the_host(facts: &Facts, saved: Option<Timestamp>) -> Judged {
    let deployment = facts.deployment()?;
    let newest = deployment.newest_copy.as_ref().ok_or("the copies could not be looked for")?;
    let newest =
        newest.as_ref().map_err(|why| text!("the copies could not be listed: {why}", why))?;
    let fix = text!(
        "SMAPI copies the saves only when the game starts, and a copy on this host is no backup. {BACK_UP}",
        BACK_UP
    );
    let Some(copy) = newest else {
        let cause = if deployment.saves.has_previous {
            "only the game's own _old save, one night behind, is there to go back to"
        } else {
            "there is no copy of the save on this host"
        };
        let date =
            facts.status().ok().filter(|it| it.is_online).and_then(|it| it.world.date.order());
        if date > Some(END_OF_FIRST_WEEK) {
            return Ok(Verdict::warn(cause, fix)
                .evidence([text!("none in {COPIES_FOLDER}", COPIES_FOLDER)]));
        }
        let why = text!(
            "{cause}, and other tools' backups cannot be seen; smoke backup makes one",
            cause
        );
        return Err(why.into());
    };
    let made = Text::own(copy.made);
    if copy.bytes <= EMPTY_ZIP {
        return Ok(Verdict::warn(text!("SMAPI's newest copy, of {made}, is empty", made), fix));
    }
    let saved =
        saved.ok_or(text!("SMAPI's copy of {made} has no save to be compared with", made))?;
    let days = (saved.to_zoned_datetime(TimeZone::UTC).date() - copy.made).get_days();
    Ok(if days > MAX_DAYS {
        Verdict::warn(text!("SMAPI's newest copy is {days} days older than the save", days), fix)
    } else {
        Verdict::pass(text!(
            "SMAPI copied the saves on {made}; on the same host that is no backup, so keep one elsewhere with smoke backup",
            made
        )).partial()
    })
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;
    use crate::gather::{Deployment, NewestCopy, SaveFile, Saves};
    use crate::judge::{CheckResult, Status};
    use crate::reach::{Answer, Exchange, Service};

    fn judged(season: &str, copy: Option<(&str, i64)>) -> (Status, String) {
        let written = "2027-03-01T12:00:00Z".parse().ok();
        let copy = copy.map(|(made, bytes)| NewestCopy { made: made.parse().unwrap(), bytes });
        let deployment = Deployment {
            saves: Saves {
                active: Some(Ok(SaveFile { bytes: 9000, written })),
                has_previous: true,
                ..Saves::default()
            },
            newest_copy: Some(Ok(copy)),
            ..Deployment::default()
        };
        let body = json!({"isOnline": true, "year": 1, "season": season, "day": 3}).to_string();
        let status = Exchange {
            service: Service::Server,
            method: "GET".into(),
            path: "/status".into(),
            started_ms: 0,
            elapsed_ms: 0,
            outcome: Ok(Answer { status: 200, headers: Vec::new(), body }),
        };
        let facts =
            Facts { deployment: Some(deployment), exchanges: vec![status], ..Facts::default() };
        let verdict = CheckResult::new("backup", backup(&facts)).verdict;
        (verdict.status, verdict.message.reveal())
    }

    #[test]
    fn only_a_recent_copy_with_something_in_it_passes() {
        for (season, copy, status, words) in [
            ("fall", Some(("2027-02-25", 5000)), Status::Pass, "no backup"),
            ("fall", Some(("2027-01-01", 5000)), Status::Warn, "59 days older"),
            ("fall", Some(("2027-03-01", 22)), Status::Warn, "is empty"),
            ("fall", None, Status::Warn, "_old save"),
            ("spring", None, Status::Skip, "cannot be seen"),
        ] {
            let (seen, message) = judged(season, copy);
            assert!(seen == status && message.contains(words), "{seen:?}: {message}");
        }
    }

    #[test]
    fn a_backup_ages_only_as_the_farm_is_played() {
        let copied = "2027-03-01T12:00:00Z".parse().unwrap();
        for (saved, status, words) in [
            ("2027-03-01T12:00:00Z", Status::Pass, "this very save"),
            ("2027-02-01T12:00:00Z", Status::Pass, "a later save"),
            ("2027-03-08T12:00:00Z", Status::Pass, "7 days behind"),
            ("2027-03-09T12:00:00Z", Status::Warn, "8 days behind"),
        ] {
            let verdict = own_copy(saved.parse().unwrap(), copied);
            assert!(verdict.status == status && verdict.message.contains(words), "{verdict:?}");
        }
    }
}
