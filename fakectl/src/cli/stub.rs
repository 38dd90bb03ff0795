//! The arguments of `fakectl stub`.

use clap::{Args, Subcommand};
use fake_junimo::Service;

#[derive(Subcommand)]
pub enum StubCommand {
    /// Add a stub; of those that match a request, the newest wins
    Add(Box<StubArgs>),
    /// List the stubs that stand, oldest first
    List,
    /// Take one stub away
    Remove { id: u64 },
    /// Take every stub away
    Clear,
}

#[derive(Args)]
pub struct StubArgs {
    /// [default: the first that has the route]
    #[arg(long, visible_alias = "only", value_name = "server|steam|client")]
    pub service: Option<Service>,
    /// [default: any]
    #[arg(long)]
    pub method: Option<String>,
    /// A whole path, or its start followed by *
    #[arg(long)]
    pub path: String,
    /// [default: 200, or the service's own with --merge]
    #[arg(long, value_name = "N")]
    pub status: Option<u16>,
    /// A header of the answer
    #[arg(long, value_name = "NAME=VALUE")]
    pub header: Vec<String>,
    /// Answer with this text; the service never sees the request
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub body: Option<String>,
    /// Change these fields of the service's own answer; null removes one
    #[arg(long, value_name = "JSON")]
    pub merge: Option<String>,
    /// The stub is gone after this many answers
    #[arg(long, value_name = "N")]
    pub times: Option<u64>,
}
