use crate::steam::{Guard, GuardKind, Steam};
use control::switches::STEAM;
use runtime::{
    cite,
    switch::{About, Kind, Phrase, Switch, Words},
};

/// A login with a password needs Steam Guard.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SteamGuard {
    kind: GuardKind,
    code: Option<String>,
}

impl SteamGuard {
    /// It asks for a code from an email.
    pub fn email() -> Self {
        Self { kind: GuardKind::Email, code: None }
    }

    /// It asks for a code from the app, or an approval there.
    pub fn mobile() -> Self {
        Self { kind: GuardKind::Mobile, code: None }
    }

    /// Like [`Self::mobile`], but nobody approves.
    pub fn unapproved() -> Self {
        Self { kind: GuardKind::Unapproved, code: None }
    }

    /// Any other code is wrong.
    #[must_use]
    pub fn code(mut self, code: impl Into<String>) -> Self {
        self.code = Some(code.into());
        self
    }
}

impl Switch for SteamGuard {
    const ABOUT: About = About {
        name: "steam-guard",
        default: "off",
        group: STEAM,
        kind: Kind::Cause,
        effect: "A password login needs Steam Guard, and waits at its prompt. If a code follows \
                 the colon, any other code is wrong. With `unapproved`, nobody approves the login \
                 in the app. A login from a saved session is not affected.",
        cites: cite!("switch.steam-guard"),
    };
    const EXAMPLES: &[&str] = &["email", "mobile", "unapproved", "email:ABCDE"];

    fn parse(words: &mut Words) -> Result<Self, String> {
        for guard in [Self::email(), Self::mobile(), Self::unapproved()] {
            let kind = word(guard.kind);
            if words.is(kind) {
                return Ok(guard);
            }
            if let Some(code) = words.after(kind).filter(|code| !code.is_empty()) {
                return Ok(guard.code(code));
            }
        }
        Err("expected email:CODE or mobile:CODE".into())
    }

    fn print(&self) -> Phrase {
        match &self.code {
            Some(code) => Phrase::new(format!("{}:{code}", word(self.kind))),
            None => Phrase::new(word(self.kind)),
        }
    }
}

fn word(kind: GuardKind) -> &'static str {
    match kind {
        GuardKind::Email => "email",
        GuardKind::Mobile => "mobile",
        GuardKind::Unapproved => "unapproved",
    }
}

pub(super) fn seam(steam: &Steam, fault: Option<&SteamGuard>) {
    let guard = fault.cloned().map(|SteamGuard { kind, code }| Guard { kind, code });
    steam.change(|conditions| conditions.guard = guard);
}
