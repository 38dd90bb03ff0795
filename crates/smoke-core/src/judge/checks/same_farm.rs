//! Is this the farm that earlier runs saw?

use crate::gather::{Baseline, Facts, FarmMark};
use crate::judge::Restart::DoesNotHelp;
use crate::judge::{Judged, Verdict};
use crate::text::{Text, text};

const NOT_KEPT: &str = "no earlier run is known, and this one is not remembered";

pub fn same_farm(facts: &Facts) -> Judged {
    let now = facts.farm.as_ref().ok_or(match facts.baseline {
        Baseline::NotKept => NOT_KEPT,
        _ => "the farm cannot be told just now, as during a night",
    })?;
    let before = match &facts.baseline {
        Baseline::Known(before) => before,
        Baseline::First => {
            return Err("no earlier run is known, so this first run starts the memory: later runs compare the farm with it".into());
        }
        Baseline::NotKept => return Err(NOT_KEPT.into()),
        Baseline::Unreadable(why) => {
            let fix = "If this is the right farm, use smoke run --new-baseline once.";
            return Ok(Verdict::warn("the earlier run cannot be read", fix).evidence([why]));
        }
    };
    let gone = before.farmhands.iter().filter(|id| !now.farmhands.contains(id)).count();
    let cause = if !now.is_of(before) {
        "another farm is loaded than earlier runs saw".into()
    } else if now.date.order() < before.date.order() {
        "the farm's date has gone back".into()
    } else if gone > 0 {
        text!("farmhands gone since the last good run: {gone}", gone)
    } else if let reverted @ 1.. = before.cabins_no_longer_placed(now) {
        let cause = text!("cabins that no longer stand where they did: {reverted}", reverted);
        let fix =
            "Unless their owners moved them, a restart has reset them: they can use !cabin again.";
        return Ok(Verdict::warn(cause, fix).restart(DoesNotHelp));
    } else {
        let date = Text::own(&before.date);
        return Ok(Verdict::pass(text!("the same farm and farmhands as on {date}", date)));
    };
    let fix = "Take a backup before anybody sleeps (`smoke backup`), then restore your farm. If the compose project or its folder was renamed, the farm is still on the old project's volume: `docker volume ls`. If this was meant, use smoke run --new-baseline once.";
    Ok(Verdict::fail(cause, fix, DoesNotHelp)
        .evidence([describe("then", before), describe("now", now)]))
}

/// For a remembered deployment that the host no longer has.
pub fn gone(deployment: &str, before: &FarmMark) -> Verdict {
    let cause = text!(
        "the deployment {name}, which earlier runs saw, is gone",
        name = deployment.to_owned()
    );
    let fix = "Start it again, with docker compose up -d in its folder. Its farm stays on its volume until that is removed: docker volume ls. If this was meant, use smoke run --new-baseline once.";
    Verdict::fail(cause, fix, DoesNotHelp).evidence([describe("then", before)])
}

fn describe(when: &'static str, farm: &FarmMark) -> Text {
    let (date, farmhands) = (Text::own(&farm.date), farm.farmhands.len());
    text!("{when}: {date}; farmhands: {farmhands}", when, date, farmhands)
}
