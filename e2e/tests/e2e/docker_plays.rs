//! The plays of `--disposable` on the real Docker engine: slots, failures, video and VNC.

use crate::docker_smoke::{ONE_DISPOSABLE_RUN, disposable_with, made_by_smoke};
use crate::smoke_support::Report;
use e2e::browser::Browser;
use e2e::real_host::run;
use e2e::{HeldPort, image, tool, wait_until};
use serde_json::{Value, json};
use std::process::Command;

/// Our server's image, started by another shell command.
struct Variant(String);

impl Variant {
    fn new(start: &str, prepare: impl FnOnce(&str)) -> Self {
        let variant = Self(format!("e2e-plays-{}", std::process::id()));
        let name = variant.0.as_str();
        run("docker", &format!("create --name {name} {}", image("server")));
        prepare(name);
        let change = format!("CMD {}", json!(["sh", "-c", format!("{start}; exec /init")]));
        let commit = Command::new("docker").args(["commit", "-c", &change, name, name]).output();
        assert!(commit.unwrap().status.success());
        variant
    }
}

/// Also removes what a failed test has left running on it.
impl Drop for Variant {
    fn drop(&mut self) {
        let name = &self.0;
        let label = "fake-junimo.smoke.run";
        shell(&format!(
            "for run in $(docker ps -a -f ancestor={name} --format '{{{{.Label \"{label}\"}}}}'); do
                docker rm -fv $run-server $run-client $run-steam-auth
                docker volume rm $run-game $run-saves; docker network rm $run-network
            done; docker rm -v {name}; docker rmi {name}"
        ));
    }
}

fn shell(command: &str) -> std::process::Output {
    Command::new("sh").args(["-c", command]).output().unwrap()
}

fn plays_of(target: &Value) -> Vec<&str> {
    target["plays"].as_array().unwrap().iter().map(|it| it["name"].as_str().unwrap()).collect()
}

/// A clip's width and height, by `ffprobe`, which must decode a frame and complain of nothing.
fn size_of(report: &Report, clip: &str) -> (u64, u64) {
    let mut ffprobe = Command::new("ffprobe");
    ffprobe.args(["-v", "error", "-count_frames", "-show_streams", "-of", "json"]);
    let output = ffprobe.arg(report.folder.join(clip)).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{clip}: {output:?}");
    let stream = &serde_json::from_slice::<Value>(&output.stdout).unwrap()["streams"][0];
    let frames: u32 = stream["nb_read_frames"].as_str().unwrap().parse().unwrap();
    assert!(stream["codec_name"] == "h264" && frames > 0, "{clip}: {stream}");
    (stream["width"].as_u64().unwrap(), stream["height"].as_u64().unwrap())
}

