//! The long polls. A filter that cannot be read is ignored.

use super::{
    call::{Answered, ApiRequest, Response},
    reads,
};
use crate::{
    game::snapshot::{Fact, Snapshot},
    log::whole_ms,
    server::Server,
};
use hyper::header::HeaderName;
use runtime::http::StatusCode;
use std::time::Duration;

const MAX_WAIT_MS: u64 = 10_000;
/// Past it, .NET's `TimeSpan` throws.
const MAX_TIME_SPAN_MS: i64 = i64::MAX / 10_000;
const CHANGED_AGO: HeaderName = HeaderName::from_static("x-predicate-changed-at-ms-ago");

/// `None` while the filters fail; else since when they have held, if any was given.
type Match = Option<Option<Duration>>;

pub async fn status(call: &mut ApiRequest) -> Answered {
    let count = |name| call.number::<i32>(name).map(i64::from);
    let wanted = [
        call.flag("isReady").map(Fact::Ready),
        call.flag("dayTransitionComplete").map(Fact::DayTransitionComplete),
        call.flag("isPaused").map(Fact::Paused),
        count("day").map(Fact::Day),
        count("playerCount").map(Fact::PlayerCount),
    ];
    let matches = |snapshot: &Snapshot| {
        let held = all_hold(snapshot, wanted.into_iter().flatten())?;
        // The real server keeps no times while it is offline.
        Some(held.filter(|_| snapshot.content.is_online))
    };
    Ok(poll(call, matches, reads::status).await)
}

pub async fn players(call: &mut ApiRequest) -> Answered {
    let wanted = call.number("playerId").map(Fact::Player);
    Ok(poll(call, |snapshot| all_hold(snapshot, wanted), reads::players).await)
}

pub async fn farmhands(call: &mut ApiRequest) -> Answered {
    let count = call.number::<i32>("farmhandCount");
    let name = call.text("hasFarmhand").map(|name| name.to_lowercase());
    let customized = call.flag("requireCustomized");
    let matches = |snapshot: &Snapshot| {
        let farmhands = &snapshot.content.farmhands;
        if count.is_some_and(|count| usize::try_from(count) != Ok(farmhands.len())) {
            return None;
        }
        let Some(name) = &name else {
            let counted = farmhands.iter().filter(|_| count.is_some());
            return all_hold(snapshot, counted.map(|farmhand| Fact::Farmhand(farmhand.id)));
        };
        let mut named = farmhands.iter().filter(|farmhand| farmhand.name.to_lowercase() == *name);
        named.find_map(|farmhand| {
            let state = customized.map(|wanted| Fact::Customized(farmhand.id, wanted));
            all_hold(snapshot, state.into_iter().chain([Fact::Farmhand(farmhand.id)]))
        })
    };
    Ok(poll(call, matches, reads::farmhands).await)
}

pub async fn health(call: &mut ApiRequest) -> Answered {
    let Some(limit) = limit(call) else { return Ok(overflow()) };
    let (server, clock) = (&call.server, call.server.clock());
    let is_frozen = reads::is_frozen(&server.game());
    if is_frozen
        && call.flag("ready") == Some(true)
        && clock.timeout(limit, server.ticking()).await.is_err()
    {
        return Ok(Response::empty(StatusCode::REQUEST_TIMEOUT));
    }
    Ok(reads::health(call))
}

fn all_hold(snapshot: &Snapshot, facts: impl IntoIterator<Item = Fact>) -> Match {
    facts
        .into_iter()
        .try_fold(None, |latest, fact| Some(latest.max(Some(snapshot.true_since(fact)?))))
}

fn limit(call: &ApiRequest) -> Option<Duration> {
    match call.number::<i64>("timeout").filter(|ms| *ms > 0) {
        Some(ms) if ms > MAX_TIME_SPAN_MS => None,
        asked => {
            let ms = asked.map_or(MAX_WAIT_MS, i64::unsigned_abs);
            Some(Duration::from_millis(ms.min(MAX_WAIT_MS)))
        }
    }
}

fn overflow() -> Response {
    Response::error(StatusCode::INTERNAL_SERVER_ERROR, "Internal server error")
}

async fn poll(
    call: &mut ApiRequest,
    matches: impl Fn(&Snapshot) -> Match,
    read: fn(&mut ApiRequest) -> Response,
) -> Response {
    let Some(limit) = limit(call) else { return overflow() };
    let since = call.number("since").unwrap_or(0);
    let server = call.server.clone();
    let Ok(held) = server.clock().timeout(limit, matching(&server, since, matches)).await else {
        return Response::empty(StatusCode::REQUEST_TIMEOUT);
    };
    let is_about_a_stall =
        ["isReady", "dayTransitionComplete"].iter().any(|name| call.flag(name) == Some(false));
    let before = server.game().last_snapshot().unready_before.filter(|_| is_about_a_stall);
    let lasted = held.map(|since| server.clock().now().saturating_sub(since));
    match lasted.map(|lasted| whole_ms(lasted.saturating_add(before.unwrap_or_default()))) {
        Some(ago) => read(call).header(CHANGED_AGO, ago.into()),
        None => read(call),
    }
}

async fn matching(
    server: &Server,
    since: i64,
    matches: impl Fn(&Snapshot) -> Match,
) -> Option<Duration> {
    let mut changes = server.signals.snapshot.subscribe();
    loop {
        changes.mark_unchanged();
        // A periodic snapshot needs a timer only if it can end this wait.
        let next_chance = {
            let mut game = server.game();
            let ticking = game.takes_snapshots();
            let snapshot = game.snapshot();
            let held = matches(snapshot);
            if let Some(held) = held.filter(|_| snapshot.version > since) {
                return held;
            }
            (ticking && (held.is_some() || snapshot.outdated)).then_some(snapshot.next_periodic)
        };
        match next_chance {
            None => _ = changes.changed().await,
            Some(at) => tokio::select! {
                _ = changes.changed() => {}
                () = server.clock().sleep_until(at) => {}
            },
        }
    }
}
