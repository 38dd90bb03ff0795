//! A player's script: one step a line.

use crate::transcript::without_password;
use farm::{Place, Tile};
use std::time::Duration;

const FORMAT: u32 = 1;
const STEP_NAMES: &str = "join, say, expect, warp, sleep, morning, wait, look, leave";

pub const HELP: &str = "\
A script has one step a line, and # starts a comment line:
  join NAME           Play the farmhand of that name, or make one
  say TEXT            Say something, or give a !command
  expect TEXT         Wait for a chat line that contains TEXT
  warp LOCATION X Y   Move to a tile
  sleep               Go to bed
  morning             Wait for the next day
  wait DURATION       Stay online, for example 500ms
  look                Print the date, the place and who is online
  leave               Leave the farm

Exit status: 0 done, 1 a step failed or the transcript differs, 2 no server answers, 64 wrong usage.";

pub enum Step {
    Join(String),
    Say(String),
    Expect(String),
    Warp(Place),
    Sleep,
    Morning,
    Wait(Duration),
    Look,
    Leave,
}

pub struct Line {
    pub number: usize,
    /// The step in its plain spelling, fit to print.
    pub text: String,
    pub step: Step,
}

/// Refuses the whole script at its first fault, with the line's number and the cause.
pub fn parse(script: &str) -> Result<Vec<Line>, (usize, String)> {
    let (mut lines, mut is_online) = (Vec::new(), false);
    for (text, number) in script.lines().map(str::trim).zip(1..) {
        if text.is_empty() || text.starts_with('#') {
            continue;
        }
        let (name, rest) = text.split_once(char::is_whitespace).unwrap_or((text, ""));
        let (name, rest) = (name.to_lowercase(), rest.trim_start());
        if name == "format" && lines.is_empty() {
            check_format(rest).map_err(|cause| (number, cause))?;
            continue;
        }
        let step = parse_step(&name, rest).map_err(|cause| (number, cause))?;
        is_online = match (&step, is_online) {
            (Step::Join(_), true) => return Err((number, "join needs a leave before it".into())),
            (Step::Join(_), false) => true,
            (Step::Wait(_), _) => is_online,
            (_, false) => return Err((number, format!("{name} needs a join before it"))),
            (step, true) => !matches!(step, Step::Leave),
        };
        let rest = match &step {
            Step::Say(text) => without_password(text),
            Step::Join(text) | Step::Expect(text) => text,
            _ => rest,
        };
        lines.push(Line { number, text: format!("{name} {rest}").trim_end().into(), step });
    }
    if lines.is_empty() {
        return Err((1, format!("the script has no steps; the steps are {STEP_NAMES}")));
    }
    Ok(lines)
}

fn check_format(version: &str) -> Result<(), String> {
    match version.parse() {
        Ok(FORMAT) => Ok(()),
        Ok(newer) if newer > FORMAT => {
            Err(format!("format {newer} is newer than {FORMAT}; update fake-client"))
        }
        _ => Err(format!("expected format {FORMAT}")),
    }
}

fn parse_step(name: &str, rest: &str) -> Result<Step, String> {
    let text =
        |what| match rest.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(rest)
        {
            "" => Err(format!("expected {name} {what}")),
            text => Ok(text.to_owned()),
        };
    let bare = |step| {
        if rest.is_empty() { Ok(step) } else { Err(format!("{name} takes nothing after it")) }
    };
    match name {
        "join" => text("NAME").map(Step::Join),
        "say" => text("TEXT").map(Step::Say),
        "expect" => text("TEXT").map(Step::Expect),
        "warp" => parse_place(rest)
            .map(Step::Warp)
            .ok_or("expected warp LOCATION X Y, such as warp Farm 64 20".into()),
        "wait" => runtime::parse_duration(rest).map(Step::Wait).map_err(|error| error.to_string()),
        "sleep" => bare(Step::Sleep),
        "morning" => bare(Step::Morning),
        "look" => bare(Step::Look),
        "leave" => bare(Step::Leave),
        _ => Err(format!("unknown step {name:?}; the steps are {STEP_NAMES}")),
    }
}

fn parse_place(text: &str) -> Option<Place> {
    let [location, x, y] = text.split_whitespace().collect::<Vec<_>>()[..] else { return None };
    Some(Place::new(location, Tile::new(x.parse().ok()?, y.parse().ok()?)))
}
