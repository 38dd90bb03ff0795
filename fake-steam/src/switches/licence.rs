use crate::steam::{Conditions, Steam};
use runtime::{Switch, cite};

pub static SWITCH: Switch = Switch {
    name: "steam-licence",
    values: &["owned", "none"],
    default: "owned",
    parser: None,
    effect: "The account does not own the game, so a download fails.",
    cites: cite!("switch.steam-licence"),
};

pub fn apply(value: &str, _: &Steam, conditions: &mut Conditions) {
    conditions.unlicensed = value == "none";
}
