//! The flags of `smoke monitor`.

use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{Path, PathBuf};
use std::time::Duration;

use smoke_core::backup::Destination;
use smoke_core::options::{Options, RunArgs, duration};
use smoke_core::reach::{Address, JoinAddress, SshFiles};

use crate::notify;

#[derive(clap::Args)]
#[command(
    after_help = "Alerts go to stdout and to the webhook in SMOKE_NOTIFY_URL. SMOKE_PING_URL is asked for as long as the monitor lives."
)]
pub struct MonitorArgs {
    /// http://host:port, https://host/prefix, docker or ssh://user@host[:port]
    /// [default: the hosts of SDVD_DOCKER_HOSTS]
    #[arg(long = "target", value_name = "TARGET", num_args = 1..)]
    targets: Vec<String>,
    /// From the start of one round to the next
    #[arg(long, value_parser = duration, default_value = "60s")]
    every: Duration,
    /// Take a verified backup into this folder after each new save
    #[arg(long, value_name = "DIR")]
    backup_to: Option<PathBuf>,
    /// Then delete this farm's older zips, but for the N newest, and one of each of 14 days and 8 weeks
    #[arg(long, value_name = "N", requires = "backup_to")]
    keep: Option<NonZeroUsize>,
    #[command(flatten)]
    notify: notify::Args,
    /// Watch only the compose project, or lone server container, of this name
    #[arg(long, value_name = "NAME")]
    deployment: Option<String>,
    /// Watch this container as the server, where smoke does not find it
    #[arg(long, value_name = "NAME", conflicts_with = "deployment")]
    container: Option<String>,
    /// No invite code is expected: friends join by address
    #[arg(long)]
    lan: bool,
    /// Where friends join by address, which is asked over UDP [default with --lan: the target's host]
    #[arg(long, value_name = "HOST[:PORT]")]
    join_address: Option<JoinAddress>,
    /// Bounds the checks of one round [default: 60s]
    #[arg(long, value_parser = duration)]
    timeout: Option<Duration>,
    /// How long a boot may hide the farm before that is told [default: 15m]
    #[arg(long, value_parser = duration)]
    boot_limit: Option<Duration>,
    /// Stop after this many rounds
    #[arg(long, value_name = "N")]
    rounds: Option<NonZeroU64>,
    /// Read API_KEY, SMOKE_*_URL, SMOKE_PROXY_LOGIN, SMOKE_HEADER_* and SDVD_* from this file, unless the environment sets them
    #[arg(long, value_name = "FILE")]
    env_file: Option<PathBuf>,
    /// Where farms and open alerts are remembered [default: $XDG_STATE_HOME/fake-junimo/smoke]
    #[arg(long, value_name = "DIR", env = "SMOKE_STATE_DIR")]
    state_dir: Option<PathBuf>,
    #[command(flatten)]
    ssh_files: SshFiles,
}

pub struct Plan {
    pub options: Options,
    pub every: Duration,
    pub rounds: Option<NonZeroU64>,
    pub backup_to: Option<Destination>,
    pub notify: notify::Args,
}

impl Plan {
    pub fn new(args: MonitorArgs) -> Result<Self, String> {
        let options = Options::new(RunArgs {
            targets: args.targets,
            deployment: args.deployment,
            container: args.container,
            lan: args.lan,
            join_address: args.join_address,
            timeout: args.timeout,
            boot_limit: args.boot_limit,
            env_file: args.env_file,
            state_dir: args.state_dir,
            ssh_files: args.ssh_files,
            ..RunArgs::default()
        })?;
        if let Some(folder) = &args.backup_to {
            if options.targets.iter().any(|it| matches!(it.address, Address::Http(_))) {
                return Err(
                    "--backup-to needs a docker or ssh:// target: the API does not serve the saves"
                        .into(),
                );
            }
            if folder.ancestors().any(Path::is_file) {
                return Err(format!("--backup-to {}: a file is in the way", folder.display()));
            }
        }
        Ok(Self {
            every: args.every,
            rounds: args.rounds,
            backup_to: args.backup_to.map(|folder| Destination { folder, keep: args.keep }),
            notify: args.notify.with_env_file(&options.env_file),
            options,
        })
    }
}
