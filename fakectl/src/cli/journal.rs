//! The flags of `calls` and `verify`.

use clap::Args;
use fake_junimo::{Key, Service};
use serde_json::Value;

#[derive(Args)]
pub struct CallsArgs {
    #[command(flatten)]
    pub filter: FilterArgs,
    /// Also print headers and bodies
    #[arg(long, conflicts_with = "count")]
    pub contents: bool,
    /// Print only how many there are
    #[arg(long, conflicts_with = "follow")]
    pub count: bool,
    /// Keep printing new calls; with --json, one object a line
    #[arg(long, short)]
    pub follow: bool,
    /// Empty the journal, and leave all else as it is
    #[arg(long, conflicts_with_all = ["FilterArgs", "contents", "count", "follow"])]
    pub clear: bool,
}

#[derive(Args)]
pub struct VerifyArgs {
    #[command(flatten)]
    pub filter: FilterArgs,
    /// Exactly this many
    #[arg(long, value_name = "N", conflicts_with_all = ["at_least", "at_most"])]
    pub times: Option<usize>,
    #[arg(long, value_name = "N")]
    pub at_least: Option<usize>,
    #[arg(long, value_name = "N")]
    pub at_most: Option<usize>,
    /// Wait this long for them
    #[arg(long, value_name = "DURATION")]
    pub within: Option<String>,
}

// Pairs and JSON are read later, since clap's refusal would quote a value that may hold a key.
#[derive(Args)]
pub struct FilterArgs {
    /// server, steam, client or host
    pub service: Option<Service>,
    /// Such as POST; WS for a WebSocket message, WS-OUT for one of the server's
    #[arg(long)]
    pub method: Option<String>,
    /// A whole path, or its start followed by *; a ?query may follow
    #[arg(long)]
    pub path: Option<String>,
    #[arg(long)]
    pub status: Option<u16>,
    /// Only calls after the one with this number
    #[arg(long, default_value_t = 0, value_name = "SEQ")]
    pub after: u64,
    /// A parameter that the query has; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub query: Vec<String>,
    /// A header that the request has; may be repeated
    #[arg(long, value_name = "NAME=VALUE")]
    pub header: Vec<String>,
    /// Fields that the request's body holds
    #[arg(long, value_name = "JSON")]
    pub body_json: Option<String>,
    /// Answered, and not refused
    #[arg(long, conflicts_with = "refused")]
    pub succeeded: bool,
    /// A status of 400 or more, or "success": false
    #[arg(long)]
    pub refused: bool,
    /// What the caller showed for the API key
    #[arg(long, value_name = "missing|malformed|wrong|right", value_parser = key)]
    pub key: Option<Key>,
}

fn key(word: &str) -> serde_json::Result<Key> {
    serde_json::from_value(Value::from(word.to_ascii_lowercase()))
}
