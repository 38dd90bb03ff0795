use crate::steam::{Conditions, Network, Steam};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-network",
    values: &["open", "blocked", "silent"],
    default: "open",
    parser: None,
    effect: "The sidecar alone loses its way to Steam. `blocked`: connections fail. `silent`: logins get no \
             answer, so /steam/ready hangs for minutes while /health stays fast.",
    cites: cite!("switch.steam-network-blocked", "switch.steam-network-silent"),
};

pub fn apply(value: &str, _: &Steam, conditions: &mut Conditions) {
    conditions.network = match value {
        "blocked" => Network::Blocked,
        "silent" => Network::Silent,
        _ => Network::Open,
    };
}
