use crate::steam::{Conditions, Steam};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-token",
    values: &["valid", "expired", "3d"],
    default: "valid",
    parser: Some(super::check_duration),
    effect: "Refresh tokens have expired, or do after the given time. The sidecar stays up and healthy, logged \
             out. A valid token lasts 200 days on the fake's clock.",
    cites: cite!("switch.steam-token-expired"),
};

pub fn apply(value: &str, steam: &Steam, conditions: &mut Conditions) {
    conditions.tokens_expire = match value {
        "expired" => Some(steam.now()),
        life => {
            runtime::parse_duration(life).ok().and_then(|life| steam.now().checked_add(life).ok())
        }
    };
}
