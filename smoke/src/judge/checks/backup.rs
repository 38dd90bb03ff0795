//! Is there anything to go back to?

use jiff::tz::TimeZone;

use super::saves::COPY;
use crate::gather::{COPIES_FOLDER, Facts};
use crate::judge::{Judged, Verdict};

/// Of play that no copy holds.
const MOST_DAYS: i32 = 7;
/// A younger farm has had no chance to be copied, and little to lose.
const END_OF_FIRST_WEEK: (u32, usize, u32) = (1, 0, 7);
/// The size of a zip file with nothing in it.
const EMPTY_ZIP: i64 = 22;

pub fn backup(facts: &Facts) -> Judged {
    let deployment = facts.deployment()?;
    let newest = deployment.newest_copy.as_ref().ok_or("the copies could not be looked for")?;
    let newest = newest.as_ref().map_err(|why| format!("the copies could not be listed: {why}"))?;
    let fix = format!(
        "SMAPI copies the saves only when the game starts, and a copy on this host is no backup. Take one to another machine: {COPY}"
    );
    let Some(copy) = newest else {
        let cause = match deployment.saves.has_previous {
            true => "only the game's own _old save, one night behind, is there to go back to",
            false => "there is no copy of the save on this host",
        };
        let date =
            facts.status().ok().filter(|it| it.is_online).and_then(|it| it.world.date.order());
        return match date > Some(END_OF_FIRST_WEEK) {
            true => Ok(Verdict::warn(cause, fix).evidence([format!("none in {COPIES_FOLDER}")])),
            false => Err(format!("{cause}, and backups elsewhere cannot be seen: {COPY}").into()),
        };
    };
    let made = copy.made;
    if copy.bytes <= EMPTY_ZIP {
        return Ok(Verdict::warn(format!("SMAPI's newest copy, of {made}, is empty"), fix));
    }
    let saved = deployment.saves.active.as_ref().and_then(|save| save.as_ref().ok()?.written);
    let saved = saved.ok_or(format!("SMAPI's copy of {made} has no save to be compared with"))?;
    Ok(match (saved.to_zoned_datetime(TimeZone::UTC).date() - made).get_days() {
        days if days > MOST_DAYS => {
            Verdict::warn(format!("SMAPI's newest copy is {days} days older than the save"), fix)
        }
        _ => Verdict::pass(format!(
            "SMAPI copied the saves on {made}; on the same host that is no backup, so keep one elsewhere"
        )),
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
}
