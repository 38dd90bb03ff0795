//! What a run was asked to do, from its flags, the environment and an env file.

mod args;

pub use args::{Clips, FailOn, RunArgs, Screenshots, duration};

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::time::Duration;

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

use crate::gather::{Choice, Joining};
use crate::plays::{self, Selection, Share};
use crate::reach::{Address, JoinAddress, Proxy, SshFiles, Target, hosts};
use crate::state::StateDir;

pub const TIMEOUT: Duration = Duration::from_secs(60);
/// Copying the game, booting three times and playing take minutes on a small host.
const DISPOSABLE_TIMEOUT: Duration = Duration::from_secs(30 * 60);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Level {
    Read,
    Write,
    Disposable,
}

pub struct Disposable {
    pub server_image: String,
    /// Without one, only the boot is played.
    pub client_image: Option<String>,
    pub from: Option<PathBuf>,
    pub steam_image: Option<String>,
    /// The sidecar's variables.
    pub steam_account: Vec<(&'static str, String)>,
    pub game_volume: Option<String>,
    pub clips: Clips,
    pub keeps_failed: bool,
    /// What each target plays, by its id.
    shares: Vec<(Option<String>, Share)>,
}

impl Disposable {
    pub fn share_of(&self, target: &Target) -> &Share {
        &self.shares.iter().find(|(id, _)| *id == target.id).expect("each target has a share").1
    }
}

pub struct Options {
    pub targets: Vec<Target>,
    pub ssh_files: SshFiles,
    pub choice: Choice,
    pub out: PathBuf,
    pub state_dir: PathBuf,
    pub timeout: Duration,
    pub wait: Option<Duration>,
    pub fail_on: FailOn,
    pub reveal: bool,
    pub watch: Option<Duration>,
    pub boot_limit: Option<Duration>,
    pub lan: bool,
    pub join_address: Option<JoinAddress>,
    pub new_baseline: bool,
    pub write: bool,
    /// Also ask the further questions of `smoke diff`.
    pub probe: bool,
    /// `smoke diff --client`.
    pub client: Option<url::Url>,
    pub disposable: Option<Disposable>,
    pub screenshots: Screenshots,
    /// For `http://` targets, and for a server that refuses its container's.
    pub api_key: Option<String>,
    /// For `http://` targets.
    pub proxy: Proxy,
    /// All of the env file, so that its secrets can be masked.
    pub env_file: BTreeMap<String, String>,
}

impl Options {
    pub fn new(args: RunArgs) -> Result<Self, String> {
        let env_file = read_env_file(args.env_file.as_deref())?;
        let variable = |name: &str| {
            let given = [std::env::var(name).ok(), env_file.get(name).cloned()];
            given.into_iter().flatten().map(|it| it.trim().to_owned()).find(|it| !it.is_empty())
        };
        let mut targets = targets(&args, variable(hosts::VARIABLE))?;
        for target in targets.iter_mut() {
            target.use_files(&args.ssh_files);
        }
        if args.disposable && targets.iter().any(|it| matches!(it.address, Address::Http(_))) {
            return Err("--disposable needs a docker or ssh:// target".into());
        }
        if let Some(out) = args.out.as_ref().filter(|out| out.ancestors().any(Path::is_file)) {
            return Err(format!("--out {}: a file is in the way", out.display()));
        }
        let api_key = variable("API_KEY");
        if api_key.as_ref().is_some_and(|key| key.contains(char::is_control)) {
            return Err("API_KEY holds a line break or control character".into());
        }
        let names = std::env::vars_os().filter_map(|(name, _)| name.into_string().ok());
        let proxy = Proxy::from_variables(names.chain(env_file.keys().cloned()), variable)?;
        let usual = if args.disposable { DISPOSABLE_TIMEOUT } else { TIMEOUT };
        let timeout = args.timeout.unwrap_or(usual + args.watch.unwrap_or_default());
        if args.watch.is_some_and(|watch| watch >= timeout) {
            return Err("--watch must be shorter than --timeout".into());
        }
        // Never the deployment's own STEAM_*: a second login would throw its sidecar out.
        let steam_account: Vec<_> = ["STEAM_USERNAME", "STEAM_PASSWORD", "STEAM_REFRESH_TOKEN"]
            .into_iter()
            .filter_map(|name| Some((name, variable(&format!("SMOKE_{name}"))?)))
            .collect();
        if args.steam_image.is_some() && steam_account.len() < 2 {
            return Err("--steam-image needs an account that nothing else uses, in SMOKE_STEAM_USERNAME and SMOKE_STEAM_PASSWORD or SMOKE_STEAM_REFRESH_TOKEN".into());
        }
        let tag = variable("SDVD_IMAGE_TAG").unwrap_or("local".into());
        let disposable = args.disposable.then(|| {
            let client_image = (args.client_image)
                .or(args.from.is_none().then(|| format!("sdvd/test-client:{tag}")));
            let filter = args.filter.unwrap_or_default();
            let listed = variable(hosts::VARIABLE).filter(|_| args.targets.is_empty());
            Ok::<_, String>(Disposable {
                server_image: args.server_image.unwrap_or(format!("sdvd/server:{tag}")),
                shares: cast(&filter, client_image.is_some(), &mut targets, listed)?,
                client_image,
                keeps_failed: args.keep_failed,
                from: args.from,
                steam_image: args.steam_image,
                steam_account,
                game_volume: args.game_volume,
                clips: mode(args.clips, "SDVD_TEST_RECORDING", variable)?.unwrap_or(Clips::None),
            })
        });
        let disposable = disposable.transpose()?;
        let unasked = if args.disposable { Screenshots::Done } else { Screenshots::None };
        let screenshots = mode(args.screenshots, "SDVD_TEST_SCREENSHOTS", variable)?;
        Ok(Self {
            targets,
            ssh_files: args.ssh_files,
            choice: Choice { deployment: args.deployment, container: args.container },
            out: args.out.unwrap_or("smoke-results".into()),
            state_dir: args.state_dir.unwrap_or_else(StateDir::usual_path),
            timeout,
            wait: args.wait,
            fail_on: args.fail_on,
            reveal: args.reveal,
            watch: args.watch,
            boot_limit: args.boot_limit,
            lan: args.lan,
            join_address: args.join_address,
            new_baseline: args.new_baseline,
            write: args.write,
            probe: false,
            client: None,
            disposable,
            screenshots: screenshots.unwrap_or(unasked),
            api_key,
            proxy,
            env_file,
        })
    }

