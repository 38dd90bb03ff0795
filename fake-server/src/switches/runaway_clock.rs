//! The empty farm does not pause.

use super::{
    inflict,
    output::{Entry, Output, When},
    value::Value,
};
use crate::server::Server;
use farm::{Fault, Level};
use runtime::{Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "runaway-clock",
    values: &["off", "on"],
    default: "off",
    parser: Some(|value| reason(value).map(drop)),
    effect: "The farm does not pause when nobody is online. Its days pass and are saved like any others, so \
             they stay used. say:TEXT is the reason that the log gives.",
    cites: cite!("fault.runaway-clock"),
};

fn reason(value: &str) -> Result<Option<String>, String> {
    let value = Value::parse(value)?;
    match value.kind.as_str() {
        "on" => value.finish(Some("Auto-pause held off: warp to Farm pending".into())),
        _ => Err(value.unknown_kind()),
    }
}

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    let reason = reason(value).ok().flatten();
    inflict(server, Fault::RunawayClock(reason.is_some()));
    Some(Entry::of_the_mod(Level::Info, reason?).printed(When::Once))
}
