//! `smoke` against the real Docker engine running our images, directly and behind a real `sshd`.
//! These need `scripts/images.sh`, so they are ignored unless asked for.

use crate::smoke_support::{Report, Running, smoke};
use e2e::real_host::{Deployment, Sshd, run};
use e2e::{image, wait_for};
use nix::sys::signal::Signal;
use std::{path::Path, process::Command, sync::Mutex};

/// Each disposable run sweeps up after dead ones, which would spoil another test's crash.
pub static ONE_DISPOSABLE_RUN: Mutex<()> = Mutex::new(());

#[test]
#[ignore = "needs Docker and the images"]
fn the_same_checks_pass_behind_a_real_sshd_with_and_without_a_published_port() {
    let folder = tempfile::tempdir().unwrap();
    let Some(sshd) = Sshd::start(folder.path()) else { return };
    let published = ("-p 127.0.0.1::8080", "on the host's port", "pass");
    for (ports, reached, websocket) in [published, ("", "no port", "skip")] {
        let deployment = Deployment::start(ports);
        let mut command = smoke(folder.path(), &sshd.flags(sshd.port));
        command.args(["--deployment", &deployment.0, "--new-baseline", "--write"]);
        let report = wait_for("the farm has an invite code", || {
            let report = Report::of(&mut command);
            let has_code = report.with("pass").iter().any(|check| check["id"] == "invite-code");
            has_code.then_some(report)
        });
        report.exits(0).has("api-port", "pass", reached).has("api-key", "pass", "accepted");
        for id in ["steam-login", "game-files", "active-save", "write-rendering"] {
            report.has(id, "pass", "");
        }
        report.has("websocket", websocket, "");
        let log = run("docker", &format!("logs {}-server", deployment.0));
        assert!(
            !log.contains("authentication failed") && !log.contains("WebSocket error"),
            "{log}"
        );

        run("docker", &format!("kill {}-server", deployment.0));
        Report::of(&mut command).exits(1).fails_first("container", "stopped");
    }
}

#[test]
#[ignore = "needs Docker and the images"]
fn a_server_under_other_names_is_found_with_its_secret_and_answers_over_udp() {
    let folder = tempfile::tempdir().unwrap();
    let Some(sshd) = Sshd::start(folder.path()) else { return };
    let (secret, settings) = (folder.path().join("key"), folder.path().join("settings.json"));
    std::fs::write(&secret, "k3y-in-docker\r\n").unwrap();
    std::fs::write(&settings, r#"{"Server": {"AllowIpConnections": true}}"#).unwrap();
    let flags = format!(
        "-p 127.0.0.1::8080 -p 127.0.0.1::24642/udp -e API_KEY= -l com.docker.compose.service=game \
         -v {}:/run/secrets/CONT_ENV_API_KEY:ro -v {}:/data/settings/server-settings.json:ro",
        secret.display(),
        settings.display()
    );
    let deployment = Deployment::start_as(&flags, &["env", "API_KEY=k3y-in-docker", "/init"]);
    let address = run("docker", &format!("port {}-server 24642/udp", deployment.0));
    let with = |flags: &[&str]| {
        let mut command = smoke(folder.path(), &sshd.flags(sshd.port));
        Report::of(command.args(["--deployment", &deployment.0]).args(flags))
    };
    let report = wait_for("the game's port answers", || {
        let report = with(&["--join-address", address.trim()]);
        let passed = |id| report.with("pass").iter().any(|check| check["id"] == id);
        (passed("direct-join") && passed("invite-code")).then_some(report)
    });
    report.exits(0).has("api-key", "pass", "accepted");
    assert!(!report.file("recording.jsonl").contains("k3y-in-docker"));
    with(&["--lan"]).exits(1).fails_first("direct-join", "loopback");
}

fn disposable(folder: &Path, target: &[impl AsRef<str>]) -> Command {
    disposable_with(folder, target, &image("server"))
}

pub fn disposable_with(folder: &Path, flags: &[impl AsRef<str>], server_image: &str) -> Command {
    let mut command = smoke(folder, flags);
    command.args(["--disposable", "--timeout", "5m", "--server-image", server_image]);
    command.args([
        "--client-image",
        &image("test-client"),
        "--steam-image",
        &image("steam-service"),
    ]);
    command.env("SMOKE_STEAM_USERNAME", "spare").env("SMOKE_STEAM_PASSWORD", "made-up-3");
    command
}

pub fn made_by_smoke() -> String {
    let list = |what| run("docker", &format!("{what} -q --filter label=fake-junimo.smoke.run"));
    ["ps -a", "volume ls", "network ls"].map(list).concat()
}

#[test]
#[ignore = "needs Docker and the images"]
fn a_disposable_run_passes_each_play_and_removes_its_own_and_a_crashed_runs_leavings() {
    let (_alone, folder) = (ONE_DISPOSABLE_RUN.lock(), tempfile::tempdir().unwrap());
    let Some(sshd) = Sshd::start(folder.path()) else { return };
    let mut crashed = Running::start(&mut disposable(folder.path(), &["--target", "docker"]));
    crashed.wait_for_progress("started smoke-", 1);
    crashed.process.signal(Signal::SIGKILL);
    crashed.process.wait();
    assert_ne!(made_by_smoke(), "");

    let report = Report::of(&mut disposable(folder.path(), &sshd.flags(sshd.port)));
    report.exits(0).has("disposable-images", "pass", "sent: 0");
    for (play, seen) in [
        ("boot", "the game ticks"),
        ("join", "made a farmer"),
        ("chat", "each way"),
        ("night", "woke on spring 2"),
        ("restart", "still spring 2"),
        ("password-lobby", "let in"),
    ] {
        report.has(&format!("disposable-{play}"), "pass", seen);
        let picture = |side| report.folder.join(format!("screenshots/1-{play}-{side}.png"));
        assert!(picture("server").is_file() && picture("client").is_file() == (play != "boot"));
    }
    report.has("disposable-vnc", "pass", "http://127.0.0.1:").has("invite-code", "pass", "");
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
