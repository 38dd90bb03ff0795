//! The invite file still holds the code of the run before.

use super::{output::Output, value::word};
use crate::{INVITE_CODE_FILE, server::Server};
use runtime::{Switch, cite};
use std::{sync::Arc, time::Duration};

pub static SWITCH: Switch = Switch {
    name: "stale-invite",
    values: &["off", "on", "S0LDC0DE1234"],
    default: "off",
    parser: Some(|value| code(value).map(drop)),
    effect: "/tmp/invite-code.txt is older than the process, and the API serves its code, which leads \
             nowhere. The value can be that code. off is the moment at which the new lobby exists.",
    cites: cite!("fault.stale-invite"),
};

const OLDER_BY: Duration = Duration::from_secs(3600);

fn code(value: &str) -> Result<&str, String> {
    match value {
        "on" => Ok("S9Z8Y7X6W5V4"),
        code if code.starts_with(['S', 'G']) && code.len() > 1 => word(code),
        _ => Err("a code starts with S or G".into()),
    }
}

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    let code = code(value).ok().map(str::to_owned);
    let started = server.process.container().status().started_at.unwrap_or(server.started_at);
    let file = code.clone().map(|code| (code.into(), started - OLDER_BY));
    server.process.files().disguise(INVITE_CODE_FILE, file);
    server.game().change_grants(|grants| grants.stale_code = code);
    None
}
