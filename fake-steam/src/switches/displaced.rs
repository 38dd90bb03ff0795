use crate::steam::{Conditions, Steam};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-displaced",
    values: &["off", "on", "5m"],
    default: "off",
    parser: Some(super::check_duration),
    effect: "A player signs in with the server's Steam account, which logs the sidecar off. It logs in again, \
             and is displaced again a second later, or after the given time.",
    cites: cite!("switch.steam-displaced"),
};

pub fn apply(value: &str, _: &Steam, conditions: &mut Conditions) {
    conditions.displaced_after = match value {
        "on" => Some(std::time::Duration::from_secs(1)),
        delay => runtime::parse_duration(delay).ok(),
    };
}
