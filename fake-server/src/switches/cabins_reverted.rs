//! Moved cabins are back in their default place after a restart.

use super::{inflict, output::Output};
use crate::server::Server;
use farm::Fault;
use runtime::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "cabins-reverted",
    values: &["off", "on"],
    default: "off",
    parser: None,
    effect: "As after a bad restart, the players are dropped and the cabins that they moved are back in the \
             hidden stack. Nothing is written to disk meanwhile, and off brings the true farm back.",
    cites: cite!("fault.cabins-reverted"),
};

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    inflict(server, Fault::CabinsReverted(value == "on"));
    None
}
