//! The command line.

pub mod journal;
mod remote;
mod stub;

pub use remote::*;
pub use stub::*;

use clap::{Args, Parser, Subcommand, ValueEnum};
use fake_junimo::{ClockMode, Setting};
use std::{ffi::OsString, path::PathBuf};

/// Runs a fake JunimoServer deployment, and breaks it on purpose.
#[derive(Parser)]
#[command(
    version,
    after_help = "Exit status: 0 done, 1 refused or failed, 2 no stack answers, 64 wrong usage, 128+N cut short by signal N."
)]
pub struct Cli {
    /// The control API of a running stack
    #[arg(
        long,
        global = true,
        env = "FAKECTL_URL",
        default_value = "http://127.0.0.1:9999",
        value_name = "URL"
    )]
    pub ctl: String,
    /// Print JSON
    #[arg(long, global = true)]
    pub json: bool,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Run the whole stack on 127.0.0.1
    Up {
        #[command(flatten)]
        stack: StackArgs,
        /// Leave it running in the background; `fakectl down` stops it
        #[arg(long)]
        detach: bool,
    },
    /// Run a command against a stack of its own, and exit with its status
    ///
    /// The command finds the stack through JUNIMO_API_URL, STEAM_AUTH_URL, JUNIMO_CLIENT_URL and FAKECTL_URL.
    Exec {
        #[command(flatten)]
        stack: StackArgs,
        /// Fail if an answer rested on a guess, even if the command succeeds
        #[arg(long)]
        no_guesses: bool,
        /// Run the command once for each build, and exit with the first failing status
        #[arg(long, conflicts_with_all = ["build", "state_dir", "record"])]
        all_builds: bool,
        #[arg(last = true, required = true)]
        command: Vec<OsString>,
    },
    /// List the builds that the fakes can follow, or what differs between two
    Builds {
        /// One alone is compared with the default
        #[arg(value_name = "ID", num_args = ..=2)]
        ids: Vec<String>,
        /// A folder that `smoke accept` has written to
        #[arg(long, value_name = "DIR")]
        observations: Option<PathBuf>,
    },
    /// Check that a record still gives the same states
    Replay {
        file: PathBuf,
        /// Accept a record that another version of fakectl wrote
        #[arg(long)]
        any_build: bool,
        /// Write the record to this new file, with the hashes of today's rules
        #[arg(long, value_name = "NEW_FILE")]
        rewrite: Option<PathBuf>,
    },
    /// Play a timeline of switches and players
    #[command(subcommand)]
    Scenario(ScenarioCommand),
    /// Flip switches at random, and print the scenario that repeats the run
    Chaos(ChaosArgs),
    #[command(flatten)]
    Remote(Remote),
    #[command(flatten)]
    Manual(manuals::Manual),
}

#[derive(Clone, Copy, ValueEnum)]
pub enum PortChoice {
    /// Free ports
    Auto,
    /// Server 8080, steam 3001, clients from 5123, game 24642, VNC from 5800, control 9999, ssh 2222
    Usual,
}

#[derive(Args, Clone)]
pub struct StackArgs {
    /// [default: usual for up, auto for exec]
    #[arg(long)]
    pub ports: Option<PortChoice>,
    /// The farm to start with; a file is a farm file, a real save, its folder or a backup
    #[arg(long, default_value = "new", value_name = "new|sample|FILE")]
    pub farm: String,
    /// The date that the farm starts on, such as "fall 12" or "fall 12, year 2"
    #[arg(long, value_name = "DATE")]
    pub date: Option<String>,
    /// How many test clients to run
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub clients: u16,
    /// The build to follow: its BUILD_ID, or an image such as sdvd/server:1.5.0-preview.140, or that tag alone
    #[arg(long, default_value = observations::DEFAULT_BUILD, value_name = "ID|TAG")]
    pub build: String,
    /// A folder that `smoke accept` has written to; its builds and evidence join the built-in ones
    #[arg(long, value_name = "DIR")]
    pub observations: Option<PathBuf>,
    /// Decides every id, code and chance
    #[arg(long, default_value_t = 0, value_name = "N")]
    pub seed: u64,
    /// A variable of the real deployment, such as API_KEY; K= clears a preset
    #[arg(long, value_name = "K=V")]
    pub env: Vec<String>,
    /// A Compose .env file; --env wins over it
    #[arg(long, value_name = "FILE")]
    pub env_file: Option<PathBuf>,
    /// A switch to set before anything boots
    #[arg(long, value_name = "NAME=VALUE")]
    pub set: Vec<Setting>,
    /// With manual, time moves only by `fakectl clock advance`
    #[arg(long, default_value = "real", value_name = "real|manual")]
    pub clock: ClockMode,
    /// A server-settings.json to start with; it is only read
    #[arg(long, value_name = "FILE")]
    pub settings: Option<PathBuf>,
    /// Keep the farm in this folder from one run to the next; a save there wins over --farm and --date
    #[arg(long, value_name = "DIR")]
    pub state_dir: Option<PathBuf>,
    /// The compose project that the fake host shows [default: junimoserver]
    #[arg(long, value_name = "NAME")]
    pub project: Option<String>,
    /// Write every command to this file, for `fakectl replay`
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Stop when the process that ran this command ends, even if it is killed; for test fixtures
    #[arg(long)]
    pub exit_with_parent: bool,
    /// That process, for the background process of `up --detach`.
    #[arg(long, hide = true, value_parser = clap::value_parser!(i32).range(0..))]
    pub parent: Option<i32>,
    /// Marks the background process of `up --detach`.
    #[arg(long, hide = true)]
    pub detached: bool,
}
