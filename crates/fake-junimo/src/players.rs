//! What players and the operator do to the game from outside its APIs.

use crate::{Error, Stack};
use control::actions::{self, Action};

impl Stack {
    /// A player without a client takes the farmhand of that name, or a free slot.
    ///
    /// ```
    /// use fake_junimo::{Farm, Stack};
    ///
    /// let stack = Stack::builder().farm(Farm::Sample).start()?;
    /// stack.join("Alice")?;
    /// let replies = stack.say("Alice", "!kick Zoë")?;
    /// assert!(replies.contains(&"to Alice: You are not an admin.".into()));
    /// stack.leave("Alice")?;
    /// # Ok::<(), fake_junimo::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::Refused`], with the game's reason, as when the farm is full or frozen.
    pub fn join(&self, name: &str) -> Result<(), Error> {
        self.act(Action::Join { name: name.into() }).map(drop)
    }

    /// A player who has [joined](Self::join) leaves.
    pub fn leave(&self, name: &str) -> Result<(), Error> {
        self.act(Action::Leave { name: name.into() }).map(drop)
    }

    /// A player writes to the chat. Returns what the server printed, then its private replies as `to NAME: TEXT`.
    pub fn say(&self, name: &str, text: &str) -> Result<Vec<String>, Error> {
        self.act(Action::Say { name: name.into(), text: text.into() })
    }

    /// Types a line into the server's console. Returns the lines that the server printed.
    pub fn console(&self, line: &str) -> Result<Vec<String>, Error> {
        self.act(Action::Console { line: line.into() })
    }

    /// Keeps this many seeded bots playing.
    pub fn bots(&self, count: u32) -> Result<(), Error> {
        self.act(Action::Bots { count }).map(drop)
    }

    fn act(&self, action: Action) -> Result<Vec<String>, Error> {
        self.command(|deployment| async move { actions::act(&deployment, action).await })
    }
}
