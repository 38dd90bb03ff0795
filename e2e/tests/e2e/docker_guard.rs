//! The compose services that the docs show, beside our images on a real Docker engine.

use e2e::{Project, command, docker_file, image, wait_for, wait_until};
use serde_json::Value;
use std::{fs, os::unix::fs::MetadataExt, path::PathBuf};
use tempfile::TempDir;

const OPERATORS: &str = include_str!("../../../docs/guides/operators.md");
const IMAGE_PAGE: &str = include_str!("../../../docs/guides/smoke-image.md");
/// A webhook that prints what is posted to it. Debian's base has Perl, and no other server.
const RECEIVER: &str = r#"use IO::Socket::INET; $| = 1;
    $port = IO::Socket::INET->new(LocalPort => 8000, Listen => 5); print "listening\n";
    while ($caller = $port->accept) {
        $length = 0;
        while (<$caller>) { $length = $1 if /^content-length: (\d+)/i; last if /^\r?$/ }
        read $caller, $body, $length; print "$body\n" if $length;
        print $caller "HTTP/1.1 204 No Content\r\nConnection: close\r\n\r\n"; close $caller }"#;

/// The server's folder, with the fakes' compose file and a page's service beside it.
struct Guarded {
    project: Project,
    folder: TempDir,
    receiver: String,
}

impl Guarded {
    fn new(page: &str) -> Self {
        let (project, folder) = (Project::create(), TempDir::new().unwrap());
        let service = page.split("```yaml").nth(1).unwrap().split("```").next().unwrap();
        // A test has its own tag, and no minutes to wait.
        let service = service.replace("fake-junimo/smoke", &image("smoke"));
        let service = service.replace("command: monitor", "command: monitor --every 1s");
        let write = |name, text: &str| fs::write(folder.path().join(name), text).unwrap();
        write("docker-compose.yml", &fs::read_to_string(docker_file("compose.yml")).unwrap());
        write("docker-compose.override.yml", &service);
        write(
            ".env",
            "SMOKE_NOTIFY_URL=http://receiver:8000/hook\nAPI_KEY=k3y-of-the-farm\nFAKE_FARM=sample\n",
        );
        let mut guarded = Self { project, folder, receiver: String::new() };
        guarded.compose("up -d --wait server");
        let network = format!("--network={}_default", guarded.project.name);
        let flags = [&network, "--network-alias=receiver", "--entrypoint=perl"];
        guarded.receiver =
            guarded.project.start_with("receiver", &flags, "smoke", &["-e", RECEIVER]);
        guarded.hears("listening");
        guarded
    }

    #[track_caller]
    fn compose(&self, words: &str) -> String {
        let mut compose = self.project.compose();
        let done = compose.current_dir(self.folder.path()).args(words.split(' ')).assert();
        String::from_utf8_lossy(&done.success().get_output().stdout).into_owned()
    }

    #[track_caller]
    fn hears(&self, words: &str) {
        wait_until(words, || self.project.logs(&self.receiver).contains(words));
    }

    fn statuses(&self) -> Vec<Value> {
        let posted = self.project.logs(&self.receiver);
        posted
            .lines()
            .flat_map(serde_json::from_str::<Value>)
            .map(|it| it["status"].clone())
            .collect()
    }

    fn backup(&self) -> PathBuf {
        wait_for("a backup appears", || {
            let files = fs::read_dir(self.folder.path().join("backups")).ok()?.flatten();
            files.map(|it| it.path()).find(|it| it.extension().is_some_and(|it| it == "zip"))
        })
    }
}

#[test]
#[ignore = "needs Docker and the images"]
fn the_operators_page_leads_to_a_backup_an_alert_and_a_recovery() {
    let farm = Guarded::new(OPERATORS);
    let backups = farm.folder.path().join("backups");
    fs::create_dir(&backups).unwrap();
    // Only root may, and only root needs another owner to stand for the operator.
    let _ = std::os::unix::fs::chown(&backups, Some(4321), Some(4321));
    farm.compose("up -d smoke");
    let zip = farm.backup();
    let (file, folder) = (zip.metadata().unwrap(), backups.metadata().unwrap());
    assert_eq!((file.uid(), file.mode() & 0o777), (folder.uid(), 0o600));
    command("smoke").arg("verify").arg(&zip).assert().success();

    let smoke = farm.project.container("smoke");
    assert_eq!(farm.project.inspect(&smoke, "{{.HostConfig.ReadonlyRootfs}}"), "true");
    farm.project.sh(&smoke, "ssh -V && test -s /etc/ssl/certs/ca-certificates.crt").success();
    let run = format!(
        "exec -T smoke smoke run --json --wait 25s --target docker --deployment {}",
        farm.project.name
    );
    let summary: Value = serde_json::from_str(&farm.compose(&run)).unwrap();
    let checks = summary["targets"][0]["checks"].as_array().unwrap();
    let alarms = checks.iter().filter(|it| it["status"] == "warn" || it["status"] == "fail");
    // That one is true anywhere: the fakes' compose file publishes the game on loopback only.
    let [on_loopback] = alarms.collect::<Vec<_>>()[..] else { panic!("{summary:#}") };
    assert!(on_loopback["message"].as_str().unwrap().contains("only on the host's loopback"));
    let command = on_loopback["commands"][0].as_str().unwrap();
    assert!(command.ends_with(&format!("compose -p {} up -d", farm.project.name)), "{command}");
    assert_eq!(farm.statuses(), [""; 0]);

    farm.compose("stop server");
    farm.hears("is stopped");
    // What is remembered outlasts the container, or no recovery would follow.
    farm.compose("up -d --no-deps --force-recreate smoke");
    farm.compose("start server");
    farm.hears(r#""status":"ok""#);
    assert_eq!(farm.statuses(), ["fail", "ok"]);
}

#[test]
#[ignore = "needs Docker and the images"]
fn without_the_socket_a_stopped_server_is_still_told() {
    let farm = Guarded::new(IMAGE_PAGE);
    farm.compose("up -d smoke");
    farm.compose("exec -T smoke smoke run --wait 25s --target http://server:8080");
    farm.compose("exec -T smoke smoke test-alert");
    wait_until("the test message comes", || farm.statuses().len() == 1);
    farm.compose("stop server");
    wait_until("the alert comes", || farm.statuses().len() == 2);
    assert_ne!(farm.statuses()[1], "ok");
}
