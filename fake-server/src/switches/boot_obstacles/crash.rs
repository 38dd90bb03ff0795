//! A boot fails, again and again.

use super::{Stage, Stop};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "boot-crash",
    values: &["off", "smapi-install", "game", "mods say:Segmentation fault"],
    default: "off",
    parser: Some(|value| parse(value).map(drop)),
    effect: "Each boot exits at this stage (time-sync, smapi-install, game, mods), and the container is \
             restarted ever more slowly. smapi-install cannot reach GitHub. say:TEXT, alone or after a stage, \
             is the log's last line. A flip restarts the server.",
    cites: cite!("fault.failing-boot"),
};

pub(super) fn parse(value: &str) -> Result<Stop, String> {
    Stop::parse(value, |stage| match stage {
        Stage::SmapiInstall => Some("curl: (28) Failed to connect to github.com port 443"),
        _ => Some("Process terminated."),
    })
}
