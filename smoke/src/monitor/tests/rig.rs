//! A post that watches fakes in this process, on their manual clock.

use std::time::Duration;

use fake_junimo::{Builder, Farm, Stack};
use jiff::Timestamp;
use smoke_core::backup::Destination;
use smoke_core::options::{Options, RunArgs};
use smoke_core::reach::Budget;
use smoke_core::state::StateDir;
use tokio::runtime::Runtime;

use crate::monitor::alarm::Moment;
use crate::monitor::post::Post;
use crate::notify::{Message, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via {
    Http,
    Ssh,
    SshWithBackups,
}

pub struct Rig<'a> {
    pub stack: &'a Stack,
    pub told: Vec<Message>,
    pub backups: &'a std::path::Path,
    post: Post<'a>,
    runtime: Runtime,
    now: Timestamp,
}

pub fn sample() -> Builder {
    Stack::builder().farm(Farm::Sample)
}

/// Gives what was told.
pub fn watch(builder: Builder, via: Via, play: impl FnOnce(&mut Rig)) -> Vec<Message> {
    let (stack, folder) =
        (builder.manual_clock().vps().start().unwrap(), tempfile::tempdir().unwrap());
    let vps = stack.addresses().vps.clone().unwrap();
    let options = Options::new(RunArgs {
        targets: vec![if via == Via::Http { stack.server_url().into() } else { vps.ssh }],
        identity: Some(vps.ssh_key),
        known_hosts: Some(vps.known_hosts),
        state_dir: Some(folder.path().join("state")),
        // On a manual clock, a second look would show nothing new.
        watch: Some(Duration::from_millis(1)),
        ..RunArgs::default()
    });
    let options = options.unwrap();
    let state = StateDir::open(&options.state_dir);
    let to = Destination { folder: folder.path().join("backups"), keep: None };
    let post =
        Post::open(&options, 0, &state, (via == Via::SshWithBackups).then_some(&to)).unwrap();
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
    let now = Timestamp::now();
    let mut rig = Rig { stack: &stack, told: Vec::new(), backups: &to.folder, post, runtime, now };
    rig.rounds(1, 0);
    play(&mut rig);
    rig.told
}

pub fn statuses(told: &[Message]) -> Vec<Status> {
    told.iter().map(|message| message.status).collect()
}

impl Rig<'_> {
    pub fn set(&self, name: &str, value: &str) {
        self.stack.set(name, value).unwrap();
    }

    /// Each comes `seconds` after the one before.
    pub fn rounds(&mut self, count: u64, seconds: u64) {
        for _ in 0..count {
            self.stack.advance(Duration::from_secs(seconds)).unwrap();
            self.now += Duration::from_secs(seconds);
            let budget = Budget::new(Duration::from_secs(60), tokio::sync::watch::channel(false).1);
            let readings = self.runtime.block_on(self.post.look(&budget));
            if std::env::var_os("TRACE").is_some() {
                eprintln!(
                    "{} {:?} {:?}",
                    self.now,
                    readings[0].sign,
                    readings[0].warnings.iter().flat_map(|it| it.1.findings()).collect::<Vec<_>>()
                );
            }
            self.told.extend(self.post.decide(readings, Moment { now: self.now, is_muted: false }));
        }
    }
}
