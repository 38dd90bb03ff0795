use serde_json::Value;

use super::*;
use crate::notify::message::Queued;

fn body(format: Format, text: &str) -> String {
    let message = message(Status::Fail, text);
    format.request(&Queued { time: Timestamp::UNIX_EPOCH, message }).1
}

fn fields(format: Format, text: &str) -> Value {
    serde_json::from_str(&body(format, text)).unwrap()
}

#[test]
fn the_host_decides_the_format_and_a_url_that_cannot_work_is_refused() {
    let format = |url: &str| url.parse().and_then(|endpoint| Format::of(&endpoint));
    for (url, expected) in [
        ("https://discord.com/api/webhooks/1/a", Format::Discord),
        (" \"HTTPS://PTB.Discord.com/api/v10/webhooks/1/a/?thread_id=2\"\r\n", Format::Discord),
        ("https://discordapp.com/api/webhooks/1/a", Format::Discord),
        ("https://hooks.slack.com/services/T/B/x", Format::Slack),
        ("https://ntfy.sh/farm", Format::Ntfy),
        ("http://me:pw@ntfy.example/farm", Format::Ntfy),
        ("https://notdiscord.com/api/webhooks/1/a", Format::Json),
    ] {
        assert_eq!(format(url), Ok(expected), "{url}");
    }
    for url in [
        "https://discord.com/channels/1/2",
        "https://discord.com/api/webhooks/1",
        "http://discord.com/api/webhooks/1/a",
        "https://hooks.slack.com/services/T",
        "https://ntfy.sh/",
        "ntfy.sh/farm",
        "file:///hook",
        "https://example.com/a # my hook",
    ] {
        assert!(format(url).is_err(), "{url}");
    }
}

#[test]
fn the_servers_text_stays_text_and_mentions_nobody() {
    let text = "@everyone <!channel> <@1> [a](http://b) *&* me@vps";
    let discord = fields(Format::Discord, text);
    assert_eq!(
        discord["content"],
        r"\@everyone \<\!channel\> \<\@1\> \[a\](http\://b) \*\&\* me\@vps"
    );
    assert_eq!(discord["allowed_mentions"], json!({"parse": []}));
    let slack = fields(Format::Slack, text);
    let escaped =
        "@\u{200b}everyone &lt;!channel&gt; &lt;@\u{200b}1&gt; [a](http://b) *&amp;* me@vps";
    assert_eq!((&slack["text"], &slack["mrkdwn"]), (&json!(escaped), &json!(false)));
    assert_eq!(body(Format::Ntfy, text), text);
    let plain = json!({"status": "fail", "message": text, "time": "1970-01-01T00:00:00Z"});
    assert_eq!(fields(Format::Json, text), plain);
}

#[test]
fn a_long_text_is_cut_to_each_services_limit_between_escapes() {
    for letter in ["a", "*", "&", "é", "🌾"] {
        let text = letter.repeat(5000);
        let discord = fields(Format::Discord, &text)["content"].as_str().unwrap().to_owned();
        assert!((1998..=2000).contains(&discord.encode_utf16().count()), "{letter}");
        assert!(discord.ends_with(&format!("{letter}…")));
        let slack = fields(Format::Slack, &text)["text"].as_str().unwrap().to_owned();
        assert!(
            slack.len() <= 4000 && slack.replace("&amp;", "&").ends_with(&format!("{letter}…"))
        );
        assert!((3990..4096).contains(&body(Format::Ntfy, &text).len()));
    }
}
