use std::io::{Read, Write};
use std::net::{SocketAddr, TcpStream};
use std::time::Duration;

use fake_junimo::{Builder, Farm, Stack};
use replay::{Wire, WireAnswer};
use serde_json::{Value, json};
use smoke_core::judge::Status;
use smoke_core::options::{Options, RunArgs};
use tempfile::TempDir;

type CheckResult = smoke_core::judge::CheckResult<String>;

#[derive(Clone, Copy, Debug)]
pub enum Via {
    Http,
    Ssh,
}

/// A stack, and a folder for smoke's baselines.
pub struct Rig {
    pub stack: Stack,
    pub key: Option<String>,
    out: TempDir,
}

pub fn sample() -> Builder {
    Stack::builder().farm(Farm::Sample).manual_clock().vps()
}

impl Rig {
    pub fn start(builder: Builder) -> Self {
        Self { stack: builder.start().unwrap(), key: None, out: TempDir::new().unwrap() }
    }

    pub fn on_farm(text: &str, builder: Builder) -> Self {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, text).unwrap();
        Self::start(builder.farm(Farm::File(file.path().into())))
    }

    pub fn set(&self, name: &str, value: &str) {
        self.stack.set(name, value).unwrap();
    }

    pub fn wait(&self, seconds: u64) {
        self.stack.advance(Duration::from_secs(seconds)).unwrap();
    }

    pub fn smoke(&self, via: Via) -> Checks {
        self.smoke_with(via, |_| {})
    }

    pub fn smoke_with(&self, via: Via, change: impl FnOnce(&mut RunArgs)) -> Checks {
        let mut args = RunArgs {
            targets: vec![self.stack.server_url().into()],
            out: Some(self.out.path().into()),
            state_dir: Some(self.out.path().join("state")),
            // On a manual clock, a second look would show nothing new.
            watch: Some(Duration::from_millis(1)),
            ..RunArgs::default()
        };
        if let (Via::Ssh, Some(vps)) = (via, &self.stack.addresses().vps) {
            args.targets = vec![vps.ssh.clone()];
            args.ssh_files.identity = Some(vps.ssh_key.clone());
            args.ssh_files.known_hosts = Some(vps.known_hosts.clone());
        }
        change(&mut args);
        let options = Options { api_key: self.key.clone(), ..Options::new(args).unwrap() };
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let mut checks =
            runtime.block_on(smoke_core::run::run(&options)).unwrap().checked.remove(0).checks;
        // These warnings are true: an advanced clock is ahead of this machine's, and the fakes keep no
        // backup and have no password.
        checks.retain(|check| {
            !["clock-skew", "backup", "exposure"].contains(&check.id.as_str())
                || check.is(Status::Fail)
        });
        Checks(checks)
    }

    pub fn send(&self, url: &str, request: &str) -> WireAnswer {
        Wire::exchange(self.stack.fakes(), address(url), request).expect(request)
    }

    pub fn server(&self, line: &str) -> WireAnswer {
        self.send(self.stack.server_url(), &request(line, ""))
    }

    pub fn status(&self) -> Value {
        self.server("GET /status").json()
    }

    pub fn client(&self, line: &str, body: Value) -> Value {
        self.send(self.stack.client_url(0), &request(line, &body.to_string())).json()
    }

    /// The names on the test client's list of farmhands, once it has dialled over LAN.
    pub fn dial(&self) -> Vec<Value> {
        self.client("POST /connect/lan", json!({ "address": self.stack.game_address() }));
        self.offered()
    }

    pub fn offered(&self) -> Vec<Value> {
        let list = self.client("GET /farmhands", json!({}));
        list["farmhands"].as_array().into_iter().flatten().map(|it| it["name"].clone()).collect()
    }
}

pub fn address(url: &str) -> SocketAddr {
    url.trim_start_matches("http://").parse().unwrap()
}

pub fn request(line: &str, body: &str) -> String {
    format!(
        "{line} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nContent-Type: application/json\r\n\
         Content-Length: {}\r\n\r\n{body}",
        body.len()
    )
}

/// In real time, and from outside the fakes' thread.
pub fn call(url: &str, request: &str, patience: Duration) -> std::io::Result<String> {
    let mut stream = TcpStream::connect_timeout(&address(url), patience)?;
    stream.set_read_timeout(Some(patience))?;
    stream.write_all(request.as_bytes())?;
    let mut answer = String::new();
    stream.read_to_string(&mut answer).map(|_| answer)
}

pub struct Checks(pub Vec<CheckResult>);

impl Checks {
    fn alarms(&self) -> impl Iterator<Item = &CheckResult> {
        self.0.iter().filter(|check| check.is(Status::Fail) || check.is(Status::Warn))
    }

    pub fn first_failure(&self) -> Option<&CheckResult> {
        self.0.iter().find(|check| check.is(Status::Fail))
    }

    pub fn get(&self, id: &str) -> &CheckResult {
        self.0.iter().find(|check| check.id == id).expect(id)
    }

    /// `expected` is `pass`, or `fail|warn CHECK[: WORDS]` for the first failure, or else the first warning.
    pub fn compare(&self, expected: &str) -> Result<(), String> {
        let (head, words) = expected.split_once(": ").unwrap_or((expected, ""));
        let (seen, text) = match self.first_failure().or(self.alarms().next()) {
            None => ("pass".to_owned(), String::new()),
            Some(CheckResult { id, verdict, .. }) => (
                format!("{} {id}", verdict.status.word()),
                format!("{} {} {}", verdict.message, verdict.fix, verdict.evidence.join(" ")),
            ),
        };
        if seen == head && text.contains(words) {
            Ok(())
        } else {
            Err(format!("expected {expected:?}, got {:?}", self.alarms().collect::<Vec<_>>()))
        }
    }

    #[track_caller]
    pub fn are(&self, expected: &str) {
        if let Err(difference) = self.compare(expected) {
            panic!("{difference}");
        }
    }
}

/// Tries every case, a few at a time, and fails with all that went wrong.
#[track_caller]
pub fn each<T: Sync>(cases: &[T], check: impl Fn(&T) -> Result<(), String> + Sync) {
    const THREADS: usize = 3;
    let share = |first| cases.iter().skip(first).step_by(THREADS).filter_map(|it| check(it).err());
    let failures: Vec<String> = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..THREADS)
            .map(|first| scope.spawn(move || share(first).collect::<Vec<_>>()))
            .collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}
