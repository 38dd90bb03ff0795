//! One fake as the host sees it. Docker's containers come and go, and take turns to run it.

use super::GATEWAY;
use parking_lot::Mutex;
use runtime::{Boot, ContainerSpec, Error, Process, Program, Service, Shared};
use std::{net::Ipv4Addr, sync::Arc};

/// The images that the host can run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    Server,
    Sidecar,
    Client,
    Bot,
}

impl Kind {
    /// Those of the compose file, which are the ones in a registry.
    pub const PUBLISHED: [Self; 3] = [Self::Server, Self::Sidecar, Self::Bot];

    pub fn repository(self) -> &'static str {
        match self {
            Self::Server => "sdvd/server",
            Self::Sidecar => "sdvd/steam-service",
            Self::Client => "sdvd/test-client",
            Self::Bot => "sdvd/discord-bot",
        }
    }

    pub fn working_folder(self) -> &'static str {
        match self {
            Self::Server | Self::Client => "/data",
            Self::Sidecar | Self::Bot => "/app",
        }
    }
}

pub(crate) struct Slot {
    pub kind: Kind,
    pub fake: Arc<runtime::Container>,
    pub ip: Ipv4Addr,
    /// The id of the container whose variables, log and state the fake has now.
    pub occupant: Mutex<Option<String>>,
    /// By the name of the switch that put each there.
    pub stand_ins: Mutex<Vec<(&'static str, Arc<Boot>)>>,
    /// What was written to the pipe after its last newline.
    pub unfinished_console_line: Mutex<String>,
}

impl Slot {
    /// One for each of the stack's fakes, and last one for the Discord bot.
    pub fn all(fakes: &[Arc<runtime::Container>], shared: &Arc<Shared>) -> Vec<Arc<Self>> {
        let kinds = fakes.iter().map(|fake| match fake.service() {
            Service::Server => (Kind::Server, fake.clone()),
            Service::Steam => (Kind::Sidecar, fake.clone()),
            _ => (Kind::Client, fake.clone()),
        });
        let slots =
            kinds.chain([(Kind::Bot, bot(shared))]).zip(1..).map(|((kind, fake), number)| {
                Arc::new(Self {
                    kind,
                    fake,
                    ip: Ipv4Addr::from_bits(GATEWAY.to_bits() + number),
                    occupant: Mutex::default(),
                    stand_ins: Mutex::default(),
                    unfinished_console_line: Mutex::default(),
                })
            });
        slots.collect()
    }
}

impl Drop for Slot {
    /// The bot is in no deployment, so nothing else would end it.
    fn drop(&mut self) {
        if self.kind == Kind::Bot {
            self.fake.stop(0);
        }
    }
}

/// The compose file's third service. It is here so that `compose up` succeeds.
fn bot(shared: &Arc<Shared>) -> Arc<runtime::Container> {
    let program = Program {
        service: Service::Host,
        switches: Vec::new(),
        secret_variables: &["API_KEY", "DISCORD_BOT_TOKEN"],
        routes: Vec::new,
        boot: Box::new(boot_bot),
    };
    let (env, files, ports) = Default::default();
    runtime::Container::new(
        shared,
        ContainerSpec { name: "bot".into(), program, env, files, ports },
    )
}

fn boot_bot(process: &Process) -> Result<(), Error> {
    if process.env().get("DISCORD_BOT_TOKEN").is_some() {
        process.log("not modelled by fake-host: the Discord bot; this container calls nobody");
    } else {
        process.log("[Discord Bot] DISCORD_BOT_TOKEN not set - bot disabled");
        process.container().stop(0);
    }
    Ok(())
}
