//! `smoke mute`: holds back the alerts of every monitor of one state folder, for a while.

use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use serde::{Deserialize, Serialize};
use smoke_core::command::Error;
use smoke_core::options;
use smoke_core::state::{Record, StateDir};

use super::{lock, words};

const KEY: &str = "all";

#[derive(clap::Args)]
pub struct MuteArgs {
    /// For how long, as in 30m, of at most 6h; or off
    #[arg(value_parser = length)]
    length: Duration,
    /// The monitor's [default: $XDG_STATE_HOME/fake-junimo/smoke]
    #[arg(long, value_name = "DIR", env = "SMOKE_STATE_DIR")]
    state_dir: Option<PathBuf>,
}

#[derive(Serialize, Deserialize)]
struct Mute {
    from: Timestamp,
    until: Timestamp,
}

impl Record for Mute {
    const FOLDER: &str = "mutes";
    const FORMAT: u32 = 1;
}

fn length(text: &str) -> Result<Duration, String> {
    if text.eq_ignore_ascii_case("off") { Ok(Duration::ZERO) } else { options::duration(text) }
}

pub fn main(MuteArgs { length, state_dir }: MuteArgs) -> Result<u8, Error> {
    let state = StateDir::open(&state_dir.unwrap_or_else(StateDir::usual_path));
    let folder = state.path().display();
    start(&state, Timestamp::now(), length)
        .map_err(|why| Error::Failed(format!("the mute cannot be stored in {folder}: {why}")))?;
    let mut said = if length.is_zero() {
        "Alerts are on.".to_owned()
    } else {
        let time = words::length(SignedDuration::from_secs(length.as_secs() as i64));
        format!("Alerts are muted for {time}. A fault that outlasts that is told.")
    };
    if !lock::is_any_held(&state) {
        said += &format!("\nNo monitor is running with the state folder {folder}.");
    }
    let _ = writeln!(std::io::stdout(), "{said}");
    Ok(0)
}

pub fn start(state: &StateDir, from: Timestamp, length: Duration) -> std::io::Result<()> {
    state.store(KEY, &Mute { from, until: from + length })
}

/// A clock that goes back past the mute's start ends it, so that it cannot last for years.
pub fn is_on(state: &StateDir, now: Timestamp) -> bool {
    let mute = state.load::<Mute>(KEY).and_then(Result::ok);
    mute.is_some_and(|it| (it.from..it.until).contains(&now))
}
