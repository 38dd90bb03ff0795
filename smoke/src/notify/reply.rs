//! What a service's answer means. Its page is never quoted, since it may repeat the URL.

use std::time::Duration;

use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde::Deserialize;
use smoke_core::reach::Answer;

use super::format::Format;

/// Whatever a service asks for, it is tried again within this time.
const MAX_WAIT: Duration = Duration::from_secs(3600);

/// The fields of Discord's and ntfy's errors.
#[derive(Default, Deserialize)]
struct Complaint {
    code: Option<u32>,
    retry_after: Option<f64>,
}

fn complaint(answer: &Answer) -> Complaint {
    serde_json::from_str(&answer.body).unwrap_or_default()
}

/// The cause, where the service says in its own terms that the webhook is no good.
pub fn known_refusal(format: Format, answer: &Answer) -> Option<&'static str> {
    Some(match (format, complaint(answer).code, answer.body.trim()) {
        (Format::Discord, Some(10015), _) => "Discord knows no such webhook: it was deleted",
        (Format::Discord, Some(50027), _) => "Discord refuses the webhook's token: copy it again",
        (Format::Discord, Some(220001), _) => "a forum's webhook needs ?thread_id= in its URL",
        (Format::Slack, _, "no_service" | "no_team" | "invalid_token" | "team_disabled") => {
            "Slack knows no such webhook: it was removed, or was not copied whole"
        }
        (Format::Slack, _, "channel_not_found" | "channel_is_archived") => {
            "the Slack channel is archived or gone"
        }
        (Format::Slack, _, "action_prohibited") => "a Slack admin forbids posting there",
        (Format::Ntfy, Some(40101 | 40301), _) => "ntfy wants a login that may write to the topic",
        (Format::Ntfy, Some(42908), _) => "ntfy's quota for the day is used up",
        _ => return None,
    })
}

pub fn describe(answer: &Answer) -> String {
    let meaning = match answer.status {
        300..=399 => ", a redirect, which is not followed: give the final URL",
        401 | 403 => ": the login or token in the URL is refused",
        404 | 410 => ": the URL is wrong, or was deleted",
        429 => ": too many requests",
        _ => "",
    };
    format!("it answered {}{meaning}", answer.status)
}

/// How long the service asks to be left alone.
pub fn asked_wait(answer: &Answer) -> Option<Duration> {
    let retry_after = answer.header("retry-after").and_then(|text| {
        let as_date = || {
            let time = |text| DateTimeParser::new().parse_timestamp(text).ok();
            // By the service's clock, which ours may not match.
            let now = answer.header("date").and_then(time).unwrap_or_else(Timestamp::now);
            Some(time(text)?.duration_since(now).as_secs_f64())
        };
        text.parse().ok().or_else(as_date)
    });
    let is_exhausted = answer.header("x-ratelimit-remaining") == Some("0");
    let reset = answer.header("x-ratelimit-reset-after").filter(|_| is_exhausted);
    let asked = [retry_after, complaint(answer).retry_after, reset.and_then(|it| it.parse().ok())];
    let seconds = asked.into_iter().flatten().filter(|it| *it >= 0.0).reduce(f64::max)?;
    Some(Duration::from_secs_f64(seconds.min(MAX_WAIT.as_secs_f64())))
}
