use super::{WORLD, inflict, values::parse_word};
use crate::server::Server;
use farm::{Fault, OtherFarm};
use runtime::{
    cite,
    switch::{About, Hidden, Kind, Phrase, Switch, Words},
};

/// The server hosts another farm, or an older state of it, as after a bad restart.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum LostSave {
    /// A new farm under the settings' name.
    NewFarm,
    /// A new farm of another name.
    Swapped {
        /// The farm's name.
        name: String,
    },
    /// This farm, with an earlier date.
    RolledBack {
        /// How much earlier.
        days: u32,
    },
}

impl Switch for LostSave {
    const ABOUT: About = About {
        name: "lost-save",
        default: "off",
        group: WORLD,
        kind: Kind::Symptom,
        effect: "As after a bad restart, the players are dropped, and the server hosts the wrong \
                 farm. That is a new farm under the settings' name (`new-farm`), a farm of \
                 another name (`swapped`), or the same farm some `days=` earlier (`rolled-back`). \
                 Nothing is written to disk meanwhile, and `off` brings the true farm back.",
        cites: cite!("fault.lost-save", "fault.lost-save-ways"),
    };
    const EXAMPLES: &[&str] =
        &["new-farm", "swapped", "swapped name=Riverside", "rolled-back days=7"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        match words.kind().as_str() {
            "new-farm" => Ok(Self::NewFarm),
            "swapped" => {
                Ok(Self::Swapped { name: parse_word(words.text("name").unwrap_or("Other"))? })
            }
            "rolled-back" => Ok(Self::RolledBack { days: words.number("days")?.unwrap_or(1) }),
            _ => Err(words.unknown_kind()),
        }
    }

    fn print(&self) -> Phrase {
        match self {
            Self::NewFarm => Phrase::new("new-farm"),
            Self::Swapped { name } => Phrase::new("swapped").with("name", Some(name)),
            Self::RolledBack { days } => Phrase::new("rolled-back").with("days", Some(days)),
        }
    }

    fn hides(&self) -> &'static [Hidden] {
        match self {
            Self::RolledBack { .. } => &[],
            _ => &[Hidden::Switch("lost-farmhands"), Hidden::Switch("cabins-reverted")],
        }
    }
}

pub(super) fn seam(server: &Server, fault: Option<&LostSave>) {
    let other = fault.cloned().map(|fault| match fault {
        LostSave::NewFarm => OtherFarm::New { name: None },
        LostSave::Swapped { name } => OtherFarm::New { name: Some(name) },
        LostSave::RolledBack { days } => OtherFarm::RolledBack { days },
    });
    inflict(server, Fault::OtherFarm(other));
}