    pub fn joining(&self) -> Joining<'_> {
        Joining { lan: self.lan, address: self.join_address.as_ref() }
    }

    /// Whether no flag picks one deployment.
    pub fn checks_whole_hosts(&self) -> bool {
        self.choice.deployment.is_none() && self.choice.container.is_none()
    }

    pub fn level(&self) -> Level {
        match (&self.disposable, self.write) {
            (Some(_), _) => Level::Disposable,
            (None, true) => Level::Write,
            (None, false) => Level::Read,
        }
    }
}

pub fn read_env_file(path: Option<&Path>) -> Result<BTreeMap<String, String>, String> {
    let variables = path.map(runtime::env_file::read).transpose();
    Ok(variables.map_err(|error| error.to_string())?.into_iter().flatten().collect())
}

fn targets(args: &RunArgs, listed: Option<String>) -> Result<Vec<Target>, String> {
    let targets: Vec<Target> = if args.targets.is_empty() {
        let listed = listed.ok_or("give a --target, or set SDVD_DOCKER_HOSTS")?;
        let base = args.env_file.as_deref().and_then(Path::parent).unwrap_or(Path::new(""));
        hosts::parse(&listed, base)?
    } else {
        let parse = |text: &String| text.parse().map_err(|why| format!("--target: {why}"));
        args.targets.iter().map(parse).collect::<Result<_, _>>()?
    };
    for (flag, path) in [
        ("--identity", &args.ssh_files.identity),
        ("--known-hosts", &args.ssh_files.known_hosts),
        ("--from", &args.from),
    ] {
        if let Some(path) = path {
            path.metadata().map_err(|error| format!("{flag} {}: {error}", path.display()))?;
        }
    }
    Ok(targets)
}

/// Spreads the plays over a list of hosts that gives slots, and drops the hosts that get none.
/// Otherwise each target plays them all.
fn cast(
    filter: &str,
    has_client: bool,
    targets: &mut Vec<Target>,
    listed: Option<String>,
) -> Result<Vec<(Option<String>, Share)>, String> {
    let Selection { plays, unmatched } = plays::select(filter, has_client)?;
    if let Some(pattern) = unmatched.first() {
        crate::events::complain(plays::matches_none(pattern));
    }
    let shares = match listed.as_deref().map(hosts::slots).transpose()?.flatten() {
        Some(slots) => plays::spread(&plays, &slots),
        None => targets.iter().flat_map(|_| plays::spread(&plays, &[1])).collect(),
    };
    // The first hosts get theirs first.
    targets.truncate(shares.iter().filter(|it| !it.deployments.is_empty()).count());
    Ok(targets.iter().map(|target| target.id.clone()).zip(shares).collect())
}

fn mode<T: ValueEnum>(
    flag: Option<T>,
    name: &str,
    variable: impl Fn(&str) -> Option<String>,
) -> Result<Option<T>, String> {
    let Some(text) = variable(name).filter(|_| flag.is_none()) else { return Ok(flag) };
    T::from_str(&text, true).map(Some).map_err(|_| {
        let values = T::value_variants().iter().filter_map(T::to_possible_value);
        let names: Vec<_> = values.map(|value| value.get_name().to_owned()).collect();
        format!("{name} must be one of: {}", names.join(", "))
    })
}
