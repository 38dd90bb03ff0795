//! Everybody sleeps, and the morning comes.

use crate::actions::{Game, game_of};
use runtime::{Deployment, Error};
use std::time::Duration;

/// Thirteen years, as for a jump of the clock.
const MAX_DAYS: u32 = 13 * 112;

pub fn check(days: u32) -> Result<u32, Error> {
    let valid = (1..=MAX_DAYS).contains(&days).then_some(days);
    valid.ok_or_else(|| Error::Usage(format!("the number of days must be 1 to {MAX_DAYS}")))
}

/// The clock moves only through a night that takes time. Returns once the last morning is visible.
pub async fn run(deployment: &Deployment, days: u32) -> Result<(), Error> {
    check(days)?;
    // After a reset this game refuses, where a fresh look would find the next one.
    let game = game_of(deployment)?;
    for _ in 0..days {
        pass_night(&*game, |left| deployment.advance(left)).await?;
        deployment.shared.clock.settle().await;
    }
    deployment.shared.check_record()
}

pub(crate) async fn pass_night<F: Future<Output = Result<(), Error>>>(
    game: &dyn Game,
    wait: impl Fn(Duration) -> F,
) -> Result<(), Error> {
    game.send_everybody_to_bed()?;
    let mut before = Duration::MAX;
    while let Some(left) = game.night_left() {
        if left >= before {
            let cause = "the morning does not come while the game is frozen or its host sleeps";
            return Err(Error::Refused(cause.into()));
        }
        wait(left).await?;
        before = left;
    }
    Ok(())
}
