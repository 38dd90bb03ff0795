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
    Busybox,
    Alpine,
}

impl Kind {
    /// Those in a registry.
    pub const PUBLISHED: [Self; 5] =
        [Self::Server, Self::Sidecar, Self::Bot, Self::Busybox, Self::Alpine];

    /// An image without a service, in which a panel runs a command of its own.
    pub fn is_toolbox(self) -> bool {
        matches!(self, Self::Busybox | Self::Alpine)
    }

    pub fn repository(self) -> &'static str {
        match self {
            Self::Server => "sdvd/server",
            Self::Sidecar => "sdvd/steam-service",
            Self::Client => "sdvd/test-client",
            Self::Bot => "sdvd/discord-bot",
            Self::Busybox => "busybox",
            Self::Alpine => "alpine",
        }
    }

    pub fn working_folder(self) -> &'static str {
        match self {
            Self::Server | Self::Client => "/data",
            Self::Sidecar | Self::Bot => "/app",
            Self::Busybox | Self::Alpine => "/",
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
    /// One for each of the stack's fakes, and then one for each image that the host runs itself.
    pub fn all(fakes: &[Arc<runtime::Container>], shared: &Arc<Shared>) -> Vec<Arc<Self>> {
        let kinds = fakes.iter().map(|fake| match fake.service() {
            Service::Server => (Kind::Server, fake.clone()),
            Service::Steam => (Kind::Sidecar, fake.clone()),
            _ => (Kind::Client, fake.clone()),
        });
        let own =
            [Kind::Bot, Kind::Busybox, Kind::Alpine].map(|kind| (kind, own_fake(kind, shared)));
        let slots = kinds.chain(own).zip(1..).map(|((kind, fake), number)| {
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
    /// The host's own are in no deployment, so nothing else would end them.
    fn drop(&mut self) {
        if self.fake.service() == Service::Host {
            self.fake.stop(0);
        }
    }
}

/// A toolbox boots nothing: whoever starts it runs its command.
fn own_fake(kind: Kind, shared: &Arc<Shared>) -> Arc<runtime::Container> {
    let program = Program {
        service: Service::Host,
        switches: Vec::new(),
        secret_variables: &["API_KEY", "DISCORD_BOT_TOKEN"],
        routes: Vec::new,
        boot: if kind.is_toolbox() { Box::new(|_| Ok(())) } else { Box::new(boot_bot) },
    };
    let (env, files, ports) = Default::default();
    runtime::Container::new(
        shared,
        ContainerSpec { name: kind.repository().into(), program, env, files, ports },
    )
}

/// The compose file's third service. It is here so that `compose up` succeeds.
fn boot_bot(process: &Process) -> Result<(), Error> {
    if process.env().get("DISCORD_BOT_TOKEN").is_some() {
        process.log("not modelled by fake-host: the Discord bot; this container calls nobody");
    } else {
        process.log("[Discord Bot] DISCORD_BOT_TOKEN not set - bot disabled");
        process.container().stop(0);
    }
    Ok(())
}
