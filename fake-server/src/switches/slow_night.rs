//! A healthy night takes time.

use super::{inflict, output::Output};
use crate::{game::Hold, log::whole_ms, server::Server};
use farm::Fault;
use runtime::{Parameters, Switch, cite, parse_duration};
use std::{sync::Arc, time::Duration};

pub static SWITCH: Switch = Switch {
    name: "slow-night",
    values: &["off", "20s", "20s block=8s", "40m"],
    default: "off",
    parser: Some(|value| parse(value).map(drop)),
    effect: "Each night takes this long. No snapshot is taken meanwhile, so /status shows the evening and only \
             its age grows, while /health says at once that the game is not available. block= first holds the \
             game thread for that long, on top. off brings the morning.",
    cites: cite!("server.slow-night"),
};

const SHORTEST: Duration = Duration::from_secs(1);
const LONGEST: Duration = Duration::from_secs(366 * 24 * 3600);

#[derive(Default)]
struct Night {
    takes: Duration,
    blocks: Duration,
}

fn parse(value: &str) -> Result<Night, String> {
    let mut parameters = Parameters::parse(value)?;
    let takes = parse_duration(parameters.head).map_err(|error| error.to_string())?;
    let blocks = parameters.duration("block")?.unwrap_or_default();
    parameters.finish()?;
    if takes < SHORTEST || takes.max(blocks) > LONGEST {
        return Err("a night takes from 1s to 366d".into());
    }
    Ok(Night { takes, blocks })
}

pub fn seam(server: &Arc<Server>, value: &str) -> Option<Output> {
    let Night { takes, blocks } = parse(value).unwrap_or_default();
    server.game().night_blocks = blocks;
    server.game().hold(Hold::Night, false);
    inflict(server, Fault::SlowNight(whole_ms(takes)));
    None
}
