//! What each service is sent. In each, the text stays text and mentions nobody.

use serde_json::json;
use smoke_core::escape;
use smoke_core::reach::Endpoint;

use super::Status;
use super::message::Queued;

const MAX_DISCORD_CHARACTERS: usize = 2000;
/// Slack advises 4,000 characters, and ntfy turns 4,096 bytes into an attachment.
pub const MAX_BYTES: usize = 4000;
const DISCORD_SUPPRESS_EMBEDS: u32 = 1 << 2;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Discord,
    Slack,
    Ntfy,
    Json,
}

impl Format {
    /// The format of the URL's host, or why that service would not take the URL.
    pub fn of(Endpoint { url }: &Endpoint) -> Result<Self, &'static str> {
        let host = url.host_str().unwrap_or_default();
        let is_under = |domain: &str| host == domain || host.ends_with(&format!(".{domain}"));
        let path: Vec<_> = url.path().split('/').filter(|part| !part.is_empty()).collect();
        let format = if is_under("discord.com") || is_under("discordapp.com") {
            match path[..] {
                ["api", .., "webhooks", _, _] => Self::Discord,
                ["api", .., "webhooks", _, _, "slack"] => {
                    return Err("ends in /slack, where mentions cannot be turned off: remove that");
                }
                _ => {
                    return Err(
                        "is not a Discord webhook: copy one from the channel's settings, under Integrations",
                    );
                }
            }
        } else if is_under("slack.com") {
            if !host.starts_with("hooks.") || path.len() < 4 {
                return Err("is not a whole Slack webhook: https://hooks.slack.com/services/…");
            }
            Self::Slack
        } else if host.starts_with("ntfy.") {
            return if path.is_empty() { Err("names no ntfy topic") } else { Ok(Self::Ntfy) };
        } else {
            return Ok(Self::Json);
        };
        if url.scheme() == "https" { Ok(format) } else { Err("must start with https://") }
    }

    /// The headers and the body.
    pub fn request(self, queued: &Queued) -> (Vec<(&'static str, &'static str)>, String) {
        let (status, text) = (queued.message.status, queued.message.text.as_str());
        let body = match self {
            Self::Discord => {
                let fits = |text: &str| text.encode_utf16().count() <= MAX_DISCORD_CHARACTERS;
                json!({
                    "content": cut(text, escape::markdown, fits),
                    "allowed_mentions": { "parse": [] },
                    "flags": DISCORD_SUPPRESS_EMBEDS,
                })
            }
            Self::Slack => json!({
                "text": cut(text, slack_text, |text| text.len() <= MAX_BYTES),
                "mrkdwn": false,
                "unfurl_links": false,
                "unfurl_media": false,
            }),
            Self::Ntfy => return (ntfy_headers(status), shortened(text)),
            Self::Json => json!({
                "status": status,
                "message": text,
                "time": format!("{:.0}", queued.time),
            }),
        };
        (vec![("content-type", "application/json")], body.to_string())
    }
}

fn ntfy_headers(status: Status) -> Vec<(&'static str, &'static str)> {
    let (priority, tag) = match status {
        Status::Ok => ("default", "white_check_mark"),
        Status::Warn => ("default", "warning"),
        Status::Fail => ("high", "rotating_light"),
        Status::Unknown => ("high", "grey_question"),
    };
    let plain = ("content-type", "text/plain; charset=utf-8");
    vec![plain, ("title", "JunimoServer"), ("priority", priority), ("tags", tag)]
}

/// Services that copy Slack's format also take a bare `@channel`. `me@host` stays fit to paste.
fn slack_text(text: &str) -> String {
    let (mut escaped, mut is_in_word) = (String::new(), false);
    for letter in text.chars() {
        match letter {
            '&' => escaped.push_str("&amp;"),
            '<' => escaped.push_str("&lt;"),
            '>' => escaped.push_str("&gt;"),
            '@' if !is_in_word => escaped.push_str("@\u{200b}"),
            _ => escaped.push(letter),
        }
        is_in_word = letter.is_ascii_alphanumeric();
    }
    escaped
}

pub fn shortened(text: &str) -> String {
    cut(text, str::to_owned, |text| text.len() <= MAX_BYTES)
}

/// Cuts before it escapes, so that no escape is cut in half.
fn cut(text: &str, escape: fn(&str) -> String, fits: impl Fn(&str) -> bool) -> String {
    let whole = escape(text);
    if fits(&whole) {
        return whole;
    }
    let up_to = |end: usize| escape(&text[..end]) + "…";
    let ends: Vec<_> = text.char_indices().map(|(end, _)| end).take(MAX_BYTES).collect();
    up_to(ends[ends.partition_point(|end| fits(&up_to(*end))) - 1])
}
