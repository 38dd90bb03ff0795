//! Somebody is ready and waits, in bed or at a festival's gate. For whom?

use crate::gather::views::{Missing, PASS_OUT_TIME, ReadyCheck, World};
use crate::gather::{Facts, HOST_FOLLOWS_WITHIN};
use crate::judge::signatures::RESTART;
use crate::judge::{Restart, Verdict};
use crate::text::text;

pub(super) fn waiting(facts: &Facts, world: &World, check: &ReadyCheck) -> Verdict {
    let (moment, count) = (world.moment(), check.describe());
    let is_last_minute = world.time_of_day >= PASS_OUT_TIME;
    let cause = match facts.missing_party() {
        Some(Missing::Host) => text!(
            "{moment}: every player is ready, and the host does not follow them at {count}",
            moment,
            count
        ),
        Some(Missing::NobodyOnline) => text!(
            "{moment}: the game waits for more farmers than are online, at {count}, with {players} online besides the host",
            moment,
            count,
            players = world.player_count()
        ),
        Some(Missing::Player) | None => {
            let seen = text!(
                "{moment}: the server is fine, and waits for a player at {count}",
                moment,
                count
            );
            if !is_last_minute {
                return Verdict::pass(seen);
            }
            let fix =
                "Ask who is not ready: a menu, often a mod's, may be keeping them out of bed.";
            return Verdict::warn(seen, fix).restart(Restart::LosesData);
        }
    };
    if facts.has_waited() < HOST_FOLLOWS_WITHIN {
        let fix =
            "That can take a moment. To see whether it lasts, run smoke again with --watch 15s.";
        return Verdict::warn(cause, fix).restart(Restart::LosesData);
    }
    if is_last_minute {
        let fix = text!(
            "Have everybody leave and join again, which can still save the day. If not: {restart}",
            restart = RESTART
        );
        return Verdict::fail(cause, fix, Restart::HelpsButLosesTheDay);
    }
    let fix = "Have the players cancel and try again, or leave and join again. At 2:00 the host passes out, which may still save the day.";
    Verdict::fail(cause, fix, Restart::LosesData)
}
