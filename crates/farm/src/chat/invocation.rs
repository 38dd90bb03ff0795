//! One run of a chat command.

use observations::Cites;

use crate::outcome::Level;
use crate::state::Farm;
use crate::world::{FarmerId, Layouts};

pub(super) type Replies = Vec<String>;

pub(super) struct Invocation<'a> {
    pub farm: &'a mut Farm,
    pub caller: FarmerId,
    cites: Cites,
    replies: Vec<String>,
}

impl<'a> Invocation<'a> {
    pub fn new(farm: &'a mut Farm, caller: FarmerId, cites: Cites) -> Self {
        Self { farm, caller, cites, replies: Vec::new() }
    }

    pub fn into_replies(self) -> Replies {
        self.replies
    }

    pub fn layouts(&mut self) -> &mut Layouts {
        &mut self
            .farm
            .world
            .as_mut()
            .expect("chat comes only from players of a loaded world")
            .layouts
    }

    /// Adds a line to the caller's private answer.
    pub fn reply(&mut self, line: impl Into<String>) {
        self.replies.push(line.into());
    }

    pub fn log(&mut self, level: Level, text: impl Into<String>) {
        self.farm.log(level, self.cites, text);
    }
}
