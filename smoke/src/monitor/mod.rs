//! `smoke monitor`: runs the checks in rounds, and speaks only on a confirmed change.
//!
//! A [`post`] looks at its target, and each verdict becomes a [`reading`]. From those the
//! [`ledger`] and its alarms decide, with no I/O, what is told.

mod alarm;
mod args;
mod backups;
mod finding;
mod history;
mod ledger;
mod lock;
pub mod mute;
mod post;
mod reading;
#[cfg(test)]
mod tests;
mod told;
mod words;

use std::io::{self, IsTerminal};
use std::time::Duration;

use futures_util::future::join_all;
use jiff::Timestamp;
use smoke_core::command::{Error, block_on, interruption_by};
use smoke_core::reach::Budget;
use smoke_core::state::StateDir;
use tokio::signal::unix::SignalKind;
use tokio::sync::watch;
use tokio::time::{Instant, MissedTickBehavior};

use self::alarm::Moment;
pub use self::args::MonitorArgs;
use self::args::Plan;
use self::post::Post;
use crate::notify::Notifier;

/// For a message on its way when the monitor is stopped, which would else be sent again.
const LAST_DELIVERY: Duration = Duration::from_secs(2);

pub fn main(args: MonitorArgs) -> Result<u8, Error> {
    let plan = Plan::new(args).map_err(Error::Usage)?;
    block_on(run(&plan))?.map(|()| 0)
}

async fn run(plan: &Plan) -> Result<(), Error> {
    let options = &plan.options;
    let stop = stop_signal().map_err(|error| Error::Failed(error.to_string()))?;
    let state = StateDir::open(&options.state_dir);
    let open = |index| Post::open(options, index, &state, plan.backup_to.as_ref());
    let mut posts = (0..options.targets.len()).map(open).collect::<Result<Vec<_>, _>>()?;
    let keys: Vec<_> = posts.iter().map(|post| post.key.as_str()).collect();
    let mut notifier = Notifier::open(&plan.notify, &state, &keys.join("\n"))?;
    unless_stopped(&stop, Duration::ZERO, notifier.verify()).await;

    let clock =
        SteadyClock::new(Timestamp::now(), posts.iter().filter_map(Post::last_change).max());
    let mut ticks = tokio::time::interval(plan.every);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    for _ in 0..plan.rounds.map_or(u64::MAX, u64::from) {
        unless_stopped(&stop, Duration::ZERO, ticks.tick()).await;
        let budget = Budget::new(options.timeout, stop.clone());
        let looks = join_all(posts.iter_mut().map(|post| post.look(&budget))).await;
        // A round that was cut short has seen nothing.
        if budget.is_interrupted() {
            break;
        }
        let moment = Moment { now: clock.now(), is_muted: mute::is_on(&state, Timestamp::now()) };
        for (post, readings) in posts.iter_mut().zip(looks) {
            for message in post.decide(readings, moment) {
                notifier.push(message);
            }
            // After the queue, so that a crash between the two repeats a message and loses none.
            post.store();
        }
        unless_stopped(&stop, LAST_DELIVERY, notifier.deliver()).await;
    }
    Ok(())
}

/// Under `nohup` the output goes to a file, and a hangup must stay ignored.
fn stop_signal() -> io::Result<watch::Receiver<bool>> {
    let mut kinds = vec![SignalKind::interrupt(), SignalKind::terminate()];
    kinds.extend(io::stderr().is_terminal().then(SignalKind::hangup));
    interruption_by(&kinds)
}

async fn unless_stopped(stop: &watch::Receiver<bool>, grace: Duration, work: impl Future) {
    let mut stop = stop.clone();
    let stopped = async {
        let _ = stop.wait_for(|is_stopped| *is_stopped).await;
        tokio::time::sleep(grace).await;
    };
    tokio::select! {
        _ = work => {}
        () = stopped => {}
    }
}

/// Reads the wall clock only at the start, so that its jumps neither bring nor delay a reminder.
struct SteadyClock(Timestamp, Instant);

impl SteadyClock {
    fn new(wall: Timestamp, last_stored: Option<Timestamp>) -> Self {
        Self(last_stored.map_or(wall, |last| last.max(wall)), Instant::now())
    }

    fn now(&self) -> Timestamp {
        self.0 + self.1.elapsed()
    }
}
