//! Jumps of the clock, alone and from step to step of a scenario.

use crate::{Error, Stack};
use control::{
    next_day,
    scenario::{Pace, Scenario, Shipped},
};
use runtime::Deployment;
use std::{sync::Arc, time::Duration};

impl Stack {
    /// Moves the fake's clock ahead, through every timeout, retry and game event on the way.
    ///
    /// ```
    /// use fake_junimo::{Farm, Stack};
    /// use std::time::Duration;
    ///
    /// let stack = Stack::builder().farm(Farm::Sample).manual_clock().start()?;
    /// stack.join("Alice")?;
    /// stack.advance(Duration::from_secs(7))?; // ten minutes in the game
    /// assert_eq!(stack.state().farm.unwrap().time_of_day, 610);
    /// # Ok::<(), fake_junimo::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::JumpTooLong`] past 366 days, or while the farm runs past 14 days or 13 game years.
    /// [`Error::JumpCutShort`] if, say, another thread [resets](Self::reset) the stack meanwhile.
    pub fn advance(&self, duration: Duration) -> Result<(), Error> {
        self.command(|deployment| async move { deployment.advance(duration).await })
    }

    /// Like [`Self::advance`], while the test's other tasks go on. Dropping the future, as a timeout does, leaves the
    /// clock where the jump had got to.
    pub async fn advance_async(&self, duration: Duration) -> Result<(), Error> {
        self.command_async(|deployment| async move { deployment.advance(duration).await }).await
    }

    /// Everybody sleeps, and the morning comes. The clock moves only if `slow-night` makes the night take time.
    ///
    /// ```
    /// let stack = fake_junimo::Stack::builder().date("winter 28").start()?;
    /// stack.next_day()?;
    /// assert_eq!(stack.state().farm.unwrap().year, 2);
    /// # Ok::<(), fake_junimo::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Refused`] while no farm is loaded, or the game is frozen, stuck or held in a save.
    pub fn next_day(&self) -> Result<(), Error> {
        self.next_days(1)
    }

    /// [`Self::next_day`], up to 1,456 times.
    pub fn next_days(&self, days: u32) -> Result<(), Error> {
        self.command(|deployment| async move { next_day::run(&deployment, days).await })
    }

    /// Plays a scenario's text to its end, jumping the clock from step to step.
    ///
    /// ```
    /// let stack = fake_junimo::Stack::start();
    /// stack.play("0s player join Alice\n10s set steam off --for 30s\n1m wait")?;
    /// assert_eq!(stack.state().farm.unwrap().players, ["Alice"]);
    /// # Ok::<(), fake_junimo::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Scenario`]. A wrong one is refused whole, and a step that the game refuses ends it.
    pub fn play(&self, scenario: &str) -> Result<(), Error> {
        let scenario = scenario.parse()?;
        self.command(|deployment| play(scenario, deployment))
    }

    /// Like [`Self::play`], while the test's other tasks go on. Dropping the future ends the scenario.
    pub async fn play_async(&self, scenario: &str) -> Result<(), Error> {
        let scenario = scenario.parse()?;
        self.command_async(|deployment| play(scenario, deployment)).await
    }

    /// Plays one of the scenarios that `fakectl scenario list` shows.
    pub fn play_named(&self, name: &str) -> Result<(), Error> {
        self.play(&Shipped::named(name)?.text)
    }
}

async fn play(scenario: Scenario, deployment: Arc<Deployment>) -> Result<(), Error> {
    scenario.play(&deployment, Pace::Jump, |_| {}).await
}
