//! `smoke monitor` as a process, with a webhook on loopback.

use crate::smoke_support::{smoke, ssh_flags};
use e2e::{HeldPort, Spawned, Stack, binary, wait_until};
use nix::sys::signal::Signal;
use serde_json::Value;
use std::{
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::TcpListener,
    path::Path,
    process::Command,
    sync::{Arc, Mutex},
};

/// A `smoke` command in `folder`, without the caller's settings.
pub fn command(program: &Path, folder: &Path, words: &[&str]) -> Command {
    let (mut command, run) = (Command::new(program), smoke(folder, words));
    command.env_clear().envs(run.get_envs().filter_map(|(name, value)| Some((name, value?))));
    command.current_dir(folder).args(words);
    command
}

fn finished(folder: &Path, words: &[&str]) -> (i32, String) {
    let output = command(&binary("smoke"), folder, words).output().unwrap();
    let printed = [output.stdout, output.stderr].concat();
    (output.status.code().unwrap(), String::from_utf8(printed).unwrap())
}

/// The bodies that were posted to it.
#[derive(Clone)]
pub struct Receiver {
    pub url: String,
    bodies: Arc<Mutex<Vec<Value>>>,
}

impl Receiver {
    pub fn start() -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}/hook", listener.local_addr().unwrap());
        let receiver = Self { url, bodies: Arc::default() };
        let bodies = receiver.bodies.clone();
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let mut reader = BufReader::new(&stream);
                let lines = reader.by_ref().lines().map_while(Result::ok);
                let length = |line: String| {
                    line.to_lowercase().strip_prefix("content-length: ")?.parse().ok()
                };
                let length = lines.take_while(|it| !it.is_empty()).filter_map(length).last();
                bodies
                    .lock()
                    .unwrap()
                    .extend(serde_json::from_reader(reader.take(length.unwrap_or(0))));
                stream.write_all(b"HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n").ok();
            }
        });
        receiver
    }

    pub fn statuses(&self) -> Vec<Value> {
        self.bodies.lock().unwrap().iter().map(|body| body["status"].clone()).collect()
    }

    #[track_caller]
    fn gets(&self, statuses: &[&str], words: &str) {
        wait_until(words, || self.statuses().len() >= statuses.len());
        let bodies = self.bodies.lock().unwrap().clone();
        assert_eq!(self.statuses(), statuses, "{bodies:#?}");
        assert!(bodies.last().unwrap()["message"].as_str().unwrap().contains(words), "{bodies:#?}");
    }

    fn monitor(&self, folder: &Path, flags: &[&str]) -> Command {
        let mut command = command(&binary("smoke"), folder, &["monitor", "--every", "20ms"]);
        command.args(flags).env("SMOKE_NOTIFY_URL", &self.url);
        command.stdout(File::create(folder.join("out")).unwrap());
        command.stderr(File::create(folder.join("err")).unwrap());
        command
    }
}

fn wait_for_first_look(folder: &Path, words: &str) {
    wait_until(words, || fs::read_to_string(folder.join("err")).unwrap().contains(words));
}

#[test]
fn an_alert_and_its_recovery_arrive_once_across_a_restart_of_the_monitor() {
    let (stack, receiver) = (Stack::sample(&[]), Receiver::start());
    let (folder, flags) = (stack.folder(), ["--target", &stack.at.server]);
    let mut monitor = Spawned::new(&mut receiver.monitor(folder, &flags));
    wait_for_first_look(folder, "works");
    let (code, said) = finished(folder, &[&["monitor"], &flags[..]].concat());
    assert!(code == 1 && said.contains("another monitor"), "{code} {said}");

    stack.ctl(&["set", "lost-farmhands", "on"]);
    receiver.gets(&["fail"], "farmhands gone");
    monitor.signal(Signal::SIGTERM);
    assert!(monitor.wait().success());
    assert!(fs::read_to_string(folder.join("out")).unwrap().contains("farmhands gone"));

    assert!(receiver.monitor(folder, &flags).args(["--rounds", "8"]).status().unwrap().success());
    stack.ctl(&["set", "lost-farmhands", "off"]);
    assert!(receiver.monitor(folder, &flags).args(["--rounds", "8"]).status().unwrap().success());
    receiver.gets(&["fail", "ok"], "recovered");
    assert!(!folder.join("smoke-results").exists());
}

