use super::MOD;
use crate::server::Server;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::time::Duration;

/// `POST /reload` and `POST /newgame` take time, and the server is offline meanwhile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SlowLoad(Duration);

impl SlowLoad {
    /// Each load takes this long on the fake's clock.
    pub fn new(takes: Duration) -> Self {
        Self(takes)
    }
}

impl Switch for SlowLoad {
    const ABOUT: About = About {
        name: "slow-load",
        default: "off",
        group: MOD,
        kind: Kind::Cause,
        effect: "POST /reload and POST /newgame take this long, and the server is offline \
                 meanwhile.",
        cites: cite!("server.one-load-at-a-time"),
    };
    const EXAMPLES: &[&str] = &["2s", "3m"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        words.head_as_duration().map(Self)
    }

    fn print(&self) -> Phrase {
        Phrase::new(Phrase::time(self.0))
    }
}

pub(super) fn seam(server: &Server, fault: Option<&SlowLoad>) {
    server.game().loading.takes = fault.map_or(Duration::ZERO, |slow| slow.0);
}
