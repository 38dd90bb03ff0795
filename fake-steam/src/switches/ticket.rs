use crate::steam::{Conditions, Steam, Tickets};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-ticket",
    values: &["granted", "refused", "empty", "silent"],
    default: "granted",
    parser: None,
    effect: "Steam refuses a new app ticket, sends an empty one, or never answers. A cached ticket is still \
             served until it is ten minutes old.",
    cites: cite!("switch.steam-ticket"),
};

pub fn apply(value: &str, _: &Steam, conditions: &mut Conditions) {
    conditions.tickets = match value {
        "refused" => Tickets::Refused,
        "empty" => Tickets::Empty,
        "silent" => Tickets::Silent,
        _ => Tickets::Granted,
    };
}
