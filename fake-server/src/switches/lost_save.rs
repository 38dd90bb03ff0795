//! The server comes up with another farm, or an older state of it.

use super::{inflict, output::Output, value::word};
use crate::server::Server;
use farm::{Fault, OtherFarm};
use runtime::{Parameters, Switch, cite};
use std::sync::Arc;

pub static SWITCH: Switch = Switch {
    name: "lost-save",
    values: &["off", "new-farm", "swapped", "swapped name=Riverside", "rolled-back days=7"],
    default: "off",
    parser: Some(|value| parse(value).map(drop)),
    effect: "As after a bad restart, the players are dropped and the server hosts a new farm under the \
             settings' name (new-farm), a farm of another name (swapped), or this one with its date days= \
             earlier (rolled-back). Nothing is written to disk meanwhile, and off brings the true farm back.",
    cites: cite!("fault.lost-save"),
};

fn parse(value: &str) -> Result<OtherFarm, String> {
    let mut parameters = Parameters::parse(value)?;
    let other = match parameters.head.to_ascii_lowercase().as_str() {
        "new-farm" => OtherFarm::New { name: None },
        "swapped" => {
            OtherFarm::New { name: Some(word(parameters.text("name").unwrap_or("Other"))?.into()) }
        }
        "rolled-back" => OtherFarm::RolledBack { days: parameters.number("days")?.unwrap_or(1) },
        kind => return Err(format!("there is no kind {kind:?}")),
    };
    parameters.finish().map(|()| other)
}

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    inflict(server, Fault::OtherFarm(parse(value).ok()));
    None
}
