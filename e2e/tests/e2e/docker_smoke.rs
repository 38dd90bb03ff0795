//! `smoke` against the real Docker engine running our images, directly and behind a real `sshd`.
//! These need `scripts/images.sh`, so they are ignored unless asked for.

use crate::smoke_support::{Report, Running, smoke};
use e2e::{HeldPort, Spawned, image, tool, wait_for, wait_until};
use nix::sys::signal::Signal;
use std::{fs, net::TcpStream, path::Path, process::Command, sync::Mutex};

/// Each disposable run sweeps up after dead ones, which would spoil another test's crash.
static ONE_DISPOSABLE_RUN: Mutex<()> = Mutex::new(());

#[track_caller]
fn run(program: &str, words: &str) -> String {
    let output = Command::new(program).args(words.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{program} {words}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

/// OpenSSH's server on a free loopback port, which lets in this user with a key made for it.
struct Sshd {
    flags: Vec<String>,
    _process: Spawned,
}

impl Sshd {
    fn start(folder: &Path) -> Option<Self> {
        let sshd = tool("sshd")?;
        let at = |name: &str| folder.join(name).display().to_string();
        for key in ["host", "user"] {
            let mut keygen = Command::new("ssh-keygen");
            assert!(
                keygen
                    .args(["-qt", "ed25519", "-N", "", "-f", &at(key)])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        // As root it insists on the folder that its service would have made.
        fs::create_dir_all("/run/sshd").ok();
        let held = HeldPort::free();
        let port = held.number;
        let config = format!(
            "ListenAddress 127.0.0.1:{port}\nHostKey {}\nAuthorizedKeysFile {}\nPidFile none\n\
             StrictModes no\nAuthenticationMethods publickey\nMaxSessions 0\n",
            at("host"),
            at("user.pub"),
        );
        fs::write(at("sshd_config"), config).unwrap();
        let host_key = fs::read_to_string(at("host.pub")).unwrap();
        fs::write(at("known_hosts"), format!("[127.0.0.1]:{port} {host_key}")).unwrap();
        let process = Spawned::new(Command::new(sshd).args(["-D", "-f", &at("sshd_config")]));
        wait_until("sshd listens", || TcpStream::connect(("127.0.0.1", port)).is_ok());
        let target = format!("ssh://{}@127.0.0.1:{port}", run("id", "-un").trim());
        let flags = ["--target", &target, "--identity", "user", "--known-hosts", "known_hosts"];
        Some(Self { flags: flags.map(String::from).into(), _process: process })
    }
}

/// A server and its sidecar, labelled as compose would label them.
struct Deployment(String);

impl Deployment {
    fn start(server_flags: &str) -> Self {
        let name = format!("e2e-smoke-{}", std::process::id());
        let deployment = Self(name.clone());
        run("docker", &format!("network create {name}"));
        let (server, steam) = (image("server"), image("steam-service"));
        let volumes = format!("-v {name}-game:/game -v {name}-saves:/saves");
        run(
            "docker",
            &format!("run --rm {volumes} {server} touch /game/.fake-junimo /saves/.fake-junimo"),
        );
        let start = |service: &str, flags: String| {
            let words = format!(
                "run -dit --name {name}-{service} --network {name} --network-alias {service} \
                 -l com.docker.compose.project={name} -l com.docker.compose.service={service} \
                 -v {name}-game:/data/game {flags}"
            );
            run("docker", &words);
        };
        start(
            "steam-auth",
            format!("-e STEAM_USERNAME=farmer -e STEAM_PASSWORD=made-up-1 {steam}"),
        );
        start(
            "server",
            format!(
                "-v {name}-saves:/config/xdg/config/StardewValley -e API_KEY=k3y-in-docker \
                 -e VNC_PASSWORD=made-up-2 -e STEAM_AUTH_URL=http://steam-auth:3001 \
                 -e SETTINGS_PATH=/data/settings/server-settings.json {server_flags} {server}"
            ),
        );
        deployment
    }
}

impl Drop for Deployment {
    fn drop(&mut self) {
        let name = &self.0;
        for words in [
            format!("rm -fv {name}-server {name}-steam-auth"),
            format!("volume rm {name}-game {name}-saves"),
            format!("network rm {name}"),
        ] {
            Command::new("docker").args(words.split(' ')).output().ok();
        }
    }
}

#[test]
#[ignore = "needs Docker and the images"]
fn the_same_checks_pass_behind_a_real_sshd_with_and_without_a_published_port() {
    let folder = tempfile::tempdir().unwrap();
    let Some(sshd) = Sshd::start(folder.path()) else { return };
    for (ports, reached) in [("-p 127.0.0.1::8080", "on the host's port"), ("", "no port")] {
        let deployment = Deployment::start(ports);
        let mut command = smoke(folder.path(), &sshd.flags);
        command.args(["--deployment", &deployment.0, "--new-baseline", "--write"]);
        let report = wait_for("the farm has an invite code", || {
            let report = Report::of(&mut command);
            let has_code = report.with("pass").iter().any(|check| check["id"] == "invite-code");
            has_code.then_some(report)
        });
        report.exits(0).has("api-port", "pass", reached).has("api-key", "pass", "accepted");
        for id in ["steam-login", "game-files", "active-save", "websocket", "write-rendering"] {
            report.has(id, "pass", "");
        }

        run("docker", &format!("kill {}-server", deployment.0));
        Report::of(&mut command).exits(1).fails_first("container", "stopped");
    }
}

fn disposable(folder: &Path, target: &[impl AsRef<str>]) -> Command {
    let mut command = smoke(folder, target);
    command.args(["--disposable", "--timeout", "2m", "--server-image", &image("server")]);
    command.args([
        "--client-image",
        &image("test-client"),
        "--steam-image",
        &image("steam-service"),
    ]);
    command.env("SMOKE_STEAM_USERNAME", "spare").env("SMOKE_STEAM_PASSWORD", "made-up-3");
    command
}

fn made_by_smoke() -> String {
    let list = |what| run("docker", &format!("{what} -q --filter label=fake-junimo.smoke.run"));
    ["ps -a", "volume ls", "network ls"].map(list).concat()
}

#[test]
#[ignore = "needs Docker and the images"]
fn a_disposable_run_plays_a_night_and_removes_its_own_and_a_crashed_runs_leavings() {
    let (_alone, folder) = (ONE_DISPOSABLE_RUN.lock(), tempfile::tempdir().unwrap());
    let Some(sshd) = Sshd::start(folder.path()) else { return };
    let mut crashed = Running::start(&mut disposable(folder.path(), &["--target", "docker"]));
    crashed.wait_for_progress("started smoke-", 1);
    crashed.process.signal(Signal::SIGKILL);
    crashed.process.wait();
    assert_ne!(made_by_smoke(), "");

    let report = Report::of(&mut disposable(folder.path(), &sshd.flags));
    report.exits(0).has("disposable-images", "pass", "sent: 0");
    report.has("disposable-night", "pass", "woke on spring 2").has(
        "disposable-restart",
        "pass",
        "",
    );
    assert!(report.folder.join("screenshots/1-done.png").is_file());
    assert_eq!(made_by_smoke(), "");
}

#[test]
#[ignore = "needs Docker and the images"]
fn ctrl_c_removes_a_disposable_deployment() {
    let (_alone, folder) = (ONE_DISPOSABLE_RUN.lock(), tempfile::tempdir().unwrap());
    let mut running = Running::start(&mut disposable(folder.path(), &["--target", "docker"]));
    running.wait_for_progress("started smoke-", 1);
    running.process.signal(Signal::SIGINT);
    running.finish().exits(130).has("disposable-clean-up", "pass", "");
    assert_eq!(made_by_smoke(), "");
}
