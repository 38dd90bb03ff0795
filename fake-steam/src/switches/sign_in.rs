use crate::steam::{Conditions, Steam};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-sign-in",
    values: &["done", "waiting"],
    default: "done",
    parser: None,
    effect: "The sidecar waits for somebody to sign in at its terminal. Its port is closed, and the prompt never \
             reaches its log.",
    cites: cite!("switch.steam-sign-in"),
};

pub fn apply(value: &str, _: &Steam, conditions: &mut Conditions) {
    conditions.awaits_sign_in = value == "waiting";
}
