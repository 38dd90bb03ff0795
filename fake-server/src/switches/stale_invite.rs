use super::{MOD, values::parse_word};
use crate::{INVITE_CODE_FILE, server::Server};
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};
use std::time::Duration;

const USUAL_CODE: &str = "S9Z8Y7X6W5V4";
const OLDER_BY: Duration = Duration::from_secs(3600);

/// The API serves the invite code of the run before, which leads nowhere.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct StaleInvite {
    code: Option<String>,
}

impl StaleInvite {
    /// With a made-up code.
    pub fn new() -> Self {
        Self::default()
    }

    /// The old code, which starts with S or G.
    #[must_use]
    pub fn code(mut self, code: impl Into<String>) -> Self {
        self.code = Some(code.into());
        self
    }
}

impl Switch for StaleInvite {
    const ABOUT: About = About {
        name: "stale-invite",
        default: "off",
        group: MOD,
        kind: Kind::Symptom,
        effect: "/tmp/invite-code.txt is left over from an earlier process, and the API serves \
                 its code, which leads nowhere. You can give that code as the value. With `off`, \
                 the new lobby exists and its code is served.",
        cites: cite!("fault.stale-invite"),
    };
    const EXAMPLES: &[&str] = &["on", "S0LDC0DE1234"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        if words.is("on") {
            return Ok(Self::new());
        }
        let code = words.head();
        if !code.starts_with(['S', 'G']) || code.len() == 1 {
            return Err("a code starts with S or G".into());
        }
        Ok(Self::new().code(parse_word(code)?))
    }

    fn print(&self) -> Phrase {
        Phrase::new(self.code.as_deref().unwrap_or("on"))
    }
}

pub(super) fn seam(server: &Server, fault: Option<&StaleInvite>) {
    let code = fault.map(|fault| fault.code.as_deref().unwrap_or(USUAL_CODE).to_owned());
    let started = server.process.container().status().started_at.unwrap_or(server.started_at);
    let file = code.clone().map(|code| (code.into(), started - OLDER_BY));
    server.process.files().disguise(INVITE_CODE_FILE, file);
    server.game().change_grants(|grants| grants.stale_code = code);
}
