//! Characters are gone after a restart.

use super::{inflict, output::Output, value::count};
use crate::server::Server;
use farm::Fault;
use runtime::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "lost-farmhands",
    values: &["off", "on", "3"],
    default: "off",
    parser: Some(|value| count(value).map(drop)),
    effect: "As after a bad restart, the players are dropped and the oldest farmhand, or this many, is gone \
             with their cabin. Nothing is written to disk meanwhile, and off brings the true farm back.",
    cites: cite!("fault.lost-farmhands"),
};

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    inflict(server, Fault::LostFarmhands(count(value).unwrap_or(0)));
    None
}
