//! The flags of `smoke run` and `smoke diff`.

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::reach::{JoinAddress, SshFiles};

const MAX_DURATION: Duration = Duration::from_secs(6 * 3600);

#[derive(Args, Default)]
pub struct RunArgs {
    /// http://host:port, https://host/prefix, docker or ssh://user@host[:port]
    /// [default: the hosts of SDVD_DOCKER_HOSTS]
    #[arg(long = "target", value_name = "TARGET", num_args = 1..)]
    pub targets: Vec<String>,
    /// Check only the compose project, or lone server container, of this name
    #[arg(long, value_name = "NAME")]
    pub deployment: Option<String>,
    /// Check this container as the server, where smoke does not find it
    #[arg(long, value_name = "NAME", conflicts_with_all = ["deployment", "disposable"])]
    pub container: Option<String>,
    /// Where results are kept [default: smoke-results]
    #[arg(long, value_name = "DIR")]
    pub out: Option<PathBuf>,
    /// Where farms are remembered between runs [default: $XDG_STATE_HOME/fake-junimo/smoke]
    #[arg(long, value_name = "DIR", env = "SMOKE_STATE_DIR")]
    pub state_dir: Option<PathBuf>,
    /// Print JSON: summary.json for `run`, the discrepancies for `diff`
    #[arg(long)]
    pub json: bool,
    /// Bounds the whole run, or each try of --wait [default: 60s plus --watch; 30m with --disposable]
    #[arg(long, value_parser = duration)]
    pub timeout: Option<Duration>,
    /// Ask again until there is a verdict, for at most this long, as in 5m
    #[arg(long, value_parser = duration, conflicts_with = "disposable")]
    pub wait: Option<Duration>,
    /// What gives the exit status 1
    #[arg(long, value_name = "STATUS", ignore_case = true, default_value = "fail")]
    pub fail_on: FailOn,
    /// Print true names, ids and addresses. Credentials and the files stay masked
    #[arg(long)]
    pub reveal: bool,
    /// No invite code is expected: friends join by address
    #[arg(long)]
    pub lan: bool,
    /// Where friends join by address, which is asked over UDP [default with --lan: the target's host]
    #[arg(long, value_name = "HOST[:PORT]", conflicts_with = "disposable")]
    pub join_address: Option<JoinAddress>,
    /// Read API_KEY, SMOKE_PROXY_LOGIN, SMOKE_HEADER_* and SDVD_* from this file, unless the environment sets them
    #[arg(long, value_name = "FILE")]
    pub env_file: Option<PathBuf>,
    #[command(flatten)]
    pub ssh_files: SshFiles,
    /// Go on sampling the world for this long, as in 15s
    #[arg(long, value_parser = duration)]
    pub watch: Option<Duration>,
    /// How long one stage of a boot may take before it counts as stuck [default: 15m]
    #[arg(long, value_parser = duration)]
    pub boot_limit: Option<Duration>,
    /// Accept the farm as it is now, in place of the one that earlier runs saw
    #[arg(long)]
    pub new_baseline: bool,
    /// Also make small changes, prove them, and undo them
    #[arg(long)]
    pub write: bool,
    /// Leave the host's deployments alone: start a new one, play on it, and remove it
    #[arg(long, conflicts_with_all = ["deployment", "new_baseline"])]
    pub disposable: bool,
    /// Play only those with this in their name, as in 'chat|night': boot, join, chat, night, restart, password-lobby
    #[arg(long, value_name = "PATTERN", requires = "disposable")]
    pub filter: Option<String>,
    /// Keep a deployment on which something failed, and print how to look at it and remove it
    #[arg(long, requires = "disposable")]
    pub keep_failed: bool,
    /// Start it on a copy of the farm in this zip, of `smoke backup` or SMAPI, and check that it comes up
    #[arg(long, value_name = "BACKUP", requires = "disposable")]
    pub from: Option<PathBuf>,
    /// The server's image to test [default: sdvd/server:$SDVD_IMAGE_TAG, or :local]
    #[arg(long, value_name = "IMAGE", requires = "disposable")]
    pub server_image: Option<String>,
    /// The test client's image [default: sdvd/test-client:$SDVD_IMAGE_TAG, or :local; none with --from]
    #[arg(long, value_name = "IMAGE", requires = "disposable")]
    pub client_image: Option<String>,
    /// Also start this sidecar, which logs in as $SMOKE_STEAM_USERNAME and downloads the game
    #[arg(long, value_name = "IMAGE", requires = "disposable")]
    pub steam_image: Option<String>,
    /// Copy the game's files from this volume of the host, which is only read
    #[arg(long, value_name = "VOLUME", requires = "disposable")]
    pub game_volume: Option<String>,
    /// When to take pictures of the game, which cannot be masked [default: $SDVD_TEST_SCREENSHOTS, or none; done with --disposable]
    #[arg(long, value_name = "WHEN", ignore_case = true)]
    pub screenshots: Option<Screenshots>,
    /// Video of each play's server and client [default: $SDVD_TEST_RECORDING, or none]
    #[arg(long, value_name = "WHEN", ignore_case = true, requires = "disposable")]
    pub clips: Option<Clips>,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, ValueEnum)]
pub enum FailOn {
    #[default]
    Fail,
    Warn,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Screenshots {
    #[value(aliases = ["off", "false", "0"])]
    None,
    #[value(alias = "finish")]
    Done,
    #[value(aliases = ["true", "1"])]
    All,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum Clips {
    #[value(aliases = ["off", "false", "0"])]
    None,
    Failure,
    #[value(aliases = ["true", "1"])]
    All,
}

pub fn duration(text: &str) -> Result<Duration, String> {
    let length = runtime::parse_duration(text).ok();
    let length = length.filter(|length: &Duration| !length.is_zero() && *length <= MAX_DURATION);
    length.ok_or_else(|| "give a length such as 500ms, 15s or 2m, of at most 6h".into())
}
