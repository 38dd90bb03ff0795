//! The active save is damaged, or cannot be written.

use super::output::Output;
use crate::{
    saves::damage::{Damage, DamageKind},
    server::Server,
};
use runtime::{Parameters, Process, Switch, cite};
use std::sync::Arc;

const UNWRITABLE: &str = "unwritable";

pub static SWITCH: Switch = Switch {
    name: "save-file",
    values: &["whole", "cut", "zero-filled", "missing", "cut files=all", UNWRITABLE],
    default: "whole",
    parser: Some(|value| parse(value).map(drop)),
    effect: "The active save's main file is cut in half, zero-filled from the middle, or gone, also after \
             each night, while the game plays on. A restart or a reload falls back to the _old file; with \
             files=all that is damaged too, and no farm loads. unwritable makes the saves volume read-only. \
             Only a fake's own files are damaged, and whole mends them.",
    cites: cite!("fault.damaged-save"),
};

fn parse(value: &str) -> Result<Option<Damage>, String> {
    let mut parameters = Parameters::parse(value)?;
    let kind = match parameters.head.to_ascii_lowercase().as_str() {
        "cut" => DamageKind::Cut,
        "zero-filled" => DamageKind::ZeroFilled,
        "missing" => DamageKind::Missing,
        UNWRITABLE => return parameters.finish().map(|()| None),
        kind => return Err(format!("there is no kind {kind:?}")),
    };
    let old_too = match parameters.text("files").unwrap_or("main") {
        "main" => false,
        "all" => true,
        _ => return Err("files is main or all".into()),
    };
    parameters.finish().map(|()| Some(Damage { kind, old_too }))
}

pub fn damage(process: &Process) -> Option<Damage> {
    parse(&process.container().switch_value(&SWITCH)).ok().flatten()
}

pub fn is_unwritable(process: &Process) -> bool {
    process.container().switch_value(&SWITCH).trim().eq_ignore_ascii_case(UNWRITABLE)
}

pub fn seam(server: &Arc<Server>, _: &str) -> Option<Output> {
    server.game().storage.follow_switch();
    None
}
