//! The command line's part that talks to a running stack.

use super::journal::{CallsArgs, VerifyArgs};
use clap::{Args, Subcommand};
use fake_junimo::Service;

/// The commands that talk to a running stack.
#[derive(Subcommand)]
pub enum Remote {
    /// Stop the stack
    Down,
    /// Steam's servers can be reached, or not
    Steam(OnOff),
    /// The host is asleep: ports accept and never answer
    Sleep(OnOff),
    /// Every write to a data volume fails
    DiskFull(OnOff),
    /// The game thread stops ticking while HTTP still answers
    Freeze(OnOff),
    /// Hold the server at a stage of its boot
    Boot {
        #[arg(value_name = "ready|loading|launching|downloading")]
        value: String,
        #[command(flatten)]
        scope: Scope,
    },
    /// New SSH connections are accepted, or refused
    Sshd(OnOff),
    /// Set any switch; `fakectl faults` lists them
    Set {
        name: String,
        /// The value, with its parameters if it takes any
        #[arg(required = true, allow_negative_numbers = true)]
        value: Vec<String>,
        #[command(flatten)]
        scope: Scope,
        #[command(flatten)]
        wire: WireScope,
    },
    /// Replace or patch answers
    #[command(subcommand)]
    Stub(super::StubCommand),
    /// List every switch, or explain one
    Faults { name: Option<String> },
    /// Go back to the state right after `up`, or to that state with another farm
    Reset {
        /// As for `up`, but it wins over a save in the state folder, which is kept
        #[arg(long, value_name = "new|sample|FILE")]
        farm: Option<String>,
        /// The date that the farm starts on, such as "fall 12" or "fall 12, year 2"
        #[arg(long, value_name = "DATE")]
        date: Option<String>,
    },
    /// Show the farm, the switches and the clock
    State,
    /// Show the journal of calls
    Calls(CallsArgs),
    /// Fail unless the journal has the expected calls; at least one by default
    Verify(VerifyArgs),
    /// Show what players and callers of the API have said
    Chat,
    /// Show what a service has printed
    Logs {
        #[arg(default_value = "server")]
        service: Service,
    },
    /// Show the behaviours behind a route, with their evidence
    Why { method: String, path: String },
    /// Act as a player, without a client
    #[command(subcommand)]
    Player(Player),
    /// Keep this many seeded bots playing; 0 sends them home
    Bots { count: u32 },
    /// Move the fake's time
    #[command(subcommand)]
    Clock(Clock),
    /// Type a line into the server's console
    Console {
        /// Quote a line that has options of its own
        #[arg(required = true)]
        line: Vec<String>,
    },
}

#[derive(Args)]
pub struct OnOff {
    #[arg(value_name = "on|off")]
    pub value: String,
    #[command(flatten)]
    pub scope: Scope,
}

#[derive(Args)]
pub struct Scope {
    /// Leave the other services as they are
    #[arg(long, value_name = "server|steam|client|host")]
    pub only: Option<Service>,
    /// Go back to the earlier value after this long on the fake's clock
    #[arg(long = "for", value_name = "DURATION")]
    pub lasting: Option<String>,
}

#[derive(Subcommand)]
pub enum Player {
    /// Take the farmhand of that name, or a free slot
    Join {
        name: String,
    },
    Leave {
        name: String,
    },
    /// Write to the chat; commands such as !help work
    Say {
        name: String,
        #[arg(required = true)]
        text: Vec<String>,
    },
}

#[derive(Subcommand)]
pub enum Clock {
    /// Jump ahead, through every timeout and game event on the way; Ctrl-C cuts it short
    Advance {
        /// Such as 30s, 10m or 2h
        #[arg(allow_hyphen_values = true)]
        duration: String,
    },
    /// Everybody sleeps, and the morning comes
    NextDay {
        /// How many nights
        #[arg(default_value_t = 1, value_name = "N")]
        days: u32,
    },
    /// Cut short the jump that is under way
    Stop,
}

/// Short for the parameters `route=`, `count=` and `chance=`.
#[derive(Args)]
#[command(next_help_heading = "For faults of the wire")]
pub struct WireScope {
    /// Only this path, or those that start with it if it ends in *
    #[arg(long, value_name = "PATH")]
    pub route: Option<String>,
    /// Only this many requests
    #[arg(long, value_name = "N")]
    pub count: Option<String>,
    /// Each request with this probability, drawn from the seed
    #[arg(long, value_name = "0..1")]
    pub chance: Option<String>,
}

#[derive(Subcommand)]
pub enum ScenarioCommand {
    /// List the scenarios that ship with fakectl
    List,
    /// Print a scenario, or say what is wrong with its syntax
    Show {
        #[arg(value_name = "NAME|FILE")]
        scenario: String,
    },
    /// Play a scenario on the running stack
    Play {
        #[arg(value_name = "NAME|FILE")]
        scenario: String,
        #[command(flatten)]
        pace: PaceArgs,
    },
    /// Stop the one that is playing; switches stay as they are
    Stop,
}

#[derive(Args)]
pub struct PaceArgs {
    /// Jump the clock from step to step instead of waiting
    #[arg(long)]
    pub fast: bool,
    /// Return at once, and let it play on
    #[arg(long)]
    pub background: bool,
}

#[derive(Args)]
pub struct ChaosArgs {
    /// [default: a random one]
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    #[arg(long, default_value_t = 20, value_name = "N")]
    pub flips: u32,
    /// The time between two flips
    #[arg(long, default_value = "5s", value_name = "DURATION")]
    pub every: String,
    /// Choose only among these switches
    #[arg(long, value_delimiter = ',', value_name = "NAME,...")]
    pub among: Vec<String>,
    /// Only print the scenario
    #[arg(long)]
    pub print: bool,
    #[command(flatten)]
    pub pace: PaceArgs,
}
