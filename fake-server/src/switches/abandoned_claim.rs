//! Somebody quit character creation, and the slot stays theirs.

use super::{inflict, output::Output, value::count};
use crate::server::Server;
use farm::Fault;
use runtime::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "abandoned-claim",
    values: &["off", "on", "3"],
    default: "off",
    parser: Some(|value| count(value).map(drop)),
    effect: "A free slot, or this many, carries a user id but no character, also after a restart. /cabins \
             counts it as available, and no client can take it.",
    cites: cite!("fault.abandoned-claim"),
};

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    inflict(server, Fault::AbandonedClaims(count(value).unwrap_or(0)));
    None
}
