use crate::steam::{Conditions, Logins, Steam};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-login",
    values: &["accepted", "rejected", "rate-limited", "disabled"],
    default: "accepted",
    parser: None,
    effect: "Steam ends the sidecar's logins, and refuses its tokens and passwords. After `disabled` the sidecar \
             does not retry by itself.",
    cites: cite!("switch.steam-login-refused"),
};

pub fn apply(value: &str, _: &Steam, conditions: &mut Conditions) {
    conditions.logins = match value {
        "rejected" => Logins::Rejected,
        "rate-limited" => Logins::RateLimited,
        "disabled" => Logins::Disabled,
        _ => Logins::Accepted,
    };
}
