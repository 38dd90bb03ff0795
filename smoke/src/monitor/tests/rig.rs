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
use crate::notify::tests::receiver::Receiver;
use crate::notify::{Args, Message, Notifier, Status};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Via {
    Http,
    Ssh,
    SshWithBackups,
    SshWithOpenPorts,
}

pub struct Rig<'a> {
    pub stack: &'a Stack,
    /// As the webhook has received it.
    pub told: Vec<Message>,
    pub backups: &'a std::path::Path,
    post: Post<'a>,
    notifier: Notifier,
    receiver: Receiver,
    runtime: Runtime,
    now: Timestamp,
}

pub fn sample() -> Builder {
    Stack::builder().farm(Farm::Sample)
}

/// Gives what was told.
pub fn watch(builder: Builder, via: Via, play: impl FnOnce(&mut Rig)) -> Vec<Message> {
    let builder = match via {
        Via::Http | Via::SshWithOpenPorts => builder,
        Via::Ssh | Via::SshWithBackups => {
            builder.env("API_KEY", "k3y-0f-the-4pi").env("VNC_PASSWORD", "open-s3same")
        }
    };
    let (stack, folder) =
        (builder.manual_clock().vps().start().unwrap(), tempfile::tempdir().unwrap());
    let vps = stack.addresses().vps.clone().unwrap();
    let options = Options::new(RunArgs {
        targets: vec![if via == Via::Http { stack.server_url().into() } else { vps.ssh }],
        ssh_files: smoke_core::reach::SshFiles {
            identity: Some(vps.ssh_key),
            known_hosts: Some(vps.known_hosts),
            may_sudo: false,
        },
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
    for name in ["SMOKE_NOTIFY_URL", "SMOKE_PING_URL"] {
        assert!(std::env::var_os(name).is_none(), "unset {name}, or it gets this test's alerts");
    }
    let (receiver, now) = (Receiver::start(), Timestamp::now());
    let url = [("SMOKE_NOTIFY_URL".to_owned(), receiver.endpoint("/hook").url.to_string())];
    let notifier = Notifier::open(&Args::default().with_env_file(&url.into()), &state, "").unwrap();
    let mut rig = Rig {
        stack: &stack,
        told: Vec::new(),
        backups: &to.folder,
        post,
        notifier,
        receiver,
        runtime,
        now,
    };
    rig.rounds(1, 0);
    play(&mut rig);
    rig.told
}

fn received(body: &str) -> Message {
    let body: serde_json::Value = serde_json::from_str(body).unwrap();
    let status = serde_json::from_value(body["status"].clone()).unwrap();
    Message { status, text: body["message"].as_str().unwrap().into() }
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
            for message in self.post.decide(readings, Moment { now: self.now, is_muted: false }) {
                self.notifier.push(message);
            }
            self.runtime.block_on(self.notifier.deliver());
            self.told = self.receiver.bodies().iter().map(|body| received(body)).collect();
        }
    }
}
