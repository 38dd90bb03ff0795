//! A play's time and its containers' logs, and those logs masked.

use std::fmt::Write;

use super::Mask;
use super::media::{Media, MediaKind};
use crate::escape::printable;
use crate::gather::Log;
use crate::plays::Play;

pub struct Played {
    pub play: Play,
    pub duration_ms: u64,
    /// Only if it failed.
    pub logs: Vec<ContainerLog>,
}

pub struct ContainerLog {
    /// As in `server`.
    pub part: &'static str,
    pub log: Log,
}

impl Mask {
    pub fn learn_log(&self, log: &Log) {
        for line in log.entries.iter().flat_map(|entry| entry.lines()) {
            self.learn_log_line(line);
        }
    }

    pub fn learn_plays(&self, plays: &[Played]) {
        for ContainerLog { log, .. } in plays.iter().flat_map(|it| &it.logs) {
            self.learn_log(log);
        }
    }

    pub(super) fn log_files(&self, played: &Played) -> impl Iterator<Item = Media> {
        played.logs.iter().map(|ContainerLog { part, log }| Media {
            kind: MediaKind::Log,
            name: format!("{}-{part}", played.play.name()),
            play: Some(played.play),
            bytes: self.log_text(log).into_bytes(),
        })
    }

    fn log_text(&self, log: &Log) -> String {
        let mut text = String::new();
        for entry in &log.entries {
            let time = entry.at.map(|at| at.strftime("%H:%M:%S%.3f ").to_string());
            let tag = entry.tag.as_ref().map(|tag| format!("[{tag}] ")).unwrap_or_default();
            let first = printable(&self.quoted(&(tag + &entry.text)));
            let _ = writeln!(text, "{}{first}", time.unwrap_or_default());
            for line in &entry.rest {
                let _ = writeln!(text, "    {}", printable(&self.quoted(line)));
            }
        }
        if let Some(flaw) = &log.flaw {
            let _ = writeln!(text, "({})", self.text(&flaw.describe()));
        }
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::mask::Private;

    #[test]
    fn a_log_keeps_its_trace_and_loses_what_is_private() {
        let mask = Mask::new(Default::default());
        mask.learn(Private::Credential, "k3y-0f-the-run");
        let log = Log::parse(
            b"2027-01-04T10:00:01.5Z [10:00:01 ERROR game] Abigail9 sent \x1b[31mk3y-0f-the-run\n\
              2027-01-04T10:00:01.6Z    at Farm.Load(203.0.113.9)\n\
              2027-01-04T10:00:02Z [10:00:02 INFO  game] Abigail9 has left.\n",
        );
        let logs = vec![ContainerLog { part: "server", log }];
        let plays = [Played { play: Play::Night, duration_ms: 0, logs }];
        mask.learn_plays(&plays);
        let file = mask.log_files(&plays[0]).next().unwrap();
        let text = String::from_utf8(file.bytes).unwrap();
        assert_eq!(file.name, "night-server");
        assert!(text.starts_with("10:00:01.500 [10:00:01 ERROR game] [name-"), "{text}");
        assert!(text.contains("sent [secret]\n    at Farm.Load([host])\n"), "{text}");
        assert!(!text.contains("Abigail9"), "{text}");
    }
}
