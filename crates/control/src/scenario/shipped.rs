//! The scenarios that ship with the fakes, from `scenarios/`.

use serde::{Deserialize, Serialize};

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../scenarios/", $name, ".scenario")))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "audio-error-flood",
    "crash-then-prompt",
    "dead-invite",
    "drop-in-the-night",
    "expired-token",
    "flaky-proxy",
    "foreign-font",
    "frozen-night",
    "game-update",
    "locked-slot",
    "lost-farm",
    "lost-farmhand",
    "runaway-farm",
    "shared-steam-account",
    "skipped-wedding",
    "slow-upgrade",
    "stuck-fair",
    "stuck-night",
    "vanishing-invite",
];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shipped {
    pub name: String,
    /// The file's first comment line.
    pub story: String,
    pub text: String,
}

pub fn shipped() -> impl Iterator<Item = Shipped> {
    FILES.iter().map(|&(name, text)| {
        let story = text.lines().find_map(|line| line.strip_prefix("# ")).unwrap_or_default();
        Shipped { name: name.into(), story: story.into(), text: text.into() }
    })
}

impl Shipped {
    pub fn named(name: &str) -> Result<Self, runtime::Error> {
        shipped().find(|known| known.name.eq_ignore_ascii_case(name)).ok_or_else(|| {
            let names: Vec<_> = FILES.iter().map(|(name, _)| *name).collect();
            runtime::Error::Usage(format!(
                "{name:?} is neither a file nor a scenario; the scenarios are {}",
                names.join(", ")
            ))
        })
    }
}