#[test]
#[ignore = "needs Docker and the images"]
fn a_failed_play_leaves_clips_logs_and_its_deployment() {
    if ["ffmpeg", "ffprobe", "Xvfb"].into_iter().any(|name| tool(name).is_none()) {
        return;
    }
    let (_alone, folder) = (ONE_DISPOSABLE_RUN.lock(), tempfile::tempdir().unwrap());
    // It has a screen with odd sides, logs its key, and forgets its farm at each start.
    let start = "rm -rf /tmp/.X0-lock /config/xdg/config/StardewValley/.smapi; \
        Xvfb :0 -retro -extension GLX -screen 0 643x363x24 >/dev/null 2>&1 & echo starting with $API_KEY";
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/add-a-screen.sh");
    let forgetful = Variant::new(start, |container| {
        assert!(Command::new(script).arg(container).status().unwrap().success());
    });
    let mut command = disposable_with(folder.path(), &["--keep-failed"], &forgetful.0);
    command.env("SDVD_DOCKER_HOSTS", r#"[{"id": "here", "serverSlots": 2, "clientSlots": 2}]"#);
    command.env("SDVD_TEST_RECORDING", "failure").arg("--filter=boot|restart");
    let report = Report::of(&mut command);
    report.exits(1).has("disposable-boot", "pass", "");
    report.fails_first("disposable-restart", "did not survive");

    let [boot, restart] = [0, 1].map(|it| &report.summary["targets"][0]["plays"][it]["files"]);
    assert_eq!(*boot, json!(["screenshots/1-boot-server.png"]));
    let files = json!([
        "screenshots/1-restart-server.png",
        "screenshots/1-restart-client.png",
        "clips/1-restart-server.mp4",
        "clips/1-restart-server-2.mp4",
        "clips/1-restart-client.mp4",
        "logs/1-restart-server.log",
        "logs/1-restart-client.log",
    ]);
    assert_eq!(*restart, files);
    assert_eq!(size_of(&report, "clips/1-restart-server.mp4"), (642, 362));
    assert_eq!(size_of(&report, "clips/1-restart-server-2.mp4"), (642, 362));
    assert_eq!(size_of(&report, "clips/1-restart-client.mp4"), (1280, 720));
    assert_eq!(report.file("logs/1-restart-server.log").matches("with [secret]\n").count(), 2);

    let ctrf: Value = serde_json::from_str(&report.file("ctrf-report.json")).unwrap();
    let tests = ctrf["results"]["tests"].as_array().unwrap();
    let test = tests.iter().find(|it| it["name"] == "disposable-restart").unwrap();
    assert!(test["status"] == "failed" && test["duration"].as_u64() > Some(0), "{test}");
    assert_eq!(test["attachments"][2]["contentType"], "video/mp4");
    assert!(report.file("junit.xml").contains("[[ATTACHMENT|logs/1-restart-server.log]]"));
    assert!(report.file("summary.md").contains("\n| restart | fail | "));

    if let Some(browser) = Browser::open(&format!("file://{}/report.html", report.folder.display()))
    {
        browser.wait_for_text(".play.fail[open] .log", "Services loaded and ready");
        let videos = "[...document.querySelectorAll('video')]";
        browser.evaluate(&format!("{videos}.forEach(it => it.play())"));
        let playing = format!("{videos}.map(it => it.currentTime > 0 && it.videoWidth)");
        wait_until("each clip plays", || browser.evaluate(&playing) == json!([642, 642, 1280]));
    }

    // The next run sweeps up before it finds that it has no image.
    let next = Report::of(&mut disposable_with(folder.path(), &["--target", "docker"], "no-such"));
    next.exits(1).fails_first("disposable-images", "").has("disposable-chat", "skip", "images");
    let kept: Vec<_> = report.checks().filter(|it| it["id"] == "disposable-kept").collect();
    let mut commands =
        kept[0]["commands"].as_array().unwrap().iter().map(|it| it.as_str().unwrap());
    let printed: Vec<_> = commands.clone().map(shell).collect();
    assert!(kept.len() == 1 && printed.iter().all(|it| it.status.success()), "{printed:?}");
    assert_eq!(String::from_utf8_lossy(&printed[0].stdout).matches(" Up ").count(), 2);
    assert_eq!(made_by_smoke(), "");
    let again = shell(commands.next_back().unwrap());
    assert!(again.status.success() && again.stderr.is_empty(), "{again:?}");
}

#[test]
#[ignore = "needs Docker and the images"]
fn plays_are_spread_over_hosts_and_find_what_ignores_a_password() {
    let (_alone, folder) = (ONE_DISPOSABLE_RUN.lock(), tempfile::tempdir().unwrap());
    let start = "export ALLOW_INSECURE_SETUP=true VNC_PASSWORD= SERVER_PASSWORD=";
    let (careless, closed) = (Variant::new(start, |_| {}), HeldPort::free());
    let away = format!("ssh://me@127.0.0.1:{}", closed.number);
    let hosts = json!([
        {"id": "away", "endpoint": away, "serverSlots": 1, "clientSlots": 1},
        {"id": "here", "serverSlots": 1, "clientSlots": 1},
        {"id": "idle", "endpoint": away, "serverSlots": 1, "clientSlots": 1},
    ]);
    let mut command = disposable_with(folder.path(), &["--filter", "Chat|lobby"], &careless.0);
    let report = Report::of(command.env("SDVD_DOCKER_HOSTS", hosts.to_string()));
    let targets = report.exits(2).summary["targets"].as_array().unwrap();
    assert_eq!(targets.iter().map(plays_of).collect::<Vec<_>>(), [["chat"], ["password-lobby"]]);
    report.has("disposable-chat", "skip", "its host was not reached");
    report.has("disposable-password-lobby", "fail", "/auth says that there is none");
    report.has("disposable-vnc", "fail", "lets anybody in");
    assert!(!report.folder.join("clips").exists());
    assert_eq!(made_by_smoke(), "");
}
