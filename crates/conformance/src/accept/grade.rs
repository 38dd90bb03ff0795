//! How high a recording may be graded.

use observations::RecordingGrade;

use crate::diff::Seen;
use smoke_core::command::Error;
use smoke_core::gather::LogEntry;

/// `/stats` gives the size of .NET's heap. The API's code on stubs needs a few MB, and the game holds its maps
/// and data there.
const LEAST_GAME_HEAP_MB: f64 = 64.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum StatedGrade {
    /// The real game ran
    Live,
    /// The build's own code ran, with the game or Steam stubbed
    Isolated,
}

pub fn of(seen: &Seen, stated: Option<StatedGrade>) -> Result<RecordingGrade, Error> {
    match (stated, why_no_game_ran(seen)) {
        (Some(StatedGrade::Isolated), _) => Ok(RecordingGrade::Isolated),
        (Some(StatedGrade::Live), None) => Ok(RecordingGrade::Live),
        (Some(StatedGrade::Live), Some(why)) => Err(Error::Failed(format!(
            "this recording cannot be live, since no game ran: {why}; nothing was written"
        ))),
        (None, Some(why)) => Err(Error::Usage(format!(
            "no game ran: {why}; if the build's own code answered, accept it with --grade isolated"
        ))),
        (None, None) if shows_the_game_in_a_container(seen) => Ok(RecordingGrade::Live),
        (None, None) => Err(Error::Usage(
            "the recording does not show the real game in its container; \
             say what ran with --grade live or --grade isolated"
                .into(),
        )),
    }
}

fn heap_mb(seen: &Seen) -> Option<f64> {
    seen.value("GET /stats", "/memoryMb")?.as_f64()
}

fn why_no_game_ran(seen: &Seen) -> Option<String> {
    if let Some(heap) = heap_mb(seen).filter(|heap| *heap < LEAST_GAME_HEAP_MB) {
        return Some(format!("/stats gives a heap of {heap} MB, which cannot hold the game"));
    }
    let ticks = seen.value("GET /health", "/tickCount")?;
    (ticks == 0).then(|| "/health counts no tick".into())
}

/// Only Docker gives a log. SMAPI's first line takes the game's version and build from the game's own assembly.
fn shows_the_game_in_a_container(seen: &Seen) -> bool {
    let status = |at| seen.value("GET /status", at);
    let Some(game) = status("/gameVersion").and_then(|it| it.as_str().map(str::to_owned)) else {
        return false;
    };
    let names_the_game = |entry: LogEntry| {
        entry.launch().is_some_and(|(_, it)| it.starts_with(&format!("{game} build ")))
    };
    status("/isOnline").is_some_and(|it| it == true)
        && heap_mb(seen).is_some()
        && seen.log.iter().filter_map(|line| LogEntry::parse(line)).any(names_the_game)
}
