//! Backups, rehearsals and the documented restore, on the real Docker engine running our images.

use crate::backup_support::{backup, exits, stored, zip_of};
use crate::docker_smoke::{ONE_DISPOSABLE_RUN, made_by_smoke};
use crate::smoke_support::{Report, smoke};
use e2e::{Project, binary, command, http, image, tool, wait_for, wait_until};
use serde_json::Value;
use std::{fs, path::Path, process::Command};
use tempfile::TempDir;

const SV: &str = "/config/xdg/config/StardewValley";

/// The compose file's stack with the sample farm, and the operator's folder.
struct Vps {
    project: Project,
    server: String,
    folder: TempDir,
}

impl Vps {
    fn up() -> Self {
        let project = Project::up([("FAKE_FARM", "sample"), ("FAKE_CLOCK", "manual")]);
        let vps =
            Self { server: project.container("server"), project, folder: TempDir::new().unwrap() };
        vps.farm();
        vps
    }

    fn url(&self, port: u16) -> String {
        format!("http://{}", self.project.address(&self.server, port))
    }

    /// The day and the farmhands' ids, once a farm is up.
    fn farm(&self) -> (u64, Vec<Value>) {
        let url = self.url(8080);
        let status = wait_for("the farm is up", || {
            let status = http::try_request("GET", &format!("{url}/status"), &[], "").ok()?.json();
            (status["isOnline"] == true && status["isReady"] == true).then_some(status)
        });
        let farmhands = http::get(&format!("{url}/farmhands")).json()["farmhands"].take();
        let ids = farmhands.as_array().unwrap().iter().map(|it| it["id"].clone());
        (status["day"].as_u64().unwrap(), ids.collect())
    }

    fn play_a_night(&self) {
        let (day, _) = self.farm();
        let ctl = |words: &[&str]| {
            command("fakectl").args(["--ctl", &self.url(9999)]).args(words).assert().success();
        };
        let name = format!("Guest{day}");
        ctl(&["player", "join", &name]);
        wait_until("the morning comes", || {
            ctl(&["clock", "advance", "2m"]);
            let status = http::get(&format!("{}/status", self.url(8080))).json();
            status["day"] != day && status["isReady"] == true
        });
        ctl(&["player", "leave", &name]);
    }

    fn flags(&self) -> [&str; 4] {
        ["--target", "docker", "--deployment", &self.project.name]
    }

    fn backup(&self, code: i32) -> Value {
        exits(&mut backup(self.folder.path(), &self.flags()), code)
    }

    fn check(&self) -> Report {
        Report::of(&mut smoke(self.folder.path(), &self.flags()))
    }

    fn sh(&self, script: &str) -> String {
        self.project.docker.text(&[
            "exec",
            &self.server,
            "sh",
            "-euc",
            &format!("cd {SV}; {script}"),
        ])
    }

    /// Pastes the steps of the page into a shell, with its first three lines set as it says.
    fn restore(&self, shell: &str, zip: &Path) -> bool {
        let page = include_str!("../../../docs/guides/backups.md");
        let steps = page.split("## Restore it").nth(1).unwrap().split("```").nth(1).unwrap();
        let set = |line: &str| match line.split_once('=') {
            Some(("export DOCKER_HOST", _)) => String::new(),
            Some(("backup", _)) => format!("backup='{}'", zip.display()),
            Some(("server", _)) => format!("server={}", self.server),
            _ => line.to_owned(),
        };
        let steps: Vec<_> = steps.lines().skip(1).map(set).collect();
        let bin = binary("smoke").parent().unwrap().to_owned();
        let path = format!("{}:{}", bin.display(), std::env::var("PATH").unwrap());
        let mut paste = Command::new(shell);
        paste.args(["-c", &steps.join("\n")]).env("PATH", path).status().unwrap().success()
    }
}

#[test]
#[ignore = "needs Docker and the images"]
fn the_documented_restore_brings_a_farm_back_and_can_be_pasted_twice() {
    let (vps, Some(_)) = (Vps::up(), tool("unzip")) else { return };
    let settings = "/data/settings/server-settings.json";
    vps.sh(
        "cd Saves/*; echo kept >'Стардью é.txt'; ln SaveGameInfo linked; ln -s /etc/passwd link",
    );
    vps.sh(&format!("mv {settings} {settings}.real; ln -s {settings}.real {settings}"));
    let (then, settings_then) = (vps.farm(), vps.sh(&format!("cat {settings}")));
    let printed = vps.backup(0);
    assert!(printed["backups"][0]["warnings"][0].as_str().unwrap().ends_with("/link"));
    let zip = zip_of(&printed);
    vps.play_a_night();
    assert_ne!(vps.farm(), then);
    let later = vps.sh(&format!("echo '{{}}' >{settings}; cat Saves/*/* | cksum"));

    let cut = vps.folder.path().join("cut.zip");
    fs::write(&cut, &fs::read(&zip).unwrap()[..900]).unwrap();
    let started = || vps.project.inspect(&vps.server, "{{.State.Running}} {{.State.StartedAt}}");
    let before = started();
    assert!(!vps.restore("sh", &cut));
    assert_eq!(started(), before);

    for shell in ["sh", "bash"] {
        assert!(vps.restore(shell, &zip));
        assert_eq!(vps.farm(), then);
    }
    assert_eq!(vps.sh(&format!("cat {settings}")), settings_then);
    assert_eq!(vps.sh("cd Saves/*; cmp SaveGameInfo linked; cat 'Стардью é.txt'"), "kept");
    let aside = vps.sh("for it in set-aside-*; do cat $it/Saves/*/* | cksum; done");
    assert!(aside.lines().count() == 2 && aside.contains(&later), "{aside}");
    assert_eq!(vps.sh("grep -lx '{}' set-aside-*/server-settings.json | wc -l"), "1");
}

