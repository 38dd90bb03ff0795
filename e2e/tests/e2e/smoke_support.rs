//! What the tests of `smoke` share: its summary, a run in the background, and a scripted server.

use e2e::{Spawned, Stack, binary, wait_until};
use serde_json::Value;
use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Write},
    net::{TcpListener, TcpStream},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::Arc,
};

pub struct Report {
    pub code: i32,
    pub summary: Value,
    pub folder: PathBuf,
}

/// `smoke run --json` with `flags`, in `folder`, without the caller's settings.
pub fn smoke(folder: &Path, flags: &[impl AsRef<str>]) -> Command {
    let mut command = Command::new(binary("smoke"));
    command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).current_dir(folder);
    command.env("SMOKE_STATE_DIR", folder.join("smoke-state"));
    // At the terminal of whoever runs the tests, smoke would ask for passwords.
    command.stdin(Stdio::null());
    command.args(["run", "--json"]).args(flags.iter().map(AsRef::as_ref));
    command
}

pub fn ssh_flags(stack: &Stack) -> Vec<&str> {
    let [key, hosts] = [&stack.at.ssh_key, &stack.at.known_hosts].map(|it| it.to_str().unwrap());
    vec!["--target", &stack.at.ssh, "--identity", key, "--known-hosts", hosts]
}

pub fn over_http(stack: &Stack, flags: &[&str]) -> Report {
    Report::of(&mut smoke(stack.folder(), &[&["--target", &stack.at.server], flags].concat()))
}

pub fn over_ssh(stack: &Stack, flags: &[&str]) -> Report {
    Report::of(&mut smoke(stack.folder(), &[&ssh_flags(stack), flags].concat()))
}

/// For a frozen server, whose own wait for its game thread runs on the manual clock.
pub fn while_time_passes(stack: &Stack, flags: &[&str]) -> Report {
    let mut running = Running::start(&mut smoke(stack.folder(), flags));
    wait_until("smoke ends", || {
        stack.advance("5s");
        !running.process.is_running()
    });
    running.finish()
}

impl Report {
    pub fn of(command: &mut Command) -> Self {
        Running::start(command).finish()
    }

    #[track_caller]
    pub fn exits(&self, code: i32) -> &Self {
        assert_eq!(self.code, code, "{:#}", self.summary);
        self
    }

    pub fn checks(&self) -> impl Iterator<Item = &Value> {
        let targets = self.summary["targets"].as_array().unwrap();
        targets.iter().flat_map(|target| target["checks"].as_array().unwrap())
    }

    pub fn with(&self, status: &str) -> Vec<&Value> {
        self.checks().filter(|check| check["status"] == status).collect()
    }

    #[track_caller]
    pub fn has(&self, id: &str, status: &str, words: &str) -> &Self {
        let check = self.checks().find(|check| check["id"] == id).expect(id);
        assert!(check["status"] == status && check.to_string().contains(words), "{check:#}");
        self
    }

    #[track_caller]
    pub fn fails_first(&self, id: &str, words: &str) -> &Self {
        let failed = self.with("fail");
        let first = failed.first().unwrap_or_else(|| panic!("no failure in {:#}", self.summary));
        assert!(first["id"] == id && first["message"].to_string().contains(words), "{first:#}");
        assert!(first["fix"] != "" && first["restart"].is_string(), "{first:#}");
        self
    }

    #[track_caller]
    pub fn is_clean(&self) -> &Self {
        let mut warnings = self.exits(0).with("warn");
        // By default the fakes have no key and no VNC password.
        warnings.retain(|check| check["id"] != "exposure");
        assert_eq!(warnings, Vec::<&Value>::new());
        self
    }

    pub fn file(&self, name: &str) -> String {
        fs::read_to_string(self.folder.join(name)).expect(name)
    }
}

pub struct Running {
    pub process: Spawned,
    output: tempfile::TempDir,
    folder: PathBuf,
}

impl Running {
    pub fn start(command: &mut Command) -> Self {
        let output = tempfile::tempdir().unwrap();
        let [stdout, stderr] =
            ["out", "err"].map(|it| File::create(output.path().join(it)).unwrap());
        let folder = command.get_current_dir().unwrap().to_owned();
        Self { process: Spawned::new(command.stdout(stdout).stderr(stderr)), output, folder }
    }

    fn printed(&self, name: &str) -> String {
        fs::read_to_string(self.output.path().join(name)).unwrap()
    }

    pub fn wait_for_progress(&self, words: &str, times: usize) {
        wait_until(words, || self.printed("err").matches(words).count() >= times);
    }

    /// Needs no limit of its own: a run ends within its `--timeout`.
    pub fn finish(mut self) -> Report {
        let code = self.process.child.wait().unwrap().code().unwrap();
        let summary: Value = serde_json::from_str(&self.printed("out"))
            .unwrap_or_else(|_| panic!("exit {code} without a summary: {}", self.printed("err")));
        Report { code, folder: self.folder.join(summary["run_dir"].as_str().unwrap()), summary }
    }
}

/// A server on loopback that hands the head of each request to `answer`. Gives its URL.
pub fn serve(answer: impl Fn(&str, TcpStream) + Send + Sync + 'static) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let (url, answer) = (format!("http://{}", listener.local_addr().unwrap()), Arc::new(answer));
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let answer = answer.clone();
            std::thread::spawn(move || {
                let lines = BufReader::new(&stream).lines().map_while(Result::ok);
                let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
                answer(&(head.join("\r\n") + "\r\n\r\n"), stream);
            });
        }
    });
    url
}

pub fn reply(mut stream: TcpStream, status: u16, body: &str) {
    let length = body.len();
    write!(stream, "HTTP/1.1 {status} X\r\nContent-Length: {length}\r\n\r\n{body}").ok();
}

/// Passes a request on to `server`, and its answer back.
pub fn relay(server: &str, head: &str, mut stream: TcpStream) {
    let mut upstream = TcpStream::connect(server.trim_start_matches("http://")).unwrap();
    let closing = head.replacen("\r\n", "\r\nConnection: close\r\n", 1);
    upstream.write_all(if head.contains("Upgrade") { head } else { &closing }.as_bytes()).unwrap();
    let (mut from, mut to) = (stream.try_clone().unwrap(), upstream.try_clone().unwrap());
    std::thread::spawn(move || std::io::copy(&mut from, &mut to));
    std::io::copy(&mut upstream, &mut stream).ok();
}
