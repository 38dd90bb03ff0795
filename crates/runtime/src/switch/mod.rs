//! What a switch is: a type whose values are faults.
//!
//! A switch's file holds the type, its [`Switch`] impl and its seam, and its folder names it once, in
//! [`switches!`](crate::switches!). Text becomes a value in [`Declaration::read`] and nowhere else. A seam gets
//! `Some` fault, or `None` when the switch is back at its default.

mod declaration;
mod grammar;
mod list;

pub use declaration::{Declaration, Rule, Value};
pub use grammar::{Phrase, Words};
pub use list::Seam;

use observations::Cites;
use serde::{Deserialize, Serialize};
use std::fmt;

/// A fault that can be turned on and off. The switch's default, the healthy state, is not a value of the type.
///
/// A switch with a fixed set of values gives `CHOICES`. Any other gives `EXAMPLES`, `parse` and `print`.
pub trait Switch: Clone + fmt::Debug + Send + Sync + 'static {
    /// What the CLI, the control API, the dashboard and the docs say of it.
    const ABOUT: About;
    /// Every value but the default, with its word.
    const CHOICES: &'static [(&'static str, Self)] = &[];
    /// Some values in their text form. Chaos picks among these.
    const EXAMPLES: &'static [&'static str] = &[];
    /// Whether only a boot reads it, so that a flip has to restart the container.
    const RESTARTS: bool = false;
    /// What becomes of a fault that is set.
    const HOLDS: Holds = Holds::One;

    /// Takes what it knows from the words. What it leaves is refused. An error gives the cause alone.
    fn parse(words: &mut Words) -> Result<Self, String> {
        let chosen = Self::CHOICES.iter().find(|(word, _)| words.is(word));
        chosen.map(|(_, fault)| fault.clone()).ok_or_else(|| words.unknown_kind())
    }

    /// The text that parses to this value.
    fn print(&self) -> Phrase {
        let variant = std::mem::discriminant(self);
        let chosen = Self::CHOICES.iter().find(|(_, it)| std::mem::discriminant(it) == variant);
        Phrase::new(chosen.expect("CHOICES lists every value").0)
    }

    /// What cannot show in the same service while this fault is on.
    fn hides(&self) -> &'static [Hidden] {
        &[]
    }
}

/// The facts about a switch that do not depend on its value.
#[derive(Clone, Copy, Debug)]
pub struct About {
    pub name: &'static str,
    /// The word for the healthy state.
    pub default: &'static str,
    pub group: Group,
    pub kind: Kind,
    /// What it does, in a sentence or two.
    pub effect: &'static str,
    pub cites: Cites,
}

/// What a switch keeps of the faults that it is given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holds {
    /// The last one.
    One,
    /// All, until each is spent or the switch goes back to its default.
    Rules,
    /// None: the fault acts once, and the switch is back at its default.
    Nothing,
}

/// The switches that act in one place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Group(pub &'static str);

/// How much of the real failure a switch has in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// It models the cause, and the effects follow.
    Cause,
    /// It forces the state that was seen, without its cause.
    Symptom,
    /// It prints the text that was seen. Little else follows, besides an exit or a stop.
    Text,
    /// It changes only what is shown.
    Shown,
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Cause => "models a cause",
            Self::Symptom => "forces a symptom",
            Self::Text => "prints a text",
            Self::Shown => "changes only what is shown",
        })
    }
}

/// Switches that another one hides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hidden {
    All,
    Group(Group),
    Switch(&'static str),
}

impl Hidden {
    pub fn covers(self, switch: &About) -> bool {
        match self {
            Self::All => true,
            Self::Group(group) => group == switch.group,
            Self::Switch(name) => name == switch.name,
        }
    }
}

impl fmt::Display for Hidden {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::All => formatter.write_str("*"),
            Self::Group(Group(name)) => write!(formatter, "group:{name}"),
            Self::Switch(name) => formatter.write_str(name),
        }
    }
}