#[test]
#[ignore = "needs Docker and the images"]
fn a_lost_save_fails_the_run_and_spoils_no_backup_and_the_restore_mends_it() {
    let (vps, Some(_)) = (Vps::up(), tool("unzip")) else { return };
    let then = vps.farm();
    wait_until("a run is good", || vps.check().code == 0);
    let zips = [(); 2].map(|()| zip_of(&vps.backup(0)));
    let contents = || zips.each_ref().map(|zip| fs::read(zip).unwrap());
    let before = contents();
    let shrink = |size| format!("cd Saves/*; truncate -s {size} \"${{PWD##*/}}\"");
    for loss in [shrink(0), shrink(100), "rm -rf Saves .smapi".into()] {
        vps.sh(&loss);
        let report = vps.check();
        report.exits(1).has("active-save", "fail", "");
        assert!(!report.summary.to_string().contains("compose cp"));
        vps.backup(1);
        assert!(contents() == before && stored(vps.folder.path()).len() == 3, "{loss}");

        assert!(vps.restore("sh", &zips[1]));
        assert_eq!(vps.farm(), then);
        wait_until("a run is good again", || vps.check().code == 0);
    }
    vps.project.docker.text(&["stop", &vps.server]);
    vps.backup(0);
}

#[test]
#[ignore = "needs Docker and the images"]
fn saves_that_are_mounted_read_only_fail_the_run() {
    let mut vps = Vps::up();
    wait_until("a run is good", || vps.check().code == 0);
    vps.project.docker.text(&["rm", "-f", &vps.server]);
    let name = &vps.project.name;
    let flags = format!(
        "-t -l com.docker.compose.service=server --network {name}_default \
         -v {name}_fake-saves:{SV}:ro -v {name}_fake-game:/data/game -v {name}_fake-settings:/data/settings \
         -e ALLOW_INSECURE_SETUP=true -e FAKE_CLOCK=manual -e STEAM_AUTH_URL=http://steam-auth:3001 \
         -e SETTINGS_PATH=/data/settings/server-settings.json -p 127.0.0.1::8080 -p 127.0.0.1::9999 \
         -p 127.0.0.1::24642/udp"
    );
    vps.server =
        vps.project.start("server", &flags.split_whitespace().collect::<Vec<_>>(), "server");
    vps.farm();
    let report = vps.check();
    let failed = report.exits(1).with("fail");
    assert!(failed.iter().any(|check| check.to_string().contains("read-only")), "{failed:#?}");
    vps.backup(0);
}

#[test]
#[ignore = "needs Docker and the images"]
fn a_rehearsal_boots_the_backups_farm_and_refuses_a_damaged_zip() {
    let (_alone, vps) = (ONE_DISPOSABLE_RUN.lock(), Vps::up());
    vps.play_a_night();
    let (zip, (day, _)) = (zip_of(&vps.backup(0)), vps.farm());
    let rehearse = |zip: &Path, image: &str, flags: &[&str]| {
        let mut command = smoke(vps.folder.path(), &["--target", "docker", "--disposable"]);
        command.args(["--timeout", "2m", "--server-image", image, "--game-volume"]);
        Report::of(
            command
                .arg(format!("{}_fake-game", vps.project.name))
                .arg("--from")
                .arg(zip)
                .args(flags),
        )
    };
    let (server, before) = (image("server"), fs::read(&zip).unwrap());
    let report = rehearse(&zip, &server, &[]);
    report.is_clean().has("disposable-same-farm", "pass", &format!(" {day}, year"));
    assert!(report.checks().all(|check| check["id"] != "disposable-join"));
    assert!(fs::read(&zip).unwrap() == before);

    let played = rehearse(&zip, &server, &["--client-image", &image("test-client")]);
    played.exits(0).has("disposable-restart", "pass", &format!(" {}, year", day + 1));

    let smapi = vps.folder.path().join("smapi.zip");
    vps.project.docker.text(&["restart", &vps.server]);
    vps.farm();
    let name = vps.sh("cd /data/game/save-backups; ls | tail -n 1");
    let original = format!("{}:/data/game/save-backups/{name}", vps.server);
    vps.project.docker.text(&["cp", &original, smapi.to_str().unwrap()]);
    rehearse(&smapi, &server, &[]).exits(0).has("disposable-same-farm", "pass", "");

    // An upgrade that loses the farm.
    let forgetful = format!("{}-forgetful", vps.project.name);
    let start = format!(r#"CMD ["sh", "-c", "rm -r {SV}/.smapi; exec /init"]"#);
    let idle = vps.project.start_with("idle", &[], "server", &["true"]);
    vps.project.docker.text(&["commit", "-c", &start, &idle, &forgetful]);
    let report = rehearse(&zip, &forgetful, &[]);
    vps.project.docker.text(&["rmi", &forgetful]);
    report.exits(1).has("disposable-same-farm", "fail", "another save");

    let mut spoilt = before;
    spoilt[200..300].fill(0);
    fs::write(&zip, spoilt).unwrap();
    let report = rehearse(&zip, &server, &[]);
    report.exits(1).fails_first("disposable-backup", "damaged");
    report.has("disposable-clean-up", "pass", "its 0 containers");
    assert_eq!(made_by_smoke(), "");
}
