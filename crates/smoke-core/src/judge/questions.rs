//! An operator's three questions, answered only from checks that were made.

use super::playable::TO_JOIN_BY_CODE;
use super::{CheckResult, Status};

/// If one of these fails, there is no running game.
const GAME: [&str; 5] = ["container", "restarts", "boot", "world-loaded", "game-loop"];

pub struct Answer {
    pub question: &'static str,
    pub status: Status,
    pub reason: String,
}

impl Answer {
    pub fn word(&self) -> &'static str {
        match self.status {
            Status::Pass => "Yes",
            Status::Warn => "In doubt",
            Status::Fail => "No",
            Status::Skip => "Not known",
        }
    }
}

struct Question {
    words: &'static str,
    /// A yes takes a pass of each.
    needs: Vec<&'static str>,
    /// Those of them whose words are the reason for a yes. A partial pass of one is no yes.
    quotes: &'static [&'static str],
    /// A failure of one of these is a no too.
    stopped_by: Vec<&'static str>,
}

pub fn answers(checks: &[CheckResult<String>]) -> [Answer; 3] {
    let moving = Question {
        words: "Is the world moving?",
        needs: vec!["game-loop", "world-progress"],
        quotes: &["game-loop", "world-progress"],
        stopped_by: [&GAME[..], &["error-loop"]].concat(),
    };
    let safe = Question {
        words: "Is the farm safe?",
        needs: vec!["disk-space", "active-save", "saves-volume", "same-farm", "exposure", "backup"],
        quotes: &["active-save", "backup"],
        stopped_by: Vec::new(),
    };
    let (joining, mut moving) = (joining(checks), moving.answer(checks));
    if moving.reason == joining.reason {
        moving.reason = "for the same reason".into();
    }
    [joining, moving, safe.answer(checks)]
}

fn joining(checks: &[CheckResult<String>]) -> Answer {
    let by = |route: &[&'static str], quotes| {
        let question = Question {
            words: "Can friends join?",
            needs: [&["game-loop", "world-progress", "free-slots"], route].concat(),
            quotes,
            stopped_by: [&GAME[..], &["game-files", "mods"]].concat(),
        };
        question.answer(checks)
    };
    let by_code = by(&TO_JOIN_BY_CODE, &["invite-code"]);
    let by_address = by(&["direct-join"], &["direct-join"]);
    match (by_code.status, by_address.status) {
        (Status::Fail, Status::Pass) => only("by address", by_code),
        (Status::Pass, Status::Fail) => only("by invite code", by_address),
        // With --lan there is no code.
        (Status::Skip, Status::Pass | Status::Warn | Status::Fail) => by_address,
        _ => by_code,
    }
}

fn only(route: &str, failed: Answer) -> Answer {
    Answer { status: Status::Warn, reason: format!("only {route}: {}", failed.reason), ..failed }
}

impl Question {
    fn answer(&self, checks: &[CheckResult<String>]) -> Answer {
        let (status, reason) = self.judge(checks);
        Answer { question: self.words, status, reason }
    }

    fn judge(&self, checks: &[CheckResult<String>]) -> (Status, String) {
        let get = |id: &str| checks.iter().find(|check| check.id == id);
        let among = |ids: &[&str], status| {
            checks.iter().find(|check| check.is(status) && ids.contains(&check.id.as_str()))
        };
        let stoppers = [&self.needs[..], &self.stopped_by].concat();
        if let Some(alarm) = among(&stoppers, Status::Fail).or(among(&self.needs, Status::Warn)) {
            return (alarm.verdict.status, alarm.verdict.message.clone());
        }
        let mut unseen = self.needs.clone();
        unseen.retain(|id| get(id).is_none_or(|check| check.is(Status::Skip)));
        if let Some(cause) = unseen.iter().find_map(|id| get(get(id)?.skipped_for.as_ref()?)) {
            return (Status::Skip, cause.verdict.message.clone());
        }
        if !unseen.is_empty() {
            return (
                Status::Skip,
                format!("no fault was seen; not checked: {}", unseen.join(", ")),
            );
        }
        if let Some(check) =
            self.quotes.iter().flat_map(|id| get(id)).find(|it| it.verdict.is_partial)
        {
            return (Status::Skip, check.verdict.message.clone());
        }
        let seen = self.quotes.iter().filter_map(|id| Some(get(id)?.verdict.message.as_str()));
        (Status::Pass, seen.collect::<Vec<_>>().join("; "))
    }
}

#[cfg(test)]
mod tests {
    use super::Status::*;
    use super::*;
    use crate::judge::{CHECKS, Restart, Verdict};

    fn answered(changes: &[(&str, Status)]) -> [Status; 3] {
        answers(&checks(changes)).map(|it| it.status)
    }

    fn checks(changes: &[(&str, Status)]) -> Vec<CheckResult<String>> {
        let result = |id: &'static str| {
            let status = changes.iter().find(|it| it.0 == id).map_or(Pass, |it| it.1);
            let judged = match status {
                Pass => Ok(Verdict::pass(id)),
                Warn => Ok(Verdict::warn(id, "")),
                Fail => Ok(Verdict::fail(id, "", Restart::Helps)),
                Skip => Err(id.into()),
            };
            CheckResult::new(id, judged).map_words(|text| text.reveal())
        };
        CHECKS.iter().map(|it| result(it.id)).collect()
    }

    #[test]
    fn each_answer_follows_its_own_evidence() {
        assert_eq!(answered(&[]), [Pass, Pass, Pass]);
        assert_eq!(answered(&[("game-loop", Fail)]), [Fail, Fail, Pass]);
        assert_eq!(answered(&[("disk-space", Fail)]), [Pass, Pass, Fail]);
        assert_eq!(answered(&[("backup", Warn), ("restarts", Warn)]), [Pass, Pass, Warn]);
        assert_eq!(answered(&[("lobbies", Fail), ("direct-join", Skip)]), [Fail, Pass, Pass]);
        assert_eq!(answered(&[("lobbies", Fail)]), [Warn, Pass, Pass]);
        assert_eq!(answered(&[("invite-code", Skip), ("direct-join", Fail)]), [Fail, Pass, Pass]);
    }

    #[test]
    fn what_was_not_seen_is_never_a_yes() {
        assert_eq!(answers(&[]).map(|it| it.status), [Skip; 3]);
        let unseen = [("lobbies", Skip), ("direct-join", Skip), ("backup", Skip)];
        assert_eq!(answered(&unseen), [Skip, Pass, Skip]);
        assert_eq!(answered(&[("world-progress", Skip)]), [Skip, Skip, Pass]);

        let mut checks = checks(&[("lobbies", Fail)]);
        for check in checks.iter_mut().filter(|it| ["direct-join", "backup"].contains(&&*it.id)) {
            check.verdict.is_partial = true;
        }
        assert_eq!(answers(&checks).map(|it| it.status), [Fail, Pass, Skip]);
    }
}