#[test]
fn a_target_that_is_down_is_named_at_the_start_and_told_when_the_mute_ends() {
    let (folder, port, receiver) =
        (tempfile::tempdir().unwrap(), HeldPort::free(), Receiver::start());
    let folder = folder.path();
    let flags = ["--target", &format!("http://127.0.0.1:{}", port.number)];
    let (code, said) = finished(folder, &["mute", "1h"]);
    assert!(code == 0 && said.contains("No monitor is running"), "{said}");
    assert!(receiver.monitor(folder, &flags).args(["--rounds", "6"]).status().unwrap().success());
    wait_for_first_look(folder, "nothing listens");
    assert!(receiver.statuses().is_empty());

    let _monitor = Spawned::new(&mut receiver.monitor(folder, &flags));
    wait_for_first_look(folder, "nothing listens");
    assert_eq!(finished(folder, &["mute", "off"]), (0, "Alerts are on.\n".into()));
    receiver.gets(&["unknown"], "cannot be reached");
}

#[test]
fn a_state_folder_that_cannot_be_written_is_named_once_and_alerts_go_on() {
    let (stack, receiver) = (Stack::sample(&["--set", "galaxy=off"]), Receiver::start());
    let mut monitor = receiver.monitor(stack.folder(), &["--target", &stack.at.server]);
    let status = monitor.env("SMOKE_STATE_DIR", "stdout/state").args(["--rounds", "10"]).status();
    assert!(status.unwrap().success());
    receiver.gets(&["fail"], "invite code");
    let said = fs::read_to_string(stack.folder().join("err")).unwrap();
    assert!(said.matches("remembered").count() == 1 && said.lines().count() < 5, "{said}");
}

#[test]
fn backups_are_thinned_only_with_keep() {
    let stack = Stack::sample(&[]);
    let zips_after_a_night = |flags: &[&str]| {
        stack.ctl(&["player", "join", "Alice"]);
        stack.advance("15m");
        stack.ctl(&["player", "leave", "Alice"]);
        let words = ["monitor", "--every", "1ms", "--rounds", "2", "--backup-to", "backups"];
        let (code, said) = finished(stack.folder(), &[&words, flags, &ssh_flags(&stack)].concat());
        assert!(code == 0 && said.matches("backed up").count() == 1, "{said}");
        crate::backup_support::stored(stack.folder()).len()
    };
    assert_eq!([&[][..], &[], &[], &["--keep", "2"]].map(zips_after_a_night), [1, 2, 3, 2]);
}

#[test]
fn wrong_flags_end_it_at_the_start() {
    let (folder, port) = (tempfile::tempdir().unwrap(), HeldPort::free());
    let [http, ssh] = ["http", "ssh"].map(|it| format!("{it}://127.0.0.1:{}", port.number));
    fs::write(folder.path().join("file"), "\u{feff}SMOKE_NOTIFY_URL=\"no-url\"\r\n").unwrap();
    for (words, cause) in [
        (&["monitor"][..], "--target"),
        (&["monitor", "--target", "vps:8080"], "a target is"),
        (&["monitor", "--target", &http, "--every", "0s"], "a length"),
        (&["monitor", "--target", &http, "--backup-to", "zips"], "needs a docker or ssh://"),
        (&["monitor", "--target", &http, "--env-file", "file"], "SMOKE_NOTIFY_URL"),
        (&["monitor", "--target", &ssh, "--keep", "3"], "--backup-to"),
        (&["monitor", "--target", &ssh, "--backup-to", "file/zips"], "a file is in the way"),
        (&["mute", "forever"], "a length"),
    ] {
        let (code, said) = finished(folder.path(), words);
        assert!(code == 64 && said.contains(cause), "{words:?}: {code} {said}");
    }
}
